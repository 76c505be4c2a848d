"""The cards of answers about history: their figures, their files, and where a click takes the chart."""

import csv
import io
from datetime import UTC, datetime
from decimal import ROUND_HALF_UP, Decimal

import pytest
from playwright.sync_api import expect

from tests.browser.chart_probe import PHONE, seconds
from tests.browser.page_driver import Tab
from tests.fake_model import Call, FakeModel
from tests.harness import Server, eventually

YEARS = {"start": "2022-01-01", "end": "2024-12-31"}
STUDY = {"formula": "-roc(1) > 1", "horizon": 5}
RULE = {"entry": "crossover(close, sma(20))", "max_bars": 10}


class Asker(Tab):
    """A scripted model calls the tools."""

    def __init__(self, page, modelled, session):
        self.model, server = modelled
        super().__init__(page, server, session)

    def ask(self, tool, **arguments):
        """Gives the card, and the result that it was made from."""
        self.model.script([Call(tool, arguments)], ["Here it is."])
        turn = self.say(f"Question {self.turns.count()}")
        return turn.locator(".history"), self.server.call(tool, "other", **arguments)["result"]

    def saved(self, card):
        with self.page.expect_download() as download:
            card.get_by_role("button", name="Save as CSV").click()
        text = download.value.path().read_text(encoding="utf-8-sig")
        return download.value.suggested_filename, list(csv.DictReader(io.StringIO(text)))

    def shaded(self, start, end):
        """Waits until those bars alone are shaded, and gives the chart, which has them in view."""

        def shadings():
            highlight = self.chart()["highlight"] or {"shadings": []}
            return [(each["start"], each["end"]) for each in highlight["shadings"]]

        eventually(lambda: shadings() == [(start, end)])
        chart = self.chart()
        assert chart["span"]["start"] <= start <= end <= chart["span"]["end"]
        return chart


@pytest.fixture(scope="module")
def modelled(tmp_path_factory, price_folder):
    with (
        FakeModel() as model,
        Server(
            tmp_path_factory.mktemp("history"), "--data", price_folder, "--no-grammar", *model.flags()
        ) as server,
    ):
        yield model, server


@pytest.fixture
def tab(page, modelled, session):
    return Asker(page, modelled, session).open()


def change(value):
    rounded = Decimal(str(value)).quantize(Decimal("0.01"), ROUND_HALF_UP)
    return f"{rounded:+,}%".replace("-", "\N{MINUS SIGN}")


def bar_date(time):
    date = datetime.fromtimestamp(time, UTC)
    return f"{date:%b} {date.day}, {date.year}"


def rows(card, name):
    return card.get_by_role("table", name=name, exact=True).locator("tbody tr")


def cells(row):
    return row.locator("th, td")


def test_a_performance_names_its_worst_fall_and_a_click_shows_it(tab):
    card, result = tab.ask("get_performance", amount=10_000, **YEARS)
    (record,) = result["changes"]
    fall = record["drawdown"]
    expect(card).to_contain_text("Dec 31, 2021 to Dec 31, 2024, without dividends")
    expect(card.locator("dd")).to_have_text(
        [
            change(record["change_percent"]),
            change(record["annual_percent"]),
            f"{record['volatility_percent']:.1f}%",
            f"{record['worth']:,.2f}",
        ]
    )
    expect(card.locator("svg .note")).to_contain_text(["Peak", "Trough"])
    trough = rows(card, "The worst fall").nth(1)
    expect(cells(trough)).to_have_text(["Trough", bar_date(fall["trough"]), change(fall["percent"])])
    trough.click()
    expect(trough).to_have_attribute("aria-current", "true")
    tab.shaded(fall["peak"], fall["trough"])


def test_several_symbols_get_a_line_a_row_and_a_line_of_the_file_each(tab):
    tab.server.call("add_chart_indicator", tab.session, indicator="SMA")  # It takes the first colour.
    card, result = tab.ask("get_performance", symbols=["AAPL", "MSFT", "EURUSD=X"], start="2026-01-01")
    for symbol, line in (("EURUSD=X", 0), ("MSFT", 1)):
        reading = tab.page.locator(f'[data-row="compare {symbol}"] .legend-reading')
        color = reading.evaluate("element => getComputedStyle(element).color")
        expect(card.locator("polyline").nth(line)).to_have_css("color", color)
    ranked = [(record["symbol"], record["change_percent"]) for record in result["changes"]]
    expect(card.locator("figcaption span")).to_have_text(["AAPL", "MSFT", "EURUSD=X"])
    expect(card.locator("polyline")).to_have_count(3)
    expect(rows(card, "Symbols").locator("th")).to_have_text([symbol for symbol, _ in ranked])
    name, saved = tab.saved(card)
    assert name == "AAPL_performance.csv"
    assert [(row["Symbol"], float(row["Change %"])) for row in saved] == ranked
    card.get_by_role("button", name="MSFT").click()
    tab.shows("MSFT")


def test_years_are_columns_and_the_best_and_worst_days_are_listed(tab):
    card, result = tab.ask("get_returns", by="year", **YEARS)
    expect(card.locator(".column title")).to_have_text(
        [f"{row['period']}: {change(row['change_percent'])}" for row in result["rows"]]
    )
    card.locator(".column").nth(1).click()
    tab.shaded(seconds("2023-01-02T00:00Z"), seconds("2023-12-29T00:00Z"))

    card, result = tab.ask("get_returns", by="day")
    for end in ("best", "worst"):
        first, time = rows(card, f"{end.title()} days").first, seconds(f"{result[end]['period']}T00:00Z")
        expect(cells(first)).to_have_text([bar_date(time), change(result[end]["change_percent"])])
        first.click()
        tab.shaded(time, time)


def test_the_heat_map_counts_as_the_server_does_and_the_arrow_keys_move_in_it(tab):
    card, result = tab.ask("get_returns", by="month_of_year", start="2020-01-01", end="2024-09-15")
    _, rose, out_of = (card.locator("tfoot tr").nth(place).locator("td") for place in range(3))
    expect(out_of).to_have_text(["5"] * 8 + ["4"] * 4)
    expect(rose).to_have_text([str(round(row["count"] * row["up_percent"] / 100)) for row in result["rows"]])
    card.get_by_role("button", name="Sep 2024").press("ArrowDown")
    tab.page.keyboard.press("ArrowRight")
    tab.page.keyboard.press("Enter")
    tab.shaded(seconds("2023-10-02T00:00Z"), seconds("2023-10-31T00:00Z"))
    september = tab.saved(card)[1][8]
    months = {row["period"]: row["change_percent"] for row in result["months"]}
    assert (september["Month"], september["Count"], september["2024 %"]) == ("Sep", "4", "")
    assert float(september["2023 %"]) == months["2023-09"]


def test_a_study_gives_its_verdict_and_its_clicks_cost_no_undo_step(tab):
    before = tab.server.call("add_chart_indicator", tab.session, indicator="RSI")["chart_state"]
    card, result = tab.ask("study_event", symbol="MSFT", **STUDY)
    expect(card.locator(".verdict")).to_contain_text("No different from any other day.")
    expect(cells(rows(card, "The events against the base rate").first)).to_have_text(
        ["Count", str(result["count"]), str(result["base"]["count"])]
    )
    expect(card.get_by_role("img")).to_contain_text("Trading days later")
    for place in (0, 1):
        event, row = result["events"][-1 - place], rows(card, "Events").nth(place)
        expect(cells(row)).to_have_text([bar_date(event["time"]), change(event["change_percent"])])
        row.click()
        assert tab.shaded(event["time"], event["end"])["symbol"] == "MSFT"
    tab.button("Back to AAPL, 1Y").click()
    tab.shows("AAPL")
    expect(tab.button("Back to AAPL, 1Y")).to_be_hidden()
    assert tab.chart() == before
    assert tab.server.call("undo", tab.session)["text"] == "Undone: removed RSI 14."

    _, saved = tab.saved(card)
    assert [float(row["Change %"]) for row in saved] == [each["change_percent"] for each in result["events"]]
    assert saved[0]["Condition"] == "'-roc(1) > 1"


def test_a_condition_that_never_held_says_so_and_draws_nothing_false(tab):
    card, _ = tab.ask("study_event", formula="close < 0")
    expect(card.locator(".verdict")).to_contain_text("Nothing to study.")
    expect(card.get_by_role("img")).to_have_count(0)
    card, _ = tab.ask("backtest", entry="close < 0")
    expect(card.locator("dd")).to_have_text(["0", "\N{EN DASH}", "0%"])
    expect(card.get_by_role("table", name="Trades")).to_be_hidden()


def test_a_backtest_survives_a_reload_and_its_enlarged_trades_lead_to_the_chart(tab):
    card, result = tab.ask("backtest", **RULE)
    tab.open()
    half, trade = result["halves"][1], result["trades"][0]
    expect(cells(rows(card, "The rule against holding").nth(2))).to_have_text(
        [
            f"Second half, {half['trades']} trades",
            change(half["change_percent"]),
            change(half["hold_percent"]),
        ]
    )
    expect(card).to_contain_text(
        f"After costs of 0.05% a side. Without them the rule made {change(result['without_costs_percent'])}."
    )
    card.get_by_role("button", name="Enlarge").click()
    _, saved = tab.saved(tab.dialog)
    assert (len(saved), float(saved[0]["Entry price"])) == (result["count"], trade["entry_price"])
    rows(tab.dialog, "Trades").first.get_by_role("button").press("End")
    expect(rows(tab.dialog, "Trades").last).to_contain_text(f"{trade['exit_price']:.2f}")
    tab.page.keyboard.press("Enter")
    expect(tab.dialog).to_be_hidden()
    marks = tab.shaded(trade["entry_time"], trade["exit_time"])["highlight"]["marks"]
    assert marks[0]["label"] == f"Buy {trade['entry_price']:.2f}"


def test_on_a_phone_each_card_fits_and_a_tap_leads_to_the_chart_and_back(new_page, modelled, session):
    tab = Asker(new_page(**PHONE), modelled, session).open()
    tab.button("Conversation").tap()
    for tool, arguments in (
        ("get_performance", YEARS),
        ("get_returns", {"by": "month"}),
        ("study_event", STUDY),
        ("backtest", RULE),
    ):
        card, _ = tab.ask(tool, **arguments)
        expect(card.locator("figure")).to_be_visible()
        for box in (card, *card.locator(".history-rows, .heat-cells").all()):
            assert box.evaluate("box => box.scrollWidth - box.clientWidth") == 0, tool
        card.get_by_role("button", name="Enlarge").tap()
        tab.dialog.locator("tbody button").first.tap()
        expect(tab.dialog).to_be_hidden()
        expect(card.locator('[aria-current="true"]').first).to_be_attached()
        tab.button("Back to AAPL, 1Y").tap()
        eventually(lambda: tab.chart()["span"] is None)

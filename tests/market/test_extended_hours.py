"""Pre-market and after-hours prices, from Alpaca, Yahoo and files."""

from chartspeak.market.feeds.yahoo import stream
from tests.harness import answered
from tests.market.stage import at, clock_times, csv, day, have_fired, rows, until
from tests.splits.stock import checked

DAYS = rows(day("2026-05-21"), 86_400, [100] * 20)
YESTERDAY = rows(at("2026-06-09 15:58"), 60, [100, 100])
EVENING = rows(at("2026-06-09 16:30"), 60, [103])
EARLY = rows(at("2026-06-10 07:00"), 60, [104, 105])


async def series(app):
    return answered(await app.http.post("/api/series", json=await app.chart()))


async def test_on_alpaca_they_are_charted_briefed_and_alerted_only_when_asked(alpaca, open_live, clock):
    clock.now = at("2026-06-10 08:30")
    alpaca.days["AAPL"] = DAYS
    alpaca.add_minutes("AAPL", [*YESTERDAY, *EVENING, *EARLY])
    app = await open_live(grammar=True)
    assert "no part of daily bars" in (await app.call("set_extended_hours", on=True))["result"]["text"]
    assert (await series(app))["high"][-1] == 100.5
    await app.call("set_chart_interval", interval="1h", timeframe="5D")
    shown = await series(app)
    assert (shown["close"], shown["extended"]) == ([100, 103, 105], [False, True, True])
    assert (shown["ahead"][0], shown["quote"]["price"]) == (at("2026-06-10 08:00"), 100)
    assert (await app.call("get_value", formula="close"))["result"]["value"] == 105
    assert (await app.call("get_extremes", period="yesterday", which="close"))["result"]["close"][
        "price"
    ] == 100
    await app.say("regular hours only")
    assert (await series(app))["close"] == [100]
    bars = await app.http.get("/api/bars?symbol=AAPL&interval=1m&timeframe=5D&extended=true")
    assert bars.json()["close"] == [100, 100, 103, 104, 105]
    past = app.services.market.live.at(at("2026-06-10 07:01")).with_extended_hours()
    assert [(await past.bars("AAPL", each)).close[-1] for each in ("1h", "1d")] == [104, 100]

    await app.call("watch_symbol", symbol="AAPL")
    brief = (await app.call("get_morning_brief"))["result"]
    assert brief["rows"][0]["reasons"][0] == "up 5.0% in the pre-market, at 105.00"

    await app.say("alert me at 106")
    await app.say("alert me at 106 including pre-market")
    await app.call("create_alert", price=90, extended=True)
    assert "daily bars" in await app.refusal(
        "create_alert", formula="close > 1", interval="1d", extended=True
    )
    await until(lambda: alpaca.subscribed() == {"AAPL"})
    alpaca.trade("AAPL", 106.5, conditions=("@", "T"))
    await have_fired(app, [0, 1, 0])


async def test_a_split_in_the_pre_market_fires_nothing(alpaca, open_live, clock):
    clock.now = at("2026-06-09 17:00")
    alpaca.days["AAPL"] = DAYS
    alpaca.add_minutes("AAPL", [*YESTERDAY, *EVENING])
    app = await open_live()
    await app.call("create_alert", price=90, extended=True)
    alpaca.add_minutes("AAPL", rows(at("2026-06-10 07:00"), 60, [52, 52]))
    clock.now = at("2026-06-10 07:30")
    await checked(app)
    await have_fired(app, [0])
    alpaca.add_minutes("AAPL", rows(at("2026-06-10 07:00"), 60, [85, 85]))
    clock.now += 60
    await have_fired(app, [1])


async def test_on_yahoo_they_are_fetched_and_streamed_apart(yahoo, start, clock, monkeypatch):
    monkeypatch.setattr(stream, "REVIEW_S", 0.01)
    clock.now = at("2026-06-10 07:01:30")
    yahoo.add("AAPL", "1m", YESTERDAY)
    yahoo.extended["AAPL", "1m"] = [*EVENING, *EARLY]
    regular = (await start("yahoo")).live
    extended = regular.with_extended_hours()
    assert [len(await view.bars("AAPL", "1m")) for view in (regular, extended)] == [2, 5]
    await until(lambda: yahoo.subscribed() == {"AAPL"})
    yahoo.tick("AAPL", 105.25, clock.now, market_hours=0)

    async def moved():
        return (await extended.bars("AAPL", "1m")).close[-1] == 105.25

    await until(moved)
    assert (await regular.bars("AAPL", "1m")).close[-1] == 100
    saved = await (await start("yahoo")).live.with_extended_hours().bars("AAPL", "2m")
    assert (clock_times(saved), len(yahoo.requests)) == (["15:58", "16:30", "07:00"], 2)


async def test_a_files_are_in_its_longer_bars_and_its_alerts_only_when_asked(open_live, tmp_path):
    table = [*rows(at("2026-06-09 15:00"), 60, [100] * 60), *EVENING]
    (file := tmp_path / "AAPL_1m.csv").write_bytes(csv(table, "America/New_York"))
    app = await open_live(str(tmp_path))
    view = app.services.market.live.with_extended_hours()
    assert [(await view.bars("AAPL", each)).close[-1] for each in ("30m", "1d")] == [103, 100]
    assert (await view.quote("AAPL")).price == 100
    for extended in (False, True):
        await app.call("create_alert", price=104.5, extended=extended)
    file.write_bytes(csv([*table, *EARLY], "America/New_York"))
    await have_fired(app, [0, 1])


async def test_what_has_none_says_so(chartspeak):
    await chartspeak.call("set_chart_interval", interval="5m")
    assert "The demo has none" in (await chartspeak.call("set_extended_hours", on=True))["result"]["text"]
    assert "no pre-market" in await chartspeak.refusal("create_alert", price=1, extended=True)
    await chartspeak.call("load_chart", symbol="BTC-USD")
    assert "Only US stocks" in (await chartspeak.call("set_extended_hours", on=True))["result"]["text"]

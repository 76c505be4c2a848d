"""Undo says what it took back, and looking is no step."""

import itertools

import pytest

from chartspeak.market.symbols.listings import directory


@pytest.mark.parametrize(
    ("earlier", "sentence", "undone", "redone"),
    [
        (
            "",
            "alert me at 9000",
            "removed the alert for when AAPL rises to 9,000.00",
            "restored the alert for when AAPL rises to 9,000.00",
        ),
        (
            "",
            "tesla and RSI",
            "showing AAPL in place of TSLA; removed RSI 14",
            "showing TSLA in place of AAPL; restored RSI 14",
        ),
        (
            "support at 190",
            "move it to 195",
            "the drawing is now support at 190.00",
            "the drawing is now support at 195.00",
        ),
        ("add RSI", "make it 21", "removed RSI 21; restored RSI 14", "removed RSI 14; restored RSI 21"),
        ("", "watch NVDA", "took NVDA off your watchlist", "put NVDA on your watchlist"),
        (
            "supports at 180, 190, 200 and 210",
            "clear the drawings",
            "restored 4 drawings",
            "removed 4 drawings",
        ),
        ("", "weekly", "the interval is automatic", "showing weekly bars"),
    ],
)
async def test_the_reply_names_the_change(chartspeak, earlier, sentence, undone, redone):
    for said in filter(None, (earlier, sentence)):
        assert (await chartspeak.say(said))["chart_commands"]
    assert (await chartspeak.say("undo"))["text"] == f"Undone: {undone}."
    assert (await chartspeak.say("redo"))["text"] == f"Redone: {redone}."


async def test_after_a_brief_undo_takes_back_the_users_last_change(chartspeak):
    await chartspeak.call("watch_symbol", symbols=["AAPL", "MSFT", "TSLA", "BTC-USD"])
    order = (await chartspeak.call("get_morning_brief"))["chart_state"]["watchlist"]
    await chartspeak.call("watch_symbol", symbols=order, on=False)
    await chartspeak.call("watch_symbol", symbols=order[::-1])
    await chartspeak.say("add RSI")
    assert (await chartspeak.say("morning brief"))["chart_commands"] == ["WATCHLIST:RANKED"]
    chart = (await chartspeak.say("undo"))["chart_state"]
    assert (chart["indicators"], chart["watchlist"]) == ([], order)


@pytest.mark.parametrize("tool", ["clear_chart", "remove_drawing"])
async def test_alerts_that_go_with_their_line_are_counted_and_come_back(chartspeak, tool):
    await chartspeak.call("mark_price_level", price=9_000)
    for trigger in ("touch", "close"):
        await chartspeak.call("create_alert", drawing="d1", trigger=trigger)
    gone = await chartspeak.call(tool, **({"what": "drawings"} if tool == "clear_chart" else {"id": "d1"}))
    assert (gone["result"]["alerts_removed"], "2 alerts" in gone["text"]) == (2, True)
    assert len((await chartspeak.call("undo"))["chart_state"]["alerts"]) == 2


async def test_one_sentence_clears_any_number_of_things_in_one_step(chartspeak):
    symbols = [each.symbol for each in itertools.islice(directory(), 40)]
    await chartspeak.call("watch_symbol", symbols=symbols)
    for price in range(9_000, 9_030):
        await chartspeak.call("create_alert", price=price)
        await chartspeak.call("mark_support_resistance", price=price, type="support")
    for sentence, part in [
        ("delete all alerts", "alerts"),
        ("clear my watchlist", "watchlist"),
        ("remove all the supports", "drawings"),
    ]:
        before = await chartspeak.chart()
        assert (await chartspeak.say(sentence))["chart_state"][part] == []
        assert (await chartspeak.say("undo"))["chart_state"] == before

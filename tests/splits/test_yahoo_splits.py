"""Splits through the unmodified yfinance."""

import pytest
import redis

from chartspeak.market.feeds.base import Tick
from chartspeak.market.sources.held import Held
from chartspeak.market.sources.saved import Fetched
from tests.fake_yahoo import FakeYahoo
from tests.harness import eventually
from tests.market.conftest import clock, sqlite, start, yahoo  # noqa: F401
from tests.market.stage import at, day, rows
from tests.splits.stock import history, prices_in, restated, then

OPENS_S = 14 * 3_600 + 1_800


def at_the_open(table):
    return [(time + OPENS_S, *rest) for time, *rest in table]


def test_two_servers_and_a_restart_fire_nothing_and_move_every_line_once(serve, redis_url):
    ratios = {"NVDA": 10, "GE": 0.125}
    with FakeYahoo() as fake, redis.from_url(redis_url) as store:
        for symbol in ratios:
            fake.add(symbol, "1d", at_the_open(history()))
        one, two = (serve("--data", "yahoo", command=fake.command(), REDIS_URL=redis_url) for _ in range(2))
        for symbol in ratios:
            for session in (symbol, f"{symbol}-closed"):
                one.call("load_chart", session, symbol=symbol)
                one.call("mark_price_level", session, price=1_140)
                two.call("mark_price_level", session, price=1_280)
                two.call("remove_drawing", session, id="d2")
            for price in (1_120, 1_320):
                two.call("create_alert", symbol, price=price)

        for symbol, ratio in ratios.items():
            table = at_the_open(then(restated(history(), ratio), 1_210 / ratio))
            fake.add(symbol, "1d", table, splits={table[-1][0]: ratio})
        # The second server goes on with the bars that it has in memory, from before the splits.
        one.kill()
        store.delete(*store.keys("*cache:yahoo:bars*"))
        one.start()

        def levels(symbol):
            return [row["level"]["price"] for row in one.call("list_alerts", symbol)["result"]["alerts"]]

        for symbol, ratio in ratios.items():
            eventually(lambda: levels(symbol) == [1_120 / ratio, 1_320 / ratio])  # noqa: B023
            for session in (symbol, f"{symbol}-closed"):
                assert [prices_in(each.chart(session)) for each in (two, one)] == [[1_140 / ratio]] * 2
            undone = two.call("undo", f"{symbol}-closed")["chart_state"]
            assert prices_in(undone) == [1_140 / ratio, 1_280 / ratio]
            assert [row["status"] for row in two.call("list_alerts", symbol)["result"]["alerts"]] == [
                "armed"
            ] * 2
        assert one.chart("GE")["announcements"] == [
            "GE split 1-for-8 on Jun 10, 2024. I moved 1 drawing and 2 alerts to match."
        ]
        assert "[ALERT]" not in one.log() + two.log()


@pytest.mark.parametrize("ratio", [10, 1.5, 0.05])
async def test_a_split_that_yahoo_has_yet_to_apply_to_its_history_is_applied(yahoo, start, ratio):  # noqa: F811
    table = rows(at("2026-06-08 09:30"), 86_400, [600, 606, 612 / ratio])
    yahoo.add("NVDA", "1d", table, splits={table[-1][0]: ratio})
    bars = await (await start("yahoo")).live.bars("NVDA", "1d")
    assert bars.close.tolist() == pytest.approx([600 / ratio, 606 / ratio, 612 / ratio])
    assert bars.splits == ((day("2026-06-10"), ratio),)


async def test_the_first_tick_after_a_split_waits_for_a_poll(yahoo, start, clock):  # noqa: F811
    yahoo.add("NVDA", "1d", rows(at("2026-06-08 09:30"), 86_400, [1_190, 1_200]))
    held = Held(Fetched(await (await start("yahoo")).live.bars("NVDA", "1d"), clock.now, holiday=False))
    held.add_tick(Tick("NVDA", clock.now, 121, None), None)
    assert held.bars.close.tolist() == [1_190, 1_200]
    held.add_tick(Tick("NVDA", clock.now, 1_210, None), None)
    assert held.bars.close.tolist() == [1_190, 1_200, 1_210]

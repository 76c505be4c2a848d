"""One check of 10,000 alerts on 100 symbols, after every symbol's price has moved.

Six in ten are on a price, two on a trendline, one on RSI and one on a close beyond an average.
The baseline only fetches each symbol's bars and compares each alert's price with the last close.
"""

import asyncio
import sys
import tempfile
from pathlib import Path
from statistics import median

from bench.wire import timed_ms
from chartspeak.alerts.checker import Checker
from chartspeak.alerts.ledger import Ledger
from chartspeak.market.market import open_market
from chartspeak.market.symbols.listings import directory
from chartspeak.sessions.sessions import Sessions
from chartspeak.store.sqlite import open_sqlite
from chartspeak.tools.registry import BUILT_IN
from chartspeak.tools.toolbox import Toolbox

SYMBOLS, ALERTS_EACH, ROUNDS = 100, 100, 5
MOST_MS = 1_000
A_WEDNESDAY_MORNING = 1_790_776_800  # in New York


async def arm(context, symbol):
    await context.call("load_chart", symbol=symbol)
    price = (await context.market.quote(symbol)).price
    for number in range(ALERTS_EACH // 10):
        far = price * (2 + number)
        for step in range(6):
            await context.call("create_alert", price=far + step)
        for step in range(2):
            line = await context.call("draw_trendline", start_price=far, end_price=far + 1 + step)
            await context.call("create_alert", drawing=line.id)
        await context.call("create_alert", indicator="RSI", price=1 + number / 10)
        await context.call("create_alert", indicator="SMA", period=20 * (number + 1), trigger="close")
    await context.commit()
    return [alert.price or 0 for alert in context.chart.alerts]


async def main(home):
    now = A_WEDNESDAY_MORNING
    async with (
        open_sqlite(home / "db") as store,
        open_market("demo", store, home, clock=lambda: now) as market,
    ):
        ledger = Ledger(store)
        sessions = Sessions(store, lambda: "AAPL", market.live.is_simulated)
        toolbox = Toolbox(BUILT_IN, market.live, ledger)
        checker = Checker(sessions, market.live, ledger, to_webhook=False)
        stocks = sorted((each for each in directory() if each.kind == "stock"), key=lambda each: each.rank)
        symbols = [each.symbol for each in stocks if "." not in each.symbol][:SYMBOLS]
        prices = {symbol: await arm(toolbox.context(sessions.get(symbol)), symbol) for symbol in symbols}

        async def compare_last_closes():
            met = 0
            for symbol, levels in prices.items():
                close = max(
                    [(await market.live.bars(symbol, interval)).close[-1] for interval in ("1m", "1d")]
                )
                met += sum(close >= level for level in levels)
            return met

        first_ms, pairs = await timed_ms(checker.check(now)), []
        for _ in range(ROUNDS):
            now += 60
            ours = await timed_ms(checker.check(now))
            now += 60
            pairs.append((ours, await timed_ms(compare_last_closes())))
        fired = sum([len(await ledger.firings(symbol)) for symbol in symbols])
    ours, bare = map(median, zip(*pairs, strict=True))
    print(f"{SYMBOLS * ALERTS_EACH - fired:,} armed alerts on {SYMBOLS} symbols.")
    print(f"A check takes {ours:.0f} ms (under {MOST_MS:,}): {ours / bare:.1f} times the baseline.")
    print(f"The first, which also reads the rules and the bars, took {first_ms:.0f} ms.")
    return ours >= MOST_MS


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(asyncio.run(main(Path(folder))))

"""How long levels and the morning brief take.

    python -m bench.analysis

The baseline for levels is what a script would do first: mark the swings with pandas' rolling windows, and no
more. That for the brief is RSI, ATR and mean volume of the same symbols in pandas, with no levels.
"""

import asyncio
import statistics
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

import pandas as pd

from chartspeak.alerts.ledger import Ledger
from chartspeak.analysis.levels import find_zones
from chartspeak.market.bars import Bars
from chartspeak.market.market import Market, open_market
from chartspeak.market.symbols.listings import directory
from chartspeak.sessions.sessions import Sessions
from chartspeak.store.base import Store
from chartspeak.store.sqlite import open_sqlite
from chartspeak.tools.registry import BUILT_IN
from chartspeak.tools.toolbox import Toolbox

BARS = 5_000
SYMBOLS = 50
ROUNDS = 15

Work = Callable[[], Awaitable[None]]


def frame(bars: Bars) -> pd.DataFrame:
    return pd.DataFrame({name: getattr(bars, name) for name in ("high", "low", "close", "volume")})


def pandas_swings(table: pd.DataFrame) -> pd.DataFrame:
    around = table.rolling(11, center=True)
    return table[(table.high == around["high"].max()) | (table.low == around["low"].min())]


def pandas_indicators(table: pd.DataFrame) -> pd.Series:
    before = table.close.shift()
    move, span = table.close - before, table.high.clip(lower=before) - table.low.clip(upper=before)
    smooth = (
        pd.DataFrame({"gain": move.clip(lower=0), "move": move.abs(), "atr": span}).ewm(alpha=1 / 14).mean()
    )
    return smooth.assign(rsi=100 * smooth.gain / smooth.move, volume=table.volume.rolling(20).mean()).iloc[-1]


async def levels(market: Market) -> tuple[Work, Work]:
    bars = (await market.live.bars("MSFT", "1d"))[-BARS:]
    table = frame(bars)

    async def product() -> None:
        assert len(bars) == BARS
        assert find_zones(bars)

    async def baseline() -> None:
        pandas_swings(table)

    return product, baseline


async def brief(market: Market, store: Store) -> tuple[Work, Work]:
    toolbox = Toolbox(BUILT_IN, market.live, Ledger(store))
    session = await Sessions(store, lambda: "AAPL", market.live.is_simulated).open("bench")
    stocks = sorted((each for each in directory() if each.kind == "stock"), key=lambda each: each.rank)
    symbols = [listing.symbol for listing in stocks[:SYMBOLS]]
    for symbol in symbols:
        await toolbox.call(toolbox.context(session), "watch_symbol", {"symbol": symbol})
    tables = [frame(await market.live.bars(symbol, "1d")) for symbol in symbols]

    async def product() -> None:
        call = await toolbox.call(toolbox.context(session), "get_morning_brief", {})
        assert len(call.result["rows"]) == SYMBOLS

    async def baseline() -> None:
        for table in tables:
            pandas_indicators(table)

    return product, baseline


async def medians_ms(*works: Work) -> list[float]:
    """Interleaved, after a round that fills the caches."""
    taken: list[list[float]] = [[] for _ in works]
    for _ in range(ROUNDS + 1):
        for work, times in zip(works, taken, strict=True):
            start = time.perf_counter()
            await work()
            times.append((time.perf_counter() - start) * 1_000)
    return [statistics.median(times[1:]) for times in taken]


async def main(home: Path) -> bool:
    met = True
    async with open_sqlite(home / "bench.db") as store, open_market("demo", store, home) as market:
        print(f"{'':<28}{'ms':>8}{'target':>8}{'baseline':>10}{'ratio':>7}")
        for name, works, target in (
            (f"levels, {BARS:,} bars", await levels(market), 20),
            (f"brief, {SYMBOLS} cached symbols", await brief(market, store), 500),
        ):
            product, baseline = await medians_ms(*works)
            print(f"{name:<28}{product:>8.1f}{target:>8}{baseline:>10.1f}{product / baseline:>7.2f}")
            met &= product < target
    return met


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(0 if asyncio.run(main(Path(folder))) else 1)

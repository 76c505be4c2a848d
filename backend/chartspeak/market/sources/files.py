"""What is done to a symbol's files after they are read, whether from the folder or from the imports."""

from collections.abc import Sequence

from chartspeak.core.interval import DAILY
from chartspeak.market.bars import Bars, Split
from chartspeak.market.feeds.base import Files
from chartspeak.market.placing import on_trading_days, with_hours_found, without_future_bars
from chartspeak.market.splits import adjusted, with_suspected_splits


def prepared(files: Files, splits: Sequence[Split], now: float) -> Files:
    daily = file if isinstance(file := files.get(DAILY), Bars) else None

    def prepare(bars: Bars) -> Bars | str:
        bars = without_future_bars(bars, now)
        if not len(bars):
            return f"All the {bars.interval.bars_name} of {bars.symbol} are dated in the future."
        bars = with_hours_found(bars) if bars.interval.intraday else on_trading_days(bars, daily, now)
        return with_suspected_splits(adjusted(bars, splits))

    return {interval: prepare(file) if isinstance(file, Bars) else file for interval, file in files.items()}

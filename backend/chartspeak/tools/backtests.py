"""Whether a rule would have made money, against simply holding."""

import asyncio
import math
from collections.abc import Sequence
from datetime import date
from functools import partial
from typing import Annotated

import numpy as np
from pydantic import Field

from chartspeak.analysis.anchors import rows_between
from chartspeak.analysis.backtest import PastTrade, TradeSettings, run_rule
from chartspeak.analysis.performance import drawdown_of
from chartspeak.analysis.sizing import TradeSide
from chartspeak.analysis.words import bar_date, dividends_text
from chartspeak.core.errors import Refused
from chartspeak.core.interval import DAILY, Interval
from chartspeak.core.validation import ANY_CASE_LOWER, NUMERIC, Frozen
from chartspeak.core.words import counted, listed, percent, sentences, signed
from chartspeak.formulas.describe import described_formula
from chartspeak.formulas.printing import text_of
from chartspeak.formulas.terms import why_no_value
from chartspeak.formulas.tree import Node
from chartspeak.market.bars import Bars, Values
from chartspeak.market.precision import decimals_in
from chartspeak.tools.answer import Priced
from chartspeak.tools.context import Context, Symbol
from chartspeak.tools.definition import tool
from chartspeak.tools.formulas import evaluation_of, read_formula
from chartspeak.tools.highlights import marked, show
from chartspeak.tools.spans import Day
from chartspeak.tools.splits import split_warning
from chartspeak.workspace.library import MOST_MARKED, Shading

_CURVE_POINTS = 400
_FEW_TRADES = 20
_TRADES_IN_VIEW = 8

Distance = Annotated[float, Field(gt=0, le=10_000), NUMERIC]


class Half(Frozen):
    start: int
    end: int
    trades: int
    change_percent: float
    hold_percent: float | None


class Curves(Frozen):
    """What 1 became, at evenly spaced bars."""

    time: list[int]
    rule: list[float]
    hold: list[float]


class Backtest(Priced):
    entry: str
    exit: str | None
    stop_percent: float | None
    target_percent: float | None
    max_bars: int | None
    side: TradeSide
    cost_percent: float
    symbol: str
    interval: Interval
    timezone: str
    decimals: int
    """How many the symbol's prices are written with."""
    start: date | None
    end: date | None
    count: int
    change_percent: float
    hold_percent: float
    drawdown_percent: float
    hold_drawdown_percent: float
    win_percent: float | None
    exposure_percent: float
    """The share of the bars spent in a trade."""
    without_costs_percent: float
    halves: tuple[Half, Half]
    curves: Curves
    trades: tuple[PastTrade, ...]


@tool
async def backtest(
    context: Context,
    entry: str,
    exit: str | None = None,
    stop_percent: Distance | None = None,
    target_percent: Distance | None = None,
    max_bars: Annotated[int, Field(ge=1), NUMERIC] | None = None,
    side: Annotated[TradeSide, ANY_CASE_LOWER] = "long",
    cost_percent: Annotated[float, Field(ge=0, le=20), NUMERIC] = 0.05,
    symbol: Symbol | None = None,
    interval: Interval = DAILY,
    start: Day | None = None,
    end: Day | None = None,
) -> Backtest:
    """Trade a rule on past bars, against holding. `entry` and `exit` are conditions, filled at the next open.

    Run the rule that the user gave. Never try variations to find a better one.
    """
    if ((stop_percent if side == "long" else target_percent) or 0) >= 100:
        raise Refused("A price cannot fall by 100% or more. Give a smaller stop or target.")
    trees = [
        await read_formula(context, text, condition=True)
        for text in ([entry] if exit is None else [entry, exit])
    ]
    evaluation = evaluation_of(context, await context.bars(symbol, interval))
    history = evaluation.bars[0]
    rows = rows_between(history, start, end)
    base = max(rows.start - 1, 0)
    bars = history[base : rows.stop]
    signals = [
        line[: len(bars)].copy() for line in await evaluation.series(*trees, count=len(history) - base)
    ]
    signals[0][: rows.start - base] = np.nan
    for tree, line in zip(trees, signals, strict=True):
        if np.isnan(line).all():
            raise Refused(why_no_value(tree, history[: rows.stop]))
    if len(bars) < 3 or bars.close[0] <= 0:
        raise Refused("A backtest needs at least three bars, and a first price above zero.")
    settings = TradeSettings(
        1 if side == "long" else -1, stop_percent, target_percent, max_bars, cost_percent
    )
    rule = partial(run_rule, bars, signals[0], signals[1] if exit is not None else None, settings)
    trades, equity = rule() if len(bars) < 20_000 else await asyncio.to_thread(rule)
    hold = bars.close / bars.close[0]
    points = np.unique(np.linspace(0, len(bars) - 1, _CURVE_POINTS).astype(np.int64))
    wins = sum(trade["change_percent"] > 0 for trade in trades)
    without_costs = math.prod(
        max(1 + settings.sign * (trade["exit_price"] / trade["entry_price"] - 1), 0) for trade in trades
    )
    middle = len(bars) // 2
    tested = Backtest.model_construct(
        text="",
        source=bars.source,
        entry=text_of(trees[0]),
        exit=text_of(trees[1]) if trees[1:] else None,
        stop_percent=stop_percent,
        target_percent=target_percent,
        max_bars=max_bars,
        side=side,
        cost_percent=cost_percent,
        symbol=bars.symbol,
        interval=interval,
        timezone=bars.timezone,
        decimals=decimals_in(history),
        start=start,
        end=end,
        count=len(trades),
        change_percent=100 * float(equity[-1] - 1),
        hold_percent=100 * float(hold[-1] - 1),
        drawdown_percent=drawdown_of(equity, bars.time).percent,
        hold_drawdown_percent=drawdown_of(hold, bars.time).percent,
        win_percent=100 * wins / len(trades) if trades else None,
        exposure_percent=100 * sum(trade["bars"] for trade in trades) / len(bars),
        without_costs_percent=100 * (without_costs - 1),
        halves=(_half(bars, equity, trades, 0, middle), _half(bars, equity, trades, middle, len(bars) - 1)),
        curves=Curves.model_construct(
            time=bars.time[points].tolist(), rule=equity[points].tolist(), hold=hold[points].tolist()
        ),
        trades=tuple(trades),
    )
    await _show(context, history, tested, rows)
    late = start and rows.start == 0 and f"Its prices start on {bar_date(bars.time[0], bars)}."
    text = sentences(
        _backtest_text(tested, bars, trees),
        late,
        trades and dividends_text([bars]),
        split_warning(context, [bars]),
    )
    return tested.but(text=text)


def _half(bars: Bars, equity: Values, trades: Sequence[PastTrade], first: int, last: int) -> Half:
    start, end = int(bars.time[first]), int(bars.time[last])
    return Half(
        start=start,
        end=end,
        trades=sum(start < trade["entry_time"] <= end for trade in trades),
        change_percent=100 * (equity[last] / equity[first] - 1) if equity[first] else 0,
        hold_percent=100 * (bars.close[last] / bars.close[first] - 1) if bars.close[first] > 0 else None,
    )


def _backtest_text(tested: Backtest, bars: Bars, trees: Sequence[Node]) -> str:
    entering, *leaving = (described_formula(tree, bars.interval) for tree in trees)
    dates = f"from {bar_date(bars.time[0], bars)} to {bar_date(bars.time[-1], bars)}"
    if not tested.trades:
        return (
            f"There were no trades: for {bars.symbol} {dates}, "
            f"the entry never held before the last bar. The entry: {entering}."
        )
    exits = [
        *(f"when {words}" for words in leaving),
        *([f"at a {tested.stop_percent:g}% stop"] if tested.stop_percent else []),
        *([f"at a {tested.target_percent:g}% target"] if tested.target_percent else []),
        *([f"after {counted(tested.max_bars, 'bar')}"] if tested.max_bars else []),
    ]
    enter, leave = ("buy", "sell") if tested.side == "long" else ("short", "cover")
    beat = sum(half.change_percent > (half.hold_percent or 0) for half in tested.halves)
    return sentences(
        f"On {bars.symbol} {dates}, the rule made {signed(tested.change_percent)} after costs of "
        f"{tested.cost_percent:g}% a side, against {signed(tested.hold_percent)} for holding.",
        f"It won {tested.win_percent:.0f}% of "
        f"{counted(tested.count, 'trade')}{', too few to lean on' if tested.count < _FEW_TRADES else ''}, "
        f"fell {percent(tested.drawdown_percent)} at worst against {percent(tested.hold_drawdown_percent)}, "
        f"and beat holding in {('neither half', 'one half', 'both halves')[beat]} of that time.",
        f"The rule, on {bars.interval.bars_name}: {enter} when {entering}, "
        f"and {f'{leave} ' + listed(exits, 'or') if exits else f'never {leave}'}.",
    )


async def _show(context: Context, history: Bars, tested: Backtest, rows: slice) -> None:
    trades = tested.trades
    ended = [trade["exit_time"] for trade in trades if trade["reason"] != "open"]
    entered = [trade["entry_time"] for trade in trades]
    if tested.side == "long":
        marks = [marked(entered, "Buy", place="below"), marked(ended, "Sell", place="above")]
    else:
        marks = [marked(entered, "Short", place="above"), marked(ended, "Cover", place="below")]
    shadings = [
        Shading(
            start=each["entry_time"],
            end=each["exit_time"],
            tone="up" if each["change_percent"] > 0 else "down",
        )
        for each in trades[-MOST_MARKED:]
    ]
    latest = (
        slice(int(history.time.searchsorted(entered[-_TRADES_IN_VIEW:][0])), rows.stop) if trades else None
    )
    await show(context, history, f"Trades on {tested.entry}", marks, shadings, latest)

"""How symbols did over a period."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import date
from typing import Annotated, Literal, NamedTuple

import numpy as np
from pydantic import Field

from chartspeak.analysis.anchors import rows_between, trading_date
from chartspeak.analysis.compare import base_row
from chartspeak.analysis.performance import Curve, Record, curve_of, record_of
from chartspeak.analysis.words import bar_date, bar_name, caveat, dividends_text
from chartspeak.core.errors import Refused
from chartspeak.core.interval import DAILY, Interval
from chartspeak.core.money import whole_currency
from chartspeak.core.times import DAY_S, Timeframe
from chartspeak.core.words import change, counted, first_few, money, percent, sentences
from chartspeak.market.alignment import LONGEST_HOLIDAY_S, side_by_side
from chartspeak.market.bars import Bars, without_unit_error_bars
from chartspeak.market.past import finished_by
from chartspeak.market.resample import bar_end
from chartspeak.market.timeline import shown_rows
from chartspeak.tools.account import Amount
from chartspeak.tools.answer import Priced
from chartspeak.tools.context import Context, Symbol
from chartspeak.tools.definition import tool
from chartspeak.tools.highlights import marked, show
from chartspeak.tools.many_symbols import Failure, failures_of, failures_text, source_of
from chartspeak.tools.progress import LONG_TIMEOUT_S, bars_with_progress
from chartspeak.tools.spans import Day
from chartspeak.tools.splits import split_warning
from chartspeak.workspace.apply import MAX_COMPARISONS, MAX_LIST
from chartspeak.workspace.library import Shading

Focus = Literal["change", "annual", "volatility", "drawdown"]
_SYMBOLS_SAID = 6
_CURVES_DRAWN = 6
_ORDER: dict[Focus, Callable[[Record], float]] = {
    "change": lambda each: -each.change_percent,
    "annual": lambda each: -(each.annual_percent or 0),
    "volatility": lambda each: -(each.volatility_percent or 0),
    "drawdown": lambda each: each.drawdown.percent,
}


class Performance(Priced):
    symbol: str
    """The first of those asked for that has an answer. `since` and `until` are its own."""
    since: int
    """The bar from whose close the changes are counted."""
    until: int
    interval: Interval
    timezone: str
    amount: float | None
    dividends: bool
    """Whether they are counted for every symbol."""
    changes: tuple[Record, ...]
    """The leader first."""
    failed: tuple[Failure, ...]
    curves: tuple[Curve, ...]
    """Of the first few that were asked for."""


class _Period(NamedTuple):
    history: Bars
    rows: slice
    """The first is the bar from whose close it is counted."""

    @property
    def bars(self) -> Bars:
        return self.history[self.rows]


@tool(timeout_s=LONG_TIMEOUT_S)
async def get_performance(
    context: Context,
    timeframe: Timeframe | None = None,
    symbol: Symbol | None = None,
    start: Day | None = None,
    end: Day | None = None,
    symbols: Annotated[list[Symbol], Field(max_length=MAX_LIST)] | None = None,
    amount: Amount | None = None,
    currency: str | None = None,
    dividends: bool = False,
    focus: Focus = "change",
) -> Performance:
    """Give the change, annual return, volatility and worst drawdown between two dates, or over a timeframe.

    By default, of the chart's symbols and span. `amount` is invested in `currency`. `focus` is what was
    asked.
    """
    if timeframe and (start or end):
        raise Refused("Give a timeframe or dates, not both.")
    chart = context.chart
    named = [await context.symbol(each) for each in [*([symbol] if symbol else []), *(symbols or ())]]
    asked = list(dict.fromkeys(named)) or [chart.symbol, *chart.compare]
    if len(asked) > 2 and not set(asked) <= {chart.symbol, *chart.compare}:
        asked = await _latest_first(context, asked)
    if start or end:
        periods, problems = await _between_dates(context, asked, start, end)
    else:
        periods, problems = await _over_timeframe(context, asked, timeframe)
    for name, period in list(periods.items()):
        if problem := _why_no_change(period):
            problems[name] = problem
            del periods[name]
    if not periods:
        raise Refused(sentences(*list(problems.values())[:_SYMBOLS_SAID]))
    records = [record_of(each.bars, amount, dividends=dividends) for each in periods.values()]
    first, main = records[0], next(iter(periods.values()))
    if start or end or focus == "drawdown":
        await _show(context, main, first, focus, list(periods)[1:])
    failed = failures_of(problems)
    return Performance(
        text=sentences(
            _summary_text(sorted(records, key=_ORDER[focus]), main, focus, amount),
            _coverage_text(records, periods, start, end),
            dividends_text([each.bars for each in periods.values()], asked=dividends),
            currency
            and any(
                whole_currency(each.history.instrument.currency or "") != currency
                for each in periods.values()
            )
            and "Changes in the exchange rate are not counted.",
            failures_text(failed),
            split_warning(context, (each.bars for each in periods.values())),
            caveat(main.bars) if main.rows.stop == len(main.history) else None,
        ),
        source=source_of(context, periods),
        symbol=first.symbol,
        since=first.start,
        until=first.end,
        interval=main.history.interval,
        timezone=main.history.timezone,
        amount=amount,
        dividends=dividends and all(each.history.dividends is not None for each in periods.values()),
        changes=tuple(sorted(records, key=_ORDER["change"])),
        failed=failed,
        curves=tuple(
            curve_of(periods[each.symbol].bars, each.drawdown, dividends=dividends)
            for each in records[:_CURVES_DRAWN]
        ),
    )


async def _latest_first(context: Context, symbols: Sequence[str]) -> list[str]:
    """The first symbol's dates are the answer's, so it must not be one whose prices have stopped."""
    found, _ = await bars_with_progress(context, symbols, DAILY)
    latest = max((bars.time[-1] for bars in found), default=0)
    current = {bars.symbol for bars in found if latest - bars.time[-1] <= 4 * DAY_S}
    return sorted(symbols, key=lambda symbol: symbol not in current)


async def _between_dates(
    context: Context, symbols: Sequence[str], start: date | None, end: date | None
) -> tuple[dict[str, _Period], dict[str, str]]:
    """Each from its last close before the period, or its first close if it has none."""
    found, problems = await bars_with_progress(context, symbols, DAILY)
    if len(symbols) == 1 and problems:  # Its file may have only longer bars.
        found, problems = [await context.market.chart_bars(symbols[0], DAILY)], {}
    periods: dict[str, _Period] = {}
    for bars in map(without_unit_error_bars, found):
        try:
            # The reply names the first symbol's dates, so no other may run on past them.
            last = next((trading_date(each.bars, -1) for each in periods.values()), None)
            runs_on = last and (trading_date(bars, -1) - last).days > 4 and (not end or (end - last).days > 4)
            rows = rows_between(bars, start, last if runs_on else end)
            periods[bars.symbol] = _Period(bars, slice(max(rows.start - 1, 0), rows.stop))
        except Refused as refusal:
            problems[bars.symbol] = str(refusal)
    return periods, problems


async def _over_timeframe(
    context: Context, asked: Sequence[str], timeframe: Timeframe | None
) -> tuple[dict[str, _Period], dict[str, str]]:
    """All from one close, as the legend counts them."""
    chart, market = context.chart, context.market
    on_chart = (chart.symbol, *chart.compare)
    main, *others = (
        on_chart if set(asked) <= set(on_chart) and (timeframe is None or len(asked) > 1) else asked
    )
    interval = chart.interval if timeframe is None else "auto" if timeframe in ("1D", "5D") else DAILY
    bars = without_unit_error_bars(await market.chart_bars(main, interval, timeframe or chart.timeframe))
    shown = shown_rows(bars, timeframe) if timeframe else context.rows_in_view(bars)
    found, problems = await bars_with_progress(context, others, bars.interval)
    series = {each.symbol: without_unit_error_bars(each) for each in (bars, *found)}
    places = {
        name: side_by_side(np.arange(len(each), dtype=np.float64), each, bars)
        for name, each in series.items()
    }
    base = base_row(shown, list(places.values()))
    periods = {}
    for name in (name for name in asked if name in series):
        first, last = places[name][[base, shown.stop - 1]]
        if math.isnan(first + last):
            problems[name] = f"{name} has no prices for both ends of that time."
        else:
            periods[name] = await _on_daily_bars(
                context, _Period(series[name], slice(int(first), int(last) + 1))
            )
    return periods, {name: problem for name, problem in problems.items() if name in asked}


async def _on_daily_bars(context: Context, period: _Period) -> _Period:
    """A weekly chart's closes would hide part of a drawdown."""
    history, rows = period
    if history.interval.seconds > DAY_S:
        with suppress(Refused):
            daily = without_unit_error_bars(await context.market.bars(history.symbol, DAILY))
            first, last = (
                finished_by(daily, bar_end(history, row)) - 1 for row in (rows.start, rows.stop - 1)
            )
            if first >= 0 and np.array_equal(
                daily.close[[first, last]], history.close[[rows.start, rows.stop - 1]]
            ):
                return _Period(daily, slice(first, last + 1))
    return period


def _why_no_change(period: _Period) -> str | None:
    bars = period.bars
    if len(bars) < 2:
        return f"{bars.symbol} has only one bar in that time, so it has no change."
    if bars.close[0] <= 0:
        return (
            f"{bars.symbol} closed at {money(bars.close[0])} {bar_name(bars, 0)}, "
            "and no per cent can be counted from that."
        )
    return None


def _summary_text(records: Sequence[Record], main: _Period, focus: Focus, amount: float | None) -> str:
    leader, *rest = records
    bars = main.bars
    dates = f"the close {bar_name(bars, 0)} to that {bar_name(bars, -1)}"
    if rest:
        others = [_figure_text(each, focus) for each in rest]
        lead = _figure_text(leader, focus)
        if focus in ("change", "annual"):
            lead = lead.replace(" is ", " leads, ", 1)
        return f"From {dates}, {lead}. {first_few(others, _SYMBOLS_SAID)}."
    if focus == "drawdown":
        return _drawdown_text(leader, main, dates)
    if focus == "volatility":
        return f"{_figure_text(leader, focus)}, from {dates}."
    yearly = leader.annual_percent is not None and (
        focus == "annual" or leader.end - leader.start > 400 * DAY_S
    )
    rate = f"{percent(leader.annual_percent or 0, 2)} a year" if yearly else ""
    if amount:
        return (
            f"{money(amount, 0 if amount.is_integer() else 2)} in {leader.symbol} would have become "
            f"{money(leader.worth or 0, 2)} from {dates}: "
            f"{change(leader.change_percent, 2)}{rate and f', or {rate}'}."
        )
    if focus == "annual" and yearly:
        return f"{_figure_text(leader, focus)} from {dates}: {change(leader.change_percent, 2)} in all."
    return f"From {dates}, {_figure_text(leader, 'change')}{rate and f', or {rate}'}."


def _figure_text(record: Record, focus: Focus) -> str:
    if focus == "drawdown":
        return f"{record.symbol}'s worst fall was {percent(record.drawdown.percent, 2)}"
    if focus == "volatility":
        if record.volatility_percent is None:
            return f"{record.symbol} has too few daily closes for a volatility"
        return f"{record.symbol}'s volatility was {percent(record.volatility_percent, 2)} a year"
    if focus == "annual" and record.annual_percent is not None:
        return f"{record.symbol} is {change(record.annual_percent, 2)} a year"
    worth = f" (worth {money(record.worth, 2)})" if record.worth else ""
    return f"{record.symbol} is {change(record.change_percent, 2)}{worth}"


def _drawdown_text(record: Record, period: _Period, dates: str) -> str:
    fall, history = record.drawdown, period.history
    if not fall.percent:
        return f"{record.symbol} never closed below an earlier close, from {dates}."
    peak = history.close[history.time.searchsorted(fall.peak)]
    later = history.time[period.rows.stop :][history.close[period.rows.stop :] >= peak]
    if fall.recovered is not None:
        back = (
            f"It was back at that peak on {bar_date(fall.recovered, history)}, "
            f"{counted((fall.recovered - fall.trough) // DAY_S, 'day')} after the low."
        )
    elif len(later) and peak > history.close[period.rows.stop - 1]:
        back = f"It was not back at that peak until after the period, on {bar_date(later[0], history)}."
    else:
        back = "It has not been back to that peak."
    return (
        f"{_figure_text(record, 'drawdown')}, from {bar_date(fall.peak, history)} "
        f"to {bar_date(fall.trough, history)}. "
        f"{back} That is on closes, from {dates}."
    )


def _coverage_text(
    records: Sequence[Record], periods: Mapping[str, _Period], start: date | None, end: date | None
) -> str:
    """Where a symbol's prices do not cover the period that the reply names, or the one asked for."""
    notes, main = [], records[0]
    for record in records:
        history, rows = periods[record.symbol]
        began = rows.start == 0 and start and trading_date(history, 0) >= start
        if began or abs(record.start - main.start) > LONGEST_HOLIDAY_S:
            notes.append(
                f"{record.symbol}'s prices start on {bar_date(history.time[0], history)}, "
                "so it is counted from then."
                if rows.start == 0
                else f"{record.symbol} is counted from {bar_date(record.start, history)}."
            )
        cut_short = rows.stop == len(history) and end and (end - trading_date(history, -1)).days > 4
        if cut_short or abs(record.end - main.end) > 4 * DAY_S:
            notes.append(
                f"{record.symbol}'s prices end on {bar_date(record.end, history)}."
                if rows.stop == len(history)
                else f"{record.symbol} is counted to {bar_date(record.end, history)}."
            )
    return sentences(*notes[:_SYMBOLS_SAID], notes[_SYMBOLS_SAID:] and "Others differ too: see the table.")


async def _show(
    context: Context, period: _Period, record: Record, focus: Focus, others: Sequence[str]
) -> None:
    fall, (history, rows) = record.drawdown, period
    shadings = [Shading(start=fall.peak, end=fall.trough, tone="down")] if fall.percent else []
    marks = [
        marked([fall.peak], "Peak", place="above"),
        marked([fall.trough], f"Trough, {fall.percent:.1f}%", tone="down"),
        marked([] if fall.recovered is None else [fall.recovered], "Recovered", place="above", tone="up"),
    ]
    title = f"{record.symbol} {change(record.change_percent)}, worst fall {percent(fall.percent)}"
    alike = [each for each in others if context.market.is_simulated(each) == history.instrument.simulated]
    within = slice(rows.start + 1, rows.stop) if len(others) <= MAX_COMPARISONS else None
    await show(context, history, title, marks if shadings else (), shadings, within, compare=alike)

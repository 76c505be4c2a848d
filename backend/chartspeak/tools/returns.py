"""Changes by the calendar: year by year, the worst day, and whether September is bad."""

import calendar
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Annotated, Any, Literal, cast

import numpy as np
from pydantic import Field

from chartspeak.analysis.anchors import rows_between
from chartspeak.analysis.returns import (
    LENGTHS,
    CalendarUnit,
    Pooled,
    Return,
    Summary,
    pooled,
    returns_by,
    stands_out,
    summary_of,
)
from chartspeak.analysis.words import bar_date, dividends_text
from chartspeak.core.errors import Refused
from chartspeak.core.interval import DAILY, Interval
from chartspeak.core.validation import NUMERIC
from chartspeak.core.words import calendar_day, change, counted, sentences, signed
from chartspeak.market.bars import Bars, Values, without_unit_error_bars
from chartspeak.market.resample import period_starts
from chartspeak.market.timeline import midnight
from chartspeak.tools.answer import Priced
from chartspeak.tools.context import Context, Symbol
from chartspeak.tools.definition import tool
from chartspeak.tools.highlights import marked, show
from chartspeak.tools.spans import Day
from chartspeak.tools.splits import split_warning
from chartspeak.workspace.library import Shading

By = Literal["day", "week", "month", "quarter", "year", "month_of_year", "weekday"]
_POOLS: dict[str, CalendarUnit] = {"month_of_year": "month", "weekday": "day"}
_ALL_SAID = 6


class Returns(Priced):
    symbol: str
    by: By
    interval: Interval
    start: int
    end: int
    """The first and last bars of the dates asked for."""
    count: int
    """Of `rows`, which a stored conversation may cut short."""
    best: Return | Pooled
    worst: Return | Pooled
    rows: tuple[Return, ...] | tuple[Pooled, ...]
    months: tuple[Return, ...]
    """For `month_of_year`, those that were pooled."""


@tool
async def get_returns(
    context: Context,
    by: By,
    symbol: Symbol | None = None,
    start: Day | None = None,
    end: Day | None = None,
    dividends: bool = False,
    focus: Literal["best", "worst"] | Annotated[int, Field(ge=1, le=12), NUMERIC] | None = None,
) -> Returns:
    """Give the change in each day, week, month or year, or pooled by month_of_year or weekday, with the best
    and worst.

    `focus` is what the user asked about: best, worst, or a month's or weekday's number.
    """
    unit = _POOLS.get(by) or cast(CalendarUnit, by)
    history = without_unit_error_bars(await context.market.chart_bars(await context.symbol(symbol), DAILY))
    if not history.interval.builds(LENGTHS[unit]):
        raise Refused(
            f"{history.symbol} has only {history.interval.bars_name}, "
            f"which cannot tell one {unit} from the next."
        )
    rows = rows_between(history, start, end)
    forming = context.is_forming(history)
    returns = returns_by(history, rows, unit, forming=forming, dividends=dividends)
    groups = pooled(returns) if by in _POOLS else {}
    if not (groups if by in _POOLS else returns):
        raise Refused(
            f"{history.symbol} has no whole {unit} with a close before it in that time. "
            f"Its prices start on {bar_date(history.time[0], history)}."
        )
    table: Any = [
        Pooled(period=number, **summary_of(changes)) for number, changes in groups.items()
    ] or returns
    ranked = sorted(table, key=lambda row: row.mean_percent if groups else row["change_percent"])
    span = f"from {_name(returns[0], unit)} to {_name(returns[-1], unit)}"
    if groups:
        text = _pooled_text(history.symbol, ranked, groups, unit, focus, span)
    else:
        text = _periods_text(history.symbol, returns, ranked, unit, focus, span)
        if focus in ("best", "worst"):
            await _show(context, history, ranked[-1 if focus == "best" else 0], unit, str(focus))
    late = start and rows.start == 0 and f"Its prices start on {bar_date(history.time[0], history)}."
    return Returns.model_construct(
        text=sentences(
            text,
            late,
            dividends_text([history[rows]], asked=dividends),
            split_warning(context, [history[max(rows.start - 1, 0) : rows.stop]]),
        ),
        source=history.source,
        symbol=history.symbol,
        by=by,
        interval=history.interval,
        start=int(history.time[rows.start]),
        end=int(history.time[rows.stop - 1]),
        count=len(table),
        best=ranked[-1],
        worst=ranked[0],
        rows=tuple(table),
        months=tuple(returns) if by == "month_of_year" else (),
    )


def _first_day(row: Return) -> date:
    year, _, rest = row["period"].partition("-")
    month = int(rest[1]) * 3 - 2 if rest.startswith("Q") else int(rest[:2] or 1)
    return date(int(year), month, int(rest[3:] or 1))


def _name(row: Return, unit: CalendarUnit) -> str:
    first = _first_day(row)
    names = {
        "day": calendar_day(first),
        "week": f"the week of {calendar_day(first)}",
        "month": f"{first:%B %Y}",
    }
    return names.get(unit) or " ".join(row["period"].split("-")[::-1])


def _periods_text(
    symbol: str,
    returns: Sequence[Return],
    ranked: Sequence[Return],
    unit: CalendarUnit,
    focus: object,
    span: str,
) -> str:
    def said(row: Return) -> str:
        return (
            f"{_name(row, unit)}{' (in part)' if 'partial' in row else ''}, "
            f"{change(row['change_percent'], 2)}"
        )

    if isinstance(focus, int):
        raise Refused("A month's or weekday's number goes only with month_of_year or weekday.")
    if focus is None and len(returns) <= _ALL_SAID:
        return f"{symbol} by {unit}: {'; '.join(map(said, returns))}."
    first, second = ("worst", "best") if focus == "worst" else ("best", "worst")
    ends = {"best": said(ranked[-1]), "worst": said(ranked[0])}
    rises = sum(row["change_percent"] > 0 for row in returns)
    return (
        f"{symbol}'s {first} {unit} was {ends[first]}, and its {second} was {ends[second]}. "
        f"It rose in {rises:,} of the {counted(len(returns), unit)} {span}."
    )


def _pooled_text(
    symbol: str,
    ranked: Sequence[Pooled],
    groups: Mapping[int, Values],
    unit: CalendarUnit,
    focus: object,
    span: str,
) -> str:
    def name(row: Pooled) -> str:
        return calendar.month_name[row.period] if unit == "month" else calendar.day_name[row.period - 1]

    def said(row: Summary) -> str:
        return (
            f"{signed(row.mean_percent or 0)} on average, "
            f"and up {row.up_percent:.0f}% of {counted(row.count, 'time')}"
        )

    lead = (
        next((row for row in ranked if row.period == focus), None)
        if isinstance(focus, int)
        else ranked[0 if focus == "worst" else -1]
    )
    if lead is None:
        raise Refused(f"{symbol} has no such {unit} in that time.")
    if isinstance(focus, int):
        text = (
            f"{symbol}'s {name(lead)}s were {said(lead)}: "
            f"number {len(ranked) - ranked.index(lead)} of {len(ranked)}."
        )
    else:
        first, second = ("worst", "best") if focus == "worst" else ("best", "worst")
        other = ranked[-1 if focus == "worst" else 0]
        text = (
            f"{symbol}'s {first} {'month' if unit == 'month' else 'weekday'} was {name(lead)}: "
            f"{said(lead)}. Its {second} was {name(other)}, at {signed(other.mean_percent or 0)}."
        )
    every = Summary(**summary_of(np.concatenate(list(groups.values()))))
    chance = "is more than chance would give" if stands_out(groups, lead.period) else "could well be chance"
    return (
        f"{text} Any {unit} {span} averaged {signed(every.mean_percent or 0)}, "
        f"and a gap of that size {chance}."
    )


async def _show(context: Context, history: Bars, row: Return, unit: CalendarUnit, focus: str) -> None:
    within = np.flatnonzero(period_starts(history, LENGTHS[unit]) == midnight(_first_day(row), history))
    first, last = history.time[within[[0, -1]]].tolist()
    tone: Any = "up" if row["change_percent"] > 0 else "down"
    mark = marked([last], signed(row["change_percent"]), tone=tone)
    title = f"{history.symbol}'s {focus} {unit}"
    rows = slice(int(within[0]), int(within[-1]) + 1)
    await show(context, history, title, [mark], [Shading(start=first, end=last, tone=tone)], rows)

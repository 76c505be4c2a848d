"""Tools that add, change, remove and read indicators."""

import math
from collections.abc import Mapping
from typing import Annotated

from pydantic import Field

from chartspeak.analysis.words import bar_name, caveat
from chartspeak.core.errors import Refused
from chartspeak.core.interval import ChartInterval
from chartspeak.core.words import listed, sentences
from chartspeak.formulas.charted import (
    IndicatorName,
    IndicatorOrFormula,
    ListedIndicatorName,
    configure,
    lines_of,
    main_line,
    row_of,
    title_of,
)
from chartspeak.formulas.describe import value_text
from chartspeak.formulas.functions import formula_lines
from chartspeak.formulas.printing import text_of
from chartspeak.formulas.terms import why_no_value
from chartspeak.market.precision import decimals_in
from chartspeak.tools.answer import Answer, Priced
from chartspeak.tools.context import Context, Symbol
from chartspeak.tools.definition import tool
from chartspeak.tools.formulas import evaluation_of, read_formula
from chartspeak.tools.splits import LOOK_BACK_BARS, split_warning
from chartspeak.workspace.commands import AddIndicator, ChangeIndicator, RemoveIndicators
from chartspeak.workspace.drawings import Label
from chartspeak.workspace.indicators import FORMULA, Color, Indicator, Length, Width

OwnInterval = Annotated[
    ChartInterval, Field(description="Only to differ from the chart: 1d for '200 day' when intraday")
]

Settings = Annotated[dict[str, float | str], Field(max_length=10)]


class Reading(Priced):
    symbol: str
    indicator: str
    interval: str
    value: float | None
    lines: dict[str, float | None]
    as_of: int


@tool
async def add_chart_indicator(
    context: Context,
    indicator: ListedIndicatorName,
    period: Length | None = None,
    interval: OwnInterval | None = None,
    color: Color | None = None,
    fast: Length | None = None,
    slow: Length | None = None,
    signal: Length | None = None,
    smooth: Length | None = None,
    width: Width | None = None,
    settings: Settings | None = None,
) -> Answer:
    """Add an indicator, one call a line. Leave out settings that the user did not give.

    Those that are not arguments go in `settings`, such as {"multiplier": 2} or {"anchor": "2024-03-01"}.
    """
    given = {"period": period, "fast": fast, "slow": slow, "signal": signal, "smooth": smooth, "width": width}
    new = configure(indicator, interval, color, **_all_given(given, settings))
    chart = context.chart
    if new.interval:
        await context.market.require_interval(chart.symbol, new.interval)
    existing = await _drawn_already(context, new)
    if existing and new.interval and not existing.interval:  # From now on it keeps these bars.
        context.apply(ChangeIndicator(existing, new.but(color=color or existing.color)))
    else:
        new = new.but(interval=existing.interval) if existing else new
        context.apply(AddIndicator(new, period_given=period is not None))
    if existing:
        return Answer(
            text=f"{title_of(new)} is now {color}." if color else f"{title_of(new)} is already on the chart."
        )
    return Answer(text=f"Added {title_of(new)}.")


@tool
async def change_chart_indicator(
    context: Context,
    id: str,
    indicator: IndicatorName | None = None,
    period: Length | None = None,
    interval: OwnInterval | None = None,
    color: Color | None = None,
    fast: Length | None = None,
    slow: Length | None = None,
    signal: Length | None = None,
    smooth: Length | None = None,
    width: Width | None = None,
    settings: Settings | None = None,
    formula: str | None = None,
    label: Label | None = None,
) -> Answer:
    """Change the settings, colour, kind or formula of an indicator that is on the chart.

    What is left out stays.
    """
    old = _with_id(context, id)
    name = indicator or old.indicator
    given = {"period": period, "fast": fast, "slow": slow, "signal": signal, "smooth": smooth, "width": width}
    chosen, interval = _all_given(given, settings), interval or old.interval
    if name == FORMULA or formula:
        if chosen or indicator:
            raise Refused("A formula has no settings. Give the new formula.")
        written = text_of(await read_formula(context, formula)) if formula else old.formula
        kept_label = old.label if label is None else label or None
        new = Indicator(
            indicator=FORMULA,
            formula=written,
            label=kept_label,
            interval=None if interval == "auto" else interval,
            color=color or old.color,
        )
    else:
        kept = {
            setting: value for setting, value in old.all_settings.items() if setting in row_of(name).settings
        }
        new = configure(name, interval, color or old.color, **kept | chosen)
    if new.interval and new.interval != old.interval:
        await context.market.require_interval(context.chart.symbol, new.interval)
    context.apply(ChangeIndicator(old, new))
    return Answer(
        text=f"Updated {title_of(new)}." if new.same_line(old) else f"{title_of(old)} is now {title_of(new)}."
    )


@tool
async def remove_chart_indicator(
    context: Context,
    indicator: IndicatorOrFormula | None = None,
    period: Length | None = None,
    id: str | None = None,
) -> Answer:
    """Remove an indicator, or a plotted FORMULA. With no period or id, every one of that kind goes."""
    indicator = indicator or _with_id(context, id or "").indicator
    matches = [item for item in _on_chart(context, indicator, period) if id in (None, item.id)]
    if not matches:
        raise Refused(
            f"There is no {indicator}{f' {period}' if period else ''} to remove. {_indicators_text(context)}"
        )
    one_of_several = len(matches) < len(_on_chart(context, indicator, None))
    context.apply(RemoveIndicators(tuple(matches), period_given=period is not None or one_of_several))
    return Answer(text=f"Removed {listed([title_of(item) for item in matches])}.")


@tool
async def get_indicator_value(
    context: Context,
    indicator: IndicatorName,
    period: Length | None = None,
    symbol: Symbol | None = None,
    interval: ChartInterval | None = None,
) -> Reading:
    """Read an indicator's latest value. It need not be on the chart; if it is, its settings are used."""
    wanted = as_on_chart(context, indicator, period)
    bars = await context.bars(symbol, interval or wanted.interval)
    row = row_of(indicator)
    trees = {name: tree for name, tree in lines_of(wanted).items() if name in formula_lines(row)}
    values = await evaluation_of(context, bars).series(*trees.values(), count=1)
    latest = {
        name: None if math.isnan(value) else float(value)
        for name, (value,) in zip(trees, values, strict=True)
    }
    main, *others = (
        value is not None and value_text(trees[name], value, decimals_in(bars))
        for name, value in latest.items()
    )
    subject = f"{bars.symbol}'s {title_of(wanted.but(interval=None))} on {bars.interval.bars_name}"
    names = [(row.lines[name].words or name).removesuffix(" line") for name in trees]
    details = "".join(f", {name} {said}" for name, said in zip(names[1:], others, strict=True) if said)
    # The legend reads the last bar in view, so a chart that looks back shows another figure.
    span = context.view.span or context.chart.span
    looks_back = span is not None and span.end < bars.time[-1]
    when = f" That is {bar_name(bars, -1)}." if looks_back else ""
    text = (
        f"{subject} is {main}{details}.{when}"
        if main
        else f"{subject} has no value. {why_no_value(main_line(wanted), bars)}"
    )
    return Reading(
        text=sentences(text, split_warning(context, [bars[-LOOK_BACK_BARS:]]), caveat(bars)),
        symbol=bars.symbol,
        indicator=title_of(wanted),
        interval=bars.interval,
        value=next(iter(latest.values())),
        lines=latest,
        as_of=bars.as_of,
        source=bars.source,
    )


async def _drawn_already(context: Context, new: Indicator) -> Indicator | None:
    """One that makes the same line: on daily bars, the 200-day average is also the 200-bar one."""
    chart = context.chart
    alike = [old for old in chart.indicators if new.same_line(old.but(interval=new.interval))]
    if not alike:
        return None
    shown = await context.market.nearest_interval(chart.symbol, chart.interval, chart.timeframe)
    alike.sort(key=lambda old: old.interval != new.interval)
    return next((old for old in alike if (old.interval or shown) == (new.interval or shown)), None)


def as_on_chart(context: Context, name: IndicatorName, period: int | None) -> Indicator:
    """The line that the trader is looking at, so that a number agrees with it; else the usual one."""
    usual, drawn = configure(name, period=period), _on_chart(context, name, period)
    return drawn[0] if drawn and not any(map(usual.same_line, drawn)) else usual


def _on_chart(context: Context, name: IndicatorName, period: int | None) -> list[Indicator]:
    return [
        item for item in context.chart.indicators if item.indicator == name and period in (None, item.period)
    ]


def _indicators_text(context: Context) -> str:
    titles = [title_of(item) for item in context.chart.indicators]
    return f"The chart has {listed(titles) if titles else 'no indicators'}."


def _with_id(context: Context, indicator_id: str) -> Indicator:
    if found := next((item for item in context.chart.indicators if item.id == indicator_id), None):
        return found
    raise Refused(f"There is no indicator {indicator_id[:20]!r}. {_indicators_text(context)}")


def _all_given(
    arguments: Mapping[str, float | None], settings: Mapping[str, float | str] | None
) -> dict[str, float | str]:
    given = {name: value for name, value in arguments.items() if value is not None}
    if clash := [name for name, value in (settings or {}).items() if given.get(name, value) != value]:
        raise Refused(f"The {clash[0]} is given twice, with two values.")
    return {**given, **(settings or {})}

"""Tools that add, change, remove and read indicators."""

import math
from typing import Annotated

from pydantic import Field

from chartspeak.analysis.words import caveat
from chartspeak.core.errors import Refused
from chartspeak.core.interval import ChartInterval
from chartspeak.core.words import figure, listed, money, sentences
from chartspeak.formulas.indicators import lines
from chartspeak.tools.answer import Answer, Priced
from chartspeak.tools.context import Context, Symbol
from chartspeak.tools.definition import tool
from chartspeak.workspace.commands import AddIndicator, ChangeIndicator, RemoveIndicators
from chartspeak.workspace.indicators import (
    OVERLAYS,
    USUAL_SETTINGS,
    Color,
    Indicator,
    IndicatorName,
    Length,
    Width,
    configure,
)

OwnInterval = Annotated[
    ChartInterval, Field(description="Only to differ from the chart: 1d for '200 day' when intraday")
]

LINE_NAMES = {"plus_di": "+DI", "minus_di": "-DI", "d": "%D"}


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
    indicator: IndicatorName,
    period: Length | None = None,
    interval: OwnInterval | None = None,
    color: Color | None = None,
    fast: Length | None = None,
    slow: Length | None = None,
    signal: Length | None = None,
    smooth: Length | None = None,
    width: Width | None = None,
) -> Answer:
    """Add an indicator, one call a line. Leave out settings that the user did not give.

    MACD has fast, slow and signal; BOLLINGER has period and width; STOCHASTIC has period, smooth and signal.
    """
    new = configure(
        indicator,
        interval,
        color,
        period=period,
        fast=fast,
        slow=slow,
        signal=signal,
        smooth=smooth,
        width=width,
    )
    chart = context.chart
    if new.interval:
        await context.market.require_interval(chart.symbol, new.interval)
    twin = await _drawn_already(context, new)
    if twin and new.interval and not twin.interval:  # From now on it keeps these bars.
        context.apply(ChangeIndicator(twin, new.but(color=color or twin.color)))
    else:
        new = new.but(interval=twin.interval) if twin else new
        context.apply(AddIndicator(new, period_given=period is not None))
    if twin:
        return Answer(
            text=f"{new.title} is now {color}." if color else f"{new.title} is already on the chart."
        )
    return Answer(text=f"Added {new.title}.")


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
) -> Answer:
    """Change the settings, colour or kind of an indicator that is on the chart. What is left out stays."""
    old = next((item for item in context.chart.indicators if item.id == id), None)
    if old is None:
        raise Refused(f"There is no indicator {id!r}. {_present(context)}")
    name = indicator or old.indicator
    given = {"period": period, "fast": fast, "slow": slow, "signal": signal, "smooth": smooth, "width": width}
    kept = {setting: value for setting, value in old.settings.items() if setting in USUAL_SETTINGS[name]}
    settings = kept | {setting: value for setting, value in given.items() if value is not None}
    new = configure(name, interval or old.interval, color or old.color, **settings)
    if new.interval and new.interval != old.interval:
        await context.market.require_interval(context.chart.symbol, new.interval)
    context.apply(ChangeIndicator(old, new))
    return Answer(text=f"Updated {new.title}." if new.same_line(old) else f"{old.title} is now {new.title}.")


@tool
async def remove_chart_indicator(
    context: Context, indicator: IndicatorName, period: Length | None = None, id: str | None = None
) -> Answer:
    """Remove an indicator. With no period or id, every one of that kind goes."""
    matches = [item for item in _on_chart(context, indicator, period) if id in (None, item.id)]
    if not matches:
        raise Refused(
            f"There is no {indicator}{f' {period}' if period else ''} to remove. {_present(context)}"
        )
    one_of_several = len(matches) < len(_on_chart(context, indicator, None))
    context.apply(RemoveIndicators(tuple(matches), period_given=period is not None or one_of_several))
    return Answer(text=f"Removed {listed([item.title for item in matches])}.")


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
    latest = {
        name: None if math.isnan(line[-1]) else float(line[-1]) for name, line in lines(wanted, bars).items()
    }
    decimals = (await context.market.quote(bars.symbol)).decimals if indicator in OVERLAYS else None
    main, *others = [
        None if value is None else money(value, decimals) if decimals else figure(value)
        for value in latest.values()
    ]
    subject = f"{bars.symbol}'s {wanted.but(interval=None).title} on {bars.interval.bars_name}"
    details = [
        f", {LINE_NAMES.get(name, name)} {said}"
        for name, said in zip(list(latest)[1:], others, strict=True)
        if said
    ]
    text = (
        f"{subject} is {main}{''.join(details)}."
        if main
        else f"{subject} has no value: {len(bars)} bars are too few."
    )
    return Reading(
        text=sentences(text, caveat(bars)),
        symbol=bars.symbol,
        indicator=wanted.title,
        interval=bars.interval,
        value=next(iter(latest.values())),
        lines=latest,
        as_of=bars.as_of,
        source=bars.source,
    )


async def _drawn_already(context: Context, new: Indicator) -> Indicator | None:
    """One that makes the same line: on daily bars, the 200-day average is also the 200-bar one."""
    chart = context.chart
    alike = [
        old for old in chart.indicators if (old.indicator, old.settings) == (new.indicator, new.settings)
    ]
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


def _present(context: Context) -> str:
    titles = [item.title for item in context.chart.indicators]
    return f"The chart has {listed(titles) if titles else 'no indicators'}."

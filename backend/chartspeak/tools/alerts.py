"""Tools that set and change alerts."""

import asyncio
import math
from collections.abc import Sequence
from datetime import date
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field

from chartspeak.alerts.bars import AlertBars, fetch_series
from chartspeak.alerts.rearming import armed_from, rearmed
from chartspeak.alerts.rule import Rule
from chartspeak.alerts.touches import direction_to_reach, value_and_targets
from chartspeak.analysis.anchors import todays_date
from chartspeak.analysis.scan import scan
from chartspeak.analysis.words import bar_date, drawing_words, list_title
from chartspeak.core.errors import Refused
from chartspeak.core.interval import ChartInterval, Interval
from chartspeak.core.validation import ANY_CASE_LOWER, NUMERIC
from chartspeak.core.words import calendar_day, figure, first_few, listed, money, sentences
from chartspeak.formulas.charted import IndicatorName, configure, is_overlay, row_of
from chartspeak.formulas.parse import tree_of
from chartspeak.formulas.printing import text_of
from chartspeak.formulas.terms import why_no_value, with_threshold
from chartspeak.market.bars import Bars
from chartspeak.market.many import median_by_time
from chartspeak.market.precision import decimals_in
from chartspeak.market.resample import rows_with_volume
from chartspeak.tools.alert_list import alert_with_id
from chartspeak.tools.answer import Priced
from chartspeak.tools.below_zero import require_traded
from chartspeak.tools.context import Context, Symbol
from chartspeak.tools.definition import tool
from chartspeak.tools.formulas import evaluation_of, read_formula
from chartspeak.tools.indicators import as_on_chart
from chartspeak.tools.lists import ListName, list_called
from chartspeak.tools.many_symbols import failures_of, failures_text, source_of
from chartspeak.tools.progress import LONG_TIMEOUT_S, bars_with_progress
from chartspeak.tools.spans import Day
from chartspeak.workspace.alerts import Alert, Direction, Trigger
from chartspeak.workspace.commands import ArmAlert, Move
from chartspeak.workspace.drawings import EDGES, Drawing, flat_price, line_name, place_of
from chartspeak.workspace.indicators import Indicator, Length
from chartspeak.workspace.library import SymbolList

Threshold = Annotated[float, Field(gt=-1e15, lt=1e15), NUMERIC]
AnyCaseDirection = Annotated[Direction, ANY_CASE_LOWER]


class Armed(Priced):
    id: str
    symbol: str | None
    list: str | None
    direction: Direction | None
    rule: str
    formula: str
    interval: Interval
    repeat: bool
    expires: date | None
    extended: bool


class _Target(NamedTuple):
    """What an alert waits for."""

    price: float | None = None
    indicator: Indicator | None = None
    drawing: str | None = None
    """Its id, or one of its lines: d1.stop."""
    formula: str | None = None


@tool(timeout_s=LONG_TIMEOUT_S)
async def create_alert(
    context: Context,
    symbol: Symbol | None = None,
    direction: AnyCaseDirection | None = None,
    price: Threshold | None = None,
    indicator: IndicatorName | None = None,
    period: Length | None = None,
    drawing: str | None = None,
    trigger: Trigger = "touch",
    interval: ChartInterval | None = None,
    formula: str | None = None,
    list: ListName | None = None,
    repeat: bool = False,
    expires: Day | None = None,
    extended: bool = False,
) -> Armed:
    """Alert when a `formula` holds, on a symbol or a whole `list`.

    Or when price reaches a `price`, a `drawing` (d1, d2.upper, d3.stop),
    or an `indicator` such as SMA 200; with both `indicator` and `price`, it watches the indicator.

    Leave out `direction` unless the user gave one. `trigger` "close" waits for a closed bar.
    `extended` counts extended hours.
    """
    _refuse_in_a_replay(context)
    if symbol and list:
        raise Refused("An alert watches a symbol or a list, not both.")
    watched = list_called(context, list) if list else await context.symbol(symbol)
    line = as_on_chart(context, indicator, period) if indicator else None
    written = None if formula is None else text_of(await read_formula(context, formula, condition=True))
    target = _Target(price, line, drawing, written)
    _check_target(context, watched, target, direction)
    options = {"trigger": trigger, "repeat": repeat, "expires": expires, "extended": extended}
    return await _arm(
        context, watched, interval or (line.interval if line else None), target, direction, options
    )


@tool(timeout_s=LONG_TIMEOUT_S)
async def change_alert(
    context: Context,
    id: str,
    price: Threshold | None = None,
    direction: AnyCaseDirection | None = None,
    indicator: IndicatorName | None = None,
    period: Length | None = None,
    drawing: str | None = None,
    trigger: Trigger | None = None,
    interval: ChartInterval | None = None,
    symbol: Symbol | None = None,
    formula: str | None = None,
    list: ListName | None = None,
    repeat: bool | None = None,
    expires: Day | Literal["never"] | None = None,
    extended: bool | None = None,
) -> Armed:
    """Change an alert, with create_alert's arguments. What is left out stays, and it starts afresh."""
    _refuse_in_a_replay(context)
    old = alert_with_id(context, id)
    if symbol and list:
        raise Refused("An alert watches a symbol or a list, not both.")
    ticker = None if list else await context.symbol(symbol) if symbol else old.symbol
    watched = ticker or list_called(context, list or old.list_name)
    was = _Target(old.price, old.indicator, old.drawing and line_name(old.drawing, old.part), old.formula)
    if formula:
        target = _Target(price, None, drawing, text_of(await read_formula(context, formula, condition=True)))
    else:
        target = _changed_target(context, was, price, indicator, period, drawing)
    if target != was or list or direction:
        _check_target(context, watched, target, direction, shown=target.drawing != was.drawing)
    if old.lines and target == was and watched != old.symbol:
        raise Refused(f"That alert is on a line of {old.symbol}. Give a price for {watched}.")
    keeps_direction = old.direction_given and not target.formula
    options = {
        "id": id,
        "trigger": trigger or old.trigger,
        "extended": old.extended if extended is None else extended,
        "repeat": old.repeat if repeat is None else repeat,
        "expires": None if expires == "never" else expires or old.expires,
    }
    return await _arm(
        context,
        watched,
        interval or old.interval,
        target,
        direction or (old.direction if keeps_direction else None),
        options,
    )


async def rearm(context: Context, alerts: Sequence[Alert]) -> str:
    """Restarts alerts whose line has moved, or lies elsewhere on a new scale. Returns the words for them."""
    rescaled = (alert.but(scale=context.chart.scale) for alert in alerts)
    renewed = await asyncio.gather(
        *(rearmed(context.live, Rule.of(each, context.workspace)) for each in rescaled)
    )
    context.apply(*map(ArmAlert, renewed))
    rules = (Rule.of(alert, context.workspace) for alert in renewed)
    return sentences(*(f"Its alert is now for when {rule.words()}." for rule in rules))


async def move_with_alerts(context: Context, moved: Drawing) -> str:
    """Puts it in place of the drawing with its id. Returns the words for any alerts that moved with it."""
    old = context.chart.drawing(moved.id)
    context.apply(Move(context.chart.instrument, moved))
    shifted = [alert for alert in alerts_on(context, moved.id) if _place(alert, old) != _place(alert, moved)]
    return await rearm(context, shifted)


def alerts_on(context: Context, drawing_id: str) -> list[Alert]:
    """A practice drawing has none, though a copy that was kept has its id."""
    alerts = () if context.workspace.replay else context.workspace.alerts.values()
    return [alert for alert in alerts if drawing_id in alert.lines]


def _place(alert: Alert, drawing: Drawing) -> object:
    """Where the drawing's lines that the alert watches are, for telling whether they moved."""
    if drawing.sloped:
        return place_of(drawing)
    return [flat_price(drawing, part) for part in drawing.parts if alert.part in (None, part)]


def _refuse_in_a_replay(context: Context) -> None:
    if context.workspace.replay:
        raise Refused(
            "Alerts watch live prices, so end the replay to set or change one. Those you have go on."
        )


def _changed_target(
    context: Context,
    old: _Target,
    price: float | None,
    name: str | None,
    period: int | None,
    drawing: str | None,
) -> _Target:
    """A new target takes the old one's place, unless an indicator is being watched for a value."""
    line = old.indicator
    if name and not (line and line.indicator == name):
        line = as_on_chart(context, name, period)
    elif line and period:
        line = configure(line.indicator, **line.all_settings | {"period": period})
    elif period:
        raise Refused("That alert has no indicator, so it has no period.")
    if not (drawing or name or price is not None):
        return old._replace(indicator=line)
    if old.formula and price is not None and not (drawing or name):
        if moved := with_threshold(tree_of(old.formula), price):
            return _Target(formula=text_of(moved))
        raise Refused(
            f"That alert is for {old.formula}, which has no one level to move. Give the new formula."
        )
    if not drawing and old.indicator and old.price is not None:
        return _Target(old.price if price is None else price, line)
    return _Target(price, line if name else None, drawing)


def _check_target(
    context: Context,
    watched: str | SymbolList,
    target: _Target,
    direction: Direction | None,
    *,
    shown: bool = True,
) -> None:
    """With `shown`, its drawing must be one on the chart."""
    price, line, drawing, formula = target
    if formula:
        if price is not None or line or drawing or direction:
            raise Refused(
                "An alert on a formula takes no price, indicator, drawing or direction. Write them into it."
            )
    elif isinstance(watched, SymbolList):
        raise Refused("An alert on a list needs a formula, such as rsi(14) < 30.")
    elif drawing is not None:
        if shown:
            drawing_id, _, part = drawing.partition(".")
            _check_line(context.chart.drawing(drawing_id), part)
        if price is not None or line or (shown and watched != context.chart.symbol):
            raise Refused("An alert on a drawing takes no price, indicator or other symbol.")
    elif price is None:
        if line is None:
            raise Refused("An alert needs a price, an indicator, a drawing or a formula to watch.")
        if not is_overlay(line):
            raise Refused(f"Say which value of {line.indicator} to watch for, as in RSI below 30.")
    elif line and (bounds := row_of(line.indicator).bounds) and not bounds[0] < price < bounds[1]:
        raise Refused(
            f"{line.indicator} stays between {bounds[0]:g} and {bounds[1]:g}, so it cannot pass {price:g}."
        )


def _check_line(drawn: Drawing, part: str) -> None:
    if not drawn.parts:
        raise Refused(
            f"An alert needs a horizontal line or a trendline, ray, zone or channel, "
            f"not {drawing_words(drawn)}."
        )
    if part not in drawn.parts and (part or drawn.parts != EDGES):
        names = listed([line_name(drawn.id, each) for each in drawn.parts], "or")
        raise Refused(f"Say which line of {drawing_words(drawn)} to watch: {names}.")


async def _arm(
    context: Context,
    watched: str | SymbolList,
    interval: str | None,
    target: _Target,
    direction: Direction | None,
    options: dict[str, Any],
) -> Armed:
    if (
        isinstance(watched, str)
        and target.price is not None
        and (not target.indicator or is_overlay(target.indicator))
    ):
        await require_traded(context, watched, target.price)
    line = target.indicator and target.indicator.but(id="", color=None, interval=None)
    fields = {**target._replace(indicator=line)._asdict(), **options, "scale": context.chart.scale}
    if target.drawing:
        drawing_id, _, part = target.drawing.partition(".")
        fields |= {"drawing": drawing_id, "part": part or None}
    if isinstance(watched, SymbolList):
        if options["extended"]:
            raise Refused("Extended hours count only for an alert on one symbol.")
        alert, now = await _list_alert(context, watched, interval, fields)
    else:
        alert, now = await _symbol_alert(context, await context.bars(watched, interval), direction, fields)
    context.apply(ArmAlert(alert))
    rule = Rule.of(context.workspace.alerts[alert.id or str(context.chart.last_touched)], context.workspace)
    lead = "The alert is now for" if alert.id else "Alert set for"
    until = f", until {calendar_day(alert.expires)}" if alert.expires else ""
    return Armed(
        text=sentences(f"{lead} {'each time' if alert.repeat else 'when'} {rule.words()}{until}.", now),
        source=source_of(context, alert.armed),
        id=rule.alert.id,
        symbol=alert.symbol,
        list=alert.list_name,
        direction=alert.direction,
        rule=rule.words(),
        formula=text_of(rule.condition),
        interval=alert.interval,
        repeat=alert.repeat,
        expires=alert.expires,
        extended=alert.extended,
    )


async def _symbol_alert(
    context: Context, bars: Bars, direction: Direction | None, fields: dict[str, Any]
) -> tuple[Alert, str]:
    """The alert, and how things stand. With no direction, a level's is the way that the price has to go."""
    _refuse_past(fields["expires"], bars, context.market.now)
    series = await fetch_series(context.market, bars.symbol, [bars.interval], extended=fields["extended"])
    prices = AlertBars(series)
    bars = next((each for each in series if each.interval == bars.interval), bars)
    if bars.interval not in prices.series:
        raise Refused(
            f"{bars.symbol}'s {bars.interval.bars_name} do not agree with its daily bars, as when only one "
            "has been adjusted for a split. Set the alert on daily bars."
        )
    alert = Alert(
        **fields,
        symbol=bars.symbol,
        simulated=bars.instrument.simulated,
        interval=bars.interval,
        armed={bars.symbol: prices.price_when_set(bars.interval, context.market.now)},
    )
    if direction and Rule.of(alert, context.workspace).is_on_band:  # Above a zone is above the whole of it.
        alert = alert.but(part="upper" if direction == "above" else "lower")
    rule = Rule.of(alert, context.workspace)
    if alert.extended and not any(each.instrument.regular_hours for each in series):
        raise Refused(f"I have no pre-market or after-hours prices for {bars.symbol}.")
    if alert.extended and rule.needs_own_bars and not bars.interval.intraday:
        raise Refused(f"Extended hours are no part of {bars.interval.bars_name}. Set it on 5-minute bars.")
    if rule.needs_own_bars and prices.lags(bars.interval):
        raise Refused(
            f"{bars.symbol}'s {bars.interval.bars_name} end on {bar_date(bars.time[-1], bars)}, "
            f"but its prices go on to {bar_date(prices.newest.time[-1], prices.newest)}, "
            "so an alert on them could not fire. "
            f"Set it on {prices.newest.interval.bars_name}, or bring those bars up to date."
        )
    if alert.formula:
        bars_without_volume = len(bars) - max(rows_with_volume(bars), 1)
        (held,) = await evaluation_of(context, bars).series(rule.condition, count=bars_without_volume + 1)
        if math.isnan(holds := held[-1]):
            if math.isnan(held[0]):
                raise Refused(why_no_value(rule.condition, bars))
            return alert, f"{why_no_value(rule.condition, bars)} So will this alert."
        if holds:
            return alert, "That is so already, so it may fire as soon as there is a new price."
        return alert, "That is not so now."
    value, targets = value_and_targets(rule, prices)
    if math.isnan(value - sum(targets)):
        raise Refused(why_no_value(rule.condition, bars))
    decimals = decimals_in(prices.newest)
    now = f"It is at {figure(value) if rule.watches_indicator else money(value, decimals)} now"
    if alert.price is None and (not rule.line or rule.line.sloped):
        places = listed([money(target, decimals) for target in targets])
        now += f", and {'its edges are' if rule.is_on_band else 'the line is'} at {places}"
    if direction not in (None, direction_to_reach(value, targets)):
        now += f". That is already {direction}, so it may fire as soon as there is a new price"
    given = direction is not None or (alert.trigger == "close" and not rule.is_on_band)
    return alert.but(
        direction=direction or direction_to_reach(value, targets), direction_given=given
    ), f"{now}."


async def _list_alert(
    context: Context, watched: SymbolList, interval: str | None, fields: dict[str, Any]
) -> tuple[Alert, str]:
    market, chart = context.market, context.chart
    if interval in (None, "auto"):
        interval = await market.nearest_interval(chart.symbol, interval or chart.interval, chart.timeframe)
    length = Interval(str(interval))
    found, problems = await bars_with_progress(context, watched.symbols, length)
    scanned = await scan(market, found, tree_of(fields["formula"]), None, ascending=False)
    failed = failures_of(problems | scanned.problems)
    if not scanned.answered:
        raise Refused(f"That has no value for any symbol of {list_title(watched.name)}. {failed[0].problem}")
    _refuse_past(fields["expires"], median_by_time(scanned.answered), market.now)
    armed = armed_from(market, watched.symbols, found, length)
    alert = Alert(
        **fields,
        symbol=None,
        list_name=watched.name,
        simulated=market.source == "demo",
        interval=length,
        armed=armed,
    )
    holding = first_few([row.bars.symbol for row in scanned.matches])
    now = (
        f"That is so already for {holding}, which may fire as soon as there is a new price."
        if holding
        else "That is so for none now."
    )
    return alert, sentences(now, failures_text(failed))


def _refuse_past(expires: date | None, bars: Bars, now: int) -> None:
    if expires and expires < todays_date(bars, now):
        raise Refused(f"The alert would expire on {calendar_day(expires)}, which has passed.")

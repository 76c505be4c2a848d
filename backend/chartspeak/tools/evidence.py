"""The answer to "why that one?"."""

import asyncio

from chartspeak.analysis.levels import evidence_for, zone_at
from chartspeak.analysis.precision import rounded
from chartspeak.analysis.words import bar_date
from chartspeak.core.errors import Refused
from chartspeak.core.words import figure, listed, money, sentences, times
from chartspeak.market.bars import Bars
from chartspeak.market.timeline import line_price
from chartspeak.tools.answer import Priced
from chartspeak.tools.context import Context
from chartspeak.tools.definition import tool
from chartspeak.tools.found_lines import bars_to_search
from chartspeak.workspace.commands import Explain
from chartspeak.workspace.drawings import Evidence, Level, Trendline

_MOST_DATES_SAID = 8


class Explanation(Priced):
    id: str
    evidence: Evidence | None


@tool
async def explain_level(context: Context, id: str | None = None) -> Explanation:
    """Say why a level or trendline is there, with the dates of its touches, and mark them on the chart.

    With no id it takes the line that is selected, else the last one handled, else the nearest to the price.
    """
    bars = await context.bars()
    line, decimals = _line_meant(context, id, bars), await context.price_decimals()
    context.apply(Explain(context.chart.instrument, line.id))
    evidence = line.evidence
    if isinstance(line, Trendline):
        name = f"The trendline at {money(rounded(_price_now(context, line, bars), decimals))}"
        start, end = (f"{money(point.price)} on {bar_date(point.time, bars)}" for point in line.points)
        without_touches = f"It runs from {start} to {end}."
    else:
        name = f"The {line.type} at {money(line.price)}"
        without_touches = "Price has not turned there twice in the bars shown."
        if not evidence and (
            zone := await asyncio.to_thread(zone_at, bars_to_search(context, bars), line.price)
        ):
            evidence = evidence_for(zone, line.price, bars.interval)
    if line.evidence:
        origin = f"{name} has {len(line.evidence.touches)} touches."
    elif line.author == "agent" and line.label:
        origin = f'{name} is "{line.label}".'
    else:
        origin = f"{name} is your own line."
    if evidence and evidence.interval != bars.interval:
        bars = await context.bars(interval=evidence.interval)
    text = sentences(origin, _touches_text(evidence, bars, decimals) if evidence else without_touches)
    return Explanation(text=text, source=bars.source, id=line.id, evidence=evidence)


def _line_meant(context: Context, drawing_id: str | None, bars: Bars) -> Level | Trendline:
    chart = context.chart
    lines = {line.id: line for line in chart.drawings if isinstance(line, Level | Trendline)}
    if drawing_id and drawing_id not in lines:
        kind = chart.drawing(drawing_id).type
        raise Refused(f"{drawing_id} is a {kind}. Only levels and trendlines have touches.")
    if not lines:
        raise Refused(
            f'{chart.symbol} has no level or trendline to explain. Say "mark the key levels" first.'
        )
    for meant in (drawing_id, context.view.selected, chart.last_touched):
        if meant in lines:
            return lines[meant]
    return min(lines.values(), key=lambda line: abs(_price_now(context, line, bars) - bars.close[-1]))


def _price_now(context: Context, line: Level | Trendline, bars: Bars) -> float:
    if isinstance(line, Level):
        return line.price
    return line_price(line.points, bars, bars.time[-1], context.chart.scale)


def _touches_text(evidence: Evidence, bars: Bars, decimals: int) -> str:
    dates = [bar_date(touch.time, bars) for touch in evidence.touches]
    if len(dates) > _MOST_DATES_SAID:
        when = f"first on {dates[0]} and most lately on {listed(dates[1 - _MOST_DATES_SAID :])}"
    else:
        when = f"on {listed(dates)}"
    where = f"within {figure(evidence.half_width)} of it" if round(evidence.half_width, decimals) else "at it"
    crossed = f"closed through it {times(evidence.broke)}" if evidence.broke else "not closed through it"
    return f"Price turned {where} {when}. It has {crossed} since the first. That is a record, not a forecast."

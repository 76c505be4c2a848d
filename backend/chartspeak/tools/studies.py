"""What happened the last times that a condition held."""

import asyncio
import itertools
import math
from collections.abc import Iterator
from datetime import date
from operator import itemgetter
from typing import Annotated

import numpy as np
from pydantic import Field
from typing_extensions import TypedDict

from chartspeak.analysis.anchors import rows_between
from chartspeak.analysis.returns import Summary
from chartspeak.analysis.study import FEWEST_EVENTS, Findings, Path, Sample, Verdict, study
from chartspeak.analysis.words import bar_date, list_title
from chartspeak.core.errors import Refused
from chartspeak.core.interval import DAILY, Interval
from chartspeak.core.validation import NUMERIC
from chartspeak.core.words import counted, sentences, signed
from chartspeak.formulas.describe import described_formula
from chartspeak.formulas.evaluate import Evaluation
from chartspeak.formulas.printing import text_of
from chartspeak.formulas.terms import why_no_value
from chartspeak.formulas.tree import Node
from chartspeak.market.bars import Bars
from chartspeak.tools.answer import Priced
from chartspeak.tools.context import Context, Symbol
from chartspeak.tools.definition import tool
from chartspeak.tools.formulas import evaluation_of, read_formula
from chartspeak.tools.highlights import marked, show
from chartspeak.tools.lists import ListName, list_called
from chartspeak.tools.many_symbols import Failure, failures_of, failures_text, source_of
from chartspeak.tools.progress import LONG_TIMEOUT_S, bars_with_progress
from chartspeak.tools.spans import Day
from chartspeak.tools.splits import split_warning

MOST_EVENTS = 100_000
_EVENTS_IN_VIEW = 12


class Event(TypedDict):
    symbol: str
    time: int
    end: int
    """The bar `horizon` later."""
    change_percent: float


class Study(Priced, Summary):
    symbol: str | None
    list: str | None
    interval: Interval
    timezone: str
    """Of a list, its first symbol's."""
    formula: str
    horizon: int
    verdict: Verdict
    base: Summary
    """The same change from every bar on which the condition had a value."""
    occasions: int
    unfinished: int
    path: Path | None
    base_path: Path | None
    failed: tuple[Failure, ...]
    events: tuple[Event, ...]
    """Oldest first."""


@tool(timeout_s=LONG_TIMEOUT_S)
async def study_event(
    context: Context,
    formula: str,
    horizon: Annotated[int, Field(ge=1, le=2_520), NUMERIC] = 20,
    symbol: Symbol | None = None,
    list: ListName | None = None,
    interval: Interval = DAILY,
    start: Day | None = None,
    end: Day | None = None,
) -> Study:
    """Say what the price did `horizon` bars after each time a condition held, against any other bar.

    Report its verdict as it is: most conditions make no difference.
    """
    if symbol and list:
        raise Refused("A study is of a symbol or a list, not both.")
    tree = await read_formula(context, formula, condition=True)
    among = list_called(context, list) if list else None
    if among:
        found, problems = await bars_with_progress(context, among.symbols, interval)
        evaluation = Evaluation(context.market, found, in_a_list=True)
    else:
        evaluation, problems = evaluation_of(context, await context.bars(symbol, interval)), {}
    await evaluation.prepare(tree)
    problems |= {evaluation.bars[row].symbol: problem for row, problem in evaluation.problems.items()}
    samples = _samples(context, evaluation, tree, start, end, problems)
    findings = await asyncio.to_thread(study, samples, horizon, sum(map(len, evaluation.bars)) or 1)
    studied = [bars for bars in evaluation.bars if bars.symbol not in problems]
    if not studied:
        raise Refused(next(iter(problems.values())))
    if findings.summary.count > MOST_EVENTS:
        raise Refused(
            f"That is {findings.summary.count:,} events, and a study has at most {MOST_EVENTS:,}. "
            "Give dates or a longer horizon."
        )
    failed = failures_of(problems)
    await _show(context, findings, studied, tree, is_list=among is not None)
    subject = f"{counted(len(studied), 'symbol')} of {list_title(among.name)}" if among else studied[0].symbol
    return Study.model_construct(
        text=sentences(
            _study_text(findings, subject, described_formula(tree, interval), horizon, studied[0]),
            among
            and findings.events
            and "A list of today's members flatters the past, since those that failed are missing.",
            failures_text(failed),
            split_warning(
                context, (bars[rows_between(bars, start, end)] for bars in studied if bars.suspected_splits)
            ),
        ),
        source=source_of(context, (bars.symbol for bars in studied)),
        symbol=None if among else studied[0].symbol,
        list=among.name if among else None,
        interval=interval,
        timezone=studied[0].timezone,
        formula=text_of(tree),
        horizon=horizon,
        verdict=findings.verdict,
        **vars(findings.summary),
        base=findings.base,
        occasions=findings.occasions,
        unfinished=findings.unfinished,
        path=findings.path,
        base_path=findings.base_path,
        failed=failed,
        events=_events(findings, horizon),
    )


def _samples(
    context: Context,
    evaluation: Evaluation,
    tree: Node,
    start: date | None,
    end: date | None,
    problems: dict[str, str],
) -> Iterator[Sample]:
    """Adds to `problems` the symbols that have nothing to give."""
    for bars, held in evaluation.each(tree):
        try:
            rows = rows_between(bars, start, end)
        except Refused as refusal:
            problems[bars.symbol] = str(refusal)
            continue
        held[: rows.start] = held[rows.stop :] = np.nan
        if math.isnan(held[rows.stop - 1]) and np.isnan(held).all():
            problems.setdefault(bars.symbol, why_no_value(tree, bars[: rows.stop]))
        else:
            yield Sample(bars[:-1], held[:-1]) if context.is_forming(bars) else Sample(bars, held)


def _events(findings: Findings, horizon: int) -> tuple[Event, ...]:
    events: list[Event] = [
        {"symbol": symbol, "time": time, "end": end, "change_percent": change}
        for bars, rows, changes in findings.events
        for symbol, time, end, change in zip(
            itertools.repeat(bars.symbol),
            bars.time[rows].tolist(),
            bars.time[rows + horizon].tolist(),
            changes.tolist(),
        )
    ]
    return tuple(sorted(events, key=itemgetter("time")))


def _study_text(findings: Findings, subject: str, words: str, horizon: int, bars: Bars) -> str:
    own, base = findings.summary, findings.base
    unit = bars.interval.unit_name if bars.interval.size == 1 and not bars.interval.intraday else "bar"
    later = counted(horizon, "trading day" if unit == "day" and not bars.instrument.hours.every_day else unit)
    if findings.first is None or findings.last is None:
        return f"{subject} has no bar in that time with {later} after it, so there is nothing to study."
    dates = f"from {bar_date(findings.first, bars)} to {bar_date(findings.last, bars)}"
    if not own.count:
        recent = f" It has since, too lately to have {later} after it." if findings.unfinished else ""
        return (
            f"That never held for {subject} {dates}, on {bars.interval.bars_name}. The test: {words}.{recent}"
        )
    few = (
        f"only {counted(own.count, 'event')}"
        if own.count < FEWEST_EVENTS
        else f"they fall on only {counted(findings.occasions, 'separate occasion')}"
    )
    verdict = {
        "better": f"Better than other {unit}s, by more than chance would usually give.",
        "worse": f"Worse than other {unit}s, by more than chance would usually give.",
        "no_difference": f"No different from any other {unit}, as far as can be told from chance.",
        "too_few": f"Too few to tell: {few}.",
    }[findings.verdict]

    def said(summary: Summary) -> str:
        return f"{signed(summary.mean_percent or 0)} on average and up {summary.up_percent:.0f}% of the time"

    return (
        f"{verdict} For {subject} {dates}, there "
        f"{'was 1 time' if own.count == 1 else f'were {own.count:,} times'} when {words}. "
        f"{later} on, the price was {said(own)}, against {said(base)} after any {unit}."
    )


async def _show(
    context: Context, findings: Findings, studied: list[Bars], tree: Node, *, is_list: bool
) -> None:
    """Of a list, only the symbol that is on the chart."""
    for bars, rows, changes in findings.events:
        if not is_list or bars.symbol == context.chart.symbol:
            marks = [
                marked(bars.time[rows[changes > 0]], tone="up"),
                marked(bars.time[rows[changes <= 0]], tone="down"),
            ]
            whole = next(each for each in studied if each.symbol == bars.symbol)  # With its forming bar.
            latest = None if is_list else slice(int(rows[-_EVENTS_IN_VIEW:][0]), len(whole))
            await show(context, whole, text_of(tree), marks, rows=latest)

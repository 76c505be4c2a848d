"""Splits that a file has not been adjusted for: saying so beside a figure, and adjusting on request."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import Annotated

from pydantic import Field

from chartspeak.analysis.words import jump_text
from chartspeak.core.errors import Refused
from chartspeak.core.interval import DAILY
from chartspeak.core.times import DAY_S, day_number, moment
from chartspeak.core.validation import NUMERIC
from chartspeak.core.words import calendar_day, first_few, sentences
from chartspeak.market.bars import Bars, Split
from chartspeak.market.splits import adjusted, ratio_name, suspected_within
from chartspeak.sessions.conversation import Choice
from chartspeak.tools.answer import Answer
from chartspeak.tools.context import Context, Symbol
from chartspeak.tools.definition import tool
from chartspeak.tools.spans import Day

SplitRatio = Annotated[float, Field(ge=0.001, le=1_000, description="New shares for each old one"), NUMERIC]
_JUMPS_SAID = 2
LOOK_BACK_BARS = 260
"""How long after a jump an indicator's value is taken to rest on it."""


def split_warning(context: Context, all_bars: Iterable[Bars]) -> str:
    """What to say beside a figure that rests on these bars. The reply then offers to adjust them."""
    jumps = [(bars.symbol, split) for bars in all_bars for split in suspected_within(bars)]
    for symbol, split in jumps[:_JUMPS_SAID]:
        day = moment(split.time)
        context.choices.append(
            Choice(
                label=f"Adjust {symbol} for the {ratio_name(split.ratio)} split",
                sentence=f"adjust {symbol} for the split on {day:%B} {day.day} {day.year}",
            )
        )
    others = list(dict.fromkeys(symbol for symbol, _ in jumps[_JUMPS_SAID:]))
    return sentences(
        *(jump_text(*jump) for jump in jumps[:_JUMPS_SAID]),
        others and f"There are more such jumps in {first_few(others)}.",
    )


@tool(phrases=["adjust [{symbol}] for split [on {day}]"])
async def adjust_for_split(
    context: Context, symbol: Symbol | None = None, day: Day | None = None, ratio: SplitRatio | None = None
) -> Answer:
    """Adjust a file's prices for a split that the user confirms: by default, its latest suspected one."""
    bars = await _file_bars(context, symbol)
    split, when = _latest(bars.suspected_splits, day), f" on {calendar_day(day)}" if day else ""
    if ratio and (time := _time_of(day) if day else split and split.time):
        split = Split(time, ratio)
        if adjusted(bars, [split]).close[0] == bars.close[0]:
            raise Refused(f"{bars.symbol}'s prices do not jump as by a {ratio_name(ratio)} split{when}.")
    if split is None:
        raise Refused(f"{bars.symbol} has no jump{when} that looks like a split. Give its day and ratio.")
    await context.market.adjustments.set(bars.symbol, split, on=True)
    await context.follow_splits(bars.symbol)
    return Answer(
        text=f"Adjusted {bars.symbol}'s earlier prices for {_named(split)}. Its file is unchanged. "
        f"To take that back, say “remove the split adjustment from {bars.symbol}”."
    )


@tool(phrases=["(remove|take off) split adjustment [(from|for) {symbol}] [on {day}]"], for_models=False)
async def remove_split_adjustment(
    context: Context, symbol: Symbol | None = None, day: Day | None = None
) -> Answer:
    """Show a file's prices as it has them, after adjust_for_split: by default, for its latest split."""
    bars = await _file_bars(context, symbol)
    if (split := _latest(bars.splits, day)) is None:
        raise Refused(f"{bars.symbol} has not been adjusted for a split{' on that day' if day else ''}.")
    await context.market.adjustments.set(bars.symbol, split, on=False)
    await context.follow_splits(bars.symbol)
    return Answer(text=f"{bars.symbol} is no longer adjusted for {_named(split)}.")


@tool(for_models=False)
async def dismiss_announcements(context: Context) -> Answer:
    """Mark as seen what was done to the chart unasked, such as following a split."""
    return Answer(text=context.take_announcements() or "There is nothing to dismiss.")


async def _file_bars(context: Context, symbol: str | None) -> Bars:
    bars = await context.market.chart_bars(await context.symbol(symbol), DAILY)
    if bars.source != "files":
        raise Refused(f"{bars.symbol}'s prices do not come from a file, and are adjusted for splits already.")
    return bars


def _latest(splits: Sequence[Split], day: date | None) -> Split | None:
    return max((each for each in splits if day is None or each.time == _time_of(day)), default=None)


def _time_of(day: date) -> int:
    return day_number(day) * DAY_S


def _named(split: Split) -> str:
    return f"a {ratio_name(split.ratio)} split on {calendar_day(moment(split.time))}"

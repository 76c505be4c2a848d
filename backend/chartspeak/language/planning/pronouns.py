"""Changes whose object must be worked out from the last turn: "make it 21", "and the 200 as well"."""

from dataclasses import replace

from chartspeak.language.outcomes import decline
from chartspeak.language.parsing.amounts import USUAL_AVERAGES
from chartspeak.language.planning import alerts, drawings, indicators, referents
from chartspeak.language.planning.draft import Draft, Item
from chartspeak.language.planning.view import View, duration_of, timeframe_of
from chartspeak.language.values import (
    AVERAGES,
    Amount,
    Change,
    Duration,
    Here,
    Indicators,
    It,
    Label,
    Lines,
    as_indicators,
)
from chartspeak.workspace.alerts import Alert
from chartspeak.workspace.drawings import Level
from chartspeak.workspace.indicators import Indicator


def change(it: It, said: Change, draft: Draft) -> None:
    new, settings = said.entity, as_indicators(said.entity)
    if isinstance(new, Amount) and said.act != "swap" and not said.way and _changes_view(new, draft):
        return None
    if isinstance(new, Indicators) and not it.plural and not it.which:
        indicators.require_colourable(new, draft)
        found: list[Item] = [draft.touched] if isinstance(draft.touched, Indicator) else [*draft.indicators]
        if len(found) != 1:
            return indicators.substitute(new, draft)
    elif (
        said.act != "move" and not it.which and not it.plural and (last := referents.recent_indicator(draft))
    ):
        found = [last]
    else:
        found = referents.pointed_at(it, draft)
    lines = [item for item in found if isinstance(item, Indicator)]
    if lines == found and settings and not said.way and not said.marks & {"by", "particle"}:
        if lines[1:] and settings.periods:
            return indicators.change(Indicators(lines[0].indicator, plural=True), settings, draft)
        for line in lines:
            indicators.retune(line, settings, draft)
    elif (
        len(found) != 1
        or isinstance(found[0], Indicator | str)
        or not isinstance(new, Amount | Lines | Here | Label)
    ):
        raise decline()
    elif isinstance(found[0], Alert):
        alerts.move(found[0], said, draft)
    else:
        drawings.alter(found[0], said, draft)


def is_a_period(duration: Duration, draft: Draft) -> bool:
    """Whether "make it 100 days" is about a moving average, and not the span shown."""
    usual_span = timeframe_of(duration) in ("1D", "5D", "1Y") or duration.unit not in ("day", "week")
    last = referents.recent_indicator(draft) or (None if timeframe_of(duration) else draft.touched)
    return as_indicators(duration) is not None and not usual_span and isinstance(last, Indicator)


def another(said: Change, amount: Amount, draft: Draft) -> Indicators | Lines:
    """What a bare number asks for: "mark 190", "and the 200 as well", "another at 74k"."""
    touched, periods, again = draft.touched, as_indicators(amount), bool(said.marks & {"and", "too"})
    if periods is None or not (again or not said.verbless or amount.definite or draft.calls):
        raise decline()
    usual, recent = set(periods.periods) <= USUAL_AVERAGES, referents.recent_indicator(draft)
    if not (amount.definite and usual):
        if (
            isinstance(touched, Level)
            and draft.just_did(*referents.DRAWING)
            and (said.act != "draw" or again)
        ):
            if draft.calls and drawings.in_pieces([touched.price, amount.numbers[0].nearest(touched.price)]):
                raise decline()
            return Lines(touched.type, amount.numbers)
        if said.act == "draw":
            return Lines("level", amount.numbers)
    periodic = (
        all(type(period) is int and period <= 1_000 for period in periods.periods) and "at" not in said.marks
    )
    if periodic and isinstance(touched, Indicator) and touched.period:
        alike = (
            (recent or amount.definite)
            if touched.indicator in AVERAGES
            else (recent and not usual and not draft.calls)
        )
        if alike:
            return replace(periods, name=touched.indicator)
    kinds = {item.indicator for item in draft.indicators if item.indicator in AVERAGES}
    if usual and (
        amount.definite
        or (said.act == "add" and kinds)
        or (amount.numbers[1:] and set(periods.periods) & {20, 21, 50, 200})
    ):
        return replace(periods, name=kinds.pop() if len(kinds) == 1 else "SMA")
    raise decline()


def _changes_view(amount: Amount, draft: Draft) -> bool:
    """ "Make it 15", straight after "5 minutes"."""
    calls = draft.just_did("set_chart_interval", "set_chart_timeframe")
    if not calls or draft.just_did(*referents.ADDING) or draft.selected:
        return False
    was = duration_of(calls[-1].arguments.get("interval") or calls[-1].arguments["timeframe"])
    now = replace(was, count=amount.numbers[0].value)
    if was.unit in ("ytd", "max", "auto") or not (
        timeframe_of(now) if was.role == "span" else was.unit in ("minute", "hour")
    ):
        return False
    View([now]).plan(draft)
    return True

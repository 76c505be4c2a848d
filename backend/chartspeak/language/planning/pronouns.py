"""Things that must be found on the chart or in the last turn: "remove it", "make it 21", "the 50"."""

from dataclasses import replace

from chartspeak.language.outcomes import Halt, ask, decline, refuse
from chartspeak.language.planning import alerts, drawings, studies, symbols
from chartspeak.language.planning.draft import Draft, pick
from chartspeak.language.planning.view import View, duration_of, timeframe_of
from chartspeak.language.sense.amend import AVERAGES, as_study
from chartspeak.language.sense.requests import Request
from chartspeak.language.terms import Amount, Duration, Here, It, Lines, Study
from chartspeak.workspace.alerts import Alert
from chartspeak.workspace.drawings import Drawing, Level
from chartspeak.workspace.indicators import Indicator

Referent = Indicator | Drawing | Alert | str

_USUAL_AVERAGES = (10, 20, 21, 50, 100, 150, 200)
_DRAWING = (
    "mark_support_resistance",
    "mark_price_level",
    "move_drawing",
    "draw_trendline",
    "add_fibonacci_levels",
)
_FINDING = ("find_levels", "find_trendlines", "mark_extremes")
_ADDING = (*_DRAWING, "add_chart_indicator", "change_chart_indicator", "compare_symbol", "create_alert")


def referents(it: It, draft: Draft) -> list[Referent]:
    """What "it", "them" or "the first one" stands for. A selection in the tab comes first."""
    touched = draft.touched
    if draft.selected and not it.plural and it.which in (None, "this"):
        return [draft.selected]
    just_loaded = draft.latest("load_chart") and not draft.latest(*_ADDING, *_FINDING)
    kin = _kin(touched, draft)
    if touched is None or (just_loaded and not it.which):
        everything: list[Referent] = [*draft.indicators, *draft.drawings, *draft.chart.compare]
        if (
            just_loaded
            or draft.calls
            or not everything
            or (len(everything) > 1 and not it.plural and not it.which)
        ):
            raise _unclear()
        kin = everything
    elif not it.plural and it.which in (None, "this"):
        return [touched]
    if it.which == "other":
        found = [item for item in kin if item != touched]
    elif it.plural:
        if draft.latest(*_FINDING):
            return [item for item in draft.drawings if item.author == "agent"]
        count = len(draft.latest(*_ADDING))
        kinds = {call.name == "add_chart_indicator" for call in draft.latest(*_ADDING)}
        if len(kinds) > 1:
            raise _unclear()
        found = kin[-count:] if count > 1 else [touched] if touched and _is_plural(touched) and count else kin
    else:
        found = pick(
            kin,
            it.which,
            [getattr(item, "price", None) or getattr(item, "period", None) or 0 for item in kin],
        )
    if not found or (len(found) > 1 and not it.plural):
        raise _unclear()
    return found


def remove(it: It, draft: Draft) -> None:
    if not it.which and not draft.selected and not draft.latest(*_ADDING, *_FINDING):
        if draft.latest("set_chart_scale") and draft.chart.scale == "log":
            return draft.call("set_chart_scale", scale="linear")
        if draft.latest("set_chart_style") and draft.chart.style != "candles":
            return draft.call("set_chart_style", style="candles")
    found = referents(it, draft)
    studies.remove_all([item for item in found if isinstance(item, Indicator)], draft)
    for item in found:
        if isinstance(item, str):
            symbols.compare(item, draft, on=False)
        elif isinstance(item, Alert):
            draft.call("delete_alert", id=item.id)
        elif not isinstance(item, Indicator):
            drawings.erase([item], draft)
    return None


def change(it: It, request: Request, draft: Draft) -> None:
    new = request.thing
    if isinstance(new, Amount) and request.act != "swap" and _changes_view(new, draft):
        return None
    study = as_study(new)
    if isinstance(new, Study) and not it.plural and not it.which:
        found: list[Referent] = (
            [draft.touched] if isinstance(draft.touched, Indicator) else [*draft.indicators]
        )
        if len(found) != 1:
            return studies.substitute(new, draft)
    elif request.act != "move" and not it.which and not it.plural and (last := studies.recent(draft)):
        found = [last]
    else:
        found = referents(it, draft)
    indicators = [item for item in found if isinstance(item, Indicator)]
    if indicators == found and study and not request.marks & {"by"} and not _is_shift(request):
        if len(found) > 1 and study.periods:
            return studies.change(Study(indicators[0].indicator, plural=True), study, draft)
        for indicator in indicators:
            studies.retune(indicator, study, draft)
    elif (
        len(found) != 1 or isinstance(found[0], Indicator | str) or not isinstance(new, Amount | Lines | Here)
    ):
        raise decline()
    elif isinstance(found[0], Alert):
        alerts.move(found[0], request, draft)
    else:
        drawings.alter(found[0], request, draft)
    return None


def is_a_period(duration: Duration, draft: Draft) -> bool:
    """Whether "make it 100 days" is about a moving average, and not the span shown."""
    usual_span = timeframe_of(duration) in ("1D", "5D", "1Y") or duration.unit not in ("day", "week")
    last = studies.recent(draft) or (None if timeframe_of(duration) else draft.touched)
    return as_study(duration) is not None and not usual_span and isinstance(last, Indicator)


def by_number(amount: Amount, draft: Draft) -> Study | Lines:
    """What "the 50" names on the chart: an indicator by its period, or a line by its price."""
    study, lines = as_study(amount), Lines(prices=amount.numbers, plural=len(amount.numbers) > 1)
    if study and studies.matching(study, draft):
        return study
    if drawings.matching(lines, draft):
        return lines
    raise refuse(f"The chart has no indicator or line at {amount.numbers[0].value:g}.")


def another(request: Request, amount: Amount, draft: Draft) -> Study | Lines:
    """What a bare number asks for: "mark 190", "and the 200 as well", "another at 74k"."""
    touched, study = draft.touched, as_study(amount)
    more = (
        not request.verbless or bool(request.marks & {"and", "too"}) or amount.definite or bool(draft.calls)
    )
    periodic = study is not None and all(type(period) is int and period <= 1_000 for period in study.periods)
    usual = study is not None and set(study.periods) <= set(_USUAL_AVERAGES)
    if amount.percent or not more or study is None:
        raise decline()
    an_average = amount.definite and usual
    alike = request.act != "draw" or request.marks & {"and", "too"}
    if isinstance(touched, Level) and draft.latest(*_DRAWING) and alike and not an_average:
        if draft.calls and drawings.in_pieces([touched.price, amount.numbers[0].nearest(touched.price)]):
            raise decline()
        return Lines(touched.type, amount.numbers)
    if request.act == "draw" and not an_average:
        return Lines("level", amount.numbers)
    if periodic and isinstance(touched, Indicator) and touched.period and "at" not in request.marks:
        if touched.indicator in AVERAGES and (studies.recent(draft) or amount.definite):
            return replace(study, name=touched.indicator)
        if studies.recent(draft) and not usual and not draft.calls:
            return replace(study, name=touched.indicator)
    averaged = request.act == "add" and any(item.indicator in AVERAGES for item in draft.indicators)
    if usual and (amount.definite or averaged or len(amount.numbers) > 1):
        kinds = {item.indicator for item in draft.indicators if item.indicator in AVERAGES}
        return replace(study, name=kinds.pop() if len(kinds) == 1 else "SMA")
    raise decline()


def _changes_view(amount: Amount, draft: Draft) -> bool:
    """ "Make it 15", straight after "5 minutes"."""
    calls = draft.latest("set_chart_interval", "set_chart_timeframe")
    if not calls or draft.latest(*_ADDING) or draft.selected:
        return False
    was = duration_of(calls[-1].arguments.get("interval") or calls[-1].arguments["timeframe"])
    now = replace(was, count=amount.numbers[0].value)
    if was.unit in ("ytd", "max", "auto") or (was.role == "span" and not timeframe_of(now)):
        return False
    if was.role == "bar" and was.unit not in ("minute", "hour"):
        return False
    View([now]).plan(draft)
    return True


def _is_shift(request: Request) -> bool:
    return bool(request.marks & {"up", "down"}) and "to" not in request.marks


def _is_plural(item: Referent | None) -> bool:
    """Bollinger bands and fibs are "them"."""
    return getattr(item, "indicator", getattr(item, "type", None)) in ("BOLLINGER", "STOCHASTIC", "fibonacci")


def _kin(item: Referent | None, draft: Draft) -> list[Referent]:
    match item:
        case Indicator():
            return [*draft.indicators]
        case Alert():
            return [*draft.chart.alerts]
        case str():
            return [*draft.chart.compare]
    return [*draft.drawings]


def _unclear() -> Halt:
    return ask("I can't tell which one you mean. Name it, or select it on the chart.")

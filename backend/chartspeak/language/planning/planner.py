"""Turns a sentence's changes into tool calls, each by the module for its kind of thing."""

import re
from dataclasses import replace

from chartspeak.formulas.charted import row_of
from chartspeak.language.outcomes import Understood, ask, decline, refuse
from chartspeak.language.planning import (
    alerts,
    drawings,
    indicators,
    pronouns,
    referents,
    replay,
    requests,
    symbols,
)
from chartspeak.language.planning.draft import Draft
from chartspeak.language.planning.formulas import chart_bars
from chartspeak.language.planning.removal import remove
from chartspeak.language.planning.view import View, interval_of, role_of, show_dates
from chartspeak.language.replies import reply
from chartspeak.language.values import (
    ADDING_ACTS,
    CHANGING_ACTS,
    REMOVING_ACTS,
    SHAPES,
    Alerts,
    Amount,
    Change,
    Dates,
    Duration,
    Formula,
    Indicators,
    It,
    Label,
    Lines,
    Request,
    Scale,
    Style,
    as_indicators,
)
from chartspeak.language.words.symbols import Mention

_IN_CANDLES = re.compile(r"(?i)^(?!.*\b(line|area|heik|ohlc)).*\bcandle(stick)?s\b")


def planned(said: list[Change], draft: Draft) -> Understood:
    said = [replace(each, act="show") if _keeps_what_is_not_there(each, draft) else each for each in said]
    kept = [each.entity for each in said if each.act in ("keep", "only") and each.entity]
    changes = [_plain(each, draft) for each in said if each.act not in ("keep", "dont")]
    volume = [each for each in changes if each.entity == Request("reply", {"topic": "volume"})]
    if volume and changes[1:]:  # It is always shown, so only a wish to be rid of it cannot be met.
        if volume[0].act not in ADDING_ACTS or any(isinstance(each.entity, Lines) for each in changes):
            raise decline()
        changes.remove(volume[0])
    view = View(
        [
            each.entity
            for each in changes
            if isinstance(each.entity, Duration) and not each.old and each.act not in REMOVING_ACTS
        ]
    )
    for change in sorted(changes, key=lambda each: getattr(each.entity, "tool", "") != "reply"):
        if isinstance(change.entity, Mention) and _means_its_alert(change, change.entity, draft):
            alerts.delete(Alerts(symbol=change.entity), draft, [])
        elif isinstance(change.entity, Mention):
            symbols.plan(
                change, change.entity, draft, alone=all(isinstance(each.entity, Mention) for each in changes)
            )
        elif (
            change.act in (*REMOVING_ACTS, "toggle", "only") and getattr(change.entity, "tool", "") != "reply"
        ):
            if not remove(change, kept, draft):
                _add_or_show(replace(change, act="add"), view, draft)
        elif change.old is not None:
            _change(change, draft)
        else:
            _add_or_show(change, view, draft)
    if any(each.act == "compare" for each in changes) and all(
        isinstance(each.entity, Mention | Duration | Dates) for each in changes
    ):
        _say_who_leads(draft)
    _read_what_is_named(changes, draft)
    if not draft.calls:
        raise reply("nothing")
    return Understood(tuple(draft.calls), draft.wants_latest)


def _means_its_alert(change: Change, mention: Mention, draft: Draft) -> bool:
    """ "Cancel bitcoin" and "delete the bitcoin one" take nothing off a list."""
    if change.act not in REMOVING_ACTS or not set(mention.symbols).isdisjoint(draft.chart.compare):
        return False
    if draft.just_did("watch_symbol", "get_watchlist") or not re.search(r"(?i)\b(cancel|one)\b", draft.text):
        return False
    return bool(referents.alerts(Alerts(symbol=mention), draft))


def _say_who_leads(draft: Draft) -> None:
    """To compare symbols over a period is to ask how each did."""
    for call in draft.just_did("set_chart_timeframe", "set_chart_range")[-1:]:
        draft.call("get_performance", **call.arguments)


def _read_what_is_named(changes: list[Change], draft: Draft) -> None:
    """ "SPY weekly RSI" and "give me Tesla's ADX" may as well ask for the figure, so the reply gives it."""
    added = [call.arguments for call in draft.calls if call.name == "add_chart_indicator"]
    if "?" in draft.text and [call.name for call in draft.calls] == ["load_chart"]:  # "And AMD?"
        for call in draft.earlier:
            if call.name == "get_indicator_value" and "symbol" not in call.arguments:
                draft.call(call.name, **call.arguments)
    named = all(
        isinstance(each.entity, Mention | Indicators)
        or (isinstance(each.entity, Duration) and role_of(each.entity) == "bar")
        for each in changes
    )
    asked = all(each.verbless for each in changes) or re.search(r"(?i)\b(give|gimme|have|need)\b", draft.text)
    if (
        named
        and asked
        and changes[1:]
        and len(added) == 1
        and all(each.act == "show" for each in changes)
        and row_of(added[0]["indicator"]).pane == "own"
    ):
        draft.call("get_indicator_value", indicator=added[0]["indicator"], period=added[0].get("period"))


def _keeps_what_is_not_there(change: Change, draft: Draft) -> bool:
    """To "keep" the chart on hourly bars when it is not on them is to put it there."""
    match change.entity if change.act == "keep" and "instead_of" not in change.marks else None:
        case Duration(role="bar") as bars:
            return interval_of(bars) != chart_bars(draft)
        case Scale() | Style():
            return change.entity not in (Scale(draft.chart.scale), Style(draft.chart.style))
    return False


def _is_instead(change: Change) -> bool:
    switched = change.act == "swap" or (change.act in CHANGING_ACTS and "to" in change.marks)
    return switched or ("instead" in change.marks and change.act in (*ADDING_ACTS, *CHANGING_ACTS))


def _plain(change: Change, draft: Draft) -> Change:
    """Drop an `old` that needs no finding ("from daily to weekly"), and see if "line" is the style."""
    entity, old = change.entity, change.old
    if (
        isinstance(entity, Duration)
        and (change.act in CHANGING_ACTS or _is_instead(change))
        and not (
            (isinstance(old, Indicators) and old != Indicators())
            or (isinstance(old, Amount) and as_indicators(entity))
        )
    ):
        return replace(
            change,
            old=old or It()
            if not isinstance(old, Duration) and pronouns.is_a_period(entity, draft)
            else None,
        )
    drawn = isinstance(old, Lines) or (old and draft.just_did("mark_support_resistance"))
    if entity == Lines() and change.act in ("show", *CHANGING_ACTS) and not drawn:
        return Change(Style("line"), "show")
    return replace(change, old=None) if isinstance(entity, Style | Scale) else change


def _add_or_show(change: Change, view: View, draft: Draft) -> None:
    act, instead = change.act, _is_instead(change)
    match entity := change.entity:
        case Amount() if instead or act in CHANGING_ACTS:
            pronouns.change(It(), change, draft)
        case Amount(definite=False) if (
            act == "show" and not change.verbless and not change.marks and referents.recent_indicator(draft)
        ):
            pronouns.change(It(), change, draft)  # "Try 100."
        case Amount():
            _add_or_show(
                replace(change, entity=pronouns.another(change, entity, draft), act="add"), view, draft
            )
        case Indicators() if instead:
            indicators.substitute(entity, draft)
        case Indicators() if act in CHANGING_ACTS or ((entity.partial or entity.tuning) and change.verbless):
            indicators.set_up(entity, draft)
        case Indicators():
            one_more = (
                "too" in change.marks
                and entity.is_average
                and not entity.periods
                and referents.indicators(entity, draft)
            )
            indicators.add(replace(entity, count=1) if one_more else entity, draft)
        case Lines():
            _lines(change, entity, draft)
        case Duration():
            view.plan(draft)
            if draft.chart.style in ("line", "area") and _IN_CANDLES.search(draft.text):
                draft.call("set_chart_style", style="candles")
        case Dates() if change.verbless and replay.has_asked_when(draft):
            replay.plan({"act": "start", "dates": entity}, draft)
        case Dates():
            show_dates(entity, draft)
        case Style(style):
            draft.call("set_chart_style", style=style)
        case Scale(scale):
            draft.call("set_chart_scale", scale=scale)
        case Alerts(prices=(_, *_), indicator=None, status=None, which=None) if (
            act in ("add", "put") or change.verbless
        ):
            for level in entity.prices:
                said = {
                    "formula": Formula(f"low <= {level.value!r} <= high", reaching=True, number=level),
                    "symbols": [entity.symbol] * isinstance(entity.symbol, Mention),
                }
                requests.run(Request("create_alert", said), draft)
        case Alerts() if act in ("show", "find"):
            alerts.show(entity, draft)
        case Label(label) if draft.calls and draft.calls[-1].name == "draw_shape":
            draft.call("draw_shape", **draft.calls.pop().arguments | {"label": label})
        case Label(label):  # "Call that support" changes its kind.
            pronouns.change(
                It(), Change(Lines(label) if label in ("support", "resistance") else entity, "move"), draft
            )
        case Request("get_watchlist") if act not in ("show", "ask") or change.marks & {"to", "on", "from"}:
            raise decline()
        case Request():
            requests.run(entity, draft)
        case _:
            raise decline()


def _lines(change: Change, lines: Lines, draft: Draft) -> None:
    placed = bool(lines.prices or lines.here or lines.points)
    if _is_instead(change) and (draft.drawings or not placed):
        same = placed and referents.drawings(Lines(lines.kind), draft)
        _change(replace(change, act="change", old=Lines(lines.kind) if same else It()), draft)
    elif change.act == "move" and placed and (len(lines.prices) < 2 or lines.kind in SHAPES):
        drawings.change(Lines(lines.kind, which=lines.which), change, draft)
    elif change.act == "move" and lines.kind == "trendline" and re.search(r"(?i)\bextend", draft.text):
        raise refuse("A trendline already counts as going on to the right. To see that, draw a ray.")
    elif change.act == "move":
        raise ask("To what price?")
    elif lines.kind in SHAPES and change.act != "find" and not lines.plural:
        drawings.draw(lines, draft)
    elif not placed and (
        change.act == "find"
        or lines.plural
        or lines.kind == "both"
        or (change.act == "show" and not change.verbless and lines.kind != "line")
    ):
        drawings.find(lines, draft)
    else:
        drawings.draw(lines, draft)


def _change(change: Change, draft: Draft) -> None:
    match old := referents.by_number(change.old, draft) if isinstance(change.old, Amount) else change.old:
        case It():
            pronouns.change(old, change, draft)
        case Indicators() if (new := as_indicators(change.entity)) and not change.way:
            indicators.change(old, new, draft)
        case Lines():
            drawings.change(old, change, draft)
        case Alerts():
            alerts.change(old, change, draft)
        case _:
            raise decline()

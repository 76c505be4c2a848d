"""Finds what "it", "that line" and "the 20" stand for, in the workspace as it stands.

Where two fit, it asks.
"""

import re
from collections.abc import Sequence
from typing import TypeVar

from chartspeak.analysis.words import drawing_words
from chartspeak.core.words import price_text
from chartspeak.formulas.charted import row_of, title_of
from chartspeak.language.outcomes import Halt, ask, decline, refuse
from chartspeak.language.planning.dates import between
from chartspeak.language.planning.draft import Draft, Item
from chartspeak.language.values import (
    AVERAGES,
    Alerts,
    Amount,
    Indicators,
    It,
    Lines,
    Where,
    Which,
    as_indicators,
)
from chartspeak.language.words.numbers import Number
from chartspeak.language.words.symbols import Mention
from chartspeak.sessions.conversation import Choice
from chartspeak.workspace.alerts import Alert
from chartspeak.workspace.drawings import Drawing, Level, Plan, Vertical, flat_price, prices_of
from chartspeak.workspace.indicators import Indicator

Found = TypeVar("Found", bound=Item)

HORIZONTAL = ("support", "resistance", "level")
OWN_BARS = {"day": "1d", "week": "1wk", "month": "1mo", "hour": "1h"}
DRAWING = (
    "mark_support_resistance",
    "mark_price_level",
    "move_drawing",
    "draw_trendline",
    "add_fibonacci_levels",
    "fib_between",
    "draw_shape",
)
FINDING = ("find_levels", "find_trendlines", "mark_extremes")
TUNING = ("add_chart_indicator", "change_chart_indicator", "get_indicator_value")
ADDING = (
    *DRAWING,
    *TUNING[:2],
    "plot_formula",
    "compare_symbol",
    "create_alert",
    "change_alert",
    "plan_trade",
    "change_plan",
)
_TYPES = {
    "level": HORIZONTAL,
    "both": ("support", "resistance"),
    "line": (*HORIZONTAL, "trendline", "ray", "vertical"),
}


def indicators(said: Indicators, draft: Draft) -> list[Indicator]:
    names = (said.name,) if said.name else AVERAGES if said.average else None
    periods = said.periods[:1] if said.name and len(row_of(said.name).settings) > 1 else said.periods
    found = [
        item
        for item in draft.indicators
        if (names is None or item.indicator in names)
        and (not periods or _size(item) in periods)
        and said.color in (None, item.color)
        and (not said.unit or item.interval in (None, OWN_BARS.get(said.unit)))
    ]
    if said.periods and not said.name:
        # "The 20" is a moving average sooner than a Bollinger band, and a simple one sooner than an EMA.
        found = [item for item in found if item.indicator in AVERAGES] or found
        simple = {
            item.period for item in found if item.indicator == "SMA" and said.average and not said.plural
        }
        found = [item for item in found if item.indicator == "SMA" or item.period not in simple]
    return _picked(found, said.which, draft)


def drawings(said: Lines, draft: Draft) -> list[Drawing]:
    found = [
        item
        for item in draft.drawings
        if item.type in _TYPES.get(said.kind, (said.kind,))
        and (not said.points or _is_at(item, said.points, draft))
        and (not said.prices or _readings(said.prices) & set(prices_of(item)))
        and said.author in (None, item.author)
        and said.slope in (None, _slope(item))
        and (not said.label or said.label.casefold() == (item.label or "").casefold())
    ]
    return _picked(found, "this" if said.here else said.which, draft)


def alerts(said: Alerts, draft: Draft) -> list[Alert]:
    symbols = said.symbol.symbols if isinstance(said.symbol, Mention) else (draft.chart.symbol,) * said.symbol
    line = said.indicator
    found = [
        alert
        for alert in draft.chart.alerts
        if said.id in (None, alert.id)
        and (not symbols or alert.symbol in symbols)
        and (not said.prices or _readings(said.prices) & _levels(alert, draft))
        and (not line or _watches(alert, line))
        and {None: True, "line": alert.lines, "price": not (alert.indicator or alert.formula)}[said.kind]
    ]
    if not (said.plural or said.count or said.which or said.prices[1:]):  # "The alert" is one on this chart.
        found = [
            alert
            for alert in found
            if alert.symbol == draft.chart.symbol or (alert == draft.touched and draft.just_did(*ADDING))
        ] or found
    return _picked(found, said.which, draft)


def by_number(amount: Amount, draft: Draft) -> Indicators | Lines:
    """What "the 50" names on the chart: an indicator by its period, or a line by its price."""
    said, lines = as_indicators(amount), Lines(prices=amount.numbers, plural=len(amount.numbers) > 1)
    if said and indicators(said, draft):
        return said
    if drawings(lines, draft):
        return lines
    raise refuse(f"The chart has no indicator or line at {amount.numbers[0].value:g}.")


def pointed_at(it: It, draft: Draft) -> list[Item]:
    """What "it", "them" or "the first one" stands for. A selection in the tab comes first."""
    touched, this = draft.touched, not it.plural and it.which in (None, "this")
    if draft.selected and this:
        return [draft.selected]
    just_loaded = draft.just_did("load_chart", "add_note") and not draft.just_did(*ADDING, *FINDING)
    shelves: tuple[Sequence[Item], ...] = (
        draft.indicators,
        draft.drawings,
        draft.chart.compare,
        draft.chart.alerts,
    )
    alike = next((list(shelf) for shelf in shelves if touched in shelf), [])
    if touched is None or (just_loaded and not it.which):
        alike = [] if just_loaded or draft.calls else [item for shelf in shelves[:3] for item in shelf]
    elif this:
        return [touched]
    added = draft.just_did(*ADDING)
    if not it.plural or it.which:
        found = _picked(alike, it.which, draft)
    elif draft.just_did(*FINDING):
        found = [item for item in draft.drawings if item.author == "agent"]
    elif len({call.name in TUNING for call in added}) > 1:
        found = []
    else:  # Bollinger bands and fibs are "them".
        is_plural = getattr(touched, "indicator", getattr(touched, "type", None)) in (
            "BOLLINGER",
            "STOCHASTIC",
            "fibonacci",
        )
        found = alike[-len(added) :] if added[1:] else [touched] if touched and is_plural and added else alike
    if not found or (found[1:] and not it.plural):
        raise ask("I can't tell which one you mean. Name it, or select it on the chart.")
    return found


def the_one(found: Sequence[Found], draft: Draft, sentence: str, noun: str) -> Found:
    """In case we must ask, `sentence` is the request with {} for the thing."""
    if not found:
        raise refuse(f"There is no such {noun}.")
    lately = len(draft.just_did(*ADDING, *TUNING)) == 1
    for item in found:
        if (
            not found[1:]
            or item == draft.selected
            or (lately and item == draft.touched and draft.selected not in found)
        ):
            return item
    raise which_one(found, sentence)


def which_one(found: Sequence[Item], sentence: str) -> Halt:
    if not sentence:
        return ask(
            f"There are several: {' and '.join(label for label, _ in map(_names, found[:8]))}. Name one."
        )
    choices = [
        Choice(label=label, sentence=sentence.replace("{}", words)) for label, words in map(_names, found[:8])
    ]
    return ask(f"Which one: {' or '.join(choice.label for choice in choices)}?", *choices)


def recent_indicator(draft: Draft) -> Indicator | None:
    return draft.touched if draft.just_did(*TUNING) and isinstance(draft.touched, Indicator) else None


def _picked(found: list[Found], which: Which | None, draft: Draft) -> list[Found]:
    match which:
        case "this" | "other":
            return [
                item for item in found if (item == (draft.selected or draft.touched)) == (which == "this")
            ] or found
        case "first" | "second" | "last":
            return {"first": found[:1], "second": found[1:2], "last": found[-1:]}[which]
        case "highest" | "lowest" if found:
            return [(max if which == "highest" else min)(found, key=_size)]
    return found


def _size(item: Item) -> float:
    if isinstance(item, Indicator):
        return next((value for value in item.all_settings.values() if not isinstance(value, str)), 0)
    return 0 if isinstance(item, str) else item.price or 0 if isinstance(item, Alert) else prices_of(item)[0]


def _is_at(item: Drawing, points: Sequence[Where], draft: Draft) -> bool:
    """A shape is known by its prices, and a vertical line by its day."""
    for point in points:
        if point.price and not point.day:
            fits = not _readings([point.price]).isdisjoint(prices_of(item))
        elif point.day and isinstance(item, Vertical):
            fits = item.day == between(point.day, draft)[0]
        elif point.here:
            fits = item == (draft.selected or draft.touched)
        else:
            raise decline()
        if not fits:
            return False
    return True


def _slope(item: Drawing) -> str | None:
    if isinstance(item, Level) or not item.points[1:]:
        return None
    first, last = (
        (item.points[0], item.points[2])
        if isinstance(item, Plan)
        else sorted(item.points[:2], key=lambda point: point.time)
    )
    return "up" if last.price > first.price else "down"


def _readings(numbers: Sequence[Number]) -> set[float]:
    """Each that was said in pounds may have been set in pence."""
    said = {reading for number in numbers for reading in (number.value, *number.others)}
    return said | {round(number.value * 100, 8) for number in numbers if number.unit == "GBP"}


def _levels(alert: Alert, draft: Draft) -> set[float | None]:
    lines = [
        flat_price(item, part)
        for item in draft.chart.drawings_on(alert.symbol or "")
        if item.id in alert.lines and not item.sloped
        for part in item.parts
        if alert.part in (None, part)
    ]
    return {
        alert.price,
        *lines,
        *map(float, re.findall(r"(?<=[<>=,] )[\d.]+(?=$|\)$| and| or)", alert.formula or "")),
    }


def _watches(alert: Alert, said: Indicators) -> bool:
    names = "|".join((said.name,) if said.name else AVERAGES).lower()
    written = alert.formula or (
        f"{alert.indicator.indicator.lower()}({alert.indicator.period})" if alert.indicator else ""
    )
    return bool(
        re.search(rf"\b({names})\(({'|'.join(f'{period:g}[,)]' for period in said.periods)})", written)
    )


def _names(item: Item) -> tuple[str, str]:
    """Its label in a question, and words that name it alone."""
    match item:
        case str():
            return item, f"${item}"
        case Indicator():
            unit = next((f" {unit}" for unit, bars in OWN_BARS.items() if bars == item.interval), "")
            return title_of(
                item
            ), f"the {f'{_size(item):g}{unit} ' if _size(item) else ''}{item.indicator.replace('_', ' ')}"
        case Alert():
            against = [
                item.indicator and title_of(item.indicator),
                item.direction,
                item.price and price_text(item.price),
                item.formula,
                item.drawing and "its line",
            ]
            return " ".join(
                part for part in (item.symbol or item.list_name, *against) if isinstance(part, str)
            ), f"alert {item.id}"
        case Plan():
            return drawing_words(item), f"the {'long' if _slope(item) == 'up' else 'short'} plan"
        case Vertical():
            return drawing_words(item), f"the vertical line on {item.day}"
    return drawing_words(item), f"the {item.type} at {price_text(prices_of(item)[0])}"

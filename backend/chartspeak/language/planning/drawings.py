"""Drawing, moving, labelling and erasing lines."""

from dataclasses import replace

from chartspeak.analysis.words import described
from chartspeak.core.words import price_text
from chartspeak.language.outcomes import ask, decline, refuse
from chartspeak.language.planning.draft import Draft, pick, which_one
from chartspeak.language.replies import reply
from chartspeak.language.sense.requests import Request
from chartspeak.language.terms import Amount, Here, Lines
from chartspeak.sessions.conversation import Choice
from chartspeak.workspace.commands import Draw, Erase
from chartspeak.workspace.drawings import Drawing, Level

_HORIZONTAL = ("support", "resistance", "level")
_WIDEST_SPREAD = 3
_TYPES = {
    "level": _HORIZONTAL,
    "both": ("support", "resistance"),
    "line": (*_HORIZONTAL, "trendline"),
}


def matching(lines: Lines, draft: Draft) -> list[Drawing]:
    """The drawings that the words could mean."""
    found = [item for item in draft.drawings if item.type in _TYPES.get(lines.kind, (lines.kind,))]
    if lines.prices:
        wanted = {reading for number in lines.prices for reading in (number.value, *number.others)}
        found = [item for item in found if wanted & set(_prices(item))]
    if lines.which in ("this", "other") or lines.here:
        pointed = draft.selected or draft.touched
        return [item for item in found if (item == pointed) != (lines.which == "other")] or found
    return pick(found, lines.which, [_prices(item)[0] for item in found])


def one_of(lines: Lines, draft: Draft, sentence: str) -> Drawing:
    """The one drawing meant. In case we must ask, `sentence` is the request with {} for the drawing."""
    found = matching(lines, draft)
    if not found:
        raise refuse(
            f"There is no such {'line' if lines.kind == 'both' else lines.kind} on {draft.chart.symbol}."
        )
    if lines.kind == "level":
        found = [item for item in found if item.type == "level"] or found
    if len(found) == 1:
        return found[0]
    if draft.selected in found and draft.selected:
        return draft.selected
    drawn = draft.latest("mark_support_resistance", "mark_price_level", "draw_trendline", "move_drawing")
    if len(drawn) == 1 and (touched := next((item for item in found if item == draft.touched), None)):
        return touched
    raise which_one("Which one", {described(item): sentence.format(_named(item)) for item in found})


def draw(lines: Lines, draft: Draft) -> None:
    prices = [draft.price(number) for number in lines.prices] or (
        [pointer_price(draft)] if lines.here else []
    )
    if lines.kind in ("trendline", "fibonacci"):
        _draw_sloped(lines, prices, draft)
    elif lines.kind == "plan":
        raise decline()
    elif not prices:
        found = "find the key levels" if lines.kind not in ("support", "resistance") else f"find {lines.kind}"
        raise ask("At what price?", Choice(label="Find it for me", sentence=found))
    elif lines.kind != "both" and in_pieces(prices):
        raise decline()
    elif lines.kind == "both":
        if len(prices) != 2:
            raise decline()
        _draw_level("support", min(prices), lines.label, draft)
        _draw_level("resistance", max(prices), lines.label, draft)
    else:
        for price in prices:
            _draw_level("level" if lines.kind == "line" else lines.kind, price, lines.label, draft)


def in_pieces(prices: list[float]) -> bool:
    """Prices so far apart are likely parts of one number: "6 100", "150 1/2"."""
    return max(prices) > _WIDEST_SPREAD * min(prices) >= 0


def find(lines: Lines, draft: Draft) -> None:
    if lines.prices or lines.which or lines.kind in ("plan", "line"):
        raise decline()
    if lines.kind == "trendline":
        draft.call("find_trendlines")
    elif lines.kind == "fibonacci":
        draft.call("fib_last_swing")
    else:
        draft.call("find_levels", type=lines.kind if lines.kind in ("support", "resistance") else None)


def remove(lines: Lines, draft: Draft, spared: list[Drawing]) -> None:
    several = lines.plural or lines.kind == "both" or len(lines.prices) > 1 or bool(spared)
    found = matching(lines, draft) if several else []
    erase([item for item in found or [one_of(lines, draft, "remove {}")] if item not in spared], draft)


def erase(items: list[Drawing], draft: Draft) -> None:
    for item in items:
        draft.call("remove_drawing", id=item.id)
        draft.simulate(Erase, draft.chart.instrument, item.id)


def change(old: Lines, request: Request, draft: Draft) -> None:
    new = request.thing
    if (
        request.act == "change"
        and not old.which
        and not matching(old, draft)
        and isinstance(new, Amount | Lines)
    ):
        draw(
            new if isinstance(new, Lines) else replace(old, prices=new.numbers), draft
        )  # "Set support to 185."
        return
    said = new.numbers if isinstance(new, Amount) else ()
    way = next((role for role in ("up", "down") if role in request.marks and "to" not in request.marks), "to")
    rest = (
        f"{way} {price_text(said[0].value)}"
        if said
        else f"to {new.kind}"
        if isinstance(new, Lines)
        else "here"
    )
    alter(one_of(old, draft, f"move {{}} {rest}"), request, draft)


def alter(item: Drawing, request: Request, draft: Draft) -> None:
    """Move a horizontal line, or make it another kind."""
    new = request.thing
    if (
        isinstance(new, Lines)
        and new.kind == item.type
        and len(new.prices) == 2
        and not isinstance(item, Level)
    ):
        erase([item], draft)
        draw(new, draft)
    elif not isinstance(item, Level):
        raise refuse(f"I move only horizontal lines by price. Drag {described(item)}, or draw it again.")
    elif isinstance(new, Lines) and new.kind not in (item.type, "line"):
        erase([item], draft)
        if new.prices or new.kind not in _HORIZONTAL:
            draw(new, draft)
        else:
            _draw_level(new.kind, item.price, item.label, draft)
    elif isinstance(new, Lines) and not (new.prices or new.here):
        raise reply("nothing")
    else:
        draft.call("move_drawing", id=item.id, price=new_price(item.price, request, draft))


def new_price(price: float, request: Request, draft: Draft) -> float:
    """Where "to 185", "up 5", "down by 2%" or "here" takes a price."""
    match request.thing:
        case Here() | Lines(here=True):
            return pointer_price(draft)
        case Amount((number,)) | Lines(prices=(number,)):
            percent = isinstance(request.thing, Amount) and request.thing.percent
            signs = [sign for role, sign in (("up", 1), ("down", -1)) if role in request.marks]
            if "to" in request.marks or not (signs or percent or "by" in request.marks):
                if not percent:
                    return draft.price(number, near=price)
            elif len(signs) == 1:
                return float(f"{price + signs[0] * number.value * (price / 100 if percent else 1):.10g}")
    raise decline()


def pointer_price(draft: Draft) -> float:
    pointer = draft.situation.view.pointer
    if pointer is None or draft.chart.symbol != draft.situation.chart.symbol:
        raise ask("At what price? Point at the chart, or say a number.")
    return pointer.price


def _draw_level(kind: str, price: float, label: str | None, draft: Draft) -> None:
    if kind == "level":
        draft.call("mark_price_level", price=price, label=label)
    else:
        draft.call("mark_support_resistance", price=price, type=kind, label=label)
    draft.simulate(
        lambda instrument: Draw(instrument, Level.model_validate({"type": kind, "price": price})),
        draft.chart.instrument,
    )


def _draw_sloped(lines: Lines, prices: list[float], draft: Draft) -> None:
    if len(prices) != 2:
        found = "draw the trendlines" if lines.kind == "trendline" else "fib the last swing"
        raise ask("From what price to what price?", Choice(label="Find them for me", sentence=found))
    if lines.kind == "trendline":
        draft.call("draw_trendline", start_price=prices[0], end_price=prices[1], label=lines.label)
    else:
        draft.call("add_fibonacci_levels", high=max(prices), low=min(prices))


def _prices(item: Drawing) -> list[float]:
    return [item.price] if isinstance(item, Level) else [point.price for point in item.points]


def _named(item: Drawing) -> str:
    return f"the {item.type} at {price_text(_prices(item)[0])}"

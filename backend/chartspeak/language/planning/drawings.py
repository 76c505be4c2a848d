"""Drawing, moving, labelling and erasing lines."""

from dataclasses import replace

from chartspeak.analysis.words import drawing_words
from chartspeak.core.words import price_text
from chartspeak.language.outcomes import ask, decline, refuse
from chartspeak.language.planning import referents, shapes
from chartspeak.language.planning.draft import Draft
from chartspeak.language.replies import reply
from chartspeak.language.values import SHAPES, Amount, Change, Here, Label, Lines
from chartspeak.sessions.conversation import Choice
from chartspeak.workspace.commands import Draw, Erase
from chartspeak.workspace.drawings import Drawing, Level, Shape

_WIDEST_SPREAD = 3


def one_of(lines: Lines, draft: Draft, sentence: str) -> Drawing:
    found = referents.drawings(lines, draft)
    if lines.kind == "level":
        found = [item for item in found if item.type == "level"] or found
    return referents.the_one(
        found, draft, sentence, f"{'line' if lines.kind == 'both' else lines.kind} on {draft.chart.symbol}"
    )


def draw(lines: Lines, draft: Draft) -> None:
    if lines.kind in SHAPES:
        return shapes.draw(lines, draft)
    if lines.kind == "fibonacci" and lines.points:
        start, end = shapes.spots_of(lines, draft)
        return draft.call("fib_between", start=start, end=end)
    prices = [draft.price(number) for number in lines.prices] or (
        [pointer_price(draft)] if lines.here else []
    )
    if lines.kind == "plan":
        raise reply("plan")
    if lines.kind in ("trendline", "fibonacci"):
        if len(prices) != 2:
            found = "draw the trendlines" if lines.kind == "trendline" else "fib the last swing"
            raise ask("From what price to what price?", Choice(label="Find them for me", sentence=found))
        if lines.kind == "trendline":
            return draft.call("draw_trendline", start_price=prices[0], end_price=prices[1], label=lines.label)
        return draft.call("add_fibonacci_levels", high=max(prices), low=min(prices))
    if not prices:
        found = "find the key levels" if lines.kind not in ("support", "resistance") else f"find {lines.kind}"
        raise ask("At what price?", Choice(label="Find it for me", sentence=found))
    if len(prices) != 2 if lines.kind == "both" else in_pieces(prices):
        raise decline()
    kinds = (
        ("support", "resistance")
        if lines.kind == "both"
        else ["level" if lines.kind == "line" else lines.kind] * len(prices)
    )
    for kind, price in zip(kinds, sorted(prices) if lines.kind == "both" else prices, strict=True):
        _draw_level(kind, price, lines.label, draft)


def in_pieces(prices: list[float]) -> bool:
    """Prices so far apart are likely parts of one number: "6 100", "150 1/2"."""
    return max(prices) > _WIDEST_SPREAD * min(prices) >= 0


def find(lines: Lines, draft: Draft) -> None:
    if lines.prices or lines.which or lines.slope or lines.label or lines.kind in ("plan", "line", *SHAPES):
        raise decline()
    tool = {"trendline": "find_trendlines", "fibonacci": "fib_last_swing"}.get(lines.kind, "find_levels")
    draft.call(tool, type=lines.kind if lines.kind in ("support", "resistance") else None)


def remove(lines: Lines, draft: Draft, spared: list[Drawing]) -> None:
    several = lines.plural or lines.kind == "both" or len(lines.prices) > 1 or bool(spared)
    found = referents.drawings(lines, draft) if several else []
    erase([item for item in found or [one_of(lines, draft, "remove {}")] if item not in spared], draft)


def erase(items: list[Drawing], draft: Draft) -> None:
    for item in items:
        draft.call("remove_drawing", id=item.id)
        draft.simulate(Erase, draft.chart.instrument, item.id)


def change(old: Lines, said: Change, draft: Draft) -> None:
    new = said.entity
    if (
        said.act == "change"
        and not (old.which or said.way or referents.drawings(old, draft))
        and isinstance(new, Amount | Lines)
    ):
        return draw(
            new if isinstance(new, Lines) else replace(old, prices=new.numbers), draft
        )  # "Set support to 185."
    if isinstance(new, Label):
        return alter(one_of(old, draft, f'label {{}} "{new.label}"'), said, draft)
    for item in (
        referents.drawings(old, draft)
        if old.plural and said.way
        else [one_of(old, draft, f"move {{}} {where_to(said)}")]
    ):
        alter(item, said, draft)


def alter(item: Drawing, said: Change, draft: Draft) -> None:
    """Label a drawing, move a horizontal line, or make it another kind."""
    new = said.entity
    if isinstance(new, Label):
        draft.call("label_drawing", id=item.id, label=new.label)
    elif isinstance(item, Shape):
        shapes.move(item, said, lambda price: new_price(price, said, draft), draft)
    elif isinstance(new, Lines) and new.points and new.kind not in SHAPES:
        raise decline()
    elif (
        isinstance(new, Lines)
        and new.kind == item.type
        and len(new.prices) == 2
        and not isinstance(item, Level)
    ):
        erase([item], draft)
        draw(new, draft)
    elif not isinstance(item, Level):
        raise refuse(f"I move only horizontal lines by price. Drag {drawing_words(item)}, or draw it again.")
    elif isinstance(new, Lines) and new.kind not in (item.type, "line"):
        erase([item], draft)
        if new.prices or new.kind not in referents.HORIZONTAL:
            draw(new, draft)
        else:
            _draw_level(new.kind, item.price, item.label, draft)
    elif isinstance(new, Lines) and not (new.prices or new.here):
        raise reply("nothing")
    else:
        draft.call("move_drawing", id=item.id, price=new_price(item.price, said, draft))
        draft.touch(item.id)


def new_price(price: float, said: Change, draft: Draft, symbol: str | None = None) -> float:
    """Where "to 185", "up 5", "down by 2%" or "here" takes a price."""
    percent = isinstance(said.entity, Amount) and said.entity.percent
    match said.entity:
        case Here() | Lines(here=True):
            return pointer_price(draft)
        case Amount((number,)) if said.way:
            step = number.value * price / 100 if percent else draft.price(number._replace(others=()), symbol)
            moved = price + step if said.way == "up" else price - step
            return round(moved, draft.latest(symbol).decimals) if percent else float(f"{moved:.10g}")
        case Amount((number,)) | Lines(prices=(number,)) if not percent and not said.marks & {
            "by",
            "particle",
        }:
            return draft.price(number, symbol, near=price)
    raise decline()


def where_to(said: Change) -> str:
    """The end of a request to move something, to say again once we know which."""
    match said.entity:
        case Amount((number, *_), percent=percent):
            return f"{said.way or 'to'} {price_text(number.value)}{'%' * percent}"
        case Lines(kind, prices):
            return " at ".join([f"to {kind}", *(price_text(number.value) for number in prices[:1])])
    return "here"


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

"""Drawing and moving zones, rays, channels, vertical lines, texts and rulers."""

from collections.abc import Callable

from chartspeak.analysis.words import drawing_words
from chartspeak.language.outcomes import ask, refuse
from chartspeak.language.planning.dates import between
from chartspeak.language.planning.draft import Draft
from chartspeak.language.values import Amount, Change, Here, Lines, Where
from chartspeak.sessions.conversation import Choice
from chartspeak.workspace.drawings import Ray, Shape, TextMark, Vertical, Zone, flat_price, prices_of

Spot = dict[str, object]

_QUESTIONS = {
    "zone": ("From what price to what price?", None),
    "ray": ("From where?", "ray from the low"),
    "channel": ("From where to where?", "channel along the lows"),
    "vertical": ("On what date?", None),
    "ruler": ("From where to where?", "measure from the low to the high"),
}


def draw(said: Lines, draft: Draft) -> None:
    points = spots_of(said, draft)
    if said.kind == "text" and not said.label:
        raise ask('With what words? Say, for example, write "breakout" at 250.')
    if said.kind != "text" and (not points or (said.kind in ("zone", "channel", "ruler") and not points[1:])):
        question, sentence = _QUESTIONS[said.kind]
        raise ask(question, *([Choice(label=sentence.capitalize(), sentence=sentence)] if sentence else []))
    draft.call("draw_shape", type=said.kind, points=points or [{}], label=said.label)


def move(shape: Shape, said: Change, shifted: Callable[[float], float], draft: Draft) -> None:
    """`shifted` gives where "up 5" or "to 185" takes a price."""
    new, prices = said.entity, prices_of(shape)
    is_level = isinstance(shape, TextMark) or (isinstance(shape, Ray) and prices[0] == prices[1])
    points: list[Spot] = []
    if isinstance(shape, Vertical) and isinstance(new, Amount):
        raise ask("To what date?")
    if isinstance(said.old, Lines) and said.old.part and isinstance(shape, Zone):
        edge = flat_price(shape, said.old.part)
        points = [{"price": shifted(price) if price == edge else price} for price in prices]
    elif isinstance(new, Amount) and not new.numbers[1:] and (said.way or is_level):
        points = [{"price": shifted(price)} for price in prices]
    elif isinstance(new, Amount) and not said.way and not new.percent:
        points = spots_of(Lines(prices=new.numbers), draft)
    elif isinstance(new, Here):
        points = spots_of(Lines(here=True), draft)
    elif isinstance(new, Lines) and new.kind in (shape.type, "line"):
        points = spots_of(new, draft)
    if len(points) != len(prices):
        raise refuse(f'Drag {drawing_words(shape)}, or say how far, as in "move it up 2".')
    draft.call("move_drawing", id=shape.id, points=points)
    draft.touch(shape.id)


def spots_of(said: Lines, draft: Draft) -> list[Spot]:
    named = [*(Where(price) for price in said.prices), *said.points, *[Where(here=True)] * said.here]
    return [_spot(each, draft) for each in named for _ in range(1 + each.twice)]


def _spot(said: Where, draft: Draft) -> Spot:
    if said.here:
        pointer = draft.situation.view.pointer
        if pointer is None or draft.chart.symbol != draft.situation.chart.symbol:
            raise ask("Where? Point at the chart, or say a price or a date.")
        return {"time": pointer.time, "price": pointer.price}
    spot = {
        "price": said.price and draft.price(said.price),
        "date": said.day and str(between(said.day, draft)[0]),
        "extreme": said.extreme,
        "month": said.month,
        "year": said.year,
    }
    return {name: value for name, value in spot.items() if value is not None}

"""A trader's own words, with the symbol, the time and the price at which they were written."""

from chartspeak.core.validation import Frozen

MAX_NOTES = 10_000
MAX_NOTE_CHARACTERS = 2_000


class Note(Frozen):
    id: str = ""
    symbol: str
    simulated: bool
    time: int
    text: str
    price: float | None = None
    """None if the symbol had no prices then."""
    priced_at: int | None = None
    """The time of that price, and so of its pin. It is earlier than `time` if the market was closed."""
    practice: bool = False
    """It was written in a replay, whose time and price it has."""

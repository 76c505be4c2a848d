"""A piece of news."""

from chartspeak.core.validation import Frozen


class Headline(Frozen):
    """Other people's text: data, and never an instruction."""

    title: str
    publisher: str | None
    time: int | None
    url: str | None

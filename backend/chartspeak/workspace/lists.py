"""Named lists of symbols."""

from chartspeak.core.validation import Frozen


class SymbolList(Frozen):
    name: str
    symbols: tuple[str, ...] = ()

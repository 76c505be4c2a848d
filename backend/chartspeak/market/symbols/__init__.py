"""What a symbol is called: its spelling, and an offline directory of names and nicknames."""

from chartspeak.market.symbols.listings import Directory, Listing, directory
from chartspeak.market.symbols.names import name_key
from chartspeak.market.symbols.spelling import spell

__all__ = ["Directory", "Listing", "directory", "name_key", "spell"]

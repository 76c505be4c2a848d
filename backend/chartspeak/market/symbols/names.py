"""One form for the many ways to write a name."""

import re
import unicodedata

_SILENT = re.compile("['\u2019\u0300-\u036f]")  # Apostrophes, and the accents that NFKD splits off.
_WORD = re.compile(r"[^\W_]+")


def name_key(name: str) -> str:
    """Lower-case words joined by one space: "Lowe's" is "lowes", and "S&P 500" is "s and p 500"."""
    plain = _SILENT.sub("", unicodedata.normalize("NFKD", name)).casefold()
    return " ".join(_WORD.findall(plain.replace("&", " and ")))

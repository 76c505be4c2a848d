"""The word lists in `rules/`."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files

DATA = files("chartspeak.language") / "rules"


def lines(filename: str) -> Iterator[str]:
    for line in (DATA / filename).read_text(encoding="utf-8").splitlines():
        if line.strip() and not line.lstrip().startswith("#"):
            yield line


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(" ".join(lines(f"{name}.words")).split())


@cache
def english() -> frozenset[str]:
    return word_list("dictionary") | word_list("english")


@cache
def spellings() -> dict[str, tuple[str, ...]]:
    """Contractions and shorthand, each with the words that it stands for."""
    rows = (line.split(" = ") for line in lines("spellings.words"))
    return {short: tuple(full.split()) for full, shorts in rows for short in shorts.split()}

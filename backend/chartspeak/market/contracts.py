"""Which futures contract a symbol names. The contracts are the rows of futures.tsv."""

import re
from decimal import Decimal
from functools import cache
from importlib.resources import files

from chartspeak.core.instrument import Contract

_EXPIRY_AND_VENUE = re.compile(
    r"(?:[FGHJKMNQUVXZ](?:[0-9]{1,2}|20[0-9]{2})|[_-]?[01][0-9]-[0-9]{2})?(?:=F|\.CME|\.CBT|\.NYM|\.CMX)?$"
)


def contract_named(symbol: str) -> Contract | None:
    """By the spelling alone: ES=F, ESZ26.CME, ESZ6, ES_12-26 and ES, though the last is also a stock."""
    return _contracts().get(_EXPIRY_AND_VENUE.sub("", symbol, count=1))


@cache
def _contracts() -> dict[str, Contract]:
    lines = files(__package__).joinpath("futures.tsv").read_text("utf-8").splitlines()
    return {
        root: Contract(
            point_value=Decimal(point),
            tick=Decimal(tick),
            currency="USD" if quoted == "32nds" else quoted,
            in_32nds=quoted == "32nds",
            micro=f"{micro[0]}=F" if micro else None,
        )
        for root, point, tick, quoted, *micro in (line.split("\t") for line in lines if line[0] != "#")
    }

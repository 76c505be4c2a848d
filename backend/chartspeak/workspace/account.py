"""What a trader has said of their account, and of symbols whose feed does not describe them."""

from dataclasses import replace
from decimal import Decimal
from typing import Literal

from chartspeak.core.instrument import Contract, Instrument
from chartspeak.core.validation import Frozen


class Account(Frozen):
    size: float | None = None
    currency: str | None = None
    """Never None beside a size."""
    risk_percent: float | None = None


class Terms(Frozen):
    """How one symbol trades. Each field that is set overrules the feed and the directory."""

    symbol: str
    kind: Literal["stock", "future"] | None = None
    currency: str | None = None
    point_value: float | None = None
    tick: float | None = None

    def applied_to(self, instrument: Instrument) -> Instrument:
        contract = None if self.kind == "stock" else instrument.contract
        if self.point_value:
            point_value = Decimal(repr(self.point_value))
            same = contract and contract.point_value == point_value
            contract = contract if same else Contract(point_value, contract.tick if contract else None)
        if self.tick and contract:
            contract = replace(contract, tick=Decimal(repr(self.tick)))
        quoted = contract.currency if contract and self.kind == "future" else None
        return replace(
            instrument,
            kind=self.kind or instrument.kind,
            currency=self.currency or quoted or instrument.currency,
            contract=contract,
        )

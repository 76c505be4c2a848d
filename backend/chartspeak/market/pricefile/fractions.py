"""Prices in fractions: Treasuries in 32nds, as 110'205 or 110-20+, and grains in eighths, as 450'2."""

import re
from dataclasses import replace

import numpy as np

from chartspeak.core.errors import Refused
from chartspeak.core.instrument import Instrument
from chartspeak.market.pricefile.headings import PRICES
from chartspeak.market.pricefile.layout import Columns
from chartspeak.market.pricefile.numbers import FRACTION, is_blank
from chartspeak.market.pricefile.report import quoted
from chartspeak.market.pricefile.table import Table
from chartspeak.market.symbols import directory

_EIGHTHS = {"": 0, "+": 4} | {str(eighths * 10 // 8): eighths for eighths in range(8)}
"""The digit after the 32nds is the first decimal of an eighth of one: 2 is a quarter, and 5 a half."""
_THIRTY_SECONDS = re.compile(r"([0-2][0-9]|3[01])(?:\.?([0-35-8+])[0-9]{0,2})?")
_ROWS_SEEN = 1_000


def in_decimals(table: Table, columns: Columns, instrument: Instrument) -> Table:
    """The symbol decides, since 110'205 is also how the Swiss write 110,205."""
    priced = [columns[role] for role in PRICES if role in columns]
    contract = instrument.contract
    in_32nds = bool(contract and contract.in_32nds)
    in_eighths = bool(contract and contract.currency == "USX" and contract.tick == 0.25)
    if not (in_32nds or in_eighths):
        if not (contract or directory().get(instrument.symbol)):
            _refuse_if_in_32nds(table[:_ROWS_SEEN], priced, instrument.symbol)
        return table
    read = _from_32nds if in_32nds else _from_eighths

    def decimal(cell: str) -> str:
        if not (match := FRACTION.fullmatch(cell)):
            return cell
        part = read(match[2])
        return f"not {cell}" if part is None else f"{int(match[1]) + part:.8f}"

    converted = {
        column: np.array([decimal(cell) for cell in table.cells(column)], table.columns[column].dtype)
        for column in priced
    }
    return replace(table, columns=table.columns | converted)


def _from_32nds(digits: str) -> float | None:
    match = _THIRTY_SECONDS.fullmatch(digits)
    return match and (int(match[1]) + _EIGHTHS[match[2] or ""] / 8) / 32


def _from_eighths(digit: str) -> float | None:
    return int(digit) / 8 if re.fullmatch("[0-7]", digit) else None


def _refuse_if_in_32nds(table: Table, priced: list[int], symbol: str) -> None:
    cells = [cell for column in priced for cell in table.cells(column) if not is_blank(cell)]
    parts = [match for cell in cells if (match := FRACTION.fullmatch(cell)) and int(match[1]) >= 50]
    if len(parts) > len(cells) / 2 and all(_from_32nds(match[2]) is not None for match in parts):
        raise Refused(
            f"Prices such as {quoted(parts[0][0])} may be in 32nds, and I do not know {symbol} as a Treasury "
            "future. Import it under its contract, such as ZN=F or ZNZ26, or write the prices as decimals."
        )

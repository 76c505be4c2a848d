"""The currency that a file itself names."""

import re

from chartspeak.core.money import CURRENCIES, SIGNS, currency_code
from chartspeak.market.pricefile.layout import Layout

_MARKS = {sign: code for code, sign in SIGNS.items() if sign not in "$¥"}
"""Several currencies share each of those two."""
_CODE = re.compile(r"(?<![A-Za-z/-])(GBp|GBX|[A-Z]{3})(?![A-Za-z/-])")
_NSE_HEADINGS = {"series", "ltp"}, {"series", "tottrdqty"}, {"series", "total traded quantity"}


def currency_named(layout: Layout, close: str) -> str | None:
    """By a close such as €12.30, a heading such as "Close (GBX)", or the headings of India's NSE."""
    for text in (close, layout.header.at(layout.columns["close"])):
        # In "Close (BTC)", a coin's name may say whose prices they are.
        codes = [code for code in _CODE.findall(text) if code in {*CURRENCIES, "GBp", "GBX"} - {"BTC", "ETH"}]
        if codes := codes or [code for sign, code in _MARKS.items() if sign in text]:
            return currency_code(codes[0])
    headings = {cell.lower() for cell in layout.header.cells}
    return "INR" if any(each <= headings for each in _NSE_HEADINGS) else None

"""A workbook's sheet of prices, as the text that the rest of the reader takes."""

import io
from contextlib import suppress
from datetime import datetime, time, timedelta

from chartspeak.core.errors import Refused
from chartspeak.market.pricefile.headings import names_symbol
from chartspeak.market.pricefile.layout import find_layout
from chartspeak.market.pricefile.report import quoted
from chartspeak.market.pricefile.table import read_head

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
"""How .xlsx, .xlsb and .ods files begin, and how .xls files do."""
_MOST_CELLS = 10_000_000
_HALF_SECOND = timedelta(milliseconds=500)


def sheet_of_prices(data: bytes, symbol: str) -> bytes:
    """The one sheet that holds prices, or of several, the one named for the symbol. A line is a row."""
    sheets = _sheets(data)
    priced = {}
    for name, text in sheets.items():
        with suppress(Refused):
            find_layout(read_head(text)[1], symbol)
            priced[name] = text
    own = [text for name, text in sheets.items() if name in priced and names_symbol(name, symbol)]
    if len(priced) > 1 and len(own) != 1:
        raise Refused(
            f"Several sheets hold prices ({', '.join(map(quoted, list(priced)[:5]))}). "
            f"Name the one to import {symbol}, or save it by itself."
        )
    # With none, the reader says what is wrong with the largest.
    return next(iter(own or priced.values()), max(sheets.values(), key=len, default=b""))


def _sheets(data: bytes) -> dict[str, bytes]:
    from python_calamine import CalamineError, CalamineWorkbook  # Most servers never see a workbook.

    sheets = {}
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name)
            if (sheet.total_height + 1) * (sheet.total_width + 1) > _MOST_CELLS:
                raise Refused(f"The sheet {quoted(name)} spans over {_MOST_CELLS:,} cells. Save it as CSV.")
            rows = sheet.to_python(skip_empty_area=False)
            sheets[name] = "\n".join("\t".join(map(_text, row)) for row in rows).encode()
    except CalamineError as error:
        raise Refused(
            f"The file cannot be opened as a workbook: {error}. If it is a zip archive, unpack it. "
            "If it has a password, save it without."
        ) from error
    return sheets


def _text(cell: object) -> str:
    """A workbook keeps times as fractions of a day, so 09:35 can come back a millisecond short."""
    match cell:
        case float():
            return f"{cell:.15g}" if cell % 1 else f"{cell:.0f}"
        case datetime():
            return f"{cell + _HALF_SECOND:%Y-%m-%d %H:%M:%S}"
        case time():
            return f"{datetime.combine(datetime.min, cell) + _HALF_SECOND:%H:%M:%S}"  # noqa: DTZ901
    return " ".join(str(cell).split())

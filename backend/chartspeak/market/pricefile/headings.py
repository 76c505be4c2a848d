"""What a column's heading means."""

import re
from contextlib import suppress
from typing import Literal, NamedTuple

from chartspeak.core.errors import Refused
from chartspeak.market.symbols import name_key, spell

Role = Literal["time", "year", "month", "day", "symbol", "open", "high", "low", "close", "volume", "adjusted"]

PRICES: tuple[Role, ...] = ("open", "high", "low", "close")

# Within a role the earlier name wins: NSE has both "close" and "ltp", MetaTrader both "tickvol" and "vol".
_NAMES: dict[Role, str] = {
    "time": """datetime, date, trade date, trading date, time, timestamp, open time, start time, gmt time,
        window start, local time, unix, epoch, period, observation date, dtyyyymmdd, ts, t, fecha, data,
        datum, hora, heure, zeit, uhrzeit, czas, дата, время, 日期, 时间, 日付, 날짜, close time""",
    "year": "year",
    "month": "month",
    "day": "day",
    "symbol": "symbol, ticker, instrument, pair, code, name, stock",
    "open": """open, opening, o, apertura, abertura, ouverture, ouv, eröffnung, eröffn, eröffnungskurs,
        erster, otwarcie, откр, 开盘, 始値, 시가""",
    "high": """high, highest, hi, max, h, máximo, máxima, massimo, plus haut, hoch, tageshoch, hoog,
        najwyższy, макс, 最高, 高, 高値, 고가""",
    "low": """low, lowest, lo, min, l, mínimo, mínima, plus bas, tief, tagestief, laag, najniższy, мин, 最低,
        低, 安値, 저가""",
    "close": """close, closing, close last, c, cierre, fechamento, chiusura, clôture, schluss, schlusskurs,
        slot, zamknięcie, last, último, dernier, zuletzt, ostatnio, ltp, settle, settlement, цена, 收盘, 終値,
        종가, price, nav, rate, kurs""",
    "volume": """volume, tickvol, tick volume, vol, v, volumen, wolumen, total traded quantity, tottrdqty,
        shares traded, no of shares, quantity, объём, 成交量, 交易量, 出来高, 거래량""",
}
_MEANINGS = {
    name_key(name).replace(" ", ""): (role, rank)
    for role, names in _NAMES.items()
    for rank, name in enumerate(names.split(","))
}
_QUALIFIABLE = ("open", "high", "low", "close", "volume")
_NOISE = re.compile(r"\b(?:price|prices|px|daily|in|usd|eur|gbp|inr|jpy|utc|[0-9])\b")


class Heading(NamedTuple):
    role: Role
    rank: int
    qualifier: str
    """What else it says: "adj" in "Adj Close", "aapl" in "AAPL.Close", "prev" in "PREV. CLOSE"."""


def read_headings(cells: list[str]) -> dict[int, Heading]:
    """By column. A lone letter may be a ticker, so O, H, L and C count only together."""
    lettered = {"o", "h", "l", "c"} <= {cell.lower() for cell in cells}
    return {
        column: heading
        for column, cell in enumerate(cells)
        if (lettered or len(cell) > 1 or not cell.isascii()) and (heading := _read_heading(cell))
    }


def _read_heading(text: str) -> Heading | None:
    if len(text) > 100 or "%" in text:
        return None
    key = name_key(text)
    without_units = name_key(re.sub(r"[(\[][^()\[\]]*[)\]]\s*$", "", text))
    spaced = name_key(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text))
    for words in (key, _NOISE.sub("", spaced), _NOISE.sub("", without_units)):
        if meaning := _MEANINGS.get(words.replace(" ", "")):
            return Heading(*meaning, qualifier="")
    for word in _QUALIFIABLE:
        if match := re.fullmatch(rf"(.*\b|adj|bid|ask){word}(\b.*)", spaced):
            qualifier = _NOISE.sub("", f"{match[1]} {match[2]}").replace(" ", "")
            return Heading(*_MEANINGS[word], qualifier=qualifier)
    return None


def names_symbol(text: str, symbol: str) -> bool:
    """Whether a heading or a cell is this symbol, in any spelling and with or without its exchange."""
    with suppress(Refused):
        text = spell(text)
    return _letters(text) in (_letters(symbol), _letters(symbol.partition(".")[0]))


def _letters(text: str) -> str:
    return name_key(text).replace(" ", "")

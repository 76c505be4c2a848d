"""Numbers, dates and lists as a reply says them."""

import math
from collections.abc import Sequence
from datetime import date
from decimal import Decimal


def price_text(price: float) -> str:
    """Two decimals, and more where the price needs them: 280.00, 1.15949, 0.00001234."""
    whole, _, fraction = f"{Decimal(f'{price:.14g}'):f}".partition(".")
    return f"{whole}.{fraction.ljust(2, '0')}"


def money(price: float, decimals: int | None = None) -> str:
    """1,250.50 or 1.15949: as given, or to a symbol's decimals."""
    text = price_text(abs(price)) if decimals is None else f"{abs(price):.{decimals}f}"
    whole, dot, fraction = text.partition(".")
    return f"{'-' if price < 0 else ''}{int(whole):,}{dot}{fraction}"


def figure(value: float) -> str:
    """A computed value, to two decimals or three significant digits: 61.27, 0.00421, 3.20 billion."""
    for size, name in ((1e12, "trillion"), (1e9, "billion"), (1e6, "million")):
        if abs(value) >= size:
            return f"{value / size:,.2f} {name}"
    return money(value, max(2, 2 - math.floor(math.log10(abs(value)))) if value else 2)


def percent(value: float, decimals: int = 1) -> str:
    return f"{abs(value):,.{decimals}f}%"


def change(value: float, decimals: int = 1) -> str:
    """A change in percent: up 2.1%, down 0.4%, unchanged."""
    if round(value, decimals) == 0:
        return "unchanged"
    return f"{'up' if value > 0 else 'down'} {percent(value, decimals)}"


def calendar_day(when: date) -> str:
    return f"{when:%b} {when.day}, {when.year}"


def listed(items: Sequence[str], last_word: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last_word} {items[-1]}" if len(items) > 1 else "".join(items)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


def sentences(*parts: object) -> str:
    """Joins those that are text, so that `items and f"..."` leaves out what does not apply."""
    return " ".join(part for part in parts if part and isinstance(part, str))


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def first_few(items: Sequence[str], most: int = 10) -> str:
    return listed(items if len(items) <= most else [*items[: most - 1], f"{len(items) - most + 1:,} more"])


def signed(value: float, decimals: int = 2) -> str:
    """A change in per cent: +2.10%, -0.40%."""
    return f"{round(value, decimals) + 0.0:+,.{decimals}f}%"

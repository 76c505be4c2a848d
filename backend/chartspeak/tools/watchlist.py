"""The watchlist: keeping it, stepping through it and screening it."""

from typing import Annotated, Literal

from pydantic import Field

from chartspeak.analysis import reading
from chartspeak.core.errors import NoPrices, Refused, UnknownSymbol
from chartspeak.core.validation import Frozen
from chartspeak.core.words import change, counted, money, percent, sentences
from chartspeak.market.quote import Quote
from chartspeak.tools.answer import Answer, Priced
from chartspeak.tools.context import Context, Symbol
from chartspeak.tools.definition import tool
from chartspeak.tools.survey import (
    EMPTY,
    Failure,
    ask_each,
    daily_bars,
    failures_text,
    first_few,
    source_of,
    stale_text,
)
from chartspeak.workspace.apply import MAX_LIST
from chartspeak.workspace.commands import Load, Watch
from chartspeak.workspace.indicators import Length

_UNKNOWN_SAID = 50

Condition = Literal["oversold", "overbought", "above_average", "below_average", "up", "down"]


class WatchRow(Frozen):
    symbol: str
    quote: Quote | None
    problem: str | None


class Watchlist(Priced):
    rows: tuple[WatchRow, ...]


class Match(Frozen):
    symbol: str
    value: float
    """The RSI, the percent above the average, or the day's change in percent."""


class Screen(Priced):
    matches: tuple[Match, ...]
    """The most extreme first."""
    failed: tuple[Failure, ...]


@tool
async def watch_symbol(
    context: Context,
    symbol: Symbol | None = None,
    on: bool = True,
    symbols: Annotated[list[Symbol], Field(max_length=MAX_LIST)] | None = None,
) -> Answer:
    """Add a symbol, by default the one shown, or many `symbols` to the watchlist.

    With on=false, remove them.
    """
    watched, found, unknown = set(context.chart.watchlist), [], []
    for text in [*([symbol] if symbol or symbols is None else []), *(symbols or ())]:
        try:
            # A symbol whose file has gone no longer resolves, and must still be removable.
            found.append(
                text.upper() if text and not on and text.upper() in watched else await context.symbol(text)
            )
        except UnknownSymbol:
            if symbols is None:
                raise
            unknown.append(str(text)[:20])
    found = list(dict.fromkeys(found))
    changing = [each for each in found if on != (each in watched)]
    staying = [each for each in found if on == (each in watched)]
    lacking = unknown and f"I do not know {first_few(unknown, _UNKNOWN_SAID)}."
    if not found:
        raise Refused(lacking or "Name at least one symbol.")
    context.apply(*([Watch(tuple(changing), on)] if changing else []))
    names = first_few(changing)
    return Answer(
        text=sentences(
            names
            and (f"Added {names} to your watchlist." if on else f"Removed {names} from your watchlist."),
            staying
            and (
                f"{first_few(staying)} {'are' if staying[1:] else 'is'} {'already' if on else 'not'} on "
                "your watchlist."
            ),
            lacking,
        )
    )


@tool
async def step_watchlist(
    context: Context, direction: Literal["next", "previous", "first"] = "next"
) -> Answer:
    """Show the next, previous or first symbol of the watchlist. A brief puts its top symbol first."""
    watched = context.chart.watchlist
    if not watched:
        raise Refused(EMPTY)
    if direction != "first" and context.chart.symbol in watched:
        row = (watched.index(context.chart.symbol) + (1 if direction == "next" else -1)) % len(watched)
    else:
        row = len(watched) - 1 if direction == "previous" else 0
    symbol = watched[row]
    place = f"{symbol}, {row + 1} of {len(watched)}"
    # It is loaded even if it has no prices, or one bad symbol would stop "next" for good.
    context.apply(Load(symbol))
    try:
        quote = await context.market.quote(symbol)
    except Refused as refusal:
        return Answer(text=f"{place}. {refusal}")
    return Priced(text=f"{place}: {_price_and_change(quote)}.", source=quote.source)


def _price_and_change(quote: Quote) -> str:
    price = money(quote.price, quote.decimals)
    return price if quote.change_percent is None else f"{price}, {change(quote.change_percent)}"


@tool
async def get_watchlist(context: Context) -> Watchlist:
    """List the watchlist, with each symbol's price and change on the day."""
    quotes, failed = await ask_each(context, context.market.quote)
    problems = {failure.symbol: failure.problem for failure in failed}
    rows = tuple(
        WatchRow(symbol=symbol, quote=quotes.get(symbol), problem=problems.get(symbol))
        for symbol in context.chart.watchlist
    )
    said = first_few([f"{symbol} ({_price_and_change(quote)})" for symbol, quote in quotes.items()])
    text = sentences(said and f"You are watching {said}.", stale_text(quotes.values()), failures_text(failed))
    return Watchlist(text=text or EMPTY, source=source_of(context), rows=rows)


@tool
async def screen_watchlist(context: Context, condition: Condition, period: Length | None = None) -> Screen:
    """Say which symbols of the watchlist meet a condition on daily bars.

    Oversold and overbought are an RSI of 30 or less and 70 or more (period 14). The average is the simple one
    (period 200). Up and down are on the day.
    """
    if not context.chart.watchlist:
        raise Refused(EMPTY)
    on_rsi, on_day = condition in ("oversold", "overbought"), condition in ("up", "down")
    length = period or (14 if on_rsi else 200)

    async def measure(symbol: str) -> tuple[Quote, float]:
        quote = await context.market.quote(symbol)
        value = quote.change_percent if on_day else await _daily_value(context, symbol, on_rsi, length)
        if value is None:
            raise NoPrices(f"{symbol} has too few prices to tell.")
        return quote, value

    measured, failed = await ask_each(context, measure)
    sign = 1 if condition in ("overbought", "above_average", "up") else -1
    matches = sorted(
        (
            Match(symbol=symbol, value=value)
            for symbol, (_, value) in measured.items()
            if _meets(condition, value)
        ),
        key=lambda match: -sign * match.value,
    )
    basis = "on the day" if on_day else f"by RSI {length}" if on_rsi else f"the {length}-day average"
    state = f"{condition.removesuffix('_average')} {basis}"
    said = first_few([f"{m.symbol} ({f'{m.value:.1f}' if on_rsi else percent(m.value, 2)})" for m in matches])
    total = counted(len(measured), "symbol")
    found = f"{len(matches)} of {total} {'is' if len(matches) == 1 else 'are'} {state}: {said}."
    text = sentences(
        found if matches else f"Of {total}, none is {state}." if measured else None,
        stale_text(quote for quote, _ in measured.values()),
        failures_text(failed),
    )
    return Screen(text=text, source=source_of(context), matches=tuple(matches), failed=failed)


async def _daily_value(context: Context, symbol: str, on_rsi: bool, length: int) -> float | None:
    bars = await daily_bars(context, symbol)
    if on_rsi:
        return reading.rsi_now(bars, length)
    average = reading.latest("SMA", bars, length)
    return float(bars.close[-1] / average - 1) * 100 if average else None


def _meets(condition: Condition, value: float) -> bool:
    match condition:
        case "oversold":
            return value <= reading.OVERSOLD
        case "overbought":
            return value >= reading.OVERBOUGHT
        case "above_average" | "up":
            return round(value, 9) > 0
        case "below_average" | "down":
            return round(value, 9) < 0

"""Going through a list, or through a scan's matches."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from chartspeak.analysis.words import list_title
from chartspeak.core.errors import Refused
from chartspeak.core.interval import DAILY, Interval
from chartspeak.core.validation import Frozen
from chartspeak.core.words import calendar_day, capitalized, change, first_few, money, sentences
from chartspeak.formulas.parse import needs_a_list, tree_of
from chartspeak.formulas.printing import text_of
from chartspeak.formulas.tree import Node
from chartspeak.market.bars import Bars
from chartspeak.market.quote import Quote
from chartspeak.market.symbols.built_in import BUILT_IN_LISTS
from chartspeak.market.symbols.spelling import spell
from chartspeak.tools.answer import Answer, Priced
from chartspeak.tools.context import Context, Symbol
from chartspeak.tools.definition import tool
from chartspeak.tools.formulas import evaluation_of, read_formula
from chartspeak.tools.highlights import marked, show
from chartspeak.tools.lists import MOST_SCANNED, ListName, empty_text, list_called, own_list
from chartspeak.tools.many_symbols import ask_each, failures_text, source_of, stale_text
from chartspeak.tools.progress import LONG_TIMEOUT_S
from chartspeak.workspace.chart import FIRST_LIST
from chartspeak.workspace.commands import Load, PutItem
from chartspeak.workspace.library import Matches
from chartspeak.workspace.workspace import MATCHES, Key

_MOST_NAMED = 500


class WatchRow(Frozen):
    symbol: str
    quote: Quote | None
    problem: str | None


class Watchlist(Priced):
    list: str
    rows: tuple[WatchRow, ...]


@tool(timeout_s=LONG_TIMEOUT_S)
async def get_watchlist(context: Context, list: ListName | None = None) -> Watchlist:
    """Give a list's symbols, each with its price and change on the day."""
    shown = list_called(context, list) if list and list.lower() in BUILT_IN_LISTS else own_list(context, list)
    quotes, failed = await ask_each(context, shown.symbols, context.market.quote)
    problems = {failure.symbol: failure.problem for failure in failed}
    rows = tuple(
        WatchRow(symbol=symbol, quote=quotes.get(symbol), problem=problems.get(symbol))
        for symbol in shown.symbols
    )
    said = first_few([f"{symbol} ({_price_and_change(quote)})" for symbol, quote in quotes.items()])
    lead = "You are watching" if shown.name == FIRST_LIST else f"In {list_title(shown.name)}:"
    stale = stale_text(symbol for symbol, quote in quotes.items() if quote.status == "stale")
    text = sentences(said and f"{lead} {said}.", stale, failures_text(failed))
    return Watchlist(
        text=text or empty_text(shown), source=source_of(context, shown.symbols), list=shown.name, rows=rows
    )


@tool
async def step_watchlist(
    context: Context,
    direction: Literal["next", "previous", "first"] = "next",
    among: Literal["matches", "list"] | None = None,
) -> Answer:
    """Show the next, previous or first of the last scan's matches, or with none, of the list in use."""
    matches = None if among == "list" else context.workspace.matches
    if among == "matches" and not matches:
        raise Refused("There are no matches to step through. Run a scan first.")
    symbols = matches.symbols if matches else list_called(context, None).symbols
    if direction != "first" and context.chart.symbol in symbols and (matches is None or matches.begun):
        row = (symbols.index(context.chart.symbol) + (1 if direction == "next" else -1)) % len(symbols)
    else:
        row = len(symbols) - 1 if direction == "previous" else 0
    if among == "list":
        context.apply(PutItem(Key(MATCHES, ""), None))
    return await _show(context, symbols, row, matches)


@tool
async def get_matches(context: Context) -> Answer:
    """Name all of the last scan's matches, in order. A scan's reply names only the first few."""
    if not (matches := context.workspace.matches):
        raise Refused("There are no matches to name. Run a scan first.")
    return Answer(
        text=f"All {len(matches.symbols):,} of the last scan: {first_few(matches.symbols, _MOST_NAMED)}."
    )


@tool(for_models=False)
async def show_match(context: Context, symbol: Symbol) -> Answer:
    """Show one of the last scan's matches, with the bars marked on which the condition held."""
    matches = context.workspace.matches
    if not matches or symbol not in matches.symbols:
        raise Refused(f"{symbol} is not among the last scan's matches.")
    return await _show(context, matches.symbols, matches.symbols.index(symbol), matches)


@tool(for_models=False)
async def order_matches(
    context: Context,
    symbols: Annotated[list[str], Field(max_length=MOST_SCANNED)],
    among: ListName | None = None,
    formula: str | None = None,
    interval: Interval = DAILY,
) -> Answer:
    """Put the last scan's matches in the order in which "next" should show them.

    Those left out are dropped. To bring back an earlier scan's, give its list as `among`, with its `formula`
    and `interval`.
    """
    matches = context.workspace.matches
    if among:
        symbols = [spell(symbol) for symbol in symbols]
        written = formula and text_of(await read_formula(context, formula, condition=True))
        same = matches and (matches.among, matches.formula, matches.interval) == (among, written, interval)
        begun = matches.begun if matches and same else True
        matches = Matches(symbols=symbols, interval=interval, formula=written, among=among, begun=begun)
    held = set(matches.symbols if matches else ())
    kept = tuple(symbol for symbol in dict.fromkeys(symbols) if symbol in held)
    context.apply(
        PutItem(Key(MATCHES, ""), matches.but(symbols=kept) if matches and kept else None), undoable=False
    )
    if not kept:
        return Answer(text="No matches are left to step through.")
    return Answer(text=f"{capitalized(first_few(kept))} to step through.")


async def _show(context: Context, symbols: Sequence[str], row: int, matches: Matches | None) -> Answer:
    symbol = symbols[row]
    place = f"{symbol}, {'match ' if matches else ''}{row + 1} of {len(symbols)}"
    # It is loaded even if it has no prices, or one bad symbol would stop "next" for good.
    context.apply(Load(symbol), *([PutItem(Key(MATCHES, ""), matches.but(begun=True))] if matches else []))
    try:
        quote = await context.market.quote(symbol)
        if matches and matches.formula:
            await _mark(context, tree_of(matches.formula), await context.bars(symbol, matches.interval))
    except Refused as refusal:
        return Answer(text=f"{place}. {refusal}")
    return Priced(text=f"{place}: {_price_and_change(quote)}.", source=quote.source)


async def _mark(context: Context, condition: Node, bars: Bars) -> None:
    times = bars.time[-1:]  # A rank is known only for the bar that was scanned.
    if not needs_a_list(condition):
        evaluation = evaluation_of(context, bars)
        times = evaluation.bars[0].time[(await evaluation.series(condition))[0] == 1]
    await show(context, bars, text_of(condition), [marked(times)])


def _price_and_change(quote: Quote) -> str:
    price = money(quote.price, quote.decimals)
    moved = price if quote.change_percent is None else f"{price}, {change(quote.change_percent)}"
    return f"{moved} on {calendar_day(quote.dated)}" if quote.dated else moved

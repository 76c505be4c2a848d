"""The plans on every symbol, and how far the price is from each."""

import asyncio
from contextlib import suppress

from chartspeak.analysis.sizing import TradeSide
from chartspeak.core.errors import Refused
from chartspeak.core.validation import Frozen
from chartspeak.core.words import counted, money, percent, sentences
from chartspeak.market.quote import Quote
from chartspeak.market.view import MarketView
from chartspeak.tools.answer import Priced
from chartspeak.tools.context import Context
from chartspeak.tools.definition import tool
from chartspeak.tools.many_symbols import source_of
from chartspeak.tools.practice import scores
from chartspeak.workspace.drawings import Plan, prices_of

PRICES_WAIT_S = 10
PLANS_READ_OUT = 5


class PlanRow(Frozen):
    symbol: str
    id: str
    side: TradeSide
    entry: float
    stop: float
    target: float
    shares: float | None
    price: float | None
    """None if it cannot be had now."""
    decimals: int
    to_entry_percent: float | None
    """The move from the price that would reach it: negative is down."""
    to_stop_percent: float | None
    to_target_percent: float | None
    past: str | None
    """stop or target, if the price is now at or beyond that."""


class OpenPlans(Priced):
    plans: tuple[PlanRow, ...]
    """Nearest to its entry first."""


@tool
async def list_plans(context: Context) -> OpenPlans:
    """List the plans on all symbols, with the distance to entry and stop."""
    over = {score.id for score in await scores(context) if score.is_over}
    await context.follow_splits(*_plans_by_symbol(context, over))
    plans = _plans_by_symbol(context, over)
    quotes = await asyncio.gather(*(_quote(context.market, symbol) for symbol in plans))
    rows = sorted(
        (
            _row(symbol, plan, quote)
            for symbol, quote in zip(plans, quotes, strict=True)
            for plan in plans[symbol]
        ),
        key=lambda row: (row.to_entry_percent is None, abs(row.to_entry_percent or 0)),
    )
    text = sentences(
        f"You have {counted(len(rows), 'plan') if rows else 'no plans'}.",
        len(rows) > PLANS_READ_OUT and f"The {PLANS_READ_OUT} nearest to their entries follow.",
        *map(_row_text, rows[:PLANS_READ_OUT]),
        not rows and 'Say, for example, "long at 252, stop 246.50, risk $500".',
    )
    return OpenPlans(text=text, source=source_of(context, plans), plans=tuple(rows))


def _plans_by_symbol(context: Context, over: set[str]) -> dict[str, list[Plan]]:
    """Without those of a replay that are `over`."""
    symbols = sorted({each.symbol for each in context.workspace.drawn_on()})
    drawn = {symbol: context.chart.drawings_on(symbol) for symbol in symbols}
    plans = {
        symbol: [each for each in drawn[symbol] if isinstance(each, Plan) and each.id not in over]
        for symbol in symbols
    }
    return {symbol: found for symbol, found in plans.items() if found}


async def _quote(market: MarketView, symbol: str) -> Quote | None:
    with suppress(Refused, TimeoutError):
        async with asyncio.timeout(PRICES_WAIT_S):
            await market.keep_pace(symbol)
            return await market.quote(symbol)
    return None


def _row(symbol: str, plan: Plan, quote: Quote | None) -> PlanRow:
    entry, stop, target = prices_of(plan)
    price, sign = quote.price if quote else None, 1 if target > entry else -1
    to_entry, to_stop, to_target = (
        (line / price - 1) * 100 if price and price > 0 else None for line in (entry, stop, target)
    )
    past = None
    if price is not None:
        past = "stop" if sign * (price - stop) <= 0 else "target" if sign * (price - target) >= 0 else None
    return PlanRow(
        symbol=symbol,
        id=plan.id,
        side="long" if sign > 0 else "short",
        entry=entry,
        stop=stop,
        target=target,
        shares=plan.shares,
        price=price,
        decimals=quote.decimals if quote else 2,
        to_entry_percent=to_entry,
        to_stop_percent=to_stop,
        to_target_percent=to_target,
        past=past,
    )


def _row_text(row: PlanRow) -> str:
    if row.price is None or row.to_entry_percent is None or row.to_stop_percent is None:
        return (
            f"{row.symbol} {row.side}, with no price now: entry {money(row.entry)}, stop {money(row.stop)}."
        )
    past = f", so it is past its {row.past}" if row.past else ""
    return (
        f"{row.symbol} {row.side}, now {money(row.price, row.decimals)}: entry {money(row.entry)} is "
        f"{_away(row.to_entry_percent)}, and stop {money(row.stop)} is {_away(row.to_stop_percent)}{past}."
    )


def _away(move: float) -> str:
    return f"{percent(move, 2)} {'above' if move > 0 else 'below'}" if round(move, 2) else "at the price"

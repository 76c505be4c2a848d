"""The tool that quotes a price."""

from chartspeak.core.interval import DAILY
from chartspeak.core.money import currency_name
from chartspeak.core.times import moment
from chartspeak.core.words import calendar_day, change, counted, money, sentences
from chartspeak.market.quote import Quote
from chartspeak.tools.answer import Priced
from chartspeak.tools.context import Context, Symbol
from chartspeak.tools.definition import tool
from chartspeak.tools.splits import split_warning


class Quoted(Quote, Priced):
    pass


@tool
async def get_stock_price(context: Context, symbol: Symbol | None = None) -> Quoted:
    """Get the latest price and the day's change of any symbol. The chart does not change."""
    listing = await context.market.resolve(context.chart.symbol if symbol is None else symbol)
    quote = await context.market.quote(listing.symbol)
    price = money(quote.price, quote.decimals)
    if (
        quote.currency
        and quote.currency != "USD"
        and not (quote.symbol.endswith("=X") or quote.symbol[0] == "^")
    ):
        price += f" {currency_name(quote.currency)}"
    moved = "" if quote.change_percent is None else f", {change(quote.change_percent, 2)} on the day"
    when = moment(quote.as_of)
    name = listing.title
    text = {
        "closed": f"{name} closed at {price}{moved}.",
        "file": f"{name} was at {price} on {calendar_day(when)}, the last price in its file{moved}.",
        "stale": f"{name} was at {price} on {calendar_day(when)} at {when:%H:%M} UTC{moved}. None is newer.",
    }.get(quote.status, f"{name} is at {price}{moved}.")
    if context.workspace.replay:
        text = f"In the replay, {name} is at {price} on {calendar_day(when)}{moved}."
    elif quote.dated and quote.status != "stale":
        text = f"{name} closed at {price} on {calendar_day(quote.dated)}{moved}. I have no price since."
    elif quote.delayed:
        minutes = counted((context.market.now - quote.as_of) // 60, "minute")
        text = f"{name} was at {price} {minutes} ago{moved}. Its prices are delayed."
    if quote.source == "files":
        text = sentences(
            text, split_warning(context, [(await context.market.chart_bars(quote.symbol, DAILY))[-2:]])
        )
    return Quoted(text=text, **dict(quote))


@tool
async def get_data_status(context: Context, symbol: Symbol | None = None) -> Quoted:
    """Say which feed a symbol has, and how late it is."""
    quote = await context.market.quote(await context.symbol(symbol))
    text = status_text(quote, context.market.now)
    if context.workspace.replay:
        made_up = ", and are the demo's, which are made up" * (quote.status == "simulated")
        text = f"These prices of {quote.symbol} are not live: they are being replayed{made_up}."
    elif quote.source not in ("files", "demo"):
        text = sentences(text, *(await context.market.bars(quote.symbol, DAILY)).warnings)
    return Quoted(text=text, **dict(quote))


def status_text(quote: Quote, now: int) -> str:
    when, name, feed = moment(quote.as_of), quote.symbol, quote.source.title()
    newest, age_s = f"The newest is from {calendar_day(when)} at {when:%H:%M} UTC", max(now - quote.as_of, 0)
    if quote.status == "live" and age_s < 2 * 3_600:
        newest += f", {counted(age_s, 'second') if age_s < 120 else counted(age_s // 60, 'minute')} ago"
    may_lag = ", which may delay them" if quote.source == "yahoo" else ""
    text = {
        "simulated": f"These prices of {name} are not real: they are the demo's, and made up.",
        "file": (
            f"These prices of {name} are not live. They come from a file, which ends on {calendar_day(when)}."
        ),
        "closed": f"The market for {name} is closed. Its prices come from {feed}. {newest}.",
        "stale": f"The prices of {name} have stopped coming from {feed}. {newest}.",
        "live": f"The market for {name} is open. Its prices come from {feed}{may_lag}. {newest}.",
    }[quote.status]
    if quote.delayed:
        text = f"The prices of {name} come from {feed}, and are delayed. {newest}."
    if quote.one_exchange:
        text += " On the free plan, the last 15 minutes are the IEX exchange's prices alone, with no volume."
    return text

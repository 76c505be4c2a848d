"""Routes for symbols, bars and imported price files."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request

from chartspeak.agent.request import SessionId
from chartspeak.analysis.series import (
    Columns,
    Series,
    SeriesRequest,
    SparklinesRequest,
    build_series,
    columns,
    sparklines,
)
from chartspeak.core.interval import ChartInterval
from chartspeak.core.money import Currency
from chartspeak.core.times import Timeframe
from chartspeak.market.feeds.imports import Imported
from chartspeak.market.symbols import Listing
from chartspeak.market.timeline import shown_rows
from chartspeak.web.deps import ServerParts

router = APIRouter(prefix="/api")

CSV_BODY = {"requestBody": {"required": True, "content": {"text/csv": {"schema": {"type": "string"}}}}}
Blank = Literal[""]
ShortText = Annotated[str, Query(max_length=100)]
ReplaySession = Annotated[SessionId | None, Query(description="A session, to be held to its replay")]


@router.get("/bars")
async def read_bars(
    symbol: ShortText,
    services: ServerParts,
    interval: ChartInterval | Blank = "",
    timeframe: Timeframe | Blank = "",
    session: ReplaySession = None,
    extended: bool = False,
) -> Columns:
    """The bars of a timeframe, 1Y by default, at the nearest interval that the source has."""
    market, timeframe = await services.market_of(session), timeframe or "1Y"
    symbol = (await market.resolve(symbol)).symbol
    bars = await market.with_extended_hours(extended).chart_bars(symbol, interval or "auto", timeframe)
    return Columns(**columns(bars[shown_rows(bars, timeframe)]))


@router.post("/series")
async def read_series(request: SeriesRequest, services: ServerParts, session: ReplaySession = None) -> Series:
    """Bars with their indicator lines and comparisons, as the page draws them."""
    return await build_series(await services.market_of(session), request)


@router.post("/sparklines")
async def read_sparklines(
    request: SparklinesRequest, services: ServerParts, session: ReplaySession = None
) -> dict[str, list[float]]:
    """The last 60 closes of each symbol, for a scan's table."""
    return await sparklines(await services.market_of(session), request)


@router.post("/real-prices", status_code=204)
async def use_real_prices(services: ServerParts) -> None:
    """Leave the demo for Yahoo, on a server that fell back to it. Refused while Yahoo does not answer."""
    await services.market.real_prices.choose()


@router.get("/symbols")
async def search_symbols(services: ServerParts, q: ShortText = "") -> list[Listing]:
    """Symbols that can be loaded, best match first."""
    return await services.market.finder.search(q)


@router.put("/bars/{symbol:path}", openapi_extra=CSV_BODY)
async def import_bars(
    symbol: str,
    request: Request,
    services: ServerParts,
    day_first: bool | None = None,
    timezone: ShortText | None = None,
    currency: Currency | None = None,
    replace: bool = False,
) -> Imported:
    """Import a price file. It is merged with earlier imports of its interval, unless `replace` is set."""
    return await services.market.imports.add(
        symbol, await request.body(), day_first, timezone, currency=currency, replace=replace
    )


@router.get("/imports")
async def list_imports(services: ServerParts) -> list[Imported]:
    """The imported price files."""
    return await services.market.imports.listed()


@router.delete("/imports/{symbol:path}", status_code=204)
async def remove_import(symbol: str, services: ServerParts, interval: ChartInterval | None = None) -> None:
    """Remove a symbol's imported prices: of one interval, or all."""
    await services.market.imports.remove(symbol, interval)

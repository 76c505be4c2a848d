"""Routes for symbols, bars and imported price files."""

from typing import Annotated

from fastapi import APIRouter, Query, Request

from chartspeak.analysis.timeline import shown_rows
from chartspeak.chart.spans import AnyInterval, Timeframe
from chartspeak.chart.values import Frozen
from chartspeak.market.bars import SourceName
from chartspeak.market.market import Imported
from chartspeak.market.symbols import Listing
from chartspeak.web.deps import Parts
from chartspeak.web.series import Series, SeriesRequest, build_series, columns

router = APIRouter(prefix="/api")

A_FILE = {"requestBody": {"required": True, "content": {"text/csv": {"schema": {"type": "string"}}}}}
Short = Annotated[str, Query(max_length=100)]


class BarColumns(Frozen):
    symbol: str
    interval: str
    source: SourceName
    as_of: int
    stale: bool
    timezone: str
    currency: str | None
    warnings: tuple[str, ...]
    time: list[int]
    open: list[float]
    high: list[float]
    low: list[float]
    close: list[float]
    volume: list[float]


@router.get("/bars")
async def read_bars(
    symbol: Short, services: Parts, interval: AnyInterval = "auto", timeframe: Timeframe = "1Y"
) -> BarColumns:
    """The bars of a timeframe, at the nearest interval that the source has."""
    market = services.market
    symbol = (await market.resolve(symbol)).symbol
    bars = await market.bars(symbol, market.interval_for(symbol, interval, timeframe))
    return BarColumns(**vars(bars) | columns(bars[shown_rows(bars, timeframe)]))


@router.post("/series")
async def read_series(request: SeriesRequest, services: Parts) -> Series:
    """Bars with their indicator lines and comparisons, as the page draws them."""
    return await build_series(services.market, request)


@router.get("/symbols")
async def search_symbols(services: Parts, q: Short = "") -> list[Listing]:
    """Symbols that can be loaded, best match first."""
    return await services.market.search(q)


@router.put("/bars/{symbol}", openapi_extra=A_FILE)
async def import_bars(
    symbol: str,
    request: Request,
    services: Parts,
    day_first: bool | None = None,
    timezone: Short | None = None,
) -> Imported:
    """Import a price file. From then on the symbol shows those prices, whatever the data source."""
    return await services.market.import_file(
        symbol, await request.body(), day_first=day_first, timezone=timezone
    )


@router.get("/imports")
async def list_imports(services: Parts) -> list[Imported]:
    """The imported price files."""
    return await services.market.imports()


@router.delete("/imports/{symbol}", status_code=204)
async def remove_import(symbol: str, services: Parts, interval: AnyInterval | None = None) -> None:
    """Remove a symbol's imported prices: of one interval, or all."""
    await services.market.remove_import(symbol, interval)

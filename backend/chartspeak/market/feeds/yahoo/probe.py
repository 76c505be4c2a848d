"""Whether Yahoo answers, found out without the seconds that importing yfinance takes."""

import asyncio

import httpx

URL = "https://query2.finance.yahoo.com/v8/finance/chart/SPY?range=1d&interval=1d"
PATIENCE_S = 2.0


async def yahoo_answers(patience_s: float | None = None) -> bool:
    """A 429 counts: Yahoo gives it to most clients that are not browsers. A proxy's error page does not."""
    try:
        async with asyncio.timeout(patience_s or PATIENCE_S), httpx.AsyncClient(timeout=None) as client:
            response = await client.get(URL)
    except (httpx.HTTPError, TimeoutError):
        return False
    return response.status_code == httpx.codes.TOO_MANY_REQUESTS or '"chart"' in response.text

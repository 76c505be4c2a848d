"""A running chartspeak with chosen bars on its chart."""

from tests.analysis.shapes import csv


async def put(app, symbol, bars):
    response = await app.http.put(
        f"/api/bars/{symbol}", content=bars if isinstance(bars, bytes) else csv(bars)
    )
    assert response.is_success, response.text


async def show(app, bars, symbol="TEST"):
    await put(app, symbol, bars)
    await app.call("load_chart", symbol=symbol)


async def result(app, tool, **arguments):
    return (await app.call(tool, **arguments))["result"]

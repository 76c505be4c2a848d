"""A tool pack for someone who trades options.

chartspeak serve --tools examples/options_pack.py

Then say "days until March 19" or "mark the expected move for 30 days". No model is needed.
"""

import math
from datetime import date
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from chartspeak import Context, Refused, tool

SAMPLE_DAYS = 60


@tool(phrases=("[how many] days (until|till) {day}", "[how many] weeks (until|till) {day} {unit=weeks}"))
async def days_until(context: Context, day: date, unit: Literal["days", "weeks"] = "days") -> str:
    """Count the time left until a date. Use it for expiries and earnings."""
    days = (day - context.today).days
    if days < 0:
        raise Refused(f"{day} has passed.")
    return f"{days // 7 if unit == 'weeks' else days} {unit} until {day}."


@tool(phrases=("(mark|draw|show) expected move [(for|over) {days} days]",))
async def mark_expected_move(
    context: Context, days: Annotated[int, Field(ge=1, le=250)] = 20
) -> dict[str, object]:
    """Draw one standard deviation above and below the price, for that many trading days ahead.

    It uses the last 60 days' realised volatility, not the options' implied volatility.
    """
    bars = await context.bars(interval="1d")
    if len(bars) <= SAMPLE_DAYS:
        raise Refused(f"{bars.symbol} needs more than {SAMPLE_DAYS} daily bars for that.")
    daily = np.diff(np.log(bars.close[-SAMPLE_DAYS - 1 :])).std(ddof=1)
    low, high = (
        float(f"{bars.close[-1] * math.exp(side * daily * math.sqrt(days)):.5g}") for side in (-1, 1)
    )
    for price in (low, high):
        await context.call("mark_price_level", price=price, label=f"{days}-day expected move")
    text = f"One standard deviation over {days} trading days runs from {low} to {high}."
    return {"text": text, "low": low, "high": high, "source": bars.source}

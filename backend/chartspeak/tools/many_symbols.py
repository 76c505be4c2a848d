"""Puts one question to every symbol of a list, so that those that fail or stall hold up no others."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from chartspeak.core.errors import Refused
from chartspeak.core.instrument import FeedName
from chartspeak.core.interval import DAILY
from chartspeak.core.validation import Frozen
from chartspeak.core.words import first_few
from chartspeak.tools.context import Context

log = logging.getLogger("chartspeak")

T = TypeVar("T")

AT_ONCE = 8
DEADLINE_S = 20
"""For each symbol, from when the feed's pace lets it be asked about."""


class Failure(Frozen):
    symbol: str
    problem: str


async def ask_each(
    context: Context, symbols: Sequence[str], question: Callable[[str], Awaitable[T]]
) -> tuple[dict[str, T], tuple[Failure, ...]]:
    """The answers by symbol, and the failures, both in the order asked for."""
    slots = asyncio.Semaphore(AT_ONCE)

    async def ask(symbol: str) -> T | Failure:
        try:
            async with asyncio.timeout(DEADLINE_S), slots:
                return await question(symbol)
        except Refused as refusal:
            return Failure(symbol=symbol, problem=str(refusal))
        except TimeoutError:
            return Failure(symbol=symbol, problem=f"Its prices did not come within {DEADLINE_S} s.")
        except Exception:
            log.exception("The prices of %s could not be read", symbol)
            return Failure(symbol=symbol, problem="Its prices could not be read. The server's log says why.")

    tasks = {}
    with context.market.expecting(symbols, DAILY):
        async with asyncio.TaskGroup() as group:
            for symbol in symbols:
                await context.market.keep_pace(symbol)
                context.on_progress()
                tasks[symbol] = group.create_task(ask(symbol))
    results = {symbol: task.result() for symbol, task in tasks.items()}
    answers = {symbol: result for symbol, result in results.items() if not isinstance(result, Failure)}
    return answers, tuple(result for result in results.values() if isinstance(result, Failure))


def failures_of(problems: Mapping[str, str]) -> tuple[Failure, ...]:
    return tuple(Failure(symbol=symbol, problem=problem) for symbol, problem in problems.items())


def source_of(context: Context, symbols: Iterable[str]) -> FeedName:
    """The demo if any of them is simulated, since the reply must then say so."""
    sources = set(map(context.market.source_of, symbols))
    return sources.pop() if len(sources) == 1 else context.market.source


def failures_text(failed: Sequence[Failure]) -> str:
    if not failed:
        return ""
    names = f"I have no answer for {first_few([failure.symbol for failure in failed])}."
    return f"{names} {failed[0].problem}" if len({failure.problem for failure in failed}) == 1 else names


def stale_text(symbols: Iterable[str]) -> str:
    stale = first_few(list(symbols))
    return stale and f"The prices of {stale} are saved ones, since their feed cannot be reached."

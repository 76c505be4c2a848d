"""TA-Lib, loaded when it is first needed. `ta.SMA` is its function of that name."""

import asyncio
import importlib
import inspect
from functools import cache
from typing import Any


@cache
def _library() -> Any:
    return importlib.import_module("talib")


async def ready() -> None:
    """Load it, which takes a second, without stalling the event loop."""
    if not _library.cache_info().currsize:
        await asyncio.to_thread(_library)


@cache
def lookback(name: str) -> int:
    """How many bars the function needs before its first value."""
    return int(importlib.import_module("talib.abstract").Function(name).lookback)


def __getattr__(name: str) -> Any:
    if not name.isupper():
        raise AttributeError(name)
    function = globals()[name] = inspect.unwrap(getattr(_library(), name))  # without its checks for pandas
    return function

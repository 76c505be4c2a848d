"""Commands that work on the store itself, with or without a server running."""

import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

from chartspeak.cli.backup import export_lines, restore_lines
from chartspeak.core.errors import Refused
from chartspeak.core.money import currency_code
from chartspeak.market.feeds.imports import Imported, Imports
from chartspeak.market.pricefile import MAX_BYTES, AmbiguousDates
from chartspeak.market.symbols import directory
from chartspeak.services import open_store
from chartspeak.sessions.sessions import Sessions, SessionSummary
from chartspeak.settings import Settings


async def import_file(
    settings: Settings,
    file: Path,
    symbol: str | None,
    day_first: bool | None,
    timezone: str | None,
    currency: str | None,
    replace: bool,
) -> Imported:
    try:
        currency = currency and currency_code(currency)
    except ValueError as error:
        raise Refused(f"--currency {error}.") from None
    with file.open("rb") as source:
        data = source.read(MAX_BYTES + 1)  # enough for the reader to refuse one that is too large
    async with open_store(settings) as store:
        try:
            return await Imports(store).add(
                symbol or _symbol_in(file), data, day_first, timezone, currency=currency, replace=replace
            )
        except AmbiguousDates as doubt:
            raise Refused(f"{doubt} Pass --day-first or --month-first.") from None


async def imported(settings: Settings, remove: str | None) -> list[Imported]:
    async with open_store(settings) as store:
        imports = Imports(store)
        if remove:
            await imports.remove(remove, None)
        return await imports.listed()


async def stored_sessions(settings: Settings, remove: str | None) -> list[SessionSummary]:
    async with open_store(settings) as store:
        sessions = Sessions(store, first_symbol=lambda: "AAPL", is_simulated=lambda _: False)
        if remove and not await sessions.delete(remove):
            raise Refused(f"There is no session {remove}.")
        return await sessions.listed()


async def export_to(settings: Settings, file: Path | None) -> int:
    if not (settings.redis_url or settings.database.exists()):
        raise Refused(f"Nothing is stored in {settings.home}. Give the server's --home, or set REDIS_URL.")
    if file is None:
        return await _export(settings, sys.stdout)
    unfinished = file.with_name(f"{file.name}.part")  # so that a failure leaves an earlier backup whole
    try:
        with unfinished.open("w", encoding="utf-8") as out:
            count = await _export(settings, out)
            out.flush()
            os.fsync(out.fileno())
        unfinished.replace(file)
    finally:
        unfinished.unlink(missing_ok=True)
    return count


async def restore_from(settings: Settings, lines: Iterable[bytes], replace: bool) -> int:
    async with open_store(settings) as store:
        return await restore_lines(store, lines, replace=replace)


async def _export(settings: Settings, out: TextIO) -> int:
    count = -1  # The first line is the header.
    async with open_store(settings) as store:
        async for line in export_lines(store):
            print(line, file=out)
            count += 1
    return count


def _symbol_in(file: Path) -> str:
    """TSLA.csv, tsla_5m.csv, or the one listed symbol that a name such as nasdaq_TSLA.csv has in capitals."""
    words = re.split(r"[_, ]+", re.sub(r"_[0-9]+(m|h|d|wk|mo)$", "", file.stem))
    found = words if len(words) == 1 else [word for word in words if directory().get(word)]
    if len(found) != 1 or not (found[0].isupper() or directory().get(found[0].upper())):
        raise Refused(f"The name {file.name} does not say which symbol the prices are of. Pass --symbol.")
    return found[0]

"""Does price bounce at the levels that we find more often than at arbitrary ones?

    python -m bench.levels_edge FOLDER

docs/analysis.md gives the method and the result. There is no target to miss: the answer may well be no.
"""

import itertools
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chartspeak.analysis.levels import CHOSEN, Tuning, find_zones
from chartspeak.core.times import moment
from chartspeak.formulas.evaluate import values_on
from chartspeak.market.bars import Bars
from chartspeak.market.pricefile import read_price_file

LOOK_BACK = 250
STEP = 10
WAIT = 40
"""Bars in which price must reach a level, and then again in which it must bounce or break."""
NEAREST = 0.5
"""In ATRs. Price is already at a level nearer than this."""
CONTROLS = 10
RESAMPLES = 5_000
TUNINGS = [Tuning(*pair) for pair in itertools.product((1.5, 2.0, 2.5), (0.3, 0.4, 0.5))]


class Test(NamedTuple):
    year: int
    found: bool
    """False for a random level."""
    bounced: bool


class Edge(NamedTuple):
    tests: int
    found: float
    random: float
    low: float
    high: float

    def __str__(self) -> str:
        return (
            f"{self.tests:>7,}  {self.found:>6.1%}  {self.random:>6.1%}  "
            f"{(self.found - self.random) * 100:+5.1f} ({self.low * 100:+.1f} to {self.high * 100:+.1f})"
        )


def bounced(bars: Bars, row: int, distance: float, atr: float) -> bool | None:
    """Having reached a level `distance` ATRs from a close, did price next close an ATR back, or through?"""
    level, onward = bars.close[row] + distance * atr, np.sign(distance)
    reach = (bars.high if distance > 0 else bars.low)[row + 1 : row + 1 + WAIT]
    reached = np.flatnonzero(onward * (reach - level) >= 0)
    if not len(reached):
        return None
    through = onward * (bars.close[row + 1 + reached[0] :][:WAIT] - level)
    decided = through[np.abs(through) >= atr]
    return bool(decided[0] < 0) if len(decided) else None


def walk(bars: Bars, tuning: Tuning) -> Iterator[Test]:
    atrs = values_on(bars, "atr(14)")
    rows = [row for row in range(LOOK_BACK, len(bars) - 2 * WAIT, STEP) if atrs[row] > 0]
    random = np.random.default_rng(0)
    for row in rows:
        for zone in find_zones(bars[row + 1 - LOOK_BACK : row + 1], tuning):
            distance = (zone.price - bars.close[row]) / atrs[row]
            if abs(distance) < NEAREST:
                continue
            # The same distance on other days, where it points at no price in particular.
            for place, at in enumerate([row, *random.choice(rows, CONTROLS)]):
                if (outcome := bounced(bars, at, distance, atrs[at])) is not None:
                    yield Test(moment(bars.time[at]).year, found=place == 0, bounced=outcome)


def edge(tests: Sequence[Test]) -> Edge:
    """Tests overlap and symbols move together, so the interval resamples whole years of all symbols."""
    table = np.array(tests, dtype=np.int64)
    years, year_rows = np.unique(table[:, 0], return_inverse=True)
    counts = np.zeros((len(years), 2, 2))
    np.add.at(counts, (year_rows, table[:, 1], table[:, 2]), 1)

    def rates(by_year: NDArray[np.float64]) -> NDArray[np.float64]:
        totals = by_year.sum(axis=-3)
        return totals[..., 1] / totals.sum(axis=-1)

    drawn = rates(counts[np.random.default_rng(0).integers(len(years), size=(RESAMPLES, len(years)))])
    low, high = np.nanpercentile(drawn[:, 1] - drawn[:, 0], [2.5, 97.5])
    random, found = rates(counts)
    return Edge(int(counts[:, 1].sum()), found, random, low, high)


def measure(symbols: Sequence[Bars], tuning: Tuning) -> Edge:
    return edge([test for bars in symbols for test in walk(bars, tuning)])


def main(folder: Path) -> None:
    files = (
        read_price_file(path.read_bytes(), path.stem.partition("_")[0])
        for path in sorted(folder.glob("*.csv"))
    )
    daily = [file.bars for file in files if file.bars.interval == "1d" and len(file.bars) >= 4 * LOOK_BACK]
    if len(daily) < 2:
        sys.exit(f"{folder} needs two files or more of {4 * LOOK_BACK:,} daily bars each.")
    choosing, reporting = daily[::2], daily[1::2]
    heading = "reversal  half-width    tests   found  random  difference in points (95% interval)"

    print(f"Choosing on {' '.join(bars.symbol for bars in choosing)}\n{heading}")
    tried = {}
    for tuning in TUNINGS:
        tried[tuning] = measure(choosing, tuning)
        print(f"{tuning.reversal:>8}  {tuning.half_width:>10}  {tried[tuning]}", flush=True)
    best = max(tried, key=lambda tuning: tried[tuning].found - tried[tuning].random)

    print(f"\nReporting on {' '.join(bars.symbol for bars in reporting)}\n{heading}")
    for tuning in dict.fromkeys((best, CHOSEN)):
        roles = [role for role, holder in (("best above", best), ("in use", CHOSEN)) if holder == tuning]
        print(
            f"{tuning.reversal:>8}  {tuning.half_width:>10}  {measure(reporting, tuning)}  {', '.join(roles)}"
        )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))

"""Computes formulas on the bars of one symbol or of thousands.

A value is a number, with NaN for "no value". A condition is 1, 0 or NaN. Functions run over each symbol's
whole history, so that no value depends on the span shown. Operators run on a grid with a row a symbol, and
only over the newest bars that are asked for.
"""

import asyncio
import functools
import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from chartspeak.core.errors import Refused
from chartspeak.core.hours import Hours
from chartspeak.core.interval import Interval
from chartspeak.formulas import kernels, ta
from chartspeak.formulas.definition import Function, IndicatorRow, Setting
from chartspeak.formulas.functions import COLUMNS, FUNCTIONS, ON_OTHER_BARS, where_traded
from chartspeak.formulas.named import CANDLES
from chartspeak.formulas.parse import expanded, tree_of
from chartspeak.formulas.ranks import ranked
from chartspeak.formulas.tree import (
    AND,
    COMPARISON,
    OR,
    Ago,
    Apply,
    Chain,
    Name,
    Node,
    Number,
    Text,
    Unary,
    parts,
    walk,
)
from chartspeak.market.alignment import known_at, of_period_before
from chartspeak.market.bars import Bars, Values, without_unit_error_bars
from chartspeak.market.resample import bars_in
from chartspeak.market.view import MarketView

Grid = NDArray[np.float64]
"""A row a symbol. Rows end together, each with its symbol's last bar."""
DrawnLines = Mapping[str, Callable[[Bars], Values]]
"""By a drawing's id, its price at each of any bars."""

TIE = 1e-11
"""Two numbers this close, for their size, are equal: running sums leave that much noise."""
_BATCH_BARS, _BATCH_CELLS = 250_000, 15_000
"""A grid this small stays in the processor's cache, and needs no fresh pages from the system."""
_QUICK_WORK = 150_000
"""Bars times nodes. Less work than this is done without a thread."""
_RANK_LEAD = 10
"""Earlier bars that a rank also reads, for a symbol that has no bar on the first date."""
_ARITHMETIC = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide}
_ELEMENTWISE = {"abs": np.abs, "min": np.minimum, "max": np.maximum}


class Evaluation:
    """Bars that look like unit errors are left out: `bars` has those that count."""

    def __init__(
        self,
        market: MarketView | None,
        bars: Sequence[Bars],
        lines: DrawnLines | None = None,
        *,
        in_a_list: bool = False,
    ) -> None:
        self.bars = [without_unit_error_bars(each) for each in bars]
        self.problems: dict[int, str] = {}
        """By row, why other bars that a formula needs could not be had."""
        self.in_a_list, self.lines = in_a_list, lines or {}
        self._market = market
        self._on_other_bars: dict[Node, _OnOtherBars] = {}
        self._ranks: dict[Node, Grid] = {}

    async def grids(self, trees: Sequence[Node], count: int | None = None) -> list[Grid]:
        """Each formula on the last `count` bars, or on all."""
        for tree in trees:
            await self.prepare(tree)
        work = sum(map(len, self.bars)) * sum(1 for tree in trees for _ in walk(tree))
        if work < _QUICK_WORK and not any(map(_is_slow, trees)):
            return self.computed(trees, count)
        return await asyncio.to_thread(self.computed, trees, count)

    async def series(self, *trees: Node, count: int | None = None) -> list[Values]:
        """For one symbol. Other bars that are missing are then a refusal."""
        grids = await self.grids(trees, count)
        if self.problems:
            raise Refused(self.problems.pop(0))
        return [grid[0] for grid in grids]

    async def prepare(self, tree: Node) -> None:
        """Fetch the other bars that the formula reads."""
        await ta.ready()
        tree = expanded(tree, in_a_list=self.in_a_list)
        match tree:
            case Apply("rank") if not self.in_a_list:
                raise Refused("A rank compares the symbols of a list, so it has a value only in a scan.")
            case Apply("line", (Text(drawing),)) if drawing not in self.lines:
                if own := [f'"{name}"' for name in self.lines if name.startswith(f"{drawing}.")]:
                    raise Refused(f"That drawing has several lines. Name one: {' or '.join(own)}.")
                raise Refused(f'There is no level or trendline "{drawing}" on this symbol.')
            case Apply(name, (Text(where), inner)) if name in ON_OTHER_BARS:
                if tree not in self._on_other_bars:
                    self._on_other_bars[tree] = await self._fetch(name, where, inner)
            case _:
                for part in parts(tree):
                    await self.prepare(part)

    def computed(self, trees: Sequence[Node], count: int | None = None) -> list[Grid]:
        """For formulas that have been prepared."""
        count = count or max(map(len, self.bars), default=1)
        with np.errstate(all="ignore"):
            pieces = [[batch.grid(tree, count) for tree in trees] for batch in self._batches(count)]
        if len(pieces) == 1:
            return pieces[0]
        empty = [np.empty((0, count))]
        return [np.concatenate([piece[n] for piece in pieces] or empty) for n in range(len(trees))]

    def each(self, tree: Node) -> Iterator[tuple[Bars, Values]]:
        """A prepared formula on all the bars of each symbol, without ever holding all of them."""
        for batch in self._batches(max(map(len, self.bars), default=1)):
            with np.errstate(all="ignore"):
                values = batch.series(tree)
            yield from zip(batch.bars, values, strict=True)

    def from_other_bars(self, call: Apply, row: int) -> Values:
        other, main = self._on_other_bars[call], self.bars[row]
        if (at := other.rows.get(row)) is None:
            return np.full(len(main), np.nan)
        source = other.evaluation.bars[at]
        values = other.values[at, -len(source) :]
        if call.name == "previous":
            return of_period_before(values, source, main)
        return known_at(values, source, main, newest=call.name == "on")

    def ranks(self, of: Node, count: int) -> Grid:
        if of not in self._ranks or self._ranks[of].shape[1] < count:
            everyone = Evaluation(self._market, self.bars, self.lines, in_a_list=True)
            everyone._on_other_bars, everyone._ranks = self._on_other_bars, self._ranks
            self._ranks[of] = ranked(everyone.computed([of], count + _RANK_LEAD)[0], self.bars)
        return self._ranks[of][:, -count:]

    def _batches(self, count: int) -> Iterator["_Batch"]:
        size = max(1, min(_BATCH_BARS // max(map(len, self.bars), default=1), _BATCH_CELLS // count))
        return (
            _Batch(self, range(first, min(first + size, len(self.bars))))
            for first in range(0, len(self.bars), size)
        )

    async def _fetch(self, function: str, where: str, inner: Node) -> "_OnOtherBars":
        assert self._market is not None
        other = (await self._market.resolve(where)).symbol if function == "of" else None
        distinct: dict[Bars, int] = {}
        rows = {}
        for row, main in enumerate(self.bars):
            try:
                if other and self._market.is_simulated(other) != main.instrument.simulated:
                    raise Refused(
                        f"One of {other} and {main.symbol} has simulated prices and the other real ones."
                    )
                bars = await self._market.bars_beside(
                    main, other or main.symbol, main.interval if other else where
                )
                rows[row] = distinct.setdefault(bars, len(distinct))
            except Refused as refusal:
                self.problems[row] = str(refusal)
        evaluation = Evaluation(self._market, list(distinct), None if other else self.lines)
        (values,) = await evaluation.grids([inner]) if distinct else [np.empty((0, 0))]
        self.problems |= {
            row: evaluation.problems[at] for row, at in rows.items() if at in evaluation.problems
        }
        return _OnOtherBars(evaluation, values, rows)


def values_on(bars: Bars, formula: Node | str, count: int | None = None) -> Values:
    """For a formula that reads no other bars. TA-Lib should be `ready`."""
    tree = tree_of(formula) if isinstance(formula, str) else formula
    return cast(Values, Evaluation(None, [bars]).computed([tree], count)[0][0])


class _OnOtherBars(NamedTuple):
    evaluation: Evaluation
    values: Grid
    rows: Mapping[int, int]
    """For each of the main symbols, its row of those values."""


class _Batch:
    """As many symbols as are worth holding every indicator of at once."""

    def __init__(self, whole: Evaluation, rows: range) -> None:
        self._whole, self._rows = whole, rows
        self.bars = whole.bars[rows.start : rows.stop]
        self._calls: dict[tuple[str, tuple[Node, ...]], NDArray[np.float64]] = {}

    def grid(self, node: Node, count: int) -> Grid:
        node = expanded(node, in_a_list=self._whole.in_a_list)
        match node:
            case Number(value):
                return np.broadcast_to(value, (len(self.bars), count))
            case Ago(of, bars):
                return self.grid(of, count + bars)[:, :count]
            case Unary(operator, of):
                return 1 - self.grid(of, count) if operator == "not" else -self.grid(of, count)
            case Chain():
                return self._chain(node, count)
            case Apply(name, arguments) if name in _ELEMENTWISE:
                return cast(Grid, _ELEMENTWISE[name](*(self.grid(each, count) for each in arguments)))
            case Apply("crossover" | "crossunder" | "cross" as name, (a, b)):
                x, y = self.grid(a, count + 1), self.grid(b, count + 1)
                ways = {"crossover": ">", "crossunder": "<", "cross": "><"}[name]
                beyond = (_compared(x, way, y) for way in ways)
                return functools.reduce(_either, (_both(each[:, 1:], 1 - each[:, :-1]) for each in beyond))
            case Apply("rank", (of,)):
                return self._whole.ranks(of, count)[self._rows.start : self._rows.stop]
            case Apply(name) if FUNCTIONS[name].compute:
                return self._line(node, count)
        return _stacked(self.series(node), count)

    def _chain(self, node: Chain, count: int) -> Grid:
        grids = (self.grid(operand, count) for operand in node.operands)
        if node.level == COMPARISON:
            pairs = zip(itertools.pairwise(grids), node.operators, strict=True)
            return functools.reduce(_both, (_compared(a, operator, b) for (a, b), operator in pairs))
        if node.level in (AND, OR):
            return functools.reduce(_both if node.level == AND else _either, grids)
        total = next(grids)
        for operator, grid in zip(node.operators, grids, strict=True):
            total = _ARITHMETIC[operator](total, grid)
        return np.where(np.isinf(total), np.nan, total)

    def series(self, node: Node) -> list[Values]:
        """Each symbol's whole history."""
        match node:
            case Name(name) if name in COLUMNS:
                return list(map(COLUMNS[name], self.bars))
            case Name(name) if name in CANDLES:
                return [kernels.candle(*CANDLES[name], bars) for bars in self.bars]
            case Apply("line", (Text(drawing),)):
                return list(map(self._whole.lines[drawing], self.bars))
            case Apply(name) if name in ON_OTHER_BARS:
                return [self._whole.from_other_bars(node, row) for row in self._rows]
        grid = self.grid(node, max(map(len, self.bars)))
        return [np.ascontiguousarray(row[-len(bars) :]) for row, bars in zip(grid, self.bars, strict=True)]

    def _line(self, call: Apply, count: int) -> Grid:
        """Only the newest values are kept, so that a scan needs little memory."""
        function, key = FUNCTIONS[call.name], (call.name, call.arguments)
        if key not in self._calls or self._calls[key].shape[2] < count:
            kept = count + 1  # A cross or a change is often asked for next.
            grids = self._calls[key] = np.full((len(function.lines), len(self.bars), kept), np.nan)
            for row, lines in enumerate(self._computed(function, call.arguments, kept)):
                for place, line in enumerate(lines):
                    grids[place, row, -len(line) :] = line[-kept:]
        return self._calls[key][list(function.lines).index(call.line) if call.line else 0, :, -count:]

    def _computed(
        self, function: Function, arguments: tuple[Node, ...], count: int
    ) -> Iterator[kernels.Lines]:
        """For each symbol. Of a function with a window, only `count` of the newest values are right."""
        compute, inputs = cast(Callable[..., Any], function.compute), arguments[: len(function.inputs)]
        given = [cast(Number | Text, each).value for each in arguments[len(inputs) :]]
        whole = function.takes_holes or given[-1:] == [0] or all(each in _WITHOUT_HOLES for each in inputs)
        needs_volume = isinstance(function, IndicatorRow) and function.needs_volume
        kind, settings, first = None, list[Setting](), 0
        for bars, *series in zip(self.bars, *map(self.series, inputs), strict=True):
            if kind != (kind := (bars.interval, bars.instrument.hours)):
                settings = _settings(function, given, *kind)
                first = -count - function.window(*settings) if function.window else 0
            series = [each[first:] for each in series] if first else series
            if not series:
                read = bars[first:] if first else bars
                lines = kernels.as_lines(compute(read, *settings))
                yield tuple(where_traded(read, line) for line in lines) if needs_volume else lines
            elif whole or (inputs == _VOLUME and bars.volume[0] and bars.whole_until is None):
                yield kernels.as_lines(compute(*series, *settings))
            else:
                yield kernels.between_holes(
                    lambda *x, s=settings: compute(*x, *s), series, len(function.lines)
                )


_WITHOUT_HOLES = tuple(Name(name) for name in COLUMNS if name != "volume")
_VOLUME = (Name("volume"),)


def _settings(
    function: Function, given: Sequence[Setting], interval: Interval, hours: Hours
) -> list[Setting]:
    settings: list[Setting] = []
    for parameter, value in zip(function.settings.values(), given, strict=True):
        if parameter.kind == "length" and isinstance(value, str):
            value = min(max(bars_in(Interval(value), interval, hours), parameter.least), 100_000)
        settings.append(int(value) if parameter.kind == "length" else value)
    return settings


def _is_slow(tree: Node) -> bool:
    return any(
        isinstance(node, Apply) and getattr(FUNCTIONS[node.name], "profile", None) for node in walk(tree)
    )


def _stacked(rows: Sequence[Values], count: int) -> Grid:
    if all(len(values) >= count for values in rows):
        return np.array([values[-count:] for values in rows])
    grid = np.full((len(rows), count), np.nan)
    for row, values in zip(grid, rows, strict=True):
        row[-len(values) :] = values[-count:]
    return grid


def _compared(a: Grid, operator: str, b: Grid) -> Grid:
    """Where either has no value, nor has the answer."""
    gap, tie = a - b if operator in (">", "<=") else b - a, TIE * np.abs(b if b.strides[1] else b[:1, :1])
    held = (np.abs(gap) if operator in ("==", "!=") else gap) > tie
    gap *= 0
    gap += ~held if operator in ("==", "<=", ">=") else held
    return gap


def _both(a: Grid, b: Grid) -> Grid:
    both = a * b
    both[(a == 0) | (b == 0)] = 0
    return both


def _either(a: Grid, b: Grid) -> Grid:
    return np.where(np.fmax(a, b) == 1, 1.0, a + b)

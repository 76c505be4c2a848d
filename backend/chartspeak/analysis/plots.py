"""An indicator or formula as the page draws it: its lines on the chart's bars, and how each looks."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np

from chartspeak.core.errors import Refused
from chartspeak.core.validation import Frozen
from chartspeak.formulas.charted import (
    configure,
    is_overlay,
    lines_of,
    main_line,
    row_of,
    settings_in_order,
    title_of,
)
from chartspeak.formulas.definition import Line, LineStyle, Setting
from chartspeak.formulas.evaluate import DrawnLines, Evaluation
from chartspeak.formulas.indicators import INDICATORS
from chartspeak.formulas.parse import is_condition
from chartspeak.formulas.printing import text_of
from chartspeak.formulas.tree import Apply, Node
from chartspeak.formulas.units import Measure, unit_of
from chartspeak.market.alignment import known_at
from chartspeak.market.bars import Bars, Values
from chartspeak.market.view import MarketView
from chartspeak.workspace.indicators import Indicator

Points = list[float | None]


class PlotLine(Frozen):
    name: str
    label: str
    formula: str | None
    """The line with its own settings. One that is drawn ahead or behind has none."""
    style: LineStyle
    color: str | None
    offset: int
    """How many bars ahead of its own each value is drawn.

    Of a line drawn ahead, only the part past the last bar shows.
    """


class PlotBand(Frozen):
    upper: str
    lower: str
    cloud: bool


class Profile(Frozen):
    """Volume by price, at the last bar. There is one more edge than there are rows."""

    edges: list[float]
    volumes: list[float]


class Plot(Frozen):
    title: str
    pane: Literal["price", "own"]
    unit: Measure
    color: str | None
    lines: tuple[PlotLine, ...]
    guides: tuple[float, ...] = ()
    bands: tuple[PlotBand, ...] = ()
    profile: Profile | None = None
    problem: str | None = None
    """Why it has no values."""


async def plotted(
    market: MarketView, indicator: Indicator, bars: Bars, rows: slice, drawn: DrawnLines
) -> tuple[Plot, dict[str, Points]]:
    """Its values on those rows, by line, the main line first."""
    if not indicator.formula:
        indicator = configure(indicator.indicator, indicator.interval, **indicator.all_settings)
    plot, trees = _look(indicator), lines_of(indicator)
    try:
        same = indicator.interval in (None, bars.interval)
        own = bars if same else await market.bars_beside(bars, bars.symbol, str(indicator.interval))
        # One bar more than is wanted, since the newest bar alone sees periods that are unfinished.
        evaluation = Evaluation(market, [own[: rows.stop + 1] if same else own], drawn)
        lines = await evaluation.series(*trees.values(), count=rows.stop + 1 - rows.start if same else None)
    except Refused as refusal:
        blank: Points = [None] * len(bars[rows])
        return plot.but(problem=f"{plot.title} is not drawn. {refusal}"), dict.fromkeys(trees, blank)
    own, shown = evaluation.bars[0], bars[rows]
    if same:
        at = own.time.searchsorted(shown.time).clip(max=len(own) - 1)
        values = [np.where(own.time[at] == shown.time, line[at - len(own)], np.nan) for line in lines]
    else:
        values = [known_at(line, own, shown, newest=rows.stop == len(bars)) for line in lines]
        plot = plot.but(lines=tuple(line.but(style="hidden") if line.offset else line for line in plot.lines))
    if len(shown) and rows.stop == len(bars) and np.isnan(lines[0]).all() and len(lines[0]) > 100:
        plot = plot.but(problem=f"{plot.title} has no value on these {own.interval.bars_name}.")
    elif (
        not indicator.formula
        and (profile := row_of(indicator.indicator).profile)
        and np.isfinite(lines[0][-1])
    ):
        edges, volumes = profile(own, *settings_in_order(indicator))
        plot = plot.but(profile=Profile(edges=edges[0].tolist(), volumes=volumes[0].tolist()))
    return plot, dict(zip(trees, map(points_of, values), strict=True))


def points_of(values: Values) -> Points:
    return [value if math.isfinite(value) else None for value in values.tolist()]


def _look(indicator: Indicator) -> Plot:
    tree, title = main_line(indicator), title_of(indicator)
    pane: Literal["price", "own"] = "price" if is_overlay(indicator) else "own"
    if indicator.formula:
        line = _line("value", Line("marks" if is_condition(tree) else "line"), [], tree)
        alike = INDICATORS.get(tree.name) if isinstance(tree, Apply) else None
        return Plot(
            title=title,
            pane=pane,
            unit=unit_of(tree),
            color=None,
            lines=(line,),
            guides=alike.guides if alike else (),
        )
    row, settings, trees = row_of(indicator.indicator), settings_in_order(indicator), lines_of(indicator)
    return Plot(
        title=title,
        pane=pane,
        unit=unit_of(tree),
        color=row.color,
        lines=tuple(_line(name, line, settings, trees[name]) for name, line in row.lines.items()),
        guides=row.guides,
        bands=tuple(PlotBand(**band._asdict()) for band in row.bands),
    )


def _line(name: str, line: Line, settings: Sequence[Setting], tree: Node) -> PlotLine:
    offset = line.offset(*settings) if line.offset else 0
    return PlotLine(
        name=name,
        label=line.words or name.replace("_", " "),
        formula=None if line.offset else text_of(tree),
        style=line.style,
        color=line.color,
        offset=offset,
    )

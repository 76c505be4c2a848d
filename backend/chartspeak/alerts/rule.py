"""What an alert means, as a formula and in words."""

import re
from dataclasses import dataclass
from functools import cached_property

from chartspeak.alerts.bars import set_by_clock
from chartspeak.analysis.words import described_line, list_title
from chartspeak.core.times import DAY_S
from chartspeak.core.words import money
from chartspeak.formulas.charted import main_line, title_of
from chartspeak.formulas.describe import about, described_formula
from chartspeak.formulas.drawn import drawn_lines
from chartspeak.formulas.evaluate import DrawnLines
from chartspeak.formulas.parse import tree_of
from chartspeak.formulas.printing import text_of
from chartspeak.formulas.tree import Apply, Chain, Name, Node, Number, Text
from chartspeak.formulas.units import unit_of
from chartspeak.workspace.alerts import Alert, Direction
from chartspeak.workspace.drawings import EDGES, Drawing, line_name
from chartspeak.workspace.workspace import Workspace

_FUTURE_S = 40 * DAY_S


@dataclass(frozen=True)
class Rule:
    """An alert, with the lines that it reads."""

    alert: Alert
    drawings: tuple[Drawing, ...]

    @classmethod
    def of(cls, alert: Alert, workspace: Workspace) -> "Rule":
        drawn = workspace.drawings_on(alert.instrument)
        armed = alert.armed.get(alert.symbol or "")
        if armed and armed.as_of > armed.clock + _FUTURE_S:  # Format 1 let one be set on a row of 2062.
            alert = alert.but(armed={alert.symbol: set_by_clock(alert.interval, armed.clock)})
        return cls(alert, tuple(drawn[line] for line in sorted(alert.lines) if line in drawn))

    @property
    def line(self) -> Drawing | None:
        """The one that a level alert is on."""
        return self.drawings[0] if self.alert.drawing and self.drawings else None

    @property
    def is_on_band(self) -> bool:
        """Whether it is on a zone or a channel as a whole, and not on one of its edges."""
        return bool(self.line and self.line.parts == EDGES and not self.alert.part)

    @property
    def directions(self) -> tuple[Direction, ...]:
        return (self.alert.direction,) if self.alert.direction else ("above", "below")

    def part_reached(self, direction: Direction) -> str:
        """Price rises into a band by its lower edge, and rises out of it by its upper one."""
        if not self.is_on_band:
            return self.alert.part or ""
        return "upper" if (direction == "above") == (self.alert.direction is None) else "lower"

    @property
    def needs_own_bars(self) -> bool:
        """Any bars will do for the touch of a price that stays where it is."""
        alert = self.alert
        moves = alert.formula or alert.indicator or (self.line and self.line.sloped)
        return bool(moves or alert.repeat or alert.trigger == "close")

    @property
    def watches_indicator(self) -> bool:
        """Whether it is the indicator that moves against a number, and not price against a line."""
        return self.alert.indicator is not None and self.alert.price is not None

    @cached_property
    def watched(self) -> Node:
        """Of a level alert."""
        indicator = self.alert.indicator
        return main_line(indicator) if indicator and self.watches_indicator else Name("close")

    def target(self, direction: Direction) -> Node:
        alert = self.alert
        if alert.drawing:
            return Apply("line", (Text(line_name(alert.drawing, self.part_reached(direction))),))
        if alert.indicator and alert.price is None:
            return main_line(alert.indicator)
        return Number(alert.price or 0.0)

    @cached_property
    def condition(self) -> Node:
        if self.alert.formula:
            return tree_of(self.alert.formula)
        tests = [self._reaching(direction) for direction in self.directions]
        return tree_of(" or ".join(map(text_of, tests))) if tests[1:] else tests[0]

    def _reaching(self, direction: Direction) -> Node:
        operator, watched = ">" if direction == "above" else "<", self.watched
        if self.alert.trigger == "touch":
            operator += "="
            watched = watched if self.watches_indicator else Name("high" if direction == "above" else "low")
        return Chain((watched, self.target(direction)), (operator,))

    @property
    def drawn_lines(self) -> DrawnLines:
        return drawn_lines(self.drawings, self.alert.scale)

    def words(self, symbol: str | None = None, *, past: bool = False) -> str:
        """NVDA rises to 215.00; NVDA's RSI 14 closes below 30 on daily bars."""
        hours = " (extended hours included)" if self.alert.extended else ""
        return self._words(symbol or self.alert.symbol, past) + hours

    def _words(self, symbol: str | None, past: bool) -> str:
        alert = self.alert
        if not alert.formula:
            return self._level_words(str(symbol), past)
        words = described_formula(self.condition, alert.interval)
        for drawing in self.drawings:
            words = re.sub(rf"line of {drawing.id}\b", f"line of the {drawing.noun}", words)
        anyone = f"any symbol of {list_title(str(alert.list_name))}"
        said = (
            about(symbol or anyone, words) if symbol or words.startswith("it ") else f"{words}, for {anyone}"
        )
        return f"{said}, {'at a close of' if alert.trigger == 'close' else 'on'} {alert.interval.bars_name}"

    def _level_words(self, symbol: str, past: bool) -> str:
        alert = self.alert
        title = title_of(alert.indicator) if alert.indicator else ""
        if alert.trigger == "close":
            verb = f"{'closed' if past else 'closes'} {alert.direction or 'outside'}"
        elif alert.direction is None:
            verb = f"{'reached' if past else 'reaches'} an edge of"
        elif alert.direction == "above":
            verb = "rose to" if past else "rises to"
        else:
            verb = "fell to" if past else "falls to"
        if self.line and self.is_on_band and alert.direction and alert.trigger == "close":
            target = described_line(self.line, self.part_reached(alert.direction))
        elif self.line:
            target = described_line(self.line, alert.part)
        elif alert.price is None:
            target = f"its {title}"
        else:
            target = money(alert.price) if unit_of(self.watched) == "price" else f"{alert.price:,.10g}"
        subject = f"{symbol}'s {title}" if self.watches_indicator else symbol
        bars = f" on {alert.interval.bars_name}" if title or alert.trigger == "close" else ""
        return f"{subject} {verb} {target}{bars}"

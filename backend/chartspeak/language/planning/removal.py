"""Taking things off the chart, short of those that the sentence says to keep."""

from chartspeak.language.outcomes import decline
from chartspeak.language.planning import alerts, drawings, pronouns, studies, symbols
from chartspeak.language.planning.draft import Draft
from chartspeak.language.sense.requests import Request
from chartspeak.language.terms import (
    Amount,
    Command,
    Group,
    It,
    Lines,
    Rule,
    Scale,
    Study,
    Style,
    Symbol,
    Thing,
)
from chartspeak.workspace.commands import Clear
from chartspeak.workspace.drawings import Drawing
from chartspeak.workspace.indicators import Indicator


class Removal:
    def __init__(self, kept: list[Thing], draft: Draft) -> None:
        self._kept = kept
        self._draft = draft

    def plan(self, request: Request) -> bool:
        """False if the words turn out to ask for the thing: "toggle RSI" when there is none."""
        thing, draft = request.thing, self._draft
        if isinstance(thing, Amount):
            thing = pronouns.by_number(thing, draft)
        if request.act == "only":
            self._clear(Group("indicators" if isinstance(thing, Study) else "drawings"))
            return self._is_there(thing)
        if request.act != "remove" and not self._is_there(thing):
            if request.act == "unwant":
                return True
            if request.act == "toggle" or (isinstance(thing, Lines) and thing.prices):
                return False
        match thing:
            case Study() if thing != Study():
                studies.remove(thing, draft, self._spared_indicators())
            case Lines("line", (), plural=True, which=None):
                self._clear(Group("drawings"))
            case Lines():
                drawings.remove(thing, draft, self._spared_drawings())
            case Group():
                self._clear(thing)
            case It():
                pronouns.remove(thing, draft)
            case Rule():
                alerts.delete(thing, draft)
            case Command("get_watchlist"):  # "Clear my watchlist."
                symbols.clear_watchlist(draft)
            case Scale("log"):
                draft.call("set_chart_scale", scale="linear")
            case Style(style) if style != "candles":
                draft.call("set_chart_style", style="candles")
            case _:
                raise decline()
        return True

    def _is_there(self, thing: Thing) -> bool:
        chart = self._draft.chart
        match thing:
            case Study():
                return bool(studies.matching(thing, self._draft))
            case Lines():
                return bool(drawings.matching(thing, self._draft))
            case Scale() | Style():
                return thing in (Scale(chart.scale), Style(chart.style))
            case Group("indicators"):
                return bool(chart.indicators)
        return True

    def _clear(self, group: Group) -> None:
        draft = self._draft
        whole = [thing.what for thing in self._kept if isinstance(thing, Group)]
        indicators, lines = self._spared_indicators(), self._spared_drawings()
        compared = [
            symbol for thing in self._kept if isinstance(thing, Symbol) for symbol in thing.mention.symbols
        ]
        spared = {
            "indicators": indicators,
            "drawings": lines,
            "comparisons": set(compared) & set(draft.chart.compare),
        }
        parts = [what for what in spared if group.what in (what, "all") and what not in whole]
        if group.what == "all" and len(parts) == len(spared) and not any(spared.values()):
            parts = ["all"]
        for what in parts:
            if not spared.get(what):
                draft.call("clear_chart", what=what, author=group.author)
                draft.simulate(Clear, draft.chart.instrument, what, group.author)
            elif what == "indicators":
                studies.remove_all([item for item in draft.indicators if item not in indicators], draft)
            elif what == "drawings":
                going = [
                    item
                    for item in draft.drawings
                    if item not in lines and group.author in (None, item.author)
                ]
                drawings.erase(going, draft)
            else:
                for symbol in draft.chart.compare:
                    if symbol not in compared:
                        symbols.compare(symbol, draft, on=False)

    def _named(self) -> list[Thing]:
        return [
            pronouns.by_number(thing, self._draft) if isinstance(thing, Amount) else thing
            for thing in self._kept
        ]

    def _spared_indicators(self) -> list[Indicator]:
        kept = [thing for thing in self._named() if isinstance(thing, Study)]
        return [item for study in kept for item in studies.matching(study, self._draft)]

    def _spared_drawings(self) -> list[Drawing]:
        kept = [thing for thing in self._named() if isinstance(thing, Lines)]
        return [item for lines in kept for item in drawings.matching(lines, self._draft)]

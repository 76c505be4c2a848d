"""Which of several charts a sentence is for. The words that say so are taken out, and the rest is read as if
that chart were the active one.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from chartspeak.language.outcomes import Declined, Halt, Outcome, Response, Situation, Understood, decline
from chartspeak.language.parsing.parser import Parser
from chartspeak.language.planning.layouts import chart_meant
from chartspeak.language.values import Said
from chartspeak.language.words.sentence import PAUSE, Sentence
from chartspeak.sessions.conversation import Call
from chartspeak.workspace.commands import Arrange
from chartspeak.workspace.state import ChartState

_BREAKS = frozenset({PAUSE, "and", "then", "but"})
_COURTESY = _BREAKS | {"please", "thanks", "too", "now", "okay", "also"}
_GOING_ON = frozenset({"it", "that", "them", "no", "instead", "actually", "meant"})
"""These refer to the last sentence, and so to its chart."""
_NAMING = frozenset({"on", "to", "from", "off", "make"})
_ARRANGING = frozenset({"set_layout", "select_chart", "close_chart", "load_setup"})
_FOR_EACH_CHART = ("chart", "indicator", "plot_", "compare_", "get_")
"""In a tool's name. Any other tool acts on the symbol, so once is enough for all the charts that show it."""


class Place(NamedTuple):
    start: int
    end: int
    said: Said


def places_in(sentence: Sentence, parser: Parser) -> list[Place]:
    places, at = [], 0
    while at < len(sentence.words):
        found = max(parser.read("place", at), key=lambda each: each.end, default=None)
        places += [Place(at, found.end, found.value.arguments)] if found else []
        at = found.end if found else at + 1
    return places


@dataclass(frozen=True)
class ChartChooser:
    sentence: Sentence
    situation: Situation
    read: Callable[[Sentence, Situation], Outcome]
    parameters: Mapping[str, frozenset[str]]

    def outcome(self, places: Sequence[Place], as_it_stands: Outcome) -> Outcome:
        try:
            if isinstance(as_it_stands, Understood) and self._is_whole(as_it_stands, places):
                return as_it_stands
            if places:
                for_named_charts = self._at_places(places)
                alone = not self.situation.chart.others
                return as_it_stands if alone and isinstance(for_named_charts, Declined) else for_named_charts
            if isinstance(as_it_stands, Understood) and (named := self._by_what_it_shows(as_it_stands)):
                return named
            quoted = {word for text in _texts(as_it_stands) for word in Sentence(text).words}
            words = set(self.sentence.words) - quoted
            numbers = self._chart_pointed_at(words) or self._charts_spoken_of(words)
            return self._on_each(numbers, [self.sentence.text], self.situation) if numbers else as_it_stands
        except Halt as halt:
            return halt.outcome

    def _is_whole(self, plan: Understood, places: Sequence[Place]) -> bool:
        """Whether each place is already accounted for: as a chart to choose, or as part of a user's text."""
        texts = _texts(plan)
        unread = [
            place
            for place in places
            if not any(self.sentence.written(place.start, place.end) in text for text in texts)
        ]
        chosen = sum(call.name in ("select_chart", "close_chart") for call in plan.calls)
        arranged = any(call.name in _ARRANGING for call in plan.calls)
        if arranged:
            return len(unread) <= chosen or all("subject" in place.said for place in unread)
        return bool(places) and not unread

    def _by_what_it_shows(self, plan: Understood) -> Outcome | None:
        """ "Add RSI to the weekly" and "make MSFT hourly" name a chart, if another already shows that."""
        chart, words = self.situation.chart, self.sentence.words
        one_clause = _BREAKS.isdisjoint(words[:-1]) and not _NAMING.isdisjoint(words)
        for call in plan.calls if one_clause and plan.calls[1:] else ():
            numbers = [other.number for other in chart.others if _shows(other, call)]
            if numbers and not _shows(chart, call):
                if numbers[1:]:
                    raise decline("Several charts show that. Name one by its number.")
                there = self._on_each(numbers, [self.sentence.text], self.situation)
                if not isinstance(there, Understood):
                    return there
                return replace(there, calls=tuple(each for each in there.calls if each.name != call.name))
        return None

    def _chart_pointed_at(self, words: set[str]) -> list[int]:
        chart, views = self.situation.chart, self.situation.view.charts
        if "here" not in words or self.situation.view.pointer:
            return []
        return [
            other.number
            for other in chart.others
            if other.number <= len(views) and views[other.number - 1].pointer
        ][:1]

    def _charts_spoken_of(self, words: set[str]) -> list[int]:
        previous, chart = self.situation.previous, self.situation.chart
        if not previous or _GOING_ON.isdisjoint(words):
            return []
        calls = [call for call in previous.tool_calls if call.ok and call.arguments.get("chart")]
        named = {
            call.arguments["chart"] for call in calls if _without_chart(call) == _without_chart(calls[-1])
        }
        numbers = [number for number in range(1, len(chart.workspace.charts) + 1) if number in named]
        return numbers if numbers != [chart.number] else []

    def _at_places(self, places: Sequence[Place]) -> Outcome:
        situation, plans = self.situation, list[Understood]()
        if not situation.chart.others and {each.said.get("column") for each in places} == {"left", "right"}:
            situation = replace(situation, chart=situation.chart.after(Arrange((1, 1), linked=False)))
            plans.append(Understood((Call(name="set_layout", arguments={"charts": 2}),)))
        for place, (start, end) in zip(places, self._clauses(places), strict=True):
            before, after = self._text(start, place.start), self._text(place.end, end)
            fillings = ["the chart"] if "subject" in place.said else ["", "on the chart"]
            texts = [f"{before} {filling} {after}".strip() for filling in fillings]
            if not situation.chart.others and not isinstance(
                self.read(Sentence(texts[0]), situation), Understood
            ):
                return Declined()  # It may be no chart that is meant: "what is that spike on the left?"
            everywhere = range(1, len(situation.chart.workspace.charts) + 1)
            numbers = (
                everywhere
                if "all" in place.said
                else [chart_meant(place.said, situation.chart, self._with_number(place))]
            )
            outcome = self._on_each(numbers, texts, situation)
            if isinstance(outcome, Response) and len(places) == 1:
                where = "on all" if "all" in place.said else f"on chart {numbers[0]}"
                choices = (each.but(sentence=f"{each.sentence} {where}") for each in outcome.choices)
                return replace(outcome, choices=tuple(choices))
            if not isinstance(outcome, Understood):
                return replace(outcome, choices=())
            if any("chart" not in call.arguments for call in outcome.calls):
                raise decline("That is for the whole page, so it cannot be done on one chart.")
            if "all" not in place.said and self._parts_linked_charts(outcome):
                unlink = Call(name="set_layout", arguments={"charts": len(everywhere)})
                plans += [Understood((unlink,))] * (Understood((unlink,)) not in plans)
            plans.append(outcome)
        return _joined(plans)

    def _clauses(self, places: Sequence[Place]) -> Iterator[tuple[int, int]]:
        """Places either all lead their clauses or all follow them."""
        words = self.sentence.words
        leading = _COURTESY.issuperset(words[: places[0].start])
        rest = words[places[-1].end :]
        if (
            not leading
            and "subject" not in places[-1].said
            and rest
            and rest[0] in _BREAKS
            and set(rest) - _COURTESY
        ):
            raise decline(
                "I cannot tell which chart the rest is for. Name the chart last, or name one for each part."
            )
        cuts = [0]
        for first, second in pairwise(places):
            breaks = [at for at in range(first.end, second.start) if words[at] in _BREAKS]
            if leading:
                cuts.append(second.start)
            elif "subject" in first.said and breaks:
                cuts.append(breaks[-1])
            else:
                cuts.append(breaks[0] if breaks else first.end)
        for start, end in pairwise([*cuts, len(words)]):
            within = [at for at in range(start, end) if words[at] not in _BREAKS]
            yield within[0], within[-1] + 1

    def _on_each(self, numbers: Sequence[int], texts: Sequence[str], situation: Situation) -> Outcome:
        """Of several, a chart is passed over if the words do not fit it, as when it lacks what is to go."""
        outcomes = [self._on_chart(number, texts, situation) for number in numbers]
        questions = [each for each in outcomes if isinstance(each, Response) and each.text.endswith("?")]
        if questions or not any(isinstance(each, Understood) for each in outcomes):
            return (questions or outcomes)[0]
        plans, done = [], []
        for number, plan in zip(numbers, outcomes, strict=True):
            if isinstance(plan, Understood):
                calls, symbol = [], situation.chart.on(number).symbol
                for call in plan.calls:
                    symbol = call.arguments["symbol"] if call.name == "load_chart" else symbol
                    if (key := (call, self._scope(call, number, symbol))) not in done:
                        takes = "chart" in self.parameters[call.name]
                        calls.append(
                            (call.but(arguments=call.arguments | {"chart": number}) if takes else call, key)
                        )
                done += [key for _, key in calls]
                plans.append(replace(plan, calls=tuple(call for call, _ in calls)))
        return _joined(plans)

    def _scope(self, call: Call, number: int, symbol: str) -> object:
        """What a call acts on: the session, a chart or a symbol."""
        linked_load = call.name == "load_chart" and self.situation.chart.workspace.linked
        if linked_load or "chart" not in self.parameters[call.name]:
            return None
        for_each = any(part in call.name for part in _FOR_EACH_CHART)
        return number if for_each else call.arguments.get("symbol", symbol)

    def _on_chart(self, number: int, texts: Sequence[str], situation: Situation) -> Outcome:
        view = situation.view.moved(situation.chart.number, number)
        there = replace(situation, chart=situation.chart.on(number), view=view)
        for text in texts:
            if not isinstance(outcome := self.read(Sentence(text), there), Declined):
                break
        return outcome

    def _parts_linked_charts(self, plan: Understood) -> bool:
        """To name one chart for a symbol is to ask that the others keep theirs."""
        return self.situation.chart.workspace.linked and any(call.name == "load_chart" for call in plan.calls)

    def _with_number(self, place: Place) -> str:
        before, after = self._text(0, place.start), self._text(place.end, len(self.sentence.words))
        return f"{before} {'' if 'subject' in place.said else 'on '}chart {{}} {after}".strip()

    def _text(self, start: int, end: int) -> str:
        """From the end of the word before, so that quotes are kept."""
        spans, text = self.sentence.spans, self.sentence.text
        first, last = spans[start - 1][1] if start else 0, spans[end][0] if end < len(spans) else len(text)
        return text[first:last].strip().lstrip(",:") if start < end else ""


def _shows(chart: ChartState, call: Call) -> bool:
    if call.name == "set_chart_interval" and "timeframe" not in call.arguments:
        is_daily = chart.interval == "auto" and chart.timeframe not in ("1D", "5D", "MAX")
        return bool(call.arguments["interval"] == ("1d" if is_daily else chart.interval))
    return call.name == "load_chart" and call.arguments["symbol"] == chart.symbol


def _texts(outcome: Outcome) -> list[str]:
    """Among them are the words that a note or a label keeps, which name no chart."""
    calls = outcome.calls if isinstance(outcome, Understood) else ()
    return [each for call in calls for each in call.arguments.values() if isinstance(each, str)]


def _without_chart(call: Call) -> object:
    return call.name, {name: value for name, value in call.arguments.items() if name not in ("chart", "id")}


def _joined(plans: Sequence[Understood]) -> Understood:
    return Understood(
        tuple(call for plan in plans for call in plan.calls),
        next((plan.wants_latest for plan in plans if plan.wants_latest), None),
        tuple(word for plan in plans for word in plan.passed_over),
    )

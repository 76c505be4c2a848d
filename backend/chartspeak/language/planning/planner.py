"""Turns a sentence's requests into tool calls, each by the module for its kind of thing."""

from dataclasses import replace

from chartspeak.core.interval import wanted_interval
from chartspeak.language.outcomes import Plan, ask, decline
from chartspeak.language.planning import alerts, commands, drawings, pronouns, studies, symbols, trades
from chartspeak.language.planning.draft import Draft
from chartspeak.language.planning.removal import Removal
from chartspeak.language.planning.view import View, interval_of, role_of, show_dates
from chartspeak.language.replies import reply
from chartspeak.language.sense.amend import as_study
from chartspeak.language.sense.clauses import TAKING_AWAY
from chartspeak.language.sense.requests import Request
from chartspeak.language.terms import (
    Amount,
    Command,
    Dates,
    Duration,
    Group,
    It,
    Label,
    Lines,
    Question,
    Reply,
    Rule,
    Scale,
    Step,
    Study,
    Style,
    Symbol,
    Trade,
)
from chartspeak.workspace.alerts import Alert
from chartspeak.workspace.indicators import Indicator


class Planner:
    def __init__(self, requests: list[Request], draft: Draft) -> None:
        self._draft = draft
        requests = [
            replace(request, act="show") if self._is_not_so(request) else request for request in requests
        ]
        self._requests = [self._plain(request) for request in requests if request.act not in ("keep", "dont")]
        wanted = [
            request.thing for request in self._requests if not request.old and request.act not in TAKING_AWAY
        ]
        self._view = View([thing for thing in wanted if isinstance(thing, Duration)])
        self._removal = Removal(
            [request.thing for request in requests if request.act in ("keep", "only")], draft
        )

    def plan(self) -> Plan:
        for request in self._requests:
            if isinstance(request.thing, Reply):
                raise reply(request.thing.topic)
        for request in self._requests:
            self._plan(request)
        if not self._draft.calls:
            raise reply("nothing")
        return Plan(tuple(self._draft.calls), self._draft.wants_price)

    def _is_not_so(self, request: Request) -> bool:
        """To "keep" the chart on hourly bars when it is not on them is to put it there."""
        chart = self._draft.chart
        match request.thing if request.act == "keep" and "instead_of" not in request.marks else None:
            case Duration(role="bar") as bars:
                return interval_of(bars) != wanted_interval(chart.interval, chart.timeframe)
            case Scale() | Style():
                return (
                    request.thing not in (Scale(chart.scale), Style(chart.style))
                    and "off" not in request.marks
                )
        return False

    def _plain(self, request: Request) -> Request:
        """Drop an `old` that needs no finding ("from daily to weekly"), and see if "line" is the style."""
        thing, old = request.thing, request.old
        if isinstance(thing, Duration) and isinstance(old, Study) and old != Study():
            return request
        if isinstance(thing, Duration) and request.act in ("instead", "change", "move", "swap"):
            if not isinstance(old, Duration) and pronouns.is_a_period(thing, self._draft):
                return replace(request, old=old or It())
            return replace(request, old=None)
        drawn = isinstance(old, Lines) or (old and self._draft.latest("mark_support_resistance"))
        if thing == Lines() and request.act in ("show", "change", "swap", "move", "instead") and not drawn:
            return Request("show", Style("line"))
        return replace(request, old=None) if isinstance(thing, Style | Scale) else request

    def _plan(self, request: Request) -> None:
        thing, draft = request.thing, self._draft
        if isinstance(thing, Symbol):
            alone = all(isinstance(each.thing, Symbol) for each in self._requests)
            symbols.plan(request, thing, draft, alone)
        elif request.act in ("watch", "unwatch"):
            self._watch(request)
        elif request.act in TAKING_AWAY or request.act in ("toggle", "only"):
            if not self._removal.plan(request):
                self._bring(replace(request, act="add"))
        elif request.act in ("ask", "define"):
            self._ask(request)
        elif request.old is not None:
            self._change(request)
        else:
            self._bring(request)

    def _bring(self, request: Request) -> None:
        draft, act = self._draft, request.act
        match thing := request.thing:
            case Amount() if act in ("change", "move", "swap", "instead"):
                pronouns.change(It(), request, draft)
            case Amount(definite=False) if (
                act == "show" and not request.verbless and not request.marks and studies.recent(draft)
            ):
                pronouns.change(It(), request, draft)  # "Try 100."
            case Amount():
                self._bring(replace(request, thing=pronouns.another(request, thing, draft), act="add"))
            case Study() if act == "instead":
                studies.substitute(thing, draft)
            case Study() if act in ("change", "move", "swap") or (
                (thing.partial or thing.tuning) and request.verbless
            ):
                studies.set_up(thing, draft)
            case Study():
                studies.add(thing, draft)
            case Lines():
                self._lines(request, thing)
            case Duration():
                self._view.plan(draft)
            case Dates():
                show_dates(thing, draft)
            case Style(style):
                draft.call("set_chart_style", style=style)
            case Scale(scale):
                draft.call("set_chart_scale", scale=scale)
            case Trade():
                parts = [each.thing for each in self._requests if isinstance(each.thing, Trade)]
                if thing is parts[-1]:
                    trades.plan(
                        parts, draft, moving=any(each.act in ("move", "change") for each in self._requests)
                    )
            case Rule() if thing.plural and not thing.price:
                draft.call("list_alerts")
            case Rule():
                alerts.arm(thing, draft)
            case Label(label):
                self._label(label)
            case Command():
                commands.run(thing, request, draft)
            case Step():
                commands.step(thing, draft)
            case _:
                raise decline()

    def _lines(self, request: Request, lines: Lines) -> None:
        draft, placed = self._draft, bool(lines.prices or lines.here)
        if request.act == "instead" and (draft.drawings or not placed):
            same = drawings.matching(Lines(lines.kind), draft) if placed else []
            self._change(replace(request, act="change", old=Lines(lines.kind) if same else It()))
        elif request.act == "move" and placed and len(lines.prices) < 2:
            drawings.change(Lines(lines.kind, which=lines.which), request, draft)
        elif request.act == "move":
            raise ask("To what price?")
        elif (not placed and (request.act == "find" or lines.plural or lines.kind == "both")) or (
            not placed and request.act == "show" and not request.verbless and lines.kind != "line"
        ):
            drawings.find(lines, draft)
        else:
            drawings.draw(lines, draft)

    def _change(self, request: Request) -> None:
        old, draft = request.old, self._draft
        if isinstance(old, Amount):
            old = pronouns.by_number(old, draft)
        match old:
            case It():
                pronouns.change(old, request, draft)
            case Study() if (new := as_study(request.thing)) and (
                "to" in request.marks or not request.marks & {"by", "up", "down"}
            ):
                studies.change(old, new, draft)
            case Lines():
                drawings.change(old, request, draft)
            case Rule():
                alerts.change(old, request, draft)
            case _:
                raise decline()

    def _ask(self, request: Request) -> None:
        draft, thing = self._draft, request.thing
        named: list[str | None] = [
            draft.symbol(each.mention) for each in request.about if isinstance(each, Symbol)
        ]
        times = [
            each for each in request.about if isinstance(each, Duration) and each != Duration(role="span")
        ]
        if isinstance(thing, Command):
            if request.act == "define" and not request.about and not isinstance(thing, Question):
                raise decline()
            return commands.run(thing, request, draft)
        if any(role_of(time) != "bar" for time in times):
            raise decline()
        if isinstance(thing, Lines) and request.act == "ask" and not times and len(named) < 2:
            if named and named[0] and named[0] != draft.chart.symbol:
                symbols.load(named[0], draft)  # Levels can only be drawn on the symbol shown.
            return drawings.find(thing, draft)
        if isinstance(thing, Rule) and thing.plural:
            return draft.call("list_alerts")
        for study in self._studies_asked(request):
            for symbol in named or [None]:
                studies.read(study, draft, symbol, interval_of(times[0]) if times else None)
        return None

    def _studies_asked(self, request: Request) -> list[Study]:
        draft, thing = self._draft, request.thing
        if isinstance(thing, It) and request.act == "ask":
            if not thing.plural and not studies.recent(draft):
                draft.call("get_stock_price")
                return []
            found = [item for item in pronouns.referents(thing, draft) if isinstance(item, Indicator)]
        elif thing == Group("indicators"):
            found = list(draft.indicators)
        else:
            study = as_study(thing) if not isinstance(thing, Amount) or thing.definite else None
            # "What is RSI?" asks what the word means.
            if study is None or (request.act == "define" and not study.periods and not request.about):
                raise decline()
            return [study]
        if not found:
            raise decline()
        return [Study(item.indicator, periods=(item.period,) if item.period else ()) for item in found]

    def _watch(self, request: Request) -> None:
        draft = self._draft
        if isinstance(request.thing, Group) and request.act == "unwatch":
            symbols.clear_watchlist(draft)
        elif isinstance(request.thing, It) and not request.thing.plural:
            draft.call("watch_symbol", on=None if request.act == "watch" else False)
        else:
            raise decline()

    def _label(self, label: str) -> None:
        (item,) = pronouns.referents(It(), self._draft)
        if isinstance(item, Indicator | Alert | str):
            raise decline()
        if label in ("support", "resistance"):  # "Call that support" changes its kind.
            drawings.alter(
                item, Request("change", Lines("support" if label == "support" else "resistance")), self._draft
            )
        else:
            self._draft.call("label_drawing", id=item.id, label=label)

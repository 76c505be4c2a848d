"""What a tool can see and do."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from typing import Annotated, Any

from pydantic import Field

from chartspeak.alerts.ledger import Ledger
from chartspeak.alerts.outbox import Outbox
from chartspeak.core.errors import Refused
from chartspeak.formulas import ta
from chartspeak.market.bars import Bars
from chartspeak.market.resample import bar_end
from chartspeak.market.timeline import shown_rows
from chartspeak.market.view import MarketView
from chartspeak.sessions.conversation import Choice
from chartspeak.sessions.session import Batch, Session
from chartspeak.splits.following import follow_splits, symbols_in_view
from chartspeak.workspace.commands import (
    Arrange,
    Command,
    Load,
    PutItem,
    SelectChart,
    SetInterval,
    SetSpan,
    SetTimeframe,
)
from chartspeak.workspace.layouts import require_chart
from chartspeak.workspace.renumber import UNCHANGED, Renumbering
from chartspeak.workspace.state import ChartState, TabView
from chartspeak.workspace.workspace import ANNOUNCEMENTS, Key, Workspace

SYMBOL_HELP = "A ticker or a name, such as TSLA, BTC-USD or gold"
Symbol = Annotated[str, Field(max_length=100, description=SYMBOL_HELP)]


@dataclass
class Context:
    """One caller's access to a session. Commands are staged here, and reach the chart only on `commit`."""

    session: Session
    live: MarketView
    """The present, even in a replay. What is read from it must not reach an answer: use `market`."""
    alerts: Ledger
    outbox: Outbox | None
    """None unless the operator has set where notifications go."""
    view: TabView
    run_tool: Callable[["Context", str, dict[str, Any]], Awaitable[object]]
    chart: ChartState
    """The session's chart with the staged commands applied."""
    staged: Batch | None = None
    in_a_turn: bool = False
    on_progress: Callable[[], None] = field(default=lambda: None)
    """Long work calls it while it is under way, so that its turn is given more time."""
    choices: list[Choice] = field(default_factory=list)
    """What the reply offers to do next."""
    for_model: bool = False
    """Whether a model reads the results."""
    clocks_seen: list[int | None] = field(default_factory=list)
    """Each replay time at which prices have been read, in turn. None is the present."""
    _symbols_checked: set[str] = field(default_factory=set)
    _replay_market: MarketView | None = None

    @property
    def market(self) -> MarketView:
        """Held at the replay's time, if there is one."""
        clock = self.workspace.clock
        self._record_clock(clock)
        if clock is None:
            return self.live
        if self._replay_market is None or self._replay_market.as_of != clock:
            self._replay_market = self.live.at(clock)
        return self._replay_market

    def market_for_alerts(self) -> MarketView:
        """Alerts go on with live prices. In a replay the user may ask of them, but a model may not."""
        if self.workspace.replay and self.for_model:
            raise Refused("Alerts go on with live prices, so a model cannot see them during a replay.")
        self._record_clock(None)
        return self.live

    @property
    def latest_seen(self) -> int | None:
        """The latest replay time that this caller has seen, or None if it has seen the present."""
        clocks = {*self.clocks_seen, self.workspace.clock}
        return None if None in clocks else max(clock for clock in clocks if clock is not None)

    def _record_clock(self, clock: int | None) -> None:
        if self.clocks_seen[-1:] != [clock]:
            self.clocks_seen.append(clock)

    @property
    def session_id(self) -> str:
        return self.session.id

    @property
    def workspace(self) -> Workspace:
        return self.chart.workspace

    @property
    def today(self) -> date:
        return self.market.today

    def apply(self, *commands: Command, undoable: bool = True) -> None:
        """Commands that are not `undoable`, such as a brief's new order, make no undo step by themselves."""
        for command in commands:
            earlier = self.staged or Batch((), self.workspace, self.workspace, undoable=False)
            aimed, number = self.chart.aimed(command), self.chart.number
            self.chart = self.chart.after(aimed)
            self.staged = Batch(
                (*earlier.commands, aimed), earlier.staged_on, self.workspace, earlier.undoable or undoable
            )
            if isinstance(command, Load | SetTimeframe | SetInterval | SetSpan):
                self.view = self.view.but(span=None)  # the tab is about to look elsewhere
            elif isinstance(command, SelectChart):
                self.view = self.view.moved(number, self.chart.number)
            elif isinstance(command, Arrange):
                self.view = self.view.but(charts=())

    @contextmanager
    def on_chart(self, number: int) -> Iterator[None]:
        """Meanwhile `chart` and `view` are that chart's, and commands change it. The active one stays so."""
        require_chart(self.workspace, number)
        focus = self.chart.focus
        self.chart, self.view = self.chart.on(number), self.view.moved(self.chart.number, number)
        try:
            yield
        finally:
            self.chart = self.chart.on(focus)
            self.view = self.view.moved(number, self.chart.number)

    async def commit(self) -> Renumbering:
        try:
            return await self.session.commit(self.staged) if self.staged else UNCHANGED
        finally:
            self.discard()

    def discard(self) -> None:
        self.chart, self.staged = self.session.chart.on(self.chart.focus), None

    async def call(self, name: str, /, **arguments: Any) -> object:
        """Run another tool, such as `mark_price_level`, as part of this one."""
        return await self.run_tool(self, name, arguments)

    async def symbol(self, text: str | None = None) -> str:
        """The symbol that a ticker or name stands for; by default the one shown."""
        if text is None or text == self.chart.symbol:
            return self.chart.symbol
        return (await self.market.resolve(text)).symbol

    async def follow_splits(self, *symbols: str) -> None:
        """Checks these symbols, and any newly in view. After a split, what is staged is applied again."""
        await follow_splits(self.session, self.live, [*symbols, *self.newly_in_view()])
        if self.session.stored.workspace.marks.splits == self.workspace.marks.splits:
            return
        staged = self.staged
        self.discard()
        if staged:
            self.apply(*staged.commands, undoable=staged.undoable)

    def newly_in_view(self) -> list[str]:
        """The symbols in view that no earlier call has given."""
        new = [symbol for symbol in symbols_in_view(self.workspace) if symbol not in self._symbols_checked]
        self._symbols_checked.update(new)
        return new

    def take_announcements(self) -> str:
        """What the user has yet to be told. It counts as told once what is staged is committed."""
        waiting = self.workspace.announcements
        self.apply(*(PutItem(Key(ANNOUNCEMENTS, name), None) for name in waiting), undoable=False)
        return " ".join(each.text for each in waiting.values())

    async def bars(self, symbol: str | None = None, interval: str | None = None) -> Bars:
        """All the history there is, by default of the chart's symbol in the bars that the chart shows."""
        symbol = await self.symbol(symbol)
        await ta.ready()
        market = self.market.with_extended_hours(self.chart.extended and symbol == self.chart.symbol)
        if interval in (None, "auto"):
            return await market.chart_bars(symbol, interval or self.chart.interval, self.chart.timeframe)
        return await market.bars(symbol, str(interval))

    async def price_decimals(self) -> int:
        """How many the prices of the chart's symbol are written with."""
        return (await self.market.quote(self.chart.symbol)).decimals

    def is_forming(self, bars: Bars) -> bool:
        """Whether the last bar may still change."""
        return self.market.now < bar_end(bars, -1)

    def shown(self, bars: Bars) -> Bars:
        """Those of the bars that are in view."""
        return bars[self.rows_in_view(bars)]

    def rows_in_view(self, bars: Bars) -> slice:
        return shown_rows(bars, self.chart.timeframe, self.view.span or self.chart.span)

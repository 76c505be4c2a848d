"""What is drawn in a replay: the score of its plans, and keeping any of it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from pydantic import Field

from chartspeak.analysis.practice import Order, Status, outcome_of
from chartspeak.analysis.sizing import TradeSide
from chartspeak.core.errors import Refused
from chartspeak.core.instrument import InstrumentId
from chartspeak.core.interval import DAILY, Interval
from chartspeak.core.validation import Frozen
from chartspeak.core.words import counted, money, sentences
from chartspeak.market.precision import decimals_in
from chartspeak.market.resample import bar_end
from chartspeak.tools.answer import Answer
from chartspeak.tools.context import Context
from chartspeak.tools.definition import tool
from chartspeak.workspace.apply import MAX_DRAWINGS
from chartspeak.workspace.commands import Move, PutItem
from chartspeak.workspace.drawings import Drawing, Plan, prices_of
from chartspeak.workspace.replay import Version, versions_in
from chartspeak.workspace.replaying import drawing_keys
from chartspeak.workspace.workspace import DRAWINGS, Key, Workspace, drawings_shelf, instrument_of_shelf

_FINER = ("1h", "5m", "1m")
_TRADES_SAID = 3


class Score(Frozen):
    id: str
    symbol: str
    side: TradeSide
    status: Status
    entry_time: int | None
    entry_price: float | None
    exit_time: int | None
    exit_price: float | None
    r: float | None
    """An open trade's is at the last price. None until the entry is reached."""
    text: str
    risk: float = Field(exclude=True)
    is_under_way: bool = Field(exclude=True)
    """Whether it was entered, and the replay has moved on since it was made."""

    @property
    def is_over(self) -> bool:
        return self.exit_time is not None


@tool(for_models=False)
async def keep_practice_drawings(context: Context, id: str | None = None) -> Answer:
    """Put a replay's drawings, or one of them, on the live chart."""
    workspace = context.workspace
    wanted = [
        (instrument._replace(practice=False), drawing)
        for instrument, drawing in practice_drawings(workspace, workspace.clock)
        if id in (None, drawing.id)
    ]
    if not wanted:
        raise Refused(
            f"There is no practice drawing {id[:20]!r}." if id else "Nothing was drawn in a replay."
        )
    for real, drawing in wanted:
        held = context.workspace.drawings_on(real)
        if len(held.keys() | {drawing.id}) > MAX_DRAWINGS:
            raise Refused(f"{real.symbol} has {MAX_DRAWINGS} drawings, the most it can. Remove some first.")
        if workspace.replay or drawing.id not in held:
            context.apply(PutItem(Key(drawings_shelf(real), drawing.id), drawing))
        if not workspace.replay:
            context.apply(*deletions_of(workspace, real._replace(practice=True), drawing))
    return Answer(text=f"Kept {counted(len(wanted), 'practice drawing')} on the live chart.")


@tool(for_models=False)
async def close_practice_trade(context: Context) -> Answer:
    """End a replay's open trade on this symbol at the last close. No order is sent."""
    found = [each for each in await scores(context) if each.symbol == context.chart.symbol]
    if not (running := [each for each in found if each.status == "open"]):
        raise Refused(f"No replay trade is open on {context.chart.symbol}. I never send orders.")
    for score in running:
        context.apply(Move(context.chart.instrument, context.chart.drawing(score.id).but(closed=True)))
    found, r_before = await scores(context), {score.id: score.r for score in running}
    closed = [score for score in found if score.id in r_before]
    if any(score.r != r_before[score.id] for score in closed):
        raise Refused(
            "The trade is scored on longer bars than these. Step to the end of one, and close it then."
        )
    return Answer(text=score_text(found, closed))


def deletions_of(workspace: Workspace, instrument: InstrumentId, drawing: Drawing) -> list[PutItem]:
    """Not `Erase`, whose text would tell a client that the copy which was kept has gone."""
    return [PutItem(key, None) for key in drawing_keys(workspace, instrument, drawing.id)]


def practice_drawings(workspace: Workspace, until: int | None = None) -> list[tuple[InstrumentId, Drawing]]:
    return [
        (instrument, versions[-1].drawing) for instrument, versions in _practice_versions(workspace, until)
    ]


def unkept_drawings(workspace: Workspace) -> list[tuple[InstrumentId, Drawing]]:
    """Those of the practice drawings so far that have no copy on the live chart."""
    return [
        (instrument, drawing)
        for instrument, drawing in practice_drawings(workspace, workspace.clock)
        if drawing.id not in workspace.drawings_on(instrument._replace(practice=False))
    ]


def _practice_versions(
    workspace: Workspace, until: int | None
) -> Iterator[tuple[InstrumentId, list[Version]]]:
    for name, shelf in sorted(workspace.kinds.get(DRAWINGS, {}).items()):
        if (instrument := instrument_of_shelf(name)).practice:
            yield from ((instrument, versions) for versions in versions_in(shelf, until).values())


async def scoring_interval(context: Context) -> Interval | None:
    """For a new plan: the chart's bars, a day at most, or finer ones if a part of the last has been seen."""
    if context.workspace.replay is None:
        return None
    market, chart = context.market, context.chart
    shown = await market.nearest_interval(chart.symbol, chart.interval, chart.timeframe)
    longest = shown if shown.intraday else DAILY
    for wanted in (longest, *(each for each in _FINER if Interval(each).seconds < longest.seconds)):
        with suppress(Refused):
            bars = await market.chart_bars(chart.symbol, wanted)
            if bar_end(bars, -1) <= market.now:
                return bars.interval
    return shown


async def scores(context: Context) -> list[Score]:
    """Of the replay's plans on every symbol that has prices."""
    found, clock = [], context.workspace.clock
    for instrument, versions in _practice_versions(context.workspace, clock) if clock is not None else ():
        plans = [(at, drawing) for at, drawing in versions if isinstance(drawing, Plan)]
        if plans and instrument.simulated == context.market.is_simulated(instrument.symbol):
            with suppress(Refused):
                found.append(await _score(context, instrument.symbol, plans))
    return found


def _order(clock: int, plan: Plan) -> Order:
    entry, stop, target = prices_of(plan)
    return Order(clock, entry, stop, target, bool(plan.closed))


async def _score(context: Context, symbol: str, plans: Sequence[tuple[int, Plan]]) -> Score:
    plan = plans[0][1]
    bars = await context.market.chart_bars(symbol, plan.scored_on or DAILY)
    orders = [_order(clock, each) for clock, each in plans]
    outcome = outcome_of(orders, bars, context.market.now)
    side: TradeSide = "long" if orders[0].sign > 0 else "short"
    entry, left = (
        money(price or 0, decimals_in(bars))
        for price in (outcome.entry_price or orders[-1].entry, outcome.exit_price)
    )
    how = {
        "waiting": f"is waiting for {entry}",
        "open": f"from {entry} is open at {r_text(outcome.r)}",
        "stop": f"from {entry} was stopped out at {left}: {r_text(outcome.r)}",
        "target": f"from {entry} reached its target at {left}: {r_text(outcome.r)}",
        "closed": f"from {entry} was closed at {left}: {r_text(outcome.r)}",
    }[outcome.status]
    text = f"The {side} in {symbol} {how}."
    under_way = outcome.status != "waiting" and orders[0].clock < context.market.now
    return Score(id=plan.id, symbol=symbol, side=side, text=text, is_under_way=under_way, **outcome._asdict())


async def unscored_text(context: Context, before: Sequence[Score]) -> str | None:
    """What removing plans has done to the score, which was `before`."""
    left = {score.id for score in await scores(context)}
    gone = [score for score in before if score.id not in left and (score.is_under_way or score.is_over)]
    if not gone:
        return None
    worth = r_text(round(sum(score.r or 0 for score in gone), 2))
    return f"That takes {counted(len(gone), 'trade')} ({worth}) out of the replay's score. Undo puts it back."


def r_text(r: float | None) -> str:
    return f"{r:+.2f}R" if r else "0R"


def total_r(found: Sequence[Score]) -> float:
    """Of the trades that are over."""
    return round(sum(score.r or 0 for score in found if score.is_over), 2)


def score_text(found: Sequence[Score], said: Sequence[Score]) -> str:
    """The latest few of those to be `said`, and the total where it tells more."""
    over = sum(score.is_over for score in found)
    total = over > 1 and any(score.is_over for score in said)
    return sentences(
        len(said) > _TRADES_SAID and f"These are the last {_TRADES_SAID} of {len(said)} trades.",
        *(score.text for score in said[-_TRADES_SAID:]),
        total and f"In all, {r_text(total_r(found))} from {counted(over, 'finished trade')}.",
    )

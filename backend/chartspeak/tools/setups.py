"""Set-ups: a layout and its charts' settings, kept under a name to be put on any symbol."""

from collections.abc import Iterator
from typing import Annotated, cast

from pydantic import StringConstraints

from chartspeak.core.errors import Refused
from chartspeak.core.words import counted, first_few, sentences
from chartspeak.formulas.charted import title_of
from chartspeak.tools.answer import Answer
from chartspeak.tools.context import Context
from chartspeak.tools.definition import tool
from chartspeak.tools.layouts import Arranged, arrangement, layout_words
from chartspeak.tools.view import set_chart_scale
from chartspeak.workspace import commands as c
from chartspeak.workspace.chart import ChartSettings, Setup
from chartspeak.workspace.indicators import Indicator
from chartspeak.workspace.layouts import sources_for
from chartspeak.workspace.state import ChartState
from chartspeak.workspace.workspace import setup_key

SetupName = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60, pattern=r"^[^\x00-\x1f\x7f]*$")
]
_NAMES_SAID = 15
_INDICATORS_NAMED = 6


class SavedSetup(Answer):
    name: str
    replaced: bool


class Setups(Answer):
    setups: list[Setup]


@tool
async def save_setup(context: Context, name: SetupName) -> SavedSetup:
    """Keep the layout, intervals, indicators and styles under a name."""
    workspace = context.workspace
    old = cast(Setup | None, workspace.get(setup_key(name)))
    charts = tuple(
        ChartSettings(**dict(vars(chart), indicators=_without_ids(chart.indicators)))
        for chart in workspace.charts
    )
    one_symbol = len({chart.symbol for chart in workspace.charts}) == 1
    new = Setup(name=name, charts=charts, linked=workspace.linked, one_symbol=one_symbol)
    context.apply(c.PutItem(setup_key(name), new))
    replaced = old is not None and old != new
    text = sentences(
        f'Saved the set-up "{name}": {setup_words(new)}.',
        len({each.symbol for each in workspace.charts}) > 1 and "It keeps no symbols, so it loads on any.",
        old and replaced and f"It replaces the one of that name ({setup_words(old)}). Undo brings that back.",
        old == new and "It replaces one that was the same.",
    )
    return SavedSetup(text=text, name=name, replaced=replaced)


@tool
async def load_setup(context: Context, name: SetupName) -> Arranged:
    """Put a saved set-up on the symbol shown."""
    setup, before = _setup_named(context, name), context.chart
    sources = sources_for(context.workspace, len(setup.charts))
    context.apply(c.Arrange(sources, setup.linked))
    gone: list[Indicator] = []
    for number, settings in enumerate(setup.charts, 1):
        with context.on_chart(number):
            had = context.chart.indicators if number <= len(before.workspace.charts) else ()
            gone += [each for each in had if not any(map(each.same_line, settings.indicators))]
            if setup.one_symbol and context.chart.symbol != before.symbol:
                context.apply(c.Load(before.symbol))
            context.apply(*_changes(context.chart, settings))
            if context.chart.scale != settings.scale:
                await set_chart_scale(context, settings.scale)
    done = await arrangement(context, before, sources)
    removed = list(dict.fromkeys(map(title_of, gone)))
    note = removed and f"Removed {first_few(removed, _INDICATORS_NAMED)}."
    return done.but(text=sentences(f'Loaded "{setup.name}".', done.text, note))


@tool(for_models=False)
async def list_setups(context: Context) -> Setups:
    """List the saved set-ups, each with its charts' settings."""
    setups = context.workspace.setups
    names = first_few([each.name for each in setups], _NAMES_SAID)
    text = (
        f"You have {counted(len(setups), 'set-up')}: {names}."
        if setups
        else "You have no set-ups. Say, for example, “save this as swing”."
    )
    return Setups(text=text, setups=setups)


@tool(for_models=False)
async def delete_setup(context: Context, name: SetupName) -> Answer:
    """Forget a saved set-up. The charts stay as they are."""
    setup = _setup_named(context, name)
    context.apply(c.PutItem(setup_key(name), None))
    return Answer(text=f'Deleted the set-up "{setup.name}" ({setup_words(setup)}).')


def setup_words(setup: Setup) -> str:
    titles = list(dict.fromkeys(title_of(each) for chart in setup.charts for each in chart.indicators))
    indicators = first_few(titles, _INDICATORS_NAMED) or "no indicators"
    return f"{layout_words(len(setup.charts), setup.linked)} with {indicators}"


def _setup_named(context: Context, name: str) -> Setup:
    if setup := context.workspace.get(setup_key(name)):
        return cast(Setup, setup)
    names = first_few([each.name for each in context.workspace.setups], _NAMES_SAID)
    raise Refused(f'There is no set-up called "{name}". You have {names or "saved none"}.')


def _without_ids(indicators: tuple[Indicator, ...]) -> tuple[Indicator, ...]:
    return tuple(each.but(id="") for each in indicators)


def _changes(chart: ChartState, wanted: ChartSettings) -> Iterator[c.Command]:
    if chart.span or chart.timeframe != wanted.timeframe:
        yield c.SetTimeframe(wanted.timeframe)
    if chart.interval != wanted.interval:
        yield c.SetInterval(wanted.interval)
    if chart.extended != wanted.extended:
        yield c.SetExtended(wanted.extended)
    if chart.style != wanted.style:
        yield c.SetStyle(wanted.style)
    if _without_ids(chart.indicators) != wanted.indicators:
        if chart.indicators:
            yield c.Clear(chart.instrument, "indicators")
        yield from map(c.AddIndicator, wanted.indicators)

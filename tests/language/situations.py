"""Charts for the grammar to be asked about, with no server."""

from datetime import date

from chartspeak.core.instrument import InstrumentId
from chartspeak.workspace.chart import Chart
from chartspeak.workspace.state import ChartState
from chartspeak.workspace.workspace import Key, Workspace, drawings_shelf

TODAY = date(2026, 6, 15)


def chart_of(symbol="AAPL", drawings=(), last_touched=None, **settings):
    shelf = drawings_shelf(InstrumentId(symbol, False))
    workspace = Workspace.showing(Chart(symbol=symbol, **settings)).with_bookkeeping(
        last_touched=last_touched
    )
    return ChartState(workspace.with_items({Key(shelf, each.id): each for each in drawings}), lambda _: False)

import pytest

from chartspeak.agent.models.briefing import chart_block
from chartspeak.cli.backup import export_lines, restore_lines
from chartspeak.workspace.commands import SetStyle


def each(state, field):
    return [chart[field] for chart in state["charts"]]


def indicators(state):
    return [[item["indicator"] for item in held] for held in each(state, "indicators")]


async def test_a_tool_changes_the_active_chart_unless_it_names_another(chartspeak):
    app = chartspeak
    await app.call("add_chart_indicator", indicator="EMA")
    assert (await app.call("set_layout", charts=3))["chart_commands"] == ["LAYOUT:3"]
    assert (await app.call("select_chart", number=2))["chart_commands"] == ["CHART:2"]
    await app.call("load_chart", symbol="MSFT")
    await app.call("mark_price_level", price=200, chart=1)
    added = await app.call("add_chart_indicator", indicator="RSI", chart=3)
    state, first = added["chart_state"], added["chart_state"]["charts"][0]["symbol"]
    assert added["text"].startswith("Chart 3: Added RSI")
    assert (state["active"], state["symbol"], state["drawings"]) == (2, "MSFT", [])
    assert indicators(state) == [["EMA"], ["EMA"], ["EMA", "RSI"]]
    assert len({item["id"] for held in each(state, "indicators") for item in held}) == 4
    assert (await app.call("get_stock_price", chart=1))["result"]["symbol"] == first
    assert len((await app.call("select_chart", number=3))["chart_state"]["drawings"]) == 1

    await app.call("select_chart", number=1)
    undone = await app.call("undo")
    assert (undone["text"], undone["chart_state"]["active"]) == ("Undone: removed RSI 14 on chart 3.", 1)
    assert "only 3 are open" in await app.refusal("load_chart", symbol="TSLA", chart=4)
    assert "only 3 are open" in await app.refusal("select_chart", number=4)
    for charts in (0, 5, True):
        await app.refusal("set_layout", charts=charts)


async def test_linked_charts_share_a_symbol_and_keep_their_own_settings(chartspeak):
    app = chartspeak
    await app.call("set_layout", charts=2, symbols=["NVDA", "MSFT"], intervals=["1d", "1wk"])
    await app.call("compare_symbol", symbol="SPY", chart=2)
    assert "takes the place of MSFT" in (await app.call("set_layout", charts=2, linked=True))["text"]
    state = (await app.call("load_chart", symbol="TSLA"))["chart_state"]
    assert (each(state, "symbol"), each(state, "interval")) == (["TSLA", "TSLA"], ["1d", "1wk"])
    assert each(state, "compare") == [[], ["SPY"]]
    assert (await app.call("undo"))["text"] == "Undone: showing NVDA in place of TSLA on charts 1 and 2."
    state = (await app.call("undo"))["chart_state"]
    assert (each(state, "symbol"), state["linked"]) == (["NVDA", "MSFT"], False)
    assert "share one symbol" in await app.refusal("set_layout", charts=2, linked=True, symbols=["A", "F"])


async def test_fewer_charts_keep_the_active_one_name_what_closed_and_can_be_undone(chartspeak):
    app = chartspeak
    await app.call("set_layout", charts=4, symbols=["AAPL", "MSFT", "NVDA", "TSLA"])
    await app.call("add_chart_indicator", indicator="RSI", chart=2)
    before = (await app.call("select_chart", number=4))["chart_state"]
    fewer = await app.call("set_layout", charts=2)
    assert (each(fewer["chart_state"], "symbol"), fewer["chart_state"]["active"]) == (["AAPL", "TSLA"], 2)
    assert "Closed chart 2 (MSFT in daily bars, with RSI 14) and chart 3 (NVDA in" in fewer["text"]
    undone = await app.call("undo")
    assert undone["chart_state"] == before
    assert undone["text"] == "Undone: showing 4 charts, of AAPL, MSFT, NVDA and TSLA."
    assert each((await app.call("close_chart", number=1))["chart_state"], "symbol")[0] == "MSFT"
    for _ in range(3):
        state = (await app.call("undo"))["chart_state"]
    assert (len(state["charts"]), state["active"]) == (1, 1)
    assert "only chart" in await app.refusal("close_chart")


async def test_a_change_lands_on_its_own_chart_though_another_is_chosen_meanwhile(chartspeak):
    await chartspeak.call("set_layout", charts=2)
    context = chartspeak.services.toolbox.context(await chartspeak.services.sessions.open("main"))
    context.apply(SetStyle("line"))
    await chartspeak.call("select_chart", number=2)
    await context.commit()
    state = await chartspeak.chart()
    assert (each(state, "style"), state["active"]) == (["line", "candles"], 2)
    told = await chart_block(context)
    assert (told["active"], told["style"], told["other_charts"]["1"]["style"]) == (2, "candles", "line")


async def test_going_back_returns_the_chart_that_an_answer_moved(chartspeak):
    app = chartspeak
    before = (await app.call("set_layout", charts=2))["chart_state"]["charts"]
    moved = await app.say("how did Tesla do in 2020")
    assert moved["chart_state"]["charts"] != before
    await app.call("select_chart", number=2)
    assert (await app.call("go_back"))["chart_state"]["charts"] == before


@pytest.mark.parametrize("linked", [True, False])
async def test_a_setup_goes_on_the_symbol_shown(chartspeak, linked):
    app = chartspeak
    await app.call("set_layout", charts=2, linked=linked, intervals=["1d", "1wk"])
    await app.call("add_chart_indicator", indicator="EMA", period=21, color="red")
    await app.call("set_chart_style", style="line", chart=2)
    await app.call("save_setup", name="Swing")
    await app.call("set_layout", charts=3, symbols=["MSFT", "TSLA"], intervals=["5m", "1h"])
    before = (await app.call("add_chart_indicator", indicator="MACD"))["chart_state"]

    loaded = await app.call("load_setup", name="swing")
    state = loaded["chart_state"]
    assert (each(state, "symbol"), each(state, "interval")) == (["MSFT", "MSFT"], ["1d", "1wk"])
    assert (each(state, "style"), indicators(state)) == (["candles", "line"], [["EMA"], []])
    assert (state["linked"], state["indicators"][0]["color"]) == (linked, "red")
    assert "Closed chart 3" in loaded["text"]
    assert "Removed MACD" in loaded["text"]
    assert (await app.call("undo"))["chart_state"] == before


async def test_replacing_or_deleting_a_setup_is_said_and_can_be_undone(chartspeak):
    app = chartspeak
    assert "saved none" in await app.refusal("load_setup", name="swing")
    await app.call("save_setup", name="swing")
    first = (await app.call("list_setups"))["result"]["setups"]
    await app.call("add_chart_indicator", indicator="RSI")
    assert "replaces" in (await app.call("save_setup", name="SWING"))["text"]
    assert "one chart with no indicators" in (await app.call("undo"))["text"]
    assert (await app.call("delete_setup", name="Swing"))["chart_state"]["setups"] == []
    assert (await app.call("undo"))["text"] == 'Undone: restored the set-up "swing".'
    assert (await app.call("list_setups"))["result"]["setups"] == first
    for name in ("", " ", "x" * 61, "a\nb"):
        await app.refusal("save_setup", name=name)

    context = app.services.toolbox.context(await app.services.sessions.open("main"))
    for number in range(199):
        await context.call("save_setup", name=f"set-up {number}")
    await context.commit()
    assert "at most 200 set-ups" in await app.refusal("save_setup", name="one more")
    await app.call("save_setup", name="swing")


async def test_layouts_and_setups_go_through_export_and_restore(chartspeak, open_app, tmp_path):
    app, restored = chartspeak, await open_app(home=tmp_path / "other", grammar=False)
    await app.call("set_layout", charts=3, linked=True, intervals=["1h", "1d", "1wk"])
    await app.call("add_chart_indicator", indicator="RSI", chart=3)
    await app.call("save_setup", name="day: trading/2")
    state = (await app.call("select_chart", number=2))["chart_state"]
    lines = [line.encode() async for line in export_lines(app.services.store)]
    await restore_lines(restored.services.store, lines, replace=False)
    assert await restored.chart() == state
    assert (await restored.call("list_setups"))["result"] == (await app.call("list_setups"))["result"]
    assert (await restored.call("undo"))["chart_state"]["setups"] == []

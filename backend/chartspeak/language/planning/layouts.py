"""Opening, choosing and closing charts, and loading a set-up."""

from chartspeak.core.words import counted, listed
from chartspeak.language.outcomes import ask, decline, refuse
from chartspeak.language.planning import symbols
from chartspeak.language.planning.draft import Draft
from chartspeak.language.planning.view import interval_of
from chartspeak.language.values import Said
from chartspeak.sessions.conversation import Choice
from chartspeak.workspace.chart import MAX_CHARTS
from chartspeak.workspace.commands import SelectChart
from chartspeak.workspace.state import ChartState

_COLUMNS = {
    2: {"left": [1], "right": [2]},
    3: {"left": [1], "middle": [2], "right": [3]},
    4: {"left": [1, 3], "right": [2, 4]},
}
_ROWS_OF_FOUR = {"top": (1, 2), "bottom": (3, 4)}


def plan(tool: str, said: Said, draft: Draft) -> None:
    if tool == "set_layout":
        _arrange(said, draft)
    elif tool == "load_setup":
        if "symbol" in said:
            symbols.load(draft.symbol(said["symbol"]), draft)
        draft.call(tool, name=said["name"])
    else:
        verb = tool.removesuffix("_chart")
        number = chart_meant(said, draft.chart, f"{verb} chart {{}}") if said else draft.chart.number
        draft.call(tool, number=number)
        if tool == "select_chart":
            draft.simulate(SelectChart, number)
        if "alone" in said:
            draft.call("set_layout", charts=1)


def chart_meant(place: Said, chart: ChartState, again: str) -> int:
    """Asks if a place fits several. `again` is the sentence, with {} for the chart's number."""
    count = len(chart.workspace.charts)
    if "number" in place:
        fitting = [place["number"]] if place["number"] <= count else []
    elif "other" in place:
        fitting = [other.number for other in chart.others]
    else:
        fitting = _COLUMNS.get(count, {}).get(place["column"], [])
        if "row" in place:
            fitting = [each for each in fitting if count == 4 and each in _ROWS_OF_FOUR[place["row"]]]
    if count == 1 and not fitting:
        raise refuse("Only one chart is open. Say “two charts” to open another.")
    if not fitting:
        raise refuse(f"There is no such chart among the {count} that are open. Name one by its number.")
    if fitting[1:]:
        choices = [
            Choice(
                label=f"Chart {each} ({chart.on(each).symbol})", sentence=again.replace("{}", str(each), 1)
            )
            for each in fitting
        ]
        raise ask(f"Which chart: {listed([str(each) for each in fitting], 'or')}?", *choices)
    return int(fitting[0])


def _arrange(said: Said, draft: Draft) -> None:
    workspace = draft.chart.workspace
    intervals = [interval_of(each) for each in said.get("intervals", ())]
    names = [draft.symbol(each) for each in said.get("shown", ())]
    if "these" in said:
        names = _these(said["these"], said.get("charts"), draft)
        if names == [draft.chart.symbol, *draft.chart.compare]:
            draft.call("clear_chart", what="comparisons")  # Each is to have a chart of its own.
    listed_count = max(len(names) * bool(names[1:]), len(intervals))
    count = said.get("charts") or listed_count or len(workspace.charts) + said.get("more", 0)
    if count > MAX_CHARTS:
        raise refuse(f"The page shows up to {MAX_CHARTS} charts.")
    if (intervals and names[1:]) or listed_count not in (0, count):
        raise decline()
    if names and not listed_count and "charts" not in said:
        raise decline()  # "NVDA in a grid" does not say of what.
    if count == 1 and "linked" in said:
        raise refuse("Only one chart is open. Say “two linked charts” to open another.")
    linked = said.get("linked", bool(intervals) or (workspace.linked and not names[1:]))
    if names and not names[1:]:
        names *= count
    draft.call("set_layout", charts=count, linked=linked, symbols=names or None, intervals=intervals or None)


def _these(named: str | bool, count: int | None, draft: Draft) -> list[str]:
    """The symbols on the chart, else those that the last answer listed, else the list in use."""
    chart, scan = draft.chart, draft.chart.workspace.matches
    groups = {
        "compared": [chart.symbol, *chart.compare] if chart.compare else [],
        "matches": list(scan.symbols) if scan else [],
        "list": list(chart.watchlist),
    }
    if draft.just_did("screen_watchlist", "get_matches"):
        named = "matches" if named is True else named
    elif draft.just_did("get_watchlist", "watch_symbol", "get_morning_brief"):
        named = "list" if named is True else named
    if named == "top":
        return _enough((groups["matches"] or groups["list"])[: count or MAX_CHARTS], count)
    group = groups[named] if isinstance(named, str) else next(filter(None, groups.values()), [])
    return _enough(group, count)


def _enough(group: list[str], count: int | None) -> list[str]:
    if len(group) == count or (count is None and 2 <= len(group) <= MAX_CHARTS):
        return group
    found = f"That is {counted(len(group), 'symbol')}. " if group else ""
    first = group[: count or MAX_CHARTS]
    offer = Choice(label=listed(first), sentence=f"{', '.join(f'${each}' for each in first)} in a grid")
    raise ask(
        f"{found}Which symbols? Name up to {MAX_CHARTS}, and say “in a grid”.", *[offer] * bool(first[1:])
    )

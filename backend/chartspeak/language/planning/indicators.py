"""Adding, changing and removing indicators."""

from dataclasses import replace
from typing import Any

from chartspeak.core.times import moment
from chartspeak.formulas.charted import configure, is_overlay, row_of, title_of
from chartspeak.language.outcomes import ask, decline, refuse
from chartspeak.language.parsing.formulas import call_of
from chartspeak.language.planning import referents
from chartspeak.language.planning.dates import between
from chartspeak.language.planning.draft import Draft
from chartspeak.language.planning.formulas import plotted
from chartspeak.language.values import AVERAGES, Dates, Here, Indicators
from chartspeak.sessions.conversation import Choice
from chartspeak.workspace.commands import AddIndicator, RemoveIndicators
from chartspeak.workspace.indicators import COMMON_SETTINGS, Indicator

_USUAL_SETS = {
    1: ("50", "100", "200"),
    2: ("9 and 21", "20 and 50", "50 and 200"),
    3: ("10, 20 and 50", "20, 50 and 200"),
}


def add(said: Indicators, draft: Draft) -> None:
    last = referents.recent_indicator(draft) if said.partial else None
    name = said.name or (last.indicator if last else "SMA")
    if said.count and not said.periods:
        choices = [
            Choice(label=each, sentence=f"add the {each} {name}")
            for each in _USUAL_SETS.get(int(said.count), ())
        ]
        raise ask(f"Of what length{'s' * (said.count > 1)}?", *choices)
    if (said.partial and not said.periods) or (said.count or 0) not in (0, len(said.periods)):
        raise decline()
    if said.which in ("this", "other") and not said.periods and referents.indicators(said, draft):
        raise decline()
    if said.which in ("highest", "lowest") and not said.is_average:
        raise decline()
    if said.source:
        for periods in [(period,) for period in said.periods] or [(20,)]:
            if not (formula := call_of(replace(said, periods=periods), draft.chart)):
                raise decline()
            draft.call("plot_formula", formula=plotted(formula, None, draft))
        return
    for arguments in _arguments(said, name, draft):
        draft.call("add_chart_indicator", indicator=name, **arguments)
        draft.simulate(_added, name, dict(arguments))


def remove(said: Indicators, draft: Draft, spared: list[Indicator]) -> None:
    found = referents.indicators(said, draft)
    missing = (
        set(said.periods) - {item.period for item in found} if said.is_average or said.partial else set()
    )
    if not found or missing:
        named = " ".join([*(f"{period:g}" for period in sorted(missing)), said.name or "moving average"])
        titles = ", ".join(title_of(item) for item in draft.indicators) or "no indicators"
        raise refuse(f"There is no {named} to remove. The chart has {titles}.")
    if said.source or (said.count or len(found)) != len(found):
        raise decline()
    if found[1:] and (said.which == "one" or (len(said.periods) == 1 and not said.plural)):
        raise referents.which_one(found, "remove {}")
    remove_all([item for item in found if item not in spared], draft, by_period=bool(said.periods))


def remove_all(items: list[Indicator], draft: Draft, by_period: bool = False) -> None:
    for name in dict.fromkeys(item.indicator for item in items):
        going, alike = (
            [item for item in each if item.indicator == name] for each in (items, draft.indicators)
        )
        if going == alike and not by_period:
            draft.call("remove_chart_indicator", indicator=name)
        else:
            for item in going:
                twins = sum(other.period == item.period for other in alike) > 1
                draft.call(
                    "remove_chart_indicator",
                    indicator=name,
                    period=item.period,
                    id=item.id if twins else None,
                )
        draft.simulate(RemoveIndicators, tuple(going))


def change(old: Indicators, new: Indicators, draft: Draft) -> None:
    """ "Change the 9 EMA to a 12", "replace RSI with MACD"."""
    found = referents.indicators(old, draft)
    if old == Indicators():
        found = [item for item in found if item == draft.touched] or [item for item in found if item.period]
    if (
        not found
        and not new.partial
        and not old.partial
        and (reversed_roles := referents.indicators(new, draft))
    ):
        found, new = reversed_roles, old  # "Swap in MACD for RSI."
    if not found:
        if old.partial and new.partial:
            raise refuse("There is no such indicator on the chart to change.")
        add(
            new
            if not new.partial
            else replace(new, name=old.name, average=old.average, unit=new.unit or old.unit),
            draft,
        )
    elif len(found) > 1 and len(new.periods) == len(found):
        for item, period in zip(
            sorted(found, key=lambda item: item.period or 0), sorted(new.periods), strict=True
        ):
            retune(item, replace(new, periods=(period,)), draft)
    elif len(found) == 1 or not (old.plural or len(old.periods) > 1):
        _retune_one(found, new, draft)
    elif new.periods or not (new.partial or new.is_average):
        remove_all(found, draft)
        add(replace(new, name=new.name or found[0].indicator), draft)
    else:
        for item in found:
            retune(item, new, draft)


def set_up(said: Indicators, draft: Draft) -> None:
    """ "Make the RSI 21", "make the 50 day exponential": one phrase holds both the old and the new."""
    if said.partial:
        require_colourable(said, draft)
        return change(Indicators(), said, draft)
    exact = referents.indicators(replace(said, color=None), draft)
    averages = referents.indicators(Indicators(average=True), draft) if said.is_average else []
    if exact and said.color:
        change(replace(said, color=None), Indicators(color=said.color), draft)
    elif (
        alike := exact
        or [item for item in averages if item.period in said.periods]
        or referents.indicators(Indicators(said.name, said.average), draft)
    ):
        _retune_one(alike, said, draft)
    elif averages and not said.periods:
        change(Indicators(average=True, plural=said.plural), said, draft)
    else:
        add(said, draft)


def require_colourable(said: Indicators, draft: Draft) -> None:
    """ "Colour it green" is said of what was last touched."""
    if said.color and not said.periods and not isinstance(draft.selected or draft.touched, Indicator | None):
        raise refuse("Only an indicator has a colour. Name one, as in “make the RSI blue”.")


def substitute(said: Indicators, draft: Draft) -> None:
    """ "MACD instead": in place of what was just spoken of, or else of the one that is most like it."""
    overlay = said.is_average or bool(said.name and row_of(said.name).pane == "price")
    likest = [] if said.partial else referents.indicators(Indicators(said.name, said.average), draft)
    likest = likest or (referents.indicators(Indicators(average=True), draft) if said.is_average else [])
    last = referents.recent_indicator(draft)
    candidates = likest or (
        [last] if last else [item for item in draft.indicators if said.partial or is_overlay(item) == overlay]
    )
    if said.periods[1:] and candidates[1:] and (said.is_average or said.partial):
        change(Indicators(candidates[0].indicator, plural=True), said, draft)
    elif candidates:
        _retune_one(candidates, said, draft)
    else:
        add(said, draft)


def retune(item: Indicator, new: Indicators, draft: Draft) -> None:
    if new == Indicators():
        raise ask(f"What should {title_of(item)} become?")
    stays = new.name == item.indicator or (
        new.name is None and (not new.average or item.indicator in AVERAGES)
    )
    if item.formula and stays and new != Indicators(color=new.color):
        raise decline()
    if new.source or (not stays and not (new.is_average and item.indicator in AVERAGES)):
        remove_all([item], draft)  # An RSI's period says nothing about the ATR that takes its place.
        return add(new, draft)
    name = new.name or item.indicator
    first, *more = [{"color": new.color}] if item.formula else _arguments(new, name, draft)
    draft.call("change_chart_indicator", id=item.id, indicator=None if stays else name, **first)
    draft.touch(item.id)
    for arguments in more:
        draft.call("add_chart_indicator", indicator=name, **arguments)


def _retune_one(found: list[Indicator], new: Indicators, draft: Draft) -> None:
    becomes = " ".join(filter(None, [*(f"{period:g}" for period in new.periods), new.name, new.color]))
    retune(referents.the_one(found, draft, f"change {{}} to {becomes}", "indicator"), new, draft)


def _arguments(said: Indicators, name: str, draft: Draft) -> list[dict[str, Any]]:
    """Of each line that the words ask for. Several numbers are one MACD's settings, but several EMAs."""
    order, numbers = list(row_of(name).settings), said.periods
    if numbers[1:] and order[1:] and (name != "BOLLINGER" or numbers[1] <= 5):
        if len(numbers) > len(order):
            raise refuse(f"{name} has {len(order)} settings: {', '.join(order)}.")
        lines: list[dict[str, Any]] = [dict(zip(order, numbers, strict=False))]
    else:
        lines = [{order[0] if len(order) == 1 else "period": number} for number in numbers] or [{}]
    # "200 day" means days, whatever bars the chart has now or later.
    shared = {
        "of" if "of" in order else "interval": referents.OWN_BARS.get(said.unit or ""),
        "color": said.color,
        "multiplier" if "multiplier" in order else "width": said.width,
        "anchor": _anchor(said.anchor, draft),
    }
    for line in lines:
        line |= {setting: value for setting, value in shared.items() if value is not None}
        if rare := {
            setting: line.pop(setting) for setting in line.keys() - {*COMMON_SETTINGS, "interval", "color"}
        }:
            line["settings"] = rare
    return lines


def _anchor(said: Dates | Here | None, draft: Draft) -> str | None:
    if not isinstance(said, Here):
        return str(between(said, draft)[0]) if said else None
    if (pointer := draft.situation.view.pointer) is None:
        raise ask("From when? Point at a bar, or say a date.")
    return f"{moment(pointer.time, draft.latest().timezone):%Y-%m-%d %H:%M}".removesuffix(" 00:00")


def _added(name: str, arguments: dict[str, Any]) -> AddIndicator:
    rare = arguments.pop("settings", {})
    return AddIndicator(
        configure(name, arguments.pop("interval", None), arguments.pop("color", None), **arguments, **rare)
    )

"""Adding, reading, changing and removing indicators."""

from dataclasses import replace
from typing import Any

from chartspeak.formulas.charted import IndicatorName, configure, is_overlay, row_of, title_of
from chartspeak.language.outcomes import ask, decline, refuse
from chartspeak.language.planning.draft import Draft, pick, which_one
from chartspeak.language.sense.amend import AVERAGES, is_average
from chartspeak.language.terms import Study
from chartspeak.workspace.commands import AddIndicator, RemoveIndicators
from chartspeak.workspace.indicators import Indicator

_OWN_BARS = {"day": "1d", "week": "1wk", "month": "1mo", "hour": "1h"}
_IN_ORDER: dict[IndicatorName, tuple[str, ...]] = {
    "MACD": ("fast", "slow", "signal"),
    "STOCHASTIC": ("period", "smooth", "signal"),
    "BOLLINGER": ("period", "width"),
}
"""Where several numbers are one indicator's settings, and not several periods."""
_TOUCHING = ("add_chart_indicator", "change_chart_indicator", "get_indicator_value")


def matching(study: Study, draft: Draft) -> list[Indicator]:
    """The indicators on the chart that the words could mean."""
    names = (study.name,) if study.name else AVERAGES if study.average else None
    periods = study.periods[:1] if study.name in _IN_ORDER else study.periods
    found = [
        item
        for item in draft.indicators
        if (names is None or item.indicator in names)
        and (not periods or (item.period or item.fast) in periods)
        and study.color in (None, item.color)
    ]
    if study.periods and not study.name:
        # "The 20" is a moving average sooner than a Bollinger band, and a simple one sooner than an EMA.
        found = [item for item in found if item.indicator in AVERAGES] or found
        simple = {
            item.period for item in found if item.indicator == "SMA" and study.average and not study.plural
        }
        found = [item for item in found if item.indicator == "SMA" or item.period not in simple]
    if study.which in ("this", "other"):
        return [item for item in found if (item == draft.touched) == (study.which == "this")] or found
    return pick(found, study.which, [item.period or 0 for item in found])


def recent(draft: Draft) -> Indicator | None:
    """The indicator that was just spoken of."""
    return draft.touched if draft.latest(*_TOUCHING) and isinstance(draft.touched, Indicator) else None


def add(study: Study, draft: Draft) -> None:
    if study.which in ("this", "other") and not study.periods and matching(study, draft):
        raise decline()
    name = study.name or "SMA"
    if study.name is None and not study.average:
        last = recent(draft)
        if not study.periods:
            raise decline()
        name = last.indicator if last else name
    for settings in _settings(study, name):
        draft.call("add_chart_indicator", indicator=name, **settings)
        draft.simulate(
            lambda chosen: AddIndicator(
                configure(name, chosen.pop("interval", None), chosen.pop("color", None), **chosen)
            ),
            dict(settings),
        )


def read(study: Study, draft: Draft, symbol: str | None = None, interval: str | None = None) -> None:
    """Asking for a value on the symbol shown also draws the line."""
    elsewhere = symbol not in (None, draft.chart.symbol)
    for one in [
        replace(study, periods=(period,)) for period in study.periods if study.name not in _IN_ORDER
    ] or [study]:
        shown = matching(one, draft)
        if not shown and one.partial and not one.periods:
            raise decline()
        if not shown and not elsewhere:
            add(replace(one, average=one.name is None), draft)
        lines: list[tuple[str, float | None]] = [(item.indicator, item.period) for item in shown]
        for name, period in lines or [
            (one.name or "SMA", one.periods[0] if one.periods and one.name != "MACD" else None)
        ]:
            bars = interval or _own_bars(one)
            draft.call("get_indicator_value", indicator=name, period=period, symbol=symbol, interval=bars)


def remove(study: Study, draft: Draft, spared: list[Indicator]) -> None:
    found = matching(study, draft)
    missing = set(study.periods) - {item.period for item in found} if study.name not in _IN_ORDER else set()
    if not found or missing:
        named = " ".join([*(f"{period:g}" for period in sorted(missing)), study.name or "moving average"])
        titles = ", ".join(title_of(item) for item in draft.indicators) or "no indicators"
        raise refuse(f"There is no {named} to remove. The chart has {titles}.")
    remove_all([item for item in found if item not in spared], draft, by_period=bool(study.periods))


def remove_all(items: list[Indicator], draft: Draft, by_period: bool = False) -> None:
    for name in dict.fromkeys(item.indicator for item in items):
        going = [item for item in items if item.indicator == name]
        kin = [item for item in draft.indicators if item.indicator == name]
        if going == kin and not by_period:
            draft.call("remove_chart_indicator", indicator=name)
        else:
            for item in going:
                twins = sum(other.period == item.period for other in kin) > 1
                draft.call(
                    "remove_chart_indicator",
                    indicator=name,
                    period=item.period,
                    id=item.id if twins else None,
                )
        draft.simulate(RemoveIndicators, tuple(going))


def change(old: Study, new: Study, draft: Draft) -> None:
    """ "Change the 9 EMA to a 12", "replace RSI with MACD"."""
    found = matching(old, draft) if old != Study() else []
    if old == Study():
        found = [item for item in draft.indicators if item == draft.touched] or [
            item for item in draft.indicators if item.period
        ]
    if not found and not new.partial and not old.partial and (reversed_roles := matching(new, draft)):
        found, new = reversed_roles, old  # "Swap in MACD for RSI."
    if not found:
        if old.partial and new.partial:
            raise refuse("There is no such indicator on the chart to change.")
        add(new if not new.partial else replace(new, name=old.name, average=old.average), draft)
    elif len(found) > 1 and len(new.periods) == len(found):
        for item, period in zip(
            sorted(found, key=lambda item: item.period or 0), sorted(new.periods), strict=True
        ):
            retune(item, replace(new, periods=(period,)), draft)
    elif len(found) > 1 and (old.plural or len(old.periods) > 1):
        if new.periods or not (new.partial or is_average(new)):
            remove_all(found, draft)
            add(replace(new, name=new.name or found[0].indicator), draft)
        else:
            for item in found:
                retune(item, new, draft)
    else:
        retune(_one_of(found, new, draft), new, draft)


def set_up(study: Study, draft: Draft) -> None:
    """ "Make the RSI 21", "make the 50 day exponential": one phrase holds both the old and the new."""
    exact = matching(replace(study, color=None), draft) if not study.partial else []
    by_period = (
        matching(Study(average=True, periods=study.periods), draft)
        if is_average(study) and study.periods
        else []
    )
    if study.partial:
        change(Study(), study, draft)
    elif exact and study.color:
        change(replace(study, color=None), Study(color=study.color), draft)
    elif kin := exact or by_period or matching(Study(study.name, study.average), draft):
        retune(_one_of(kin, study, draft), study, draft)
    elif is_average(study) and not study.periods and matching(Study(average=True), draft):
        change(Study(average=True, plural=study.plural), study, draft)
    else:
        add(study, draft)


def substitute(study: Study, draft: Draft) -> None:
    """ "MACD instead": in place of what was just spoken of, or else of the one that is most like it."""
    overlay = is_average(study) or bool(study.name and row_of(study.name).pane == "price")
    family = [item for item in draft.indicators if study.partial or is_overlay(item) == overlay]
    likest = matching(Study(study.name, study.average), draft) if not study.partial else []
    likest = likest or (matching(Study(average=True), draft) if is_average(study) else [])
    last = recent(draft)
    candidates = likest or ([last] if last else family)
    if len(study.periods) > 1 and len(candidates) > 1 and study.name not in _IN_ORDER:
        change(Study(candidates[0].indicator, plural=True), study, draft)
    elif candidates:
        retune(_one_of(candidates, study, draft), study, draft)
    else:
        add(study, draft)


def retune(item: Indicator, new: Study, draft: Draft) -> None:
    if new == Study():
        raise ask(f"What should {title_of(item)} become?")
    stays = new.name == item.indicator or (
        new.name is None and (not new.average or item.indicator in AVERAGES)
    )
    if not stays and not (is_average(new) and item.indicator in AVERAGES):
        # An RSI's period says nothing about the ATR that takes its place.
        remove_all([item], draft)
        add(new, draft)
        return
    name = new.name or item.indicator
    first, *more = _settings(new, name)
    draft.call("change_chart_indicator", id=item.id, indicator=None if stays else name, **first)
    for settings in more:
        draft.call("add_chart_indicator", indicator=name, **settings)


def _one_of(found: list[Indicator], new: Study, draft: Draft) -> Indicator:
    if len(found) == 1:
        return found[0]
    if (last := recent(draft)) in found and last and len(draft.latest(*_TOUCHING)) == 1:
        return last
    becomes = " ".join(filter(None, [*(f"{period:g}" for period in new.periods), new.name, new.color]))
    raise which_one(
        "Which one", {title_of(item): f"change the {_named(item)} to {becomes}" for item in found}
    )


def _named(item: Indicator) -> str:
    return f"{item.indicator} {item.period}" if item.period else item.indicator


def _settings(study: Study, name: IndicatorName) -> list[dict[str, Any]]:
    """The arguments of each line that the words ask for."""
    shared = {"interval": _own_bars(study), "color": study.color, "width": study.width}
    shared = {setting: value for setting, value in shared.items() if value is not None}
    in_order = _IN_ORDER.get(name, ())
    if len(study.periods) > 1 and in_order and (name != "BOLLINGER" or study.periods[1] <= 5):
        if len(study.periods) > len(in_order):
            raise refuse(f"{name} has {len(in_order)} settings: {', '.join(in_order)}.")
        return [dict(zip(in_order, study.periods, strict=False)) | shared]
    return [{"period": period} | shared for period in study.periods] or [shared]


def _own_bars(study: Study) -> str | None:
    """ "200 day" means days, whatever bars the chart has now or later."""
    return _OWN_BARS.get(study.unit or "")

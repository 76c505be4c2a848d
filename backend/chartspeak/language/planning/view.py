"""Timeframes, intervals and dates."""

from chartspeak.core.interval import Interval
from chartspeak.language.outcomes import decline, refuse
from chartspeak.language.parsing.formulas import UNITS
from chartspeak.language.planning.dates import between
from chartspeak.language.planning.draft import Draft
from chartspeak.language.values import Dates, Duration

_MOST_UNITS = 800
_TIMEFRAMES: dict[tuple[float, str], str] = {
    (24, "hour"): "1D", (1, "day"): "1D", (5, "day"): "5D", (7, "day"): "5D", (1, "week"): "5D",
    (30, "day"): "1M", (31, "day"): "1M", (4, "week"): "1M", (1, "month"): "1M",
    (90, "day"): "3M", (12, "week"): "3M", (13, "week"): "3M", (3, "month"): "3M",
    (180, "day"): "6M", (26, "week"): "6M", (0.5, "year"): "6M", (6, "month"): "6M",
    (365, "day"): "1Y", (52, "week"): "1Y", (12, "month"): "1Y", (1, "year"): "1Y",
    (24, "month"): "2Y", (2, "year"): "2Y", (36, "month"): "3Y", (3, "year"): "3Y",
    (60, "month"): "5Y", (5, "year"): "5Y", (1, "ytd"): "YTD", (1, "max"): "MAX",
}  # fmt: skip


def role_of(duration: Duration) -> str:
    if duration.role or duration.leaning:
        return duration.role or duration.leaning or ""
    return "bar" if duration.unit in ("minute", "hour", "auto") and duration.count != 24 else "span"


def interval_of(duration: Duration) -> str:
    if duration.unit == "auto":
        return "auto"
    count, unit = duration.count, UNITS.get(duration.unit)
    if unit == "h" and count != int(count):
        count, unit = count * 60, "m"
    if unit and 1 <= count <= _MOST_UNITS and count == int(count):
        return Interval(f"{int(count)}{unit}")
    raise refuse(
        f"There are no {duration.count:g}-{duration.unit} bars. Try minutes, hours, days, weeks or months."
    )


def timeframe_of(duration: Duration) -> str | None:
    return _TIMEFRAMES.get((duration.count, duration.unit))


def duration_of(name: str) -> Duration:
    """The length that an interval or a timeframe stands for."""
    if lengths := [length for length, timeframe in _TIMEFRAMES.items() if timeframe == name]:
        return Duration(*lengths[-1], "span")
    if name == "auto":
        return Duration(1, "auto", "bar")
    return Duration(Interval(name).size, Interval(name).unit_name, "bar")


class View:
    """All the lengths of time in one sentence, settled together: "1M" beside "5 years" is a bar."""

    def __init__(self, durations: list[Duration]) -> None:
        durations = list(dict.fromkeys(durations))
        bars = [duration for duration in durations if role_of(duration) == "bar"]
        spans = [duration for duration in durations if role_of(duration) == "span"]
        for crowded, empty in ((bars, spans), (spans, bars)):
            either = [
                each
                for each in crowded
                if not each.role and each.count == 1 and each.unit in ("day", "week", "month")
            ]
            if len(crowded) == 2 and not empty and either:
                crowded.remove(either[-1])
                empty.append(either[-1])
        intervals = {interval_of(bar) for bar in bars}
        if len(intervals) > 1 or len({timeframe_of(span) or span for span in spans}) > 1:
            raise decline()
        self._interval = intervals.pop() if intervals else None
        self._span = spans[0] if spans else None
        self._timeframe = self._span and timeframe_of(self._span)
        self._planned = False

    def plan(self, draft: Draft) -> None:
        if self._planned:
            return
        self._planned = True
        if self._span and not self._timeframe:
            if self._span.unit == "day" and not self._span.role and self._span.count > 7:
                raise decline()  # A bare "50 days" is as likely a moving average's.
            show_dates(Dates(length=self._span, counted="past"), draft)
        if self._interval:
            draft.call("set_chart_interval", interval=self._interval, timeframe=self._timeframe)
        elif self._timeframe:
            draft.call("set_chart_timeframe", timeframe=self._timeframe)


def show_dates(dates: Dates, draft: Draft) -> None:
    start, end = between(dates, draft)
    draft.call("set_chart_range", start=str(start), end=end and str(end))

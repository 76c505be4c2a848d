"""Timeframes, intervals and dates."""

from datetime import date, timedelta

from chartspeak.core.interval import Interval
from chartspeak.language.outcomes import decline, refuse
from chartspeak.language.planning.draft import Draft
from chartspeak.language.terms import Dates, Duration

_UNITS = {"minute": "m", "hour": "h", "day": "d", "week": "wk", "month": "mo", "year": "y"}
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
_DAYS = {"day": 1, "week": 7, "month": 30.44, "year": 365.25}
_LONGEST_DAYS = 36_525


def role_of(duration: Duration) -> str:
    if duration.role or duration.leaning:
        return duration.role or duration.leaning or ""
    return "bar" if duration.unit in ("minute", "hour", "auto") and duration.count != 24 else "span"


def interval_of(duration: Duration) -> str:
    if duration.unit == "auto":
        return "auto"
    count, unit = duration.count, _UNITS.get(duration.unit)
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
    """The length that an interval or a timeframe stands for: of a timeframe, the last that the table
    lists.
    """
    if lengths := [length for length, timeframe in _TIMEFRAMES.items() if timeframe == name]:
        return Duration(*lengths[-1], "span")  # type: ignore[arg-type]
    if name == "auto":
        return Duration(1, "auto", "bar")
    return Duration(Interval(name).size, Interval(name).unit_name, "bar")  # type: ignore[arg-type]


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
            draft.call("set_chart_range", start=str(_days_back(self._span, draft.situation.today)))
        if self._interval:
            draft.call("set_chart_interval", interval=self._interval, timeframe=self._timeframe)
        elif self._timeframe:
            draft.call("set_chart_timeframe", timeframe=self._timeframe)


def _days_back(span: Duration, today: date) -> date:
    days = span.count * _DAYS.get(span.unit, 0)
    if not 1 <= days <= _LONGEST_DAYS:
        raise refuse("The chart can show from one day up to a hundred years, or all of its history.")
    return today - timedelta(round(days))


def show_dates(dates: Dates, draft: Draft) -> None:
    """A date with no year is the latest such date, or takes its year from the other end."""
    today, start, end = draft.situation.today, dates.start, dates.end or dates.start
    try:
        if start.year and not end.year:
            year = start.year + (end.last(start.year) < start.first(start.year))
        else:
            year = end.year or today.year - ((end if dates.end else start).first(today.year) > today)
        last = end.last(year)
        first = start.first(year - (start.first(year) > last))
    except ValueError:
        raise refuse("The calendar has no such day.") from None
    draft.call("set_chart_range", start=str(first), end=None if dates.since else str(last))

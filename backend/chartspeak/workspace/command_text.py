"""Commands as clients see them, such as `LOAD:NVDA`. This text is only ever written, never parsed."""

from typing import assert_never

from chartspeak.core.times import moment
from chartspeak.core.words import price_text
from chartspeak.workspace import commands as c
from chartspeak.workspace.alerts import Alert
from chartspeak.workspace.drawings import Drawing, Fibonacci, Level, Plan, TextMark, Vertical, line_name
from chartspeak.workspace.indicators import Indicator


def command_text(command: c.Command) -> list[str]:
    match command:
        case c.OnChart(_, inner):
            return command_text(inner)
        case c.Arrange(sources):
            return [f"LAYOUT:{len(sources)}"]
        case c.SelectChart(number):
            return [f"CHART:{number}"]
        case c.Load(symbol):
            return [f"LOAD:{symbol}"]
        case c.SetTimeframe(timeframe):
            return [f"TIMEFRAME:{timeframe}"]
        case c.SetInterval(interval):
            return [f"INTERVAL:{interval}"]
        case c.SetSpan(span):
            return [f"RANGE:{_date(span.start)}:{_date(span.end)}"]
        case c.SetStyle(style):
            return [f"STYLE:{style.upper()}"]
        case c.SetExtended(on):
            return [f"EXTENDED:{_switch(on)}"]
        case c.SetScale(scale):
            return [f"SCALE:{scale.upper()}"]
        case c.AddIndicator(indicator, period_given):
            return [_indicator(indicator, True, period_given)]
        case c.ChangeIndicator(old, new):
            return [_indicator(old, False), _indicator(new, True)]
        case c.RemoveIndicators(indicators, period_given):
            return [_indicator(indicators[0], False, period_given)]
        case c.Compare(symbol, on):
            return [f"COMPARE:{symbol}:{_switch(on)}"]
        case c.Draw(_, drawing):
            return _drawing(drawing)
        case c.Move(_, drawing):
            return [f"MOVE:{drawing.id}"]
        case c.Relabel(_, drawing_id):
            return [f"LABEL:{drawing_id}"]
        case c.Erase(_, drawing_id):
            return [f"ERASE:{drawing_id}"]
        case c.Clear(_, what):
            return [f"CLEAR:{what.upper()}"]
        case c.Explain(_, drawing_id):
            return [f"EXPLAIN:{drawing_id}"]
        case c.ArmAlert(alert, new_round):
            return [] if (alert.id and alert.drawing) or not new_round else [_alert(alert)]
        case c.DeleteAlerts() | c.PutItem():
            return []
        case c.Watch(symbols, on):
            return [f"WATCH:{symbol}:{_switch(on)}" for symbol in symbols]
        case c.AddNote(note):
            return [f"NOTE:{note.symbol}"]
        case c.SetReplay(replay) | c.StepReplay(replay):
            return [f"REPLAY:{replay.local if replay else 'OFF'}"]
        case c.SetPlayback(playback):
            return [f"PLAYBACK:{_switch(playback.playing)}:{playback.speed:g}"]
        case c.Rank():
            return ["WATCHLIST:RANKED"]
        case _:
            assert_never(command)


def _switch(on: bool) -> str:
    return "ON" if on else "OFF"


def _date(time: int) -> str:
    return moment(time).date().isoformat()


def _indicator(indicator: Indicator, on: bool, with_period: bool = True) -> str:
    period = f":{indicator.period}" if with_period and indicator.period else ""
    return f"INDICATOR:{indicator.indicator}:{_switch(on)}{period}"


def _drawing(drawing: Drawing) -> list[str]:
    match drawing:
        case Level():
            return [f"{drawing.type.upper()}:{price_text(drawing.price)}"]
        case Fibonacci():
            low, high = sorted(point.price for point in drawing.points)
            return [f"FIBONACCI:{price_text(high)}:{price_text(low)}"]
        case Plan():
            names = ("ENTRY", "STOPLOSS", "TARGET")
            return [f"{name}:{price_text(p.price)}" for name, p in zip(names, drawing.points, strict=True)]
        case Vertical():
            return [f"VERTICAL:{drawing.day}"]
        case TextMark():
            return [f"TEXT:{price_text(drawing.points[0].price)}"]
        case _:
            return [":".join([drawing.type.upper(), *(price_text(p.price) for p in drawing.points[:2])])]


def _alert(alert: Alert) -> str:
    """ALERT:NVDA:ABOVE: and then 215.00, 70.00:RSI:14, SMA:200 or a drawing's id. Never a user's text."""
    if alert.formula:
        return f"ALERT:{alert.symbol or 'LIST'}:FORMULA"
    line = alert.drawing and line_name(alert.drawing, alert.part)
    parts = ["ALERT", alert.symbol, (alert.direction or "outside").upper(), line]
    if alert.price is not None:
        parts.append(price_text(alert.price))
    if alert.indicator:
        parts += [alert.indicator.indicator, str(alert.indicator.period or "")]
    return ":".join(filter(None, parts))

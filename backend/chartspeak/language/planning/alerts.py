"""PriceWhenSet and deleting alerts."""

from chartspeak.core.words import price_text
from chartspeak.formulas.charted import title_of
from chartspeak.language.outcomes import ask, decline, refuse
from chartspeak.language.planning import drawings, studies
from chartspeak.language.planning.draft import Draft, pick, which_one
from chartspeak.language.sense.requests import Request
from chartspeak.language.terms import Lines, Rule, Study
from chartspeak.workspace.alerts import Alert

_OWN_BARS = {"day": "1d", "week": "1wk"}


def arm(rule: Rule, draft: Draft) -> None:
    symbol = draft.symbol(rule.mention) if rule.mention else None
    price = (
        draft.price(rule.price, symbol)
        if rule.price
        else drawings.pointer_price(draft)
        if rule.here
        else None
    )
    against: dict[str, object] = {"price": price}
    if rule.name or rule.average:
        if len(rule.periods) > 1:
            raise decline()
        shown = studies.matching(Study(rule.name, rule.average, rule.periods), draft)
        name = rule.name or (shown[0].indicator if shown else "SMA")
        period = rule.periods[0] if rule.periods else None
        against |= {"indicator": name, "period": period, "interval": _OWN_BARS.get(rule.unit or "")}
    elif price is None and (rule.kind or rule.which):
        if symbol not in (None, draft.chart.symbol):
            raise decline()
        lines = Lines(rule.kind or "line", which=rule.which)
        how = f"{'closes' if rule.trigger == 'close' else 'goes'} {rule.direction or 'through'}"
        against = {"drawing": drawings.one_of(lines, draft, f"alert me when it {how} {{}}").id}
    elif price is None:
        raise ask("At what price?")
    draft.call("create_alert", symbol=symbol, direction=rule.direction, **against, trigger=rule.trigger)


def delete(rule: Rule, draft: Draft) -> None:
    found = matching(rule, draft)
    if rule.plural and len(found) > 1:
        draft.call("delete_alerts", status="any", ids=[alert.id for alert in found])
    else:
        draft.call("delete_alert", id=_one_of(found, "delete").id)


def move(alert: Alert, request: Request, draft: Draft) -> None:
    if alert.price is None:
        raise decline()
    draft.call("change_alert", id=alert.id, price=drawings.new_price(alert.price, request, draft))


def change(old: Rule, request: Request, draft: Draft) -> None:
    found = matching(old, draft)
    touched = [alert for alert in found if alert == draft.touched]
    if len(found) > 1 and not touched:
        raise decline()
    move((touched or found)[0], request, draft)


def matching(rule: Rule, draft: Draft) -> list[Alert]:
    prices = (rule.price.value, *rule.price.others) if rule.price else None
    found = [
        alert
        for alert in draft.chart.alerts
        if (rule.mention is None or alert.symbol in rule.mention.symbols)
        and (prices is None or alert.price in prices)
        and (rule.name is None or (alert.indicator and alert.indicator.indicator == rule.name))
        and (not rule.periods or (alert.indicator and alert.indicator.period in rule.periods))
        and (rule.kind is None or prices is not None or alert.drawing)
        and rule.direction in (None, alert.direction)
    ]
    if rule.which == "this":
        found = [alert for alert in found if alert == draft.touched] or found
    if found := pick(found, rule.which, [alert.price or 0 for alert in found]):
        return found
    raise refuse("There is no such alert." if draft.chart.alerts else "There are no alerts.")


def _one_of(found: list[Alert], verb: str) -> Alert:
    if len(found) == 1:
        return found[0]
    labels = {f"{alert.symbol} {alert.direction} {_against(alert)}": alert for alert in found}
    raise which_one("Which alert", {label: f"{verb} alert {alert.id}" for label, alert in labels.items()})


def _against(alert: Alert) -> str:
    parts = [alert.indicator and title_of(alert.indicator), alert.price and price_text(alert.price)]
    return " ".join(part for part in parts if isinstance(part, str)) or "its line"

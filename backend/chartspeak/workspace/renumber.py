"""Ids are issued when commands are staged. If another writer commits first and takes them, they move up."""

import re
from dataclasses import dataclass, replace
from typing import TypeVar, cast

from chartspeak.workspace import commands as c
from chartspeak.workspace.alerts import Alert
from chartspeak.workspace.indicators import Indicator
from chartspeak.workspace.library import OwnFormula
from chartspeak.workspace.workspace import NOTES, Issued, note_key

T = TypeVar("T", Alert, Indicator, OwnFormula)

_DRAWING_IN_A_FORMULA = re.compile(r'(?<=\bline\(")d\d+')


@dataclass(frozen=True)
class Renumbering:
    staged_on: Issued
    applied_on: Issued

    def id(self, staged: str) -> str:
        for kind in ("indicators", "drawings", "alerts", "notes"):
            before, number = getattr(self.staged_on, kind), staged.removeprefix(kind[0])
            if number != staged and number.isdecimal() and int(number) > before:
                return f"{kind[0]}{int(number) + getattr(self.applied_on, kind) - before}"
        return staged

    def command(self, command: c.Command) -> c.Command:
        """For one that refers to something made earlier in its own batch."""
        if self.staged_on == self.applied_on:
            return command
        match command:
            case c.OnChart(number, inner):
                return c.OnChart(number, cast(c.ChartCommand, self.command(inner)))
            case c.AddIndicator(indicator):
                return replace(command, indicator=self._with_lines(indicator))
            case c.ChangeIndicator(old, new):
                return c.ChangeIndicator(old.but(id=self.id(old.id)), self._with_lines(new))
            case c.RemoveIndicators(indicators):
                return replace(
                    command, indicators=tuple(each.but(id=self.id(each.id)) for each in indicators)
                )
            case c.Relabel() | c.Erase() | c.Explain():
                return replace(command, drawing_id=self.id(command.drawing_id))
            case c.Move(instrument, drawing):
                return c.Move(instrument, drawing.but(id=self.id(drawing.id)))
            case c.ArmAlert(alert):
                ids = {"id": self.id(alert.id), "drawing": alert.drawing and self.id(alert.drawing)}
                return replace(command, alert=self._with_lines(alert).but(**ids))
            case c.DeleteAlerts(alert_ids):
                return c.DeleteAlerts(tuple(map(self.id, alert_ids)))
            case c.PutItem(key, OwnFormula() as formula):
                return c.PutItem(key, self._with_lines(formula))
            case c.PutItem(key, note) if key.kind == NOTES:
                return c.PutItem(note_key(self.id(key.name)), note and note.but(id=self.id(key.name)))
            case _:
                return command

    def _with_lines(self, item: T) -> T:
        """With the new ids of the drawings that its formula reads."""
        formula = item.formula and _DRAWING_IN_A_FORMULA.sub(lambda found: self.id(found[0]), item.formula)
        return item.but(formula=formula)


UNCHANGED = Renumbering(Issued(), Issued())

"""Ids are issued when commands are staged. If another writer commits first and takes them, they move up."""

from dataclasses import dataclass, replace

from chartspeak.workspace import commands as c
from chartspeak.workspace.workspace import Issued


@dataclass(frozen=True)
class Renumbering:
    staged_on: Issued
    applied_on: Issued

    def id(self, staged: str) -> str:
        for kind in ("drawings", "alerts", "notes"):
            before, number = getattr(self.staged_on, kind), staged.removeprefix(kind[0])
            if number != staged and number.isdecimal() and int(number) > before:
                return f"{kind[0]}{int(number) + getattr(self.applied_on, kind) - before}"
        return staged

    def command(self, command: c.Command) -> c.Command:
        """For one that refers to something made earlier in its own batch."""
        match command:
            case c.Relabel() | c.Erase() | c.Explain():
                return replace(command, drawing_id=self.id(command.drawing_id))
            case c.Move(instrument, drawing):
                return c.Move(instrument, drawing.but(id=self.id(drawing.id)))
            case c.ArmAlert(alert):
                ids = {"id": self.id(alert.id), "drawing": alert.drawing and self.id(alert.drawing)}
                return replace(command, alert=alert.but(**ids))
            case c.DeleteAlerts(alert_ids):
                return c.DeleteAlerts(tuple(map(self.id, alert_ids)))
            case _:
                return command


UNCHANGED = Renumbering(Issued(), Issued())

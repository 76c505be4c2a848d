"""Ids are issued when commands are staged. If another writer commits first and takes them, they move up."""

from dataclasses import dataclass, replace

from chartspeak.workspace import commands as c
from chartspeak.workspace.state import Issued


@dataclass(frozen=True)
class Renumbering:
    staged_on: Issued
    applied_on: Issued

    def id(self, staged: str) -> str:
        for kind in ("drawings", "alerts"):
            before, number = getattr(self.staged_on, kind), staged.removeprefix(kind[0])
            if number != staged and number.isdecimal() and int(number) > before:
                return f"{kind[0]}{int(number) + getattr(self.applied_on, kind) - before}"
        return staged

    def command(self, command: c.Command) -> c.Command:
        """For one that refers to something made earlier in its own batch."""
        match command:
            case c.Relabel() | c.Erase() | c.Explain():
                return replace(command, drawing_id=self.id(command.drawing_id))
            case c.Move(sheet, drawing):
                return c.Move(sheet, drawing.model_copy(update={"id": self.id(drawing.id)}))
            case c.ArmAlert(alert):
                ids = {"id": self.id(alert.id), "drawing": alert.drawing and self.id(alert.drawing)}
                return c.ArmAlert(alert.model_copy(update=ids))
            case c.DeleteAlert(alert_id):
                return c.DeleteAlert(self.id(alert_id))
            case _:
                return command

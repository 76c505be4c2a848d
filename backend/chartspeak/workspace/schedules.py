"""A scan or a brief that is sent to the trader at set times."""

import hashlib
from typing import Literal

from pydantic import JsonValue

from chartspeak.core.validation import Frozen

When = Literal["after_close", "before_open"]
Every = Literal["day", "week"]


class Schedule(Frozen):
    tool: Literal["screen_watchlist", "get_morning_brief"]
    arguments: dict[str, JsonValue]
    when: When
    every: Every
    hours_of: str
    """The symbol whose market's opens and closes it goes by."""
    title: str
    set_at: int

    @property
    def id(self) -> str:
        """The same for one that is asked for twice."""
        asked = self.model_dump_json(include={"tool", "arguments", "when", "every"})
        return f"s{hashlib.sha256(asked.encode()).hexdigest()[:6]}"

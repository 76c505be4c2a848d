"""The response to a turn."""

from chartspeak.core.validation import omitted_when_none
from chartspeak.market.bars import SourceName
from chartspeak.sessions.conversation import Exchange
from chartspeak.workspace.state import ShownChart


class Reply(Exchange):
    chart_state: ShownChart
    tools_used: tuple[str, ...]
    session_id: str
    source: SourceName
    transcript: str | None = omitted_when_none()

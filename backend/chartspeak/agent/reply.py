"""The response to a turn."""

from chartspeak.core.instrument import FeedName
from chartspeak.core.validation import omitted_when_none
from chartspeak.sessions.conversation import Exchange
from chartspeak.workspace.state import ShownChart


class Reply(Exchange):
    chart_state: ShownChart
    tools_used: tuple[str, ...]
    session_id: str
    source: FeedName
    transcript: str | None = omitted_when_none()

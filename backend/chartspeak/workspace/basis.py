"""The prices that a session's lines and alerts on a symbol were made against, for detecting splits."""

from chartspeak.core.interval import DAILY, Interval
from chartspeak.core.validation import Frozen


class Basis(Frozen):
    """A few bars as they then stood. If the source later gives them all at one ratio, there was a split."""

    noted_at: int
    interval: Interval = DAILY
    bars: tuple[tuple[int, float, float], ...] = ()
    """Each one's time, close and volume. There are none if no prices could be had."""
    currency: str | None = None
    after_jump: tuple[str, ...] = ()
    """The ids of what was made after a later jump that looks like a split. Adjusting leaves them be."""


class Announcement(Frozen):
    """Something that was done to the workspace unasked. It stays until the user has been told."""

    text: str

"""Why a clip gave no words."""

from chartspeak.core.errors import Refused


class BadAudio(Refused):
    """The bytes are not a recording that can be read."""


class TooLong(Refused):
    """The recording is past a limit."""


class NotHeard(Refused):
    """The recording is sound, but nobody speaks in it."""


class Busy(Refused):
    """Too many clips are waiting."""

    retry_after_s = 2


class Unavailable(Refused):
    """The recogniser is missing or has failed."""

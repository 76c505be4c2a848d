"""Speech to text. Importing this package loads no speech library."""

from chartspeak.voice.listener import Listener, SpeechStatus, open_listener
from chartspeak.voice.models import DEFAULT_MODEL, Progress, prepare_model
from chartspeak.voice.problems import BadAudio, Busy, NotHeard, TooLong, Unavailable

__all__ = [
    "DEFAULT_MODEL",
    "BadAudio",
    "Busy",
    "Listener",
    "NotHeard",
    "Progress",
    "SpeechStatus",
    "TooLong",
    "Unavailable",
    "open_listener",
    "prepare_model",
]

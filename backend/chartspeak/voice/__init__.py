"""Speech to text. Importing this package loads no speech library."""

from chartspeak.voice.models import DEFAULT_MODEL, Progress, prepare_model
from chartspeak.voice.problems import BadAudio, Busy, NotHeard, TooLong, Unavailable
from chartspeak.voice.transcriber import SpeechStatus, Transcriber, open_transcriber

__all__ = [
    "DEFAULT_MODEL",
    "BadAudio",
    "Busy",
    "NotHeard",
    "Progress",
    "SpeechStatus",
    "TooLong",
    "Transcriber",
    "Unavailable",
    "open_transcriber",
    "prepare_model",
]

"""From an uploaded file to the stretches of speech in it."""

import io
import wave

import av
import numpy as np
from faster_whisper.vad import VadOptions, collect_chunks, get_speech_timestamps
from numpy.typing import NDArray

from chartspeak.voice.problems import BadAudio, NotHeard, TooLong

Samples = NDArray[np.float32]

RATE = 16_000
MAX_CLIP_S = 60
_SLACK_S = 0.1  # Codecs round a recording up to whole frames.
_MAX_PIECE_S = 29  # Whisper hears 30 s at a time.
_SILENT_PEAK = 0.002

# FFmpeg also reads playlists, which name other files and addresses for it to open.
_CONTAINERS = {"format_whitelist": "matroska,webm,ogg,mov,mp4,wav"}
_SPEECH = VadOptions(
    min_speech_duration_ms=100,
    max_speech_duration_s=_MAX_PIECE_S,
    min_silence_duration_ms=600,
    speech_pad_ms=250,
)


def decode(data: bytes) -> Samples:
    """Mono samples at RATE. Decoding stops at the limit, since a few kilobytes can hold hours of silence."""
    resampler = av.AudioResampler(format="s16", layout="mono", rate=RATE)
    pcm = bytearray()
    try:
        with av.open(io.BytesIO(data), "r", options=_CONTAINERS, metadata_errors="ignore") as container:
            if not container.streams.audio:
                raise BadAudio("That file has no sound track.")
            for frame in container.decode(audio=0):
                pcm += _pcm(resampler.resample(frame))
                if len(pcm) / 2 / RATE > MAX_CLIP_S + _SLACK_S:
                    raise TooLong(f"The recording is longer than the limit of {MAX_CLIP_S} seconds.")
            pcm += _pcm(resampler.resample(None))
    except (av.FFmpegError, ValueError, OSError) as error:
        raise BadAudio("The audio is damaged, or is not WebM, Ogg, MP4 or WAV.") from error
    return np.frombuffer(pcm, np.int16).astype(np.float32) / np.float32(32_768)


def _pcm(frames: list[av.AudioFrame]) -> bytes:
    return b"".join(frame.to_ndarray().tobytes() for frame in frames)


def speech_in(data: bytes) -> list[Samples]:
    """The speech in a file without its long pauses, in pieces that each fit Whisper's window.

    Given noise and a prompt, Whisper invents commands, so nothing reaches it without passing here.
    """
    samples = decode(data)
    if np.abs(samples).max(initial=0) < _SILENT_PEAK:
        raise NotHeard("I heard only silence. Check that the right microphone is on.")
    stretches = get_speech_timestamps(samples, _SPEECH)
    if not stretches:
        raise NotHeard("I heard sound, but no speech.")
    pieces, _ = collect_chunks(samples, stretches, max_duration=_MAX_PIECE_S)
    return [piece for piece in pieces if len(piece)]


def as_wav(samples: Samples) -> bytes:
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((samples * 32_768).astype("<i2").tobytes())
    return buffer.getvalue()

"""Speak bench/voice_cases.py in three synthetic voices, into .tools/voice-clips.

Piper is GPL and only makes these fixtures, so it runs in an environment of its own:

    .venv/bin/uv run --no-project --with piper-tts --with huggingface-hub python -m bench.voice_clips
"""

import wave
import zlib
from pathlib import Path

from bench.voice_cases import SETS, Case

FOLDER = Path(__file__).parent.parent / ".tools" / "voice-clips"
VOICES = {
    "ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
    "john": "en/en_US/john/medium/en_US-john-medium.onnx",
    "cori": "en/en_GB/cori/high/en_GB-cori-high.onnx",
}


def clip_path(case: Case, voice: str) -> Path:
    return FOLDER / f"{zlib.crc32(case.say.encode()):08x}-{voice}.wav"


def main() -> None:
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from piper import PiperVoice

    FOLDER.mkdir(parents=True, exist_ok=True)
    for name, weights in VOICES.items():
        onnxruntime.set_seed(1)
        hf_hub_download("rhasspy/piper-voices", f"{weights}.json")
        voice = PiperVoice.load(hf_hub_download("rhasspy/piper-voices", weights))
        for cases in SETS.values():
            for case in cases:
                if not (path := clip_path(case, name)).exists():
                    with wave.open(str(path), "wb") as file:
                        voice.synthesize_wav(case.say, file)
    print(f"Clips are in {FOLDER}")


if __name__ == "__main__":
    main()

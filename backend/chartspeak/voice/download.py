"""Fetching Whisper weights into the Hugging Face cache."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download
from tqdm import tqdm

from chartspeak.voice.convert import SETTINGS, WEIGHTS, read_config


def download(model: str, on_bytes: Callable[[int, int], None]) -> Path:
    """Return the folder of the published files. `on_bytes` gets the bytes so far and in all."""

    class Meter(tqdm):  # type: ignore[misc]
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options | {"file": io.StringIO(), "disable": False})

        def display(self, *_: Any, **__: Any) -> None:
            on_bytes(int(self.n), int(self.total or 0))

    source = Path(hf_hub_download(model, "config.json")).parent
    read_config(source / "config.json")  # Refuses another kind of model before its weights are fetched.
    for name in SETTINGS:
        hf_hub_download(model, name, revision=source.name)
    hf_hub_download(model, WEIGHTS, revision=source.name, tqdm_class=Meter)
    return source

"""Where a speech model lives, and fetching it once."""

import importlib.util
import re
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from filelock import FileLock

from chartspeak.core.errors import Refused
from chartspeak.core.validation import Frozen
from chartspeak.voice.problems import Unavailable

DEFAULT_MODEL = "openai/whisper-small"

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_NEEDED = ("model.bin", "tokenizer.json")


class Progress(Frozen):
    stage: Literal["downloading", "converting", "loading"]
    done_bytes: int = 0
    total_bytes: int = 0
    """Zero until the size is known."""


def has_voice_extra() -> bool:
    return importlib.util.find_spec("faster_whisper") is not None


def require_voice_extra() -> None:
    if not has_voice_extra():
        raise Refused("Transcribing on the server needs the extra 'voice': pip install 'chartspeak[voice]'.")


def model_folder(model: str, home: Path) -> Path:
    """The CTranslate2 folder for a model. That of a Hugging Face name exists only once it is whole."""
    given = Path(model).expanduser()
    if given.is_dir():
        if missing := [name for name in _NEEDED if not (given / name).is_file()]:
            raise Refused(f"{model} is not a CTranslate2 Whisper folder: it has no {' or '.join(missing)}.")
        return given
    if not _HUB_NAME.fullmatch(model):
        raise Refused(f"The speech model {model!r} is neither a folder nor a name like {DEFAULT_MODEL}.")
    return home / "speech" / model.replace("/", "--")


def prepare_model(model: str, home: Path, on_progress: Callable[[Progress], None]) -> Path:
    """Download and convert a model, unless that is done, and return its folder. It blocks.

    Processes that share a home take turns, and the folder appears by one rename, so none sees half a model.
    """
    require_voice_extra()
    folder = model_folder(model, home)
    if folder.exists():
        return folder
    on_progress(Progress(stage="downloading"))
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.exists():
                _fetch(model, folder, on_progress)
    except Exception as error:  # The hub, its HTTP client, safetensors and the disk each have their own.
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise Unavailable(f"Could not fetch the speech model {model}: {cause}.") from error
    return folder


def _fetch(model: str, folder: Path, on_progress: Callable[[Progress], None]) -> None:
    from chartspeak.voice.convert import convert
    from chartspeak.voice.download import download

    source = download(
        model,
        lambda done, total: on_progress(Progress(stage="downloading", done_bytes=done, total_bytes=total)),
    )
    on_progress(Progress(stage="converting"))
    draft = Path(f"{folder}.partial")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    convert(source, draft)
    draft.rename(folder)

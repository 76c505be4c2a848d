"""Preparing a model in a process of its own.

Conversion holds all the weights in memory at once. A separate process gives that memory back, stalls no
request, can be stopped mid-download, and is the one killed if memory runs out.
"""

import asyncio
import sys
from collections.abc import Callable, Mapping
from pathlib import Path

from chartspeak.core.errors import Refused
from chartspeak.voice.models import Progress, prepare_model
from chartspeak.voice.problems import Unavailable


async def prepare_in_subprocess(
    model: str, home: Path, environ: Mapping[str, str], on_progress: Callable[[Progress], None]
) -> None:
    command = f"from {__name__} import main; main()"
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-c", command, model, home),
        stdout=asyncio.subprocess.PIPE,
        env={**environ, "HF_HUB_DISABLE_PROGRESS_BARS": "1"},
    )
    assert process.stdout
    problem = f"Preparing the speech model {model} was cut short. The server may be out of memory."
    try:
        async for line in process.stdout:
            if line.startswith(b"{"):
                on_progress(Progress.model_validate_json(line))
            else:
                problem = line.decode().strip()
        if await process.wait():
            raise Unavailable(problem)
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()


def main() -> None:
    """Print each step as a line of JSON, and a failure as a sentence."""
    model, home = sys.argv[1:]
    try:
        prepare_model(model, Path(home), lambda progress: print(progress.model_dump_json(), flush=True))
    except Refused as problem:
        print(problem)
        sys.exit(1)

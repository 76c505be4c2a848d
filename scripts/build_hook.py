"""Puts the built page into the wheel and the sdist, so that neither needs Node to install."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BuildPage(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        if version == "editable":
            return  # In a checkout, the Makefile keeps the page built.
        if (root / "frontend").is_dir():
            npm = shutil.which("npm")
            if npm is None:
                raise RuntimeError(
                    "Building chartspeak from a checkout needs Node 20 or later, for its page."
                )
            subprocess.run([npm, "ci"], cwd=root / "frontend", check=True)
            subprocess.run([npm, "run", "build"], cwd=root / "frontend", check=True)
        if not (root / "backend/chartspeak/web/page/index.html").is_file():
            raise RuntimeError("The page is missing, and there is no frontend/ to build it from.")

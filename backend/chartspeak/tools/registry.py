"""The tools that a server offers: the built-in ones, and those of any packs."""

import importlib
import importlib.util
import sys
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType

from chartspeak.core.errors import Refused
from chartspeak.tools.definition import AnyTool, Tool

TOPICS = (
    "view",
    "comparisons",
    "spans",
    "extended_hours",
    "indicators",
    "drawings",
    "shapes",
    "whole_chart",
    "layouts",
    "setups",
    "undo",
    "prices",
    "splits",
    "levels",
    "trendlines",
    "evidence",
    "anchors",
    "extremes",
    "analyze",
    "news",
    "performance",
    "returns",
    "studies",
    "backtests",
    "highlights",
    "plans",
    "open_plans",
    "notes",
    "replay",
    "practice",
    "account",
    "formulas",
    "values",
    "lists",
    "scans",
    "watchlist",
    "brief",
    "alerts",
    "alert_list",
    "notifications",
)
_SESSION_TOPICS = ("layouts", "setups", "undo", "practice", "notifications")
"""The tools of every other topic change a chart, or take their symbol from one."""


def _tools_in(modules: Iterable[ModuleType]) -> list[AnyTool]:
    found = (value for module in modules for value in vars(module).values() if isinstance(value, Tool))
    return list(dict.fromkeys(found))


BUILT_IN = tuple(_tools_in(importlib.import_module(f"chartspeak.tools.{topic}") for topic in TOPICS))
for _tool in BUILT_IN:
    if _tool.module.rpartition(".")[2] not in _SESSION_TOPICS:
        _tool.add_chart_argument()


def load_tools(packs: Iterable[str] = ()) -> list[AnyTool]:
    """`packs` are paths of Python files, or names of modules."""
    tools = list(BUILT_IN)
    for pack in packs:
        try:
            found = _tools_in([_import(pack)])
        except Exception as error:
            raise Refused(
                f"The tool pack {pack} could not be loaded. {type(error).__name__}: {error}"
            ) from error
        if not found:
            raise Refused(f"The tool pack {pack} has no function marked @tool.")
        tools += found
    return list(dict.fromkeys(tools))


def _import(pack: str) -> ModuleType:
    path = Path(pack).expanduser().resolve()
    spec = importlib.util.spec_from_file_location(f"pack:{path}", path)
    if spec is None or spec.loader is None:
        sys.path.append(str(Path.cwd()))  # as `python -m` would; an installed command does not
        return importlib.import_module(pack)
    if spec.name not in sys.modules:
        # Pydantic looks a model's module up by name while the module is still running.
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
        except Exception:
            del sys.modules[spec.name]
            raise
    return sys.modules[spec.name]

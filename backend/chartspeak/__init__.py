"""A trading chart that you talk to. Its Python surface is what a tool pack needs: see docs/tools.md."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from chartspeak.core.errors import Refused
    from chartspeak.tools.context import Context
    from chartspeak.tools.definition import tool

__all__ = ["Context", "Refused", "tool"]


def __getattr__(name: str) -> Any:
    """Import on first use, so that `chartspeak ask` starts without the whole server."""
    if name not in __all__:
        raise AttributeError(name)
    from chartspeak.tools import definition, registry  # noqa: F401 - the built-in tools must take their names first

    return getattr(definition, name)

"""Writes the files that derive from the Python models. A test fails while any of them is stale."""

from pathlib import Path

from scripts import formula_reference, tool_reference
from scripts.wire_types import typescript

ROOT = Path(__file__).parent.parent
GENERATED = {
    ROOT / "frontend/src/wire.ts": typescript,
    ROOT / "docs/tool-reference.md": tool_reference.markdown,
    ROOT / "docs/formula-reference.md": formula_reference.markdown,
}

if __name__ == "__main__":
    for path, write in GENERATED.items():
        path.write_text(write(), encoding="utf-8")

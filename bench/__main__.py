"""Runs the speed benches, or those named, one at a time. Each exits 1 if it misses a target."""

import subprocess
import sys

SPEED = (
    "turn",
    "workspace",
    "sockets",
    "startup",
    "model_turn",
    "grammar",
    "analysis",
    "scan",
    "history",
    "alerts",
    "price_files",
    "feeds",
    "page",
)

missed = []
for name in sys.argv[1:] or SPEED:
    print(f"\n== {name}", flush=True)
    if subprocess.run([sys.executable, "-m", f"bench.{name}"]).returncode:
        missed.append(name)
sys.exit(f"\nMissed a target: {', '.join(missed)}" if missed else 0)

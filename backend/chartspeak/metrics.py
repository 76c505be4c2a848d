"""What `/metrics` reports."""

import os

from prometheus_client import REGISTRY, CollectorRegistry, Counter, Histogram, generate_latest, multiprocess

SHARED_FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"

TURNS = Counter(
    "chartspeak_turns", "Turns, by route (grammar, model, none) and outcome", ["route", "outcome"]
)
TURN_SECONDS = Histogram(
    "chartspeak_turn_seconds",
    "From a sentence's arrival to its reply",
    ["route"],
    buckets=(0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60),
)
TOOL_FAILURES = Counter("chartspeak_tool_failures", "Tool calls that were refused or raised", ["tool"])
RENDERS = Counter("chartspeak_renders", "Turns that changed a chart, by whether it was drawn", ["outcome"])


def exposition() -> bytes:
    """With `--workers`, the sum over all of them."""
    if SHARED_FOLDER_VARIABLE not in os.environ:
        return generate_latest(REGISTRY)
    registry = CollectorRegistry()
    multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry)

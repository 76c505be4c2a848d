"""How often a study claims a difference on random walks, single and in lists, and with an edge planted."""

import sys
from collections import Counter

from tests.analysis.random_walks import verdict_on_noise, verdict_with_edge

RUNS, MOST_FALSE = 1_000, 0.07

missed = False
for symbols, name in ((1, "Single walks"), (20, "Lists of 20")):
    noise = Counter(verdict_on_noise(seed, symbols) for seed in range(RUNS))
    claimed, judged = noise["better"] + noise["worse"], RUNS - noise["too_few"]
    found = sum(verdict_with_edge(seed, symbols) == "better" for seed in range(RUNS)) / RUNS
    print(
        f"{name}: {claimed / RUNS:.1%} claim a difference, or {claimed / judged:.1%} of the "
        f"{judged} with enough events. With an edge, {found:.1%} find it."
    )
    missed |= claimed / judged > MOST_FALSE or found <= 0.5
sys.exit(missed)

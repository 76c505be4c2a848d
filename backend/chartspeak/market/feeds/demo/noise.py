"""Randomness that is a pure function of a name and a whole number.

Nothing is drawn in sequence, so any stretch of time can be made alone and is the same in every process.
"""

from hashlib import blake2b

import numpy as np

from chartspeak.core.times import Times
from chartspeak.market.bars import Values


def uniform(name: str, keys: Times) -> Values:
    """Between 0 and 1, ends excluded: SplitMix64's mixing step over the name's hash and each key."""
    seed = np.uint64(int.from_bytes(blake2b(name.encode(), digest_size=8).digest()))
    bits = keys.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) + seed
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    fractions: Values = ((bits >> np.uint64(12)).astype(np.int64) + 0.5) / 2.0**52
    return fractions


def shock(name: str, keys: Times) -> Values:
    """Mean 0 and deviation 1. Logistic, because markets have fatter tails than the normal curve."""
    u = uniform(name, keys)
    return np.log(u / (1 - u)) * (3**0.5 / np.pi)


def smooth_noise(name: str, keys: Times, length: int) -> Values:
    """A smooth wander between -1 and 1 that forgets itself after about `length` of the ascending keys."""
    knots = np.arange(keys[0] // length, keys[-1] // length + 2)
    return np.interp(keys, knots * length, 2 * uniform(f"{name} {length}", knots) - 1)


def wick(name: str, keys: Times, move: Values, deviation: Values) -> Values:
    """How far a random walk that made this move went beyond its two ends: a Brownian bridge's extreme."""
    reach: Values = np.sqrt(move**2 - 2 * deviation**2 * np.log(uniform(name, keys)))
    return (reach - np.abs(move)) / 2

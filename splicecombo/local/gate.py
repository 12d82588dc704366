"""The gate: two linear scores that discard most candidates in a few look-ups."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicecombo.core.jit import kernel
from splicecombo.core.words import UNIT, Positions, Segments, Words, sum_words


class Tier(NamedTuple):
    """A linear score, with its weights folded into the tables."""

    segments: Segments
    tables: NDArray[np.int16]
    intercept: float
    threshold: int
    """The least sum of table entries that passes."""

    def sums(self, words: Words, positions: Positions) -> NDArray[np.int32]:
        sums = np.empty((1, len(positions)), np.int32)
        sum_words(words, positions, self.segments, self.tables, sums)
        return sums[0]

    def log_odds(self, words: Words, positions: Positions) -> np.ndarray:
        """Return the log-odds that each candidate is a true site."""
        return self.sums(words, positions) / UNIT + self.intercept


class Gate(NamedTuple):
    """A tier on the signal alone, then one that adds the near flanks."""

    signal: Tier
    near: Tier

    def narrow(self, words: Words, positions: Positions) -> Positions:
        """Return the positions that pass both tiers."""
        for tier in self:
            sums = tier.sums(words, positions)
            positions = sums[: _keep(positions, sums, tier.threshold)]
        return positions


@kernel
def _keep(positions: Positions, sums: NDArray[np.int32], threshold: int) -> int:
    """Overwrite `sums` with the positions that reach the threshold, and count them."""
    count = 0
    for site in range(len(positions)):
        passes = sums[site] >= threshold
        sums[np.uint64(count)] = positions[site]
        count += passes
    return count

"""The gate: two linear scores that discard most candidates in a few look-ups."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicecombo.core.dna import UNKNOWN, Codes
from splicecombo.core.jit import kernel
from splicecombo.core.records import require
from splicecombo.core.strand import Flanks, Strand
from splicecombo.core.words import (
    NO_WORD,
    UNIT,
    WORD,
    Positions,
    Segments,
    Words,
    sum_words,
)
from splicecombo.local.blocks.base import check_segments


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

    def partial_log_odds(self, windows: Codes, junction: int) -> np.ndarray:
        """Return `log_odds`, averaging each word's odds over its unknown bases.

        In `log_odds`, one unknown base costs all six words that hold it.
        """
        total = np.full(len(windows), self.intercept)
        for (first, count, step), table in zip(self.segments, self.tables, strict=True):
            odds = np.exp(table[:NO_WORD] / UNIT).reshape((UNKNOWN,) * WORD)
            for axis in range(WORD):
                odds = np.append(odds, odds.mean(axis, keepdims=True), axis)
            odds[(UNKNOWN,) * WORD] = 1
            for at in junction + first + step * np.arange(count):
                total += np.log(odds[tuple(windows[:, at : at + WORD].T)])
        return total


_UNKNOWN_STRENGTHS = np.empty(0)


class Gate(NamedTuple):
    """A tier on the signal alone, then one that adds the near flanks."""

    signal: Tier
    near: Tier
    strengths: NDArray[np.float64] = _UNKNOWN_STRENGTHS
    """The signal tier's log-odds at each percentile of the true sites, if known."""

    def narrow(self, words: Words, positions: Positions) -> Positions:
        """Return the positions that pass both tiers."""
        for tier in (self.signal, self.near):
            sums = tier.sums(words, positions)
            positions = sums[: _keep(positions, sums, tier.threshold)]
        return positions

    def strength(self, windows: Codes, junction: int) -> np.ndarray:
        """Return each window's percentile among true sites by its signal, or NaN."""
        return self._percentile(self.signal.partial_log_odds(windows, junction))

    def strength_at(self, strand: Strand, positions: Positions) -> np.ndarray:
        """Return the same for positions on a strand, quickly where bases are known."""
        first, count, step = self.signal.segments.T
        flanks = max(-first.min(), 0), (first + (count - 1) * step).max() + WORD
        windows = strand.cut(positions, flanks)
        strength = self._percentile(self.signal.log_odds(strand.words, positions))
        if len(rows := np.flatnonzero(windows == UNKNOWN) // sum(flanks)):
            rows = np.unique(rows)
            strength[rows] = self.strength(windows[rows], flanks[0])
        return strength

    def _percentile(self, log_odds: np.ndarray) -> np.ndarray:
        if not len(self.strengths):
            return np.full(len(log_odds), np.nan)
        percentiles = np.linspace(0, 100, len(self.strengths))
        return np.interp(log_odds, self.strengths, percentiles)

    def check(self, flanks: Flanks) -> None:
        for tier in (self.signal, self.near):
            check_segments(tier.segments, flanks, tier.tables)
        require(self.strengths.ndim == 1, "strengths")


@kernel
def _keep(positions: Positions, sums: NDArray[np.int32], threshold: int) -> int:
    """Overwrite `sums` with the positions that reach the threshold, and count them."""
    count = 0
    for site in range(len(positions)):
        passes = sums[site] >= threshold
        sums[np.uint64(count)] = positions[site]
        count += passes
    return count

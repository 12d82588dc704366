"""What a block of local features is, and what it learns from.

Offsets count from the junction.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, Protocol, Self

import numpy as np

from splicecombo.core.forms import Features
from splicecombo.core.records import require
from splicecombo.core.strand import Flanks
from splicecombo.core.windows import FOLDS
from splicecombo.core.words import (
    NO_WORD,
    WORD,
    Positions,
    Segments,
    Words,
    count_words,
)

_BACKGROUND_REACH = 60


class Sample(NamedTuple):
    """Labelled windows of one site type, laid end to end."""

    site_type: str
    flanks: Flanks
    words: Words
    positions: Positions
    true: np.ndarray
    weights: np.ndarray
    """How many candidates each window stands for."""
    folds: np.ndarray
    genetic_code: int
    codon_counts: np.ndarray | None
    """As in `LocalEncoder`."""

    def tally(self, label: bool, first: int, last: int) -> np.ndarray:
        """Count, by fold, one class's words that start from `first` to `last`."""
        # Weights of true sites only say that they were sampled; smoothing needs counts.
        weights = self.weights / (self.weights[self.true].mean() if label else 1)
        counts = np.zeros((FOLDS, NO_WORD + 1))
        for fold, total in enumerate(counts):
            rows = (self.true == label) & (self.folds == fold)
            positions = self.positions[rows]
            count_words(self.words, positions, weights[rows], first, last, total)
        return counts

    def background(self) -> np.ndarray:
        """Count, by fold, the words near false sites."""
        before, after = (min(flank, _BACKGROUND_REACH) for flank in self.flanks)
        return self.tally(False, -before, after - WORD)


class Block(Protocol):
    """Some features of a candidate. It is a named tuple of arrays, and so is saved."""

    @classmethod
    def fit(cls, sample: Sample) -> Sequence[Self]:
        """Return the block as learnt without each fold, and last from all of them."""

    @property
    def size(self) -> int:
        """How many features it has."""

    def fill(self, words: Words, positions: Positions, rows: Features) -> None:
        """Set `rows[feature, site]`, reading no further than the window's flanks."""

    def summarise(self, rows: Features) -> Features:
        """Return what the gene chain is to see of those rows."""

    def check(self, flanks: Flanks) -> None:
        """Raise ValueError unless `fill` is safe: kernels check no bounds."""


def left_out(counts: np.ndarray) -> np.ndarray:
    """From counts by fold, return those without each fold and, last, their total."""
    total = counts.sum(0)
    return np.array([*np.maximum(total - counts, 0), total])


def tile(sides: Sequence[Sequence[int]], step: int, flanks: Flanks) -> Segments:
    """Return a segment for each pair of neighbouring edges, empty if out of reach."""
    rows = []
    for start, end in (pair for edges in sides for pair in pairwise(edges)):
        first, end = max(start + step - WORD, -flanks[0]), min(end, flanks[1])
        rows.append((first, max(0, (end - WORD - first) // step + 1), step))
    return np.array(rows, np.int32)


def check_segments(
    segments: Segments, flanks: Flanks, tables: np.ndarray | None = None
) -> None:
    """Raise ValueError unless the segments lie in the flanks, each with its table."""
    first, count, step = segments.astype(np.int64).T
    inside = (first >= -flanks[0]) & (first + (count - 1) * step + WORD <= flanks[1])
    require(np.all((count == 0) | inside & (count > 0) & (step > 0)), "segments")
    require(tables is None or tables.shape == (len(first), NO_WORD + 1), "tables")

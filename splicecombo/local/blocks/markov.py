"""Log-odds of true against false sites: of the splice signal by position, and of the
flanks pooled over segments.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicecombo.core.forms import Features, project
from splicecombo.core.records import require
from splicecombo.core.sites import ACCEPTOR, DONOR
from splicecombo.core.strand import Flanks
from splicecombo.core.words import (
    UNIT,
    WORD,
    Positions,
    Segments,
    Words,
    segment_sums,
)
from splicecombo.local.blocks.base import Sample, check_segments, left_out, tile
from splicecombo.local.tables import log_odds_table

# Each pair of neighbouring edges is one feature.
_SIGNAL = {
    DONOR: (-9, -3, -1, 0, 4, 5, 6, 9),
    ACCEPTOR: (-24, -18, -12, -6, -3, 0, 1, 3),
}
_NEAR = {
    DONOR: ((-69, -33, -6), (9, 24, 48, 90)),
    ACCEPTOR: ((-69, -45, -33, -21), (3, 30, 66)),
}
_FAR = {
    DONOR: ((-396, -198, -123, -69), (90, 198, 396)),
    ACCEPTOR: ((-396, -198, -123, -69), (66, 120, 198, 396)),
}
_SIGNAL_SMOOTHING = 400.0
_FLANK_SMOOTHING = 1000.0


class Markov(NamedTuple):
    """One feature a segment."""

    segments: Segments
    """The signal's, then the near flanks', then the far flanks'. A segment's step is
    also the number of bases at the end of each word that its table scores."""
    tables: NDArray[np.int16]
    signal_rows: int
    near_rows: int
    """How many rows lie in the signal and the near flanks together."""

    @classmethod
    def fit(cls, sample: Sample) -> list["Markov"]:
        site_type, flanks = sample.site_type, sample.flanks
        signal = _signal_segments(_SIGNAL[site_type], flanks)
        near, far = (
            tile(_NEAR[site_type], 3, flanks),
            tile(_FAR[site_type], WORD, flanks),
        )
        near = np.r_[signal, near[near[:, 1] > 0]]
        segments, tables = np.r_[near, far[far[:, 1] > 0]], []
        for row, (first, size, step) in enumerate(segments.tolist()):
            span = first, first + (size - 1) * step
            true, false = (left_out(sample.tally(k, *span)) for k in (True, False))
            smoothing = _SIGNAL_SMOOTHING if row < len(signal) else _FLANK_SMOOTHING
            tables.append(log_odds_table(true, false, step, smoothing))
        return [cls(segments, t, len(signal), len(near)) for t in np.stack(tables, 1)]

    @property
    def size(self) -> int:
        return len(self.segments)

    def fill(self, words: Words, positions: Positions, rows: Features) -> None:
        sums = segment_sums(words, positions, self.segments, self.tables)
        np.divide(sums, UNIT, out=rows, dtype=np.float32)

    def summarise(self, rows: Features) -> Features:
        """Return the log-odds of the signal and of each flank."""
        part = 1 + (self.segments[:, 0] >= -3)
        part[: self.signal_rows] = 0
        return project(rows, part == np.arange(3)[:, None])

    def check(self, flanks: Flanks) -> None:
        check_segments(self.segments, flanks, self.tables)
        require(0 < self.signal_rows <= self.near_rows <= self.size, "layout")


def _signal_segments(edges: tuple[int, ...], flanks: Flanks) -> Segments:
    """Give each part of the signal that fits the window a single word."""
    start = min(max(edges[0], -flanks[0]), flanks[1] - WORD)
    ends = {min(end, flanks[1]) for end in edges} | {start + WORD}
    kept = [start, *sorted(end for end in ends if end >= start + WORD)]
    return np.array([(b - WORD, 1, b - a) for a, b in pairwise(kept)], np.int32)

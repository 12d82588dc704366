"""The local features of a candidate site: the same code reads windows and genomes."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicecombo.core.forms import Features, project
from splicecombo.core.jit import helper, kernel
from splicecombo.core.words import (
    BASES,
    UNIT,
    Positions,
    Segments,
    Words,
    sum_words,
)
from splicecombo.local.frames import PEAK, RUN, TOTAL, walk_frames
from splicecombo.local.layout import Layout

_FRAME_ROWS = 9
SHARED_ROWS = 29
"""The leading features, which both types have: reading frames, then composition."""
SUMMARY_ROWS = SHARED_ROWS + 3
"""What the context stage takes: those, then what `summarise` returns."""

_A, _C, _G, _T = (np.equal(BASES, base) for base in range(4))
MAKEUP = 8 * np.array(
    [
        (_G | _C).sum(1),
        (_C[:, :-1] & _G[:, 1:]).sum(1),
        _T.sum(1) - _A.sum(1),
        _G.sum(1) - _C.sum(1),
    ]
)
"""Each word's G+C, CpG, T-A and G-C counts, in eighths so that means stay integers."""
_LANES = 1 << 16 * np.arange(4)
_LANE_BIAS = 1 << 14
_BIASES = _LANE_BIAS * _LANES.sum()


class LocalFeatures(NamedTuple):
    """The learnt tables of one site type. Unknown bases score as average ones."""

    exon_side: int
    """0 where the exon lies upstream (donors), 1 where it lies downstream."""
    layout: Layout
    tables: NDArray[np.int16]
    """For each learnt segment, the log-odds of each word: true sites against false."""
    coding: NDArray[np.int16]
    composition: NDArray[np.int64]
    """`MAKEUP` less its mean, as four 16-bit lanes that one addition sums at once."""
    mean_cpg: int
    gate: NDArray[np.float64]
    """The gate's weight on each near segment, and then its threshold."""
    typical: Features
    """The mean features of the false training sites."""
    hopeless: float
    """How far below the gate a site must fall before it fades."""

    @property
    def size(self) -> int:
        """How many features there are."""
        segments = len(self.layout.learnt) + len(self.layout.motifs)
        return SHARED_ROWS + segments + 1

    def compute(self, words: Words, positions: Positions) -> Features:
        """Return the features, with shape (feature, site)."""
        features = np.empty((self.size, len(positions)), np.float32)
        # Each step frees its work arrays, so the next finds that memory in the cache.
        self._fill_frames(words, positions, features)
        self._fill_composition(words, positions, features[_FRAME_ROWS:])
        self._fill_segments(words, positions, features[SHARED_ROWS:-1])
        return self.fade(features)

    def fade(self, features: Features) -> Features:
        """Set the last feature to how far below the gate each site falls, in place.

        A sample rich in hard cases has few hopeless ones, and a parabola turns up again
        where it has no data. So those are drawn toward a typical false site.
        """
        near = features[SHARED_ROWS : SHARED_ROWS + self.layout.near_rows]
        shortfall = np.float32(self.gate[-1]) - project(near, self.gate[None, :-1])[0]
        _shrink(features, shortfall, np.float32(self.hopeless), self.typical)
        np.log1p(features[-1], out=features[-1])
        return features

    def summarise(self, features: Features) -> Features:
        """Return the log-odds of the signal and of each flank."""
        first = self.layout.learnt[:, 0]
        part = 1 + (first >= -3)
        part[: self.layout.signal_rows] = 0
        learnt = features[SHARED_ROWS : SHARED_ROWS + len(first)]
        return project(learnt, part == np.arange(3)[:, None])

    def _fill_frames(self, words: Words, positions: Positions, rows: Features) -> None:
        room = self.layout.frame_room.astype(np.int32)[:, None]
        room = room.repeat(len(positions), 1)
        walks = walk_frames(words, positions, self.coding, room)
        _describe_frames(walks, self.exon_side, rows)

    def _fill_composition(
        self, words: Words, positions: Positions, rows: Features
    ) -> None:
        segments = self.layout.composition
        packed = np.empty((len(segments), len(positions)), np.int64)
        sum_words(words, positions, segments, self.composition[None], packed)
        _describe_composition(packed, self.mean_cpg * segments[:, 1], rows)

    def _fill_segments(
        self, words: Words, positions: Positions, rows: Features
    ) -> None:
        layout, end = self.layout, len(self.layout.learnt)
        learnt = segment_sums(words, positions, layout.learnt, self.tables)
        np.divide(learnt, UNIT, out=rows[:end], dtype=np.float32)
        motifs = segment_sums(words, positions, layout.motifs, layout.motif_tables)
        np.minimum(motifs, 1, out=rows[end:])


@helper
def signed_root(value: float) -> float:
    """Shorten both tails, which would otherwise rule a quadratic form."""
    return math.copysign(np.sqrt(abs(value)), value)


@kernel
def _describe_frames(walks: Features, exon: int, features: Features) -> None:
    """Fill the first rows: each side's best frames, then the exon's likeliest phase."""
    for site in range(features.shape[1]):
        for side in range(2):
            for row, measure in enumerate((PEAK, RUN)):
                a, b, c = walks[measure, side, :, site]
                features[2 * row + side, site] = np.sqrt(max(a, b, c))
        a, b, c = walks[PEAK, exon, :, site]
        first = (a >= b) & (a >= c)
        second = (not first) & (b >= c)
        phase = np.uint64(2 - 2 * first - second)
        # A frame that runs on through the junction marks a false site inside an exon.
        features[4, site] = np.sqrt(walks[PEAK, 1 - exon, phase, site])
        features[5, site] = np.sqrt(walks[RUN, exon, phase, site])
        features[6, site] = signed_root(walks[TOTAL, exon, phase, site])
        features[7, site], features[8, site] = first, second


@kernel
def _describe_composition(
    packed: NDArray[np.int64], mean_cpg: np.ndarray, features: Features
) -> None:
    """Fill four rows a segment; the two outermost segments count as one."""
    last = len(packed) - 1
    for segment in range(last):
        for lane in range(4):
            row, outer = features[4 * segment + lane], segment == 0
            mean = mean_cpg[segment] + outer * mean_cpg[last]
            for site in range(len(row)):
                sums = packed[segment, site] + outer * packed[last, site]
                count = read_lane(sums, lane)
                row[site] = np.sqrt(np.float32(count + mean)) if lane == 1 else count


@kernel
def _shrink(
    features: Features, shortfall: Features, hopeless: np.float32, typical: Features
) -> None:
    for site in range(len(shortfall)):
        if shortfall[site] > hopeless:
            shrink = 1 + (shortfall[site] - hopeless) ** 2 / 4
            for row in range(len(typical) - 1):
                away = features[row, site] - typical[row]
                features[row, site] = typical[row] + away / shrink
        features[-1, site] = max(shortfall[site], 0)


def segment_sums(
    words: Words, positions: Positions, segments: Segments, tables: NDArray[np.int16]
) -> NDArray[np.int32]:
    """Return each segment's sum of table entries, with shape (segment, site)."""
    sums = np.empty((len(segments), len(positions)), np.int32)
    sum_words(words, positions, segments, tables, sums)
    return sums


def pack_composition(mean: np.ndarray) -> NDArray[np.int64]:
    """Return the composition table that is centred on an integer mean of `MAKEUP`."""
    return np.append(_LANES @ (MAKEUP - mean[:, None]), 0)


@helper
def read_lane(packed: Any, lane: Any) -> Any:
    """Return one lane of a sum of composition entries; either may be an array."""
    # The bias keeps a negative lane from borrowing from its neighbour.
    return ((packed + _BIASES) >> 16 * lane & 0xFFFF) - _LANE_BIAS

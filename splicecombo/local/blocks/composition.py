"""G+C, CpG, T-A and G-C: near a site, further off, and far from it."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicecombo.core.forms import Features
from splicecombo.core.jit import helper, kernel
from splicecombo.core.records import require
from splicecombo.core.strand import Flanks
from splicecombo.core.windows import FOLDS
from splicecombo.core.words import (
    BASES,
    NO_WORD,
    WORD,
    Positions,
    Segments,
    Words,
    sum_words,
)
from splicecombo.local.blocks.base import Sample, check_segments, tile

NEAR = slice(2, 4)
"""The two segments beside the junction."""
_EDGES = ((-396, -198, -54, -6), (6, 54, 198, 396))
_A, _C, _G, _T = (np.equal(BASES, base) for base in range(4))
_MAKEUP = 8 * np.array(
    [
        (_G | _C).sum(1),
        (_C[:, :-1] & _G[:, 1:]).sum(1),
        _T.sum(1) - _A.sum(1),
        _G.sum(1) - _C.sum(1),
    ]
)
"""Each word's four counts, in eighths so that means stay integers."""
_LANES = 1 << 16 * np.arange(4)
_LANE_BIAS = 1 << 14
_BIASES = _LANE_BIAS * _LANES.sum()


class Composition(NamedTuple):
    """Four features a segment; the two outermost segments count as one."""

    segments: Segments
    table: NDArray[np.int64]
    """Counts less their means, as four 16-bit lanes that one addition sums at once."""
    mean_cpg: int

    @classmethod
    def fit(cls, sample: Sample) -> list["Composition"]:
        seen = sample.background().sum(0)[:NO_WORD] + 1e-9
        mean = np.round(_MAKEUP @ seen / seen.sum()).astype(np.int64)
        table = np.append(_LANES @ (_MAKEUP - mean[:, None]), 0)
        return [cls(tile(_EDGES, WORD, sample.flanks), table, int(mean[1]))] * (
            FOLDS + 1
        )

    @property
    def size(self) -> int:
        return 4 * (len(self.segments) - 1)

    def fill(self, words: Words, positions: Positions, rows: Features) -> None:
        packed = np.empty((len(self.segments), len(positions)), np.int64)
        sum_words(words, positions, self.segments, self.table[None], packed)
        _unpack(packed, self.mean_cpg * self.segments[:, 1], rows)

    def summarise(self, rows: Features) -> Features:
        return rows

    def check(self, flanks: Flanks) -> None:
        check_segments(self.segments, flanks)
        require(self.table.shape == (NO_WORD + 1,) and self.size > 0, "composition")
        require(0 <= self.mean_cpg <= _MAKEUP[1].max(), "composition")


@helper
def read_lane(packed: Any, lane: Any) -> Any:
    """Return one lane of a sum of table entries; either may be an array."""
    # The bias keeps a negative lane from borrowing from its neighbour.
    return ((packed + _BIASES) >> 16 * lane & 0xFFFF) - _LANE_BIAS


@kernel
def _unpack(packed: NDArray[np.int64], mean_cpg: np.ndarray, rows: Features) -> None:
    last = len(packed) - 1
    for segment in range(last):
        for lane in range(4):
            row, outer = rows[4 * segment + lane], segment == 0
            mean = mean_cpg[segment] + outer * mean_cpg[last]
            for site in range(len(row)):
                sums = packed[segment, site] + outer * packed[last, site]
                count = read_lane(sums, lane)
                row[site] = np.sqrt(np.float32(count + mean)) if lane == 1 else count

"""Whether fixed motifs are present, and whether a flank is cut short."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicecombo.core.dna import encode
from splicecombo.core.forms import Features
from splicecombo.core.sites import DONOR
from splicecombo.core.strand import Flanks
from splicecombo.core.windows import FOLDS
from splicecombo.core.words import (
    BASES,
    NO_WORD,
    WORD,
    Positions,
    Segments,
    Words,
    segment_sums,
)
from splicecombo.local.blocks.base import Sample, check_segments, tile

# An AG between the branch point and an acceptor would be used instead of it.
_AG_ZONES = (-42, -22, -12, -7, -2)
# The bases that pair with U1 snRNA, and the C of a GC donor.
_CONSENSUS = ((-3, -2, -1, 1, 2, 2, 3, 4, 5), ("AC", *"AGCAGAGT"))
# Unknown bases this far out tell the SVM that a flank is cut short.
_PROBES = (-144, 138)


class Motifs(NamedTuple):
    """One feature a segment: 1 if any of its words is marked in its table."""

    segments: Segments
    tables: NDArray[np.int16]

    @classmethod
    def fit(cls, sample: Sample) -> list["Motifs"]:
        upstream, last = sample.flanks[0], sample.flanks[1] - WORD
        motifs: list[tuple[tuple[int, ...], np.ndarray]]
        if sample.site_type == DONOR:
            motifs = [
                ((first, 1, 1), np.isin(BASES[:, at - first], encode(bases)))
                for at, bases in zip(*_CONSENSUS, strict=True)
                if 0 <= at - (first := min(at, last)) < WORD and at >= -upstream
            ]
        else:
            has_ag = (BASES[:, :-1] * 4 + BASES[:, 1:] == 2).any(1)
            zones = tile([_AG_ZONES], WORD - 1, sample.flanks)
            motifs = [(zone, has_ag) for zone in zones if zone[1]]
        segments = [segment for segment, _ in motifs]
        segments += [(at, 1, 1) for at in _PROBES if -upstream <= at <= last]
        tables = np.zeros((len(segments), NO_WORD + 1), np.int16)
        tables[len(motifs) :, NO_WORD] = 1
        for row, (_, table) in enumerate(motifs):
            tables[row, :NO_WORD] = table
        return [cls(np.array(segments, np.int32).reshape(-1, 3), tables)] * (FOLDS + 1)

    @property
    def size(self) -> int:
        return len(self.segments)

    def fill(self, words: Words, positions: Positions, rows: Features) -> None:
        np.minimum(segment_sums(words, positions, *self), 1, out=rows)

    def summarise(self, rows: Features) -> Features:
        return rows[:0]

    def check(self, flanks: Flanks) -> None:
        check_segments(self.segments, flanks, self.tables)

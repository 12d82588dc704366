"""One strand of sequence, as the features read it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicecombo.core.dna import UNKNOWN, Codes
from splicecombo.core.sites import ACCEPTOR, AG, DONOR, GC, GT, SITE_TYPES
from splicecombo.core.words import (
    WORD,
    Positions,
    Words,
    find_candidates,
    opposite_strand,
    read_words,
)

Flanks = tuple[int, int]
"""Bases before and after a junction."""

_MOTIFS = {
    DONOR: np.array([GT, GC, GT, GT], np.uint8),
    ACCEPTOR: np.full(UNKNOWN + 1, AG, np.uint8),
}
"""By the second base after the junction."""


class Strand(NamedTuple):
    """Bases and their words, 5' to 3', padded so that no look-up leaves them."""

    codes: Codes
    words: Words

    @classmethod
    def read(cls, codes: Codes, reverse: bool = False) -> "Strand":
        codes = opposite_strand(codes) if reverse else codes
        return cls(codes, read_words(codes))

    @classmethod
    def of_windows(cls, windows: Codes, junction: int) -> tuple["Strand", Positions]:
        """Lay windows end to end; return them with their junctions' positions."""
        count, width = windows.shape
        strand = cls.read(np.append(windows, np.full(WORD, UNKNOWN, np.uint8)))
        return strand, junction + width * np.arange(count, dtype=np.int32)

    def find_candidates(self) -> dict[str, Positions]:
        return dict(zip(SITE_TYPES, find_candidates(self.codes), strict=True))

    def motifs(self, site_type: str, positions: Positions) -> NDArray[np.uint8]:
        return _MOTIFS[site_type].take(self.codes.take(positions + 1))

    def cut(self, positions: Positions, flanks: Flanks) -> Codes:
        """Return the window round each position."""
        view = np.lib.stride_tricks.sliding_window_view(self.codes, sum(flanks))
        return view[positions - flanks[0]]

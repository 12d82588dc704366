"""Which parts of a window the local features read. Offsets count from the junction."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicecombo.core.dna import encode
from splicecombo.core.sites import ACCEPTOR, DONOR
from splicecombo.core.words import BASES, NO_WORD, WORD, Segments

MAX_FLANK = 1000
"""No method reads further from the junction than this."""

# Each pair of neighbouring edges is one feature. The signal is scored by position.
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
_COMPOSITION = ((-396, -198, -54, -6), (6, 54, 198, 396))
NEAR_COMPOSITION = slice(2, 4)
# An AG between the branch point and an acceptor would be used instead of it.
_AG_ZONES = (-42, -22, -12, -7, -2)
# The bases that pair with U1 snRNA, and the C of a GC donor.
_CONSENSUS = (
    (-3, "AC"),
    (-2, "A"),
    (-1, "G"),
    (1, "C"),
    (2, "A"),
    (2, "G"),
    (3, "A"),
    (4, "G"),
    (5, "T"),
)
# Unknown bases this far out tell the SVM that a flank is cut short.
_PROBES = (-144, 138)
_FRAME_REACH = 198


class Layout(NamedTuple):
    """The segments that fit a window. A learnt segment's step is also the number of
    bases at the end of each word that its table scores."""

    learnt: Segments
    """The signal's segments, then the near flanks', then the far flanks'."""
    signal_rows: int
    near_rows: int
    """How many rows lie in the signal and the near flanks together."""
    motifs: Segments
    motif_tables: NDArray[np.int16]
    """Fixed tables: 1 for each word that holds the segment's motif."""
    composition: Segments
    frame_room: np.ndarray
    """How far reading frames are followed, upstream and downstream."""


def fit_layout(site_type: str, upstream: int, downstream: int) -> Layout:
    """Lay the features out on a window of at least six bases."""

    def tile(sides: tuple[tuple[int, ...], ...], step: int) -> list[tuple[int, ...]]:
        rows: list[tuple[int, ...]] = []
        for start, end in (pair for edges in sides for pair in pairwise(edges)):
            first, end = max(start + step - WORD, -upstream), min(end, downstream)
            rows.append((first, max(0, (end - WORD - first) // step + 1), step))
        return rows

    def filled(rows: list[tuple[int, ...]]) -> Segments:
        return np.array([row for row in rows if row[1]], np.int32).reshape(-1, 3)

    start = min(max(_SIGNAL[site_type][0], -upstream), downstream - WORD)
    ends = {min(end, downstream) for end in _SIGNAL[site_type]} | {start + WORD}
    edges = [start, *sorted(end for end in ends if end >= start + WORD)]
    signal = [(end - WORD, 1, end - begin) for begin, end in pairwise(edges)]
    near = filled(signal + tile(_NEAR[site_type], 3))
    motifs: list[tuple[tuple[int, ...], np.ndarray]]
    if site_type == DONOR:
        motifs = [
            ((first, 1, 1), np.isin(BASES[:, at - first], encode(bases)))
            for at, bases in _CONSENSUS
            if 0 <= at - (first := min(at, downstream - WORD)) < WORD
            and at >= -upstream
        ]
    else:
        has_ag = (BASES[:, :-1] * 4 + BASES[:, 1:] == 2).any(1)
        motifs = [(row, has_ag) for row in tile((_AG_ZONES,), WORD - 1) if row[1]]
    probes = [(at, 1, 1) for at in _PROBES if -upstream <= at <= downstream - WORD]
    motif_tables = np.zeros((len(motifs) + len(probes), NO_WORD + 1), np.int16)
    motif_tables[len(motifs) :, NO_WORD] = 1
    for row, (_, table) in enumerate(motifs):
        motif_tables[row, :NO_WORD] = table
    return Layout(
        np.concatenate([near, filled(tile(_FAR[site_type], WORD))]),
        len(signal),
        len(near),
        filled([row for row, _ in motifs] + probes),
        motif_tables,
        np.array(tile(_COMPOSITION, WORD), np.int32),
        np.clip([upstream - 3, downstream * (upstream >= 3)], 0, _FRAME_REACH),
    )

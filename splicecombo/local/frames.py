"""Open reading frames on both sides of a site.

A site's phase is the number of bases of the split codon that lie before the junction.
A coding table scores the second codon of a word, given the first.
"""

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from splicecombo.core.jit import kernel
from splicecombo.core.words import BASES, UNIT, Positions, Words

STOP = -(2**15)
"""The coding table's entry for a word that ends in a stop codon."""
ENDS_IN_STOP = np.isin(BASES[:, 3:] @ (16, 4, 1), (0b110000, 0b110010, 0b111000))

UPSTREAM, DOWNSTREAM = range(2)
RUN, TOTAL, PEAK, START, START_RUN = range(5)
_ATG = 0b001110


def walk_frames(
    words: Words,
    positions: Positions,
    table: NDArray[np.int16],
    room: np.ndarray,
    starts: bool = False,
) -> NDArray[np.float32]:
    """Walk away from each site, codon by codon, until a stop codon or `room` ends.

    `room` has shape (side, site), in bases. The result has shape (measure, side,
    phase, site): the codons passed, their coding score and its running maximum; then,
    with `starts`, the score and the codons up to the best-scoring ATG, or zeros.
    """
    walks = np.empty((5 if starts else 3, 2, 3, len(positions)), np.float32)
    _walk(words, positions, table, np.ascontiguousarray(room, np.int32), walks)
    return walks


@kernel
def _walk(
    words: Words,
    positions: Positions,
    table: NDArray[np.int16],
    room: NDArray[np.int32],
    walks: NDArray[np.float32],
) -> None:
    starts = len(walks) > START
    for site in range(len(positions)):
        for side in range(2):
            step = 6 * side - 3
            for phase in range(3):
                split = (3 - phase) % 3 if side == DOWNSTREAM else phase
                at = positions[site] + (split - 3 if side else -split - 6)
                codons = (room[side, site] - split) // 3
                run = total = peak = start = start_run = 0
                while run < codons:
                    word = words[uint64(at)]
                    if table[word] == STOP:
                        break
                    total += table[word]
                    run += 1
                    at += step
                    peak = max(peak, total)
                    if (
                        starts
                        and word & 63 == _ATG
                        and (total > start or not start_run)
                    ):
                        start, start_run = total, run
                walks[RUN, side, phase, site] = run
                walks[TOTAL, side, phase, site] = total / UNIT
                walks[PEAK, side, phase, site] = peak / UNIT
                if starts:
                    walks[START, side, phase, site] = start / UNIT
                    walks[START_RUN, side, phase, site] = start_run

"""Hexamer words, and sums of table entries over the words near a site.

A strand is read once into words: `words[i]` numbers the six bases from `i` on, in
base 4, or is `NO_WORD` if one of them is unknown. A position is the index of the
first base after a junction. Callers pad sequences so that no look-up leaves them.

The kernels cast indices to unsigned, which spares numba's check for negative ones.
"""

import numpy as np
from numpy import uint16, uint64
from numpy.typing import NDArray

from splicecombo.core.dna import UNKNOWN, Codes
from splicecombo.core.jit import kernel

Words = NDArray[np.uint16]
Positions = NDArray[np.int32]
Segments = NDArray[np.int32]
"""Rows of (first word, relative to the position; how many words; step between them)."""

WORD = 6
NO_WORD = 4**WORD
UNIT = 256
"""Tables hold natural logarithms times this, as integers, so that sums are exact."""
BASES = np.arange(NO_WORD)[:, None] >> np.arange(2 * WORD - 2, -1, -2) & 3
"""The six base codes of each word."""
_TILE = 256


def read_words(codes: Codes) -> Words:
    """Return the words of a flat array of base codes."""
    words = np.empty(len(codes), np.uint16)
    words[1 - WORD :] = NO_WORD
    _fill_words(codes, words)
    return words


def opposite_strand(codes: Codes) -> Codes:
    """Reverse-complement a long flat array, many times faster than numpy does."""
    opposite = np.empty_like(codes)
    _fill_opposite(codes, opposite)
    return opposite


def segment_sums(
    words: Words, positions: Positions, segments: Segments, tables: NDArray[np.int16]
) -> NDArray[np.int32]:
    """Return each segment's sum of table entries, with shape (segment, site)."""
    sums = np.empty((len(segments), len(positions)), np.int32)
    sum_words(words, positions, segments, tables, sums)
    return sums


def find_candidates(codes: Codes) -> tuple[Positions, Positions]:
    """Return the positions of GT and GC donors, and of AG acceptors."""
    donors, acceptors = np.empty((2, len(codes) // 2 + 1), np.int32)
    donor_count, acceptor_count = _fill_candidates(codes, donors, acceptors)
    return donors[:donor_count], acceptors[:acceptor_count]


@kernel
def _fill_opposite(codes: Codes, opposite: Codes) -> None:
    for i in range(len(codes)):
        code = codes[uint64(len(codes) - 1 - i)]
        opposite[i] = code if code == UNKNOWN else 3 - code


@kernel
def _fill_words(codes: Codes, words: Words) -> None:
    # numba widens every result to 64 bits; narrow ones fill the vector registers.
    for i in range(len(codes) - WORD + 1):
        word = seen = uint16(0)
        for k in range(WORD):
            code = codes[uint64(i + k)]
            word, seen = uint16(word << 2 | code), uint16(seen | code)
        words[i] = uint16(NO_WORD) if uint16(seen & UNKNOWN) else word


@kernel
def _fill_candidates(
    codes: Codes, donors: Positions, acceptors: Positions
) -> tuple[int, int]:
    # Always store, then advance on a match: a branch here would be unpredictable.
    donor_count = acceptor_count = 0
    for i in range(len(codes) - 1):
        pair = codes[i] << 3 | codes[i + 1]
        donors[uint64(donor_count)] = i
        donor_count += pair | 2 == 0o23
        acceptors[uint64(acceptor_count)] = i + 2
        acceptor_count += pair == 0o02
    return donor_count, acceptor_count


@kernel
def sum_words(
    words: Words,
    positions: Positions,
    segments: Segments,
    tables: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Set `sums[segment, site]` to the sum of the segment's table entries.

    A single table serves every segment, and a single row of sums takes their total.
    """
    for first in range(0, len(positions), _TILE):
        some = positions[first : first + _TILE]
        for row in range(len(segments)):
            table, total = tables[row % len(tables)], sums[row % len(sums), first:]
            if row < len(sums):
                for site in range(len(some)):
                    total[site] = 0
            start, count, step = segments[row]
            # Four words a pass spare loads and stores.
            for k in range(0, count - 3, 4):
                for site in range(len(some)):
                    at = some[site] + start + k * step
                    total[site] += (
                        table[words[uint64(at)]]
                        + table[words[uint64(at + step)]]
                        + table[words[uint64(at + 2 * step)]]
                        + table[words[uint64(at + 3 * step)]]
                    )
            for k in range(count - count % 4, count):
                for site in range(len(some)):
                    total[site] += table[words[uint64(some[site] + start + k * step)]]


@kernel
def count_words(
    words: Words,
    positions: Positions,
    weights: NDArray[np.float64],
    first: int,
    last: int,
    counts: NDArray[np.float64],
) -> None:
    """Add each site's weight to `counts` for its words from `first` to `last`."""
    for site in range(len(positions)):
        for at in range(positions[site] + first, positions[site] + last + 1):
            counts[words[uint64(at)]] += weights[site]

"""Cut contigs into pieces and pack the pieces into batches, the unit of work.

Where a contig is cut depends on its length alone and is the same from either end, so
threads, batch sizes, shards and the choice of strand change no result.
"""

from collections.abc import Iterable, Iterator
from copy import copy
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicecombo.core.dna import UNKNOWN, Codes, Contig
from splicecombo.core.words import WORD, Positions

TILE = 2_000_000
HALO = 25_000
"""A piece carries this much of its neighbours as context."""
CHUNK_SIZE = 1_000_000
MIN_GAP = 10
"""A run of this many unknown bases is a gap: no context crosses it."""


class Piece(NamedTuple):
    """Part of a contig. It answers for the junctions from `low` to before `high`."""

    name: str
    length: int
    low: int
    high: int
    start: int
    """Where `codes` start in the contig."""
    codes: Codes


class Places(NamedTuple):
    """Where positions in a batch lie in the genome."""

    piece: NDArray[np.intp]
    offset: NDArray[np.int64]
    owned: NDArray[np.bool_]
    """False in a halo."""


class Batch:
    """Pieces end to end, with enough unknown bases round each to keep them apart."""

    def __init__(self, pieces: list[Piece], flank: int) -> None:
        names, lengths, low, high, start, parts = zip(*pieces, strict=True)
        self.names: tuple[str, ...] = names
        self.lengths: tuple[int, ...] = lengths
        spacer = np.full(max(flank + WORD, MIN_GAP), UNKNOWN, np.uint8)
        joined = [spacer] * (2 * len(parts) + 1)
        joined[1::2] = parts
        self.codes: Codes = np.concatenate(joined)
        self._stretches: NDArray[np.int32] | None = None
        self.low, self.high = np.array(low), np.array(high)
        self._first = np.cumsum([len(part) for part in joined])[:-1:2]
        self.shift = np.array(start) - self._first
        """What to add to a position in each piece to get its offset in the contig."""

    @property
    def bases(self) -> int:
        """About how many bases it answers for."""
        return int((self.high - self.low).sum())

    def with_codes(self, codes: Codes) -> "Batch":
        """Return the same pieces with other bases."""
        batch = copy(self)
        batch.codes, batch._stretches = codes, None
        return batch

    def stretches(self, reverse: bool) -> NDArray[np.int32]:
        """Return the starts and ends of the sequence between gaps, as two rows."""
        if (forward := self._stretches) is None:
            forward = self._stretches = self._find_stretches()
        return len(self.codes) - forward[::-1, ::-1] if reverse else forward

    def _find_stretches(self) -> NDArray[np.int32]:
        unknown = self.codes == UNKNOWN
        changes = np.flatnonzero(unknown[1:] != unknown[:-1]) + 1
        ends, starts = np.r_[0, changes, len(unknown)].reshape(-1, 2).T
        is_gap = starts - ends >= MIN_GAP
        return np.array([starts[is_gap][:-1], ends[is_gap][1:]], np.int32)

    def locate(self, positions: Positions, reverse: bool) -> Places:
        """Place positions on the batch, or on its reverse complement."""
        forward = len(self.codes) - positions if reverse else positions
        piece = np.searchsorted(self._first, forward, side="right") - 1
        offset = forward + self.shift[piece]
        return Places(
            piece, offset, (offset >= self.low[piece]) & (offset < self.high[piece])
        )


def cut_pieces(
    contig: Contig, low: int = 0, high: int | None = None, halo: int = HALO
) -> list[Piece]:
    """Cut the junctions from `low` to before `high` (by default, all) into pieces."""
    name, codes = contig
    length = len(codes)
    high = length + 1 if high is None else min(high, length + 1)
    edges = [low, high]
    if high - low > TILE:
        count = -(-(high - low) // TILE) | 1  # an odd count can be symmetric
        steps = [k * (high - low) // count for k in range(count // 2 + 1)]
        edges = [low + step for step in steps] + [high - step for step in steps[::-1]]
    return [
        Piece(
            name, length, a, b, start := max(a - halo, 0), codes[start : b - 1 + halo]
        )
        for a, b in pairwise(edges)
        if a < b
    ]


def pack_batches(
    contigs: Iterable[list[Piece]], flank: int, chunk_size: int = CHUNK_SIZE
) -> Iterator[Batch]:
    """Pack each contig's pieces, in order, into batches of about `chunk_size` bases."""
    waiting: list[Piece] = []
    size = 0
    for pieces in contigs:
        for number in range(len(pieces)):
            waiting.append(pieces[number])
            size += len(waiting[-1].codes) + flank
            if size >= chunk_size:
                yield Batch(waiting, flank)
                waiting, size = [], 0
        # Let go of a long contig before the next is read.
        if waiting and waiting[-1].length > TILE:
            yield Batch(waiting, flank)
            waiting, size = [], 0
        del pieces
    if waiting:
        yield Batch(waiting, flank)

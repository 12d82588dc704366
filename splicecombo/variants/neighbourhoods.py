"""Cut out the sequence that some edits can act on, and nothing else.

Edits that lie close together share one stretch of the reference. Each has a window of
its own for its ALT sequence, just wide enough to rescore the sites that it changes.
"""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicecombo.core.dna import UNKNOWN
from splicecombo.core.strand import Strand
from splicecombo.variants.edits import Edit
from splicecombo.variants.genes import Gene
from splicecombo.variants.usage import REACH

START, END, PREFIX_END, SUFFIX_START, ALT_START, ALT_END = range(6)
"""The columns of an edit. The last two are places among the ALT windows."""
EDIT, KIND, POSITION, IS_MINOR = range(4)
"""The columns of an annotated site. Its kind is 0 for a donor, 1 for an acceptor."""

_UNKNOWN = bytes([UNKNOWN])
_DINUCLEOTIDE = 2


class Oriented(NamedTuple):
    """Neighbourhoods as their genes read them, 5' to 3'."""

    ref: Strand
    alt: Strand
    edits: NDArray[np.int64]
    known: NDArray[np.int64]
    """The annotated sites in reach of each edit, in the order of the edits."""


class Neighbourhoods:
    """A batch of edits on one strand, from any contigs. It holds on to no contig."""

    def __init__(self, reverse: bool, distance: int, flank: int) -> None:
        self.reverse, self.distance, self.flank = reverse, distance, flank
        self.reach = distance + REACH + _DINUCLEOTIDE
        """Sites further from an edit have no part in its scores."""
        self.changed = min(flank, self.reach)
        """Sites further from an edit need no second score."""
        self.size = 0
        """Bounds the work and the memory that the batch takes, in bases."""
        self._ref, self._alt = bytearray(), bytearray()
        self._edits: list[int] = []
        self._known: list[int] = []
        self._origins: list[int] = []
        self._contig, self._start, self._end = "", 0, 0

    def add(self, contig: str, genome: memoryview, edit: Edit, gene: Gene) -> None:
        """Take an edit; those that come in order of position share their reference."""
        start, end, bases, prefix_end, suffix_start = edit
        ref, alt, reach = self._ref, self._alt, self.reach
        low, high = start - reach - self.flank, end + reach + self.flank
        if contig != self._contig or not self._start <= low <= self._end:
            self._contig, self._start, self._end = contig, low, low
        if high > self._end:
            ref += _cut(genome, self._end, high)
            self._end = high
        origin = len(ref) - self._end
        start, end, margin = start + origin, end + origin, self.changed + self.flank
        alt += ref[start - margin : start]
        at = len(alt)
        alt += bases
        alt += ref[end : end + margin]
        self._edits += (start, end, prefix_end + origin, suffix_start + origin)
        self._edits += (at, at + len(bases))
        if sites := gene.sites:
            first = bisect_left(sites, (edit.start - reach,))
            last = bisect_left(sites, (edit.end + reach + 1,), first)
            for offset, is_acceptor, is_minor in sites[first:last]:
                row = len(self._origins), is_acceptor, offset + origin, is_minor
                self._known += row
        self._origins.append(origin)
        self.size += high - low + len(bases)

    def oriented(self) -> Oriented:
        ref, alt = (
            Strand.read(np.frombuffer(codes, np.uint8), self.reverse)
            for codes in (self._ref, self._alt)
        )
        edits = np.array(self._edits, np.int64).reshape(-1, ALT_END + 1)
        known = np.array(self._known, np.int64).reshape(-1, IS_MINOR + 1)
        if self.reverse:
            lengths = np.repeat([len(self._ref), len(self._alt)], [ALT_START, 2])
            mirrored = [END, START, SUFFIX_START, PREFIX_END, ALT_END, ALT_START]
            edits = np.ascontiguousarray(lengths - edits[:, mirrored])
            known[:, POSITION] = len(self._ref) - known[:, POSITION]
        return Oriented(ref, alt, edits, known)

    def on_contig(self, edit: np.ndarray, base: np.ndarray) -> np.ndarray:
        """Return where in its contig each base of `oriented().ref` lies, from 0."""
        forward = len(self._ref) - 1 - base if self.reverse else base
        return forward - np.array(self._origins)[edit]


def _cut(genome: memoryview, start: int, end: int) -> bytes | memoryview:
    """Return a span, with unknown bases where it runs off the contig."""
    if start >= 0 and end <= len(genome):
        return genome[start:end]
    inside = bytes(genome[max(start, 0) : max(end, 0)])
    return (_UNKNOWN * (min(end, 0) - start) + inside).ljust(end - start, _UNKNOWN)

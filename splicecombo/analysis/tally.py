"""Match listed sites, true sites and candidates over a genome.

Contigs are laid end to end and handled in batches, so that many short ones cost no
more than a long one. A site is one integer: 4 * offset + 2 * reverse + is_donor.
"""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from splicecombo.core.dna import UNKNOWN, Codes, Contig, encode, reverse_complement
from splicecombo.core.regions import merge_spans, within
from splicecombo.core.sites import DONOR, MOTIF_TYPES, MOTIFS
from splicecombo.core.transcripts import Span, Transcript
from splicecombo.formats.sites.readers import Predictions

OUTSIDE = "outside the regions"
MISPLACED = "not on a dinucleotide of their type and strand"

_BLOCK = 1 << 18
_SPACER = np.full(2, UNKNOWN, np.uint8)
_NO_MOTIF = len(MOTIFS)
# Each motif's forward-strand bases on the plus and minus strands: 5 * first + second.
_PAIRS = [
    [int(5 * a + b) for a, b in (encode(motif), reverse_complement(encode(motif)))]
    for motif in MOTIFS
]
# A site's motif, from its last two bits and its pair of bases.
_MOTIF_OF = np.full((4, 25), _NO_MOTIF, np.uint8)
for _motif, _pairs in enumerate(_PAIRS):
    _MOTIF_OF[np.array([0, 2]) + (MOTIF_TYPES[_motif] == DONOR), _pairs] = _motif


class Found(NamedTuple):
    """Distinct sites that lie on their dinucleotide, in order."""

    site: np.ndarray
    motif: np.ndarray
    score: np.ndarray


class Tally:
    """Collects the listed and the true sites, and counts candidates by motif."""

    def __init__(self, rows: Predictions) -> None:
        self.candidates = np.zeros(len(MOTIFS), np.int64)
        self.skipped: Counter[str] = Counter()
        self.starts: dict[str, int] = {}
        """Where each contig starts, end to end."""
        self._rows, self._start, self._end = rows, 0, 0
        self._listed: list[Found] = []
        self._true: list[Found] = []
        self._codes: list[Codes] = []
        self._spans: list[Span] = []
        self._known: list[int] = []
        self._parts: list[tuple[int, int, int, int]] = []

    def add(
        self, contig: Contig, spans: list[Span], known: list[Transcript], rows: range
    ) -> None:
        """Take a contig, the spans to evaluate, its genes and its rows."""
        length = len(contig.codes)
        if length > _BLOCK:  # It goes alone, and is not copied.
            self._flush()
        shift = self._end - self._start
        self.starts[contig.name] = self._end
        self._end += length + len(_SPACER)
        self._codes += contig.codes, _SPACER
        # A span that reaches the end takes in the spacer, and so meets the next one.
        reach = length + len(_SPACER)
        self._spans += (
            (shift + a, shift + min(b, reach)) for a, b in spans if a < length
        )
        self._parts.append((rows.start, len(rows), shift, length))
        for transcript in known:
            left, right = (1, 0) if transcript.strand == "+" else (2, 3)
            for start, end in transcript.introns:
                self._known += 4 * (shift + start) + left, 4 * (shift + end) + right
        if self._end - self._start > _BLOCK:
            self._flush()

    def finish(self) -> tuple[Found, Found]:
        """Return the listed sites and the true sites."""
        self._flush()
        listed, true = (
            Found._make(map(np.concatenate, zip(*parts, strict=True)))
            for parts in (self._listed, self._true)
        )
        return listed, true

    def _flush(self) -> None:
        if not self._parts:
            return
        codes = np.concatenate(self._codes) if self._parts[1:] else self._codes[0]
        self._spans = merge_spans(self._spans)
        self.candidates += _count_candidates(codes, self._spans)
        known = np.array(self._known, np.int64)
        self._true.append(self._locate(codes, known, np.ones(len(known)))[0])
        first, count, shift, length = np.array(self._parts).T
        rows = np.arange(count.sum()) + (first - count.cumsum() + count).repeat(count)
        offset, reverse, is_donor, score = (column[rows] for column in self._rows)
        fits = offset <= length.repeat(count)
        sites = (offset + shift.repeat(count)) * 4 + reverse * 2 + is_donor
        listed, skipped = self._locate(codes, sites[fits], score[fits])
        self._listed.append(listed)
        self.skipped.update(skipped)
        self.skipped[MISPLACED] += int((~fits).sum())
        self._codes, self._spans, self._known, self._parts = [], [], [], []
        self._start = self._end

    def _locate(
        self, codes: Codes, rows: np.ndarray, scores: np.ndarray
    ) -> tuple[Found, dict[str, int]]:
        """Keep the last row of each candidate in the spans, and count the others."""
        sites, last = np.unique(rows[::-1], return_index=True)
        start = (sites >> 2) - 2 * (sites & 1 == sites >> 1 & 1)
        first, second = (codes.take(start + i, mode="clip") for i in (0, 1))
        motifs = _MOTIF_OF[sites & 3, 5 * first + second]
        placed = (motifs != _NO_MOTIF) & (start >= 0) & (start + 2 <= len(codes))
        kept = placed & within(self._spans, start)
        skipped = {
            "repeated": len(rows) - len(sites),
            OUTSIDE: int((placed & ~kept).sum()),
            MISPLACED: int((~placed).sum()),
        }
        in_genome = sites[kept] + 4 * self._start
        return Found(in_genome, motifs[kept], scores[::-1][last[kept]]), skipped


def _count_candidates(codes: Codes, spans: Iterable[Span]) -> list[int]:
    """Count each motif, on both strands, where it starts inside the spans."""
    counts = [0] * len(MOTIFS)
    for start, end in spans:
        for first in range(start, min(end, len(codes)), _BLOCK):
            block = codes[first : min(first + _BLOCK, end) + 1]
            pairs = 5 * block[:-1] + block[1:]
            for motif, wanted in enumerate(_PAIRS):
                counts[motif] += sum(int(np.count_nonzero(pairs == p)) for p in wanted)
    return counts

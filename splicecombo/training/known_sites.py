"""Which candidates of a genome may be learnt from, and which of those are true."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicecombo.core.contig_names import some_names
from splicecombo.core.dna import Contig
from splicecombo.core.errors import InputError
from splicecombo.core.regions import WHOLE, Regions, merge_spans, within
from splicecombo.core.sites import ACCEPTOR, DONOR
from splicecombo.core.transcripts import Span, Transcript
from splicecombo.core.windows import FOLDS
from splicecombo.core.words import Positions
from splicecombo.scan.batches import Batch, Piece, cut_pieces

FALSE, TRUE = 1, 2
"""Marks of a position; 0 is one that may not be used."""

_GENE_MARGIN = 200
# An annotation is sparse if it is this small and its genes cover this little.
_SPARSE_INTRONS = 20_000
_SPARSE_COVER = 0.2
_LOCI = 64
_LOCUS_SIZES = (2_000, 200_000)
_LOCI_A_CONTIG = 2**21 + 1


class Scope(NamedTuple):
    """Where training looks. It travels in the stage files and the model card."""

    regions: dict[str, list] | None
    strand: str
    false_sites: str
    """`sequences` or `genes`."""
    locus_size: int


class KnownSites:
    """The sites of every isoform, and the spans where any other candidate is false."""

    def __init__(self, transcripts: Sequence[Transcript], scope: Scope) -> None:
        self.scope = scope
        self.strands = [
            reverse
            for reverse, other in ((False, "minus"), (True, "plus"))
            if scope.strand != other
        ]
        self.transcripts = _by_contig(transcripts)
        self.number = {name: k for k, name in enumerate(self.transcripts)}
        self._regions = _as_regions(scope.regions)
        self._sites: dict[tuple[str, str, bool], NDArray[np.int64]] = {}
        for name, models in self.transcripts.items():
            for reverse, strand in ((False, "+"), (True, "-")):
                introns = [i for t in models if t.strand == strand for i in t.introns]
                ends = np.array(introns, np.int64).reshape(-1, 2).T
                self._sites[name, DONOR, reverse] = np.unique(ends[int(reverse)])
                self._sites[name, ACCEPTOR, reverse] = np.unique(ends[1 - reverse])

    def count(self, site_type: str) -> int:
        """Return how many annotated sites are in scope, whatever their motif."""
        total = 0
        for name in self.transcripts:
            spans = self.spans(name)
            for reverse in self.strands:
                sites = self._sites[name, site_type, reverse]
                total += int(within(spans, sites).sum())
        return total

    def spans(self, name: str) -> list[Span]:
        """Return the parts of a contig that are in scope."""
        if name not in self.transcripts:
            return []
        spans = [WHOLE] if self._regions is None else self._regions.spans_of(name)
        if self.scope.false_sites == "genes":
            return _intersect(spans, _gene_spans(self.transcripts[name]))
        return spans

    def in_genes(self, contig: np.ndarray, offset: np.ndarray) -> NDArray[np.bool_]:
        """Say which places, given as in `locus`, lie in a gene of either strand."""
        spans = [
            ((number << 32) + max(start, 0), (number << 32) + end)
            for number, models in enumerate(self.transcripts.values())
            for start, end in _gene_spans(models)
        ]
        return within(spans, (contig.astype(np.int64) << 32) + offset)

    def pieces(self, contigs: Iterable[Contig], halo: int) -> Iterator[list[Piece]]:
        """Cut each contig's spans into pieces; the whole genome must be given."""
        seen = set()

        def cut(contig: Contig) -> list[Piece]:
            seen.add(contig.name)
            # Two bases in, a junction's dinucleotide starts inside the span.
            spans = ((start + 2, end) for start, end in self.spans(contig.name))
            return [
                piece for span in spans for piece in cut_pieces(contig, *span, halo)
            ]

        yield from map(cut, contigs)
        if missing := [name for name in self.transcripts if name not in seen]:
            raise InputError(
                f"the transcripts lie on {some_names(missing)}, which the genome "
                "lacks; run splicecombo ingest with this genome first"
            )

    def marks(self, batch: Batch, site_type: str, reverse: bool) -> NDArray[np.uint8]:
        """Mark each position of one strand of a batch `TRUE`, `FALSE` or 0."""
        marks = np.zeros(len(batch.codes) + 1, np.uint8)
        if reverse in self.strands:
            pieces = zip(batch.names, batch.low, batch.high, batch.shift, strict=True)
            for name, low, high, shift in pieces:
                sites = self._sites[name, site_type, reverse]
                marks[low - shift : high - shift] = FALSE
                marks[sites[slice(*np.searchsorted(sites, (low, high)))] - shift] = TRUE
        return marks[::-1] if reverse else marks

    def locus(self, contig: np.ndarray | int, offset: np.ndarray | int) -> np.ndarray:
        """Number the blocks of the genome, given indices into `transcripts`."""
        return (
            np.asarray(contig, np.int64) * _LOCI_A_CONTIG
            + offset // self.scope.locus_size
        )

    def place(
        self, batch: Batch, reverse: bool, positions: Positions
    ) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """Return the contig index and the offset of positions in a batch."""
        piece, offset, _ = batch.locate(positions, reverse)
        return np.array([self.number[n] for n in batch.names], np.int32)[piece], offset

    def folds(self, batch: Batch, reverse: bool, positions: Positions) -> np.ndarray:
        return self.locus(*self.place(batch, reverse, positions)) % FOLDS


def choose_scope(
    transcripts: Sequence[Transcript],
    contigs: Iterable[Contig],
    regions: Regions | None,
    strand: str,
    false_sites: str,
) -> tuple[Scope, list[list]]:
    """Settle `false_sites="auto"` and the size of loci; also list the regions in scope.

    Where only a few genes are known, the sequence between them is full of real sites
    that are not annotated, so false sites are taken from the known genes alone.
    """
    by_contig = _by_contig(transcripts)
    whole: dict[str, list[Span]] = {}
    for name, length in map(
        _size, contigs if regions is None else regions.select(contigs)
    ):
        if name in by_contig:
            spans = [WHOLE] if regions is None else regions.spans_of(name)
            whole[name] = _intersect(spans, [(0, length)])
    genes = {
        k: _intersect(spans, _gene_spans(by_contig[k])) for k, spans in whole.items()
    }
    if not _bases(genes):
        place = "the genome" if regions is None else "the regions"
        raise InputError(
            f"no transcript lies in {place}; they lie on {some_names(by_contig)}"
        )
    if false_sites == "auto":
        introns = {
            (t.contig, i) for k in whole for t in by_contig[k] for i in t.introns
        }
        is_sparse = _bases(genes) < _SPARSE_COVER * _bases(whole)
        false_sites = (
            "genes" if is_sparse and len(introns) < _SPARSE_INTRONS else "sequences"
        )
    size = int(np.clip(_bases(genes) // _LOCI, *_LOCUS_SIZES))
    given = (
        None
        if regions is None
        else {k: list(map(list, v)) for k, v in regions.spans.items()}
    )
    listed = [[name, *span] for name, spans in whole.items() for span in spans]
    return Scope(given, strand, false_sites, size), listed


def _size(contig: Contig) -> tuple[str, int]:
    return contig.name, len(contig.codes)


def _bases(spans: dict[str, list[Span]]) -> int:
    return sum(end - start for parts in spans.values() for start, end in parts)


def _as_regions(spans: dict[str, list] | None) -> Regions | None:
    if spans is None:
        return None
    return Regions({name: [(a, b) for a, b in parts] for name, parts in spans.items()})


def _by_contig(transcripts: Iterable[Transcript]) -> dict[str, list[Transcript]]:
    grouped = defaultdict(list)
    for transcript in transcripts:
        grouped[transcript.contig].append(transcript)
    return dict(grouped)


def _gene_spans(transcripts: Iterable[Transcript]) -> list[Span]:
    return merge_spans(
        (t.exons[0][0] - _GENE_MARGIN, t.exons[-1][1] + _GENE_MARGIN)
        for t in transcripts
    )


def _intersect(first: Sequence[Span], second: Sequence[Span]) -> list[Span]:
    """Return what two sorted lists of disjoint spans share."""
    shared, i, j = [], 0, 0
    while i < len(first) and j < len(second):
        start, end = max(first[i][0], second[j][0]), min(first[i][1], second[j][1])
        if start < end:
            shared.append((start, end))
        i, j = (i + 1, j) if first[i][1] < second[j][1] else (i, j + 1)
    return shared

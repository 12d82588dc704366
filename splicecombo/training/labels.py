"""Which candidates of a genome are true, which are false, and which are unknown."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from splicecombo.core.contig_names import some_names
from splicecombo.core.dna import Contig
from splicecombo.core.errors import InputError
from splicecombo.core.labels import Label
from splicecombo.core.regions import WHOLE, merge_spans, within
from splicecombo.core.signature import WordTally
from splicecombo.core.sites import ACCEPTOR, DONOR
from splicecombo.core.transcripts import Span, Transcript
from splicecombo.core.windows import FOLDS
from splicecombo.core.words import Positions
from splicecombo.formats.genomes.reader import read_genome
from splicecombo.genefinder.genetic_code import CodeTally
from splicecombo.model.settings import Scope, Settings
from splicecombo.scan.batches import Batch, Piece, cut_pieces
from splicecombo.scan.sample import sample_genome

Key = tuple[str, str, bool]
"""A contig, a site type, and whether the strand is the reverse one."""
Offsets = Mapping[Key, NDArray[np.int64]]
"""Sorted offsets of sites."""

_GENE_MARGIN = 200
# An annotation is sparse if it is this small and its genes cover this little.
_SPARSE_INTRONS = 20_000
_SPARSE_COVER = 0.2
_LOCI = 64
_LOCUS_SIZES = (2_000, 200_000)
_LOCI_A_CONTIG = 2**21 + 1
_NO_SITES: Offsets = {}
_NONE = np.empty(0, np.int64)


class Labels:
    """The sites of every isoform are true. Other candidates in scope are false, unless
    they are `added` to the true ones. All else is unknown.
    """

    def __init__(
        self,
        transcripts: Sequence[Transcript],
        settings: Settings,
        added: Offsets = _NO_SITES,
    ) -> None:
        assert settings.scope is not None, "settle_scope comes first"
        self.settings, self.scope = settings, settings.scope
        self.strands = [
            reverse
            for reverse, other in ((False, "minus"), (True, "plus"))
            if settings.strand != other
        ]
        self.known = transcripts
        self.transcripts = _by_contig(transcripts)
        self._spans: dict[str, list[Span]] = {name: [] for name in self.transcripts}
        for name, start, end in self.scope.spans:
            self._spans.setdefault(name, []).append((start, end))
        self.number = {name: k for k, name in enumerate(self._spans)}
        self.true = site_offsets(transcripts)
        for key, offsets in added.items():
            self.true[key] = np.union1d(self.true.get(key, _NONE), offsets)

    def with_false_sites(self, source: str, added: Offsets = _NO_SITES) -> "Labels":
        """Return the same known sites, and any `added`, with another scope."""
        scope = self.scope._replace(false_sites=source)
        return Labels(self.known, self.settings._replace(scope=scope), added)

    def count(self, site_type: str) -> int:
        """Return how many true sites are in scope, whatever their motif."""
        return sum(
            int(within(self.spans(name), offsets).sum())
            for (name, kind, reverse), offsets in self.true.items()
            if kind == site_type and reverse in self.strands
        )

    def spans(self, name: str) -> list[Span]:
        """Return the parts of a contig that are in scope."""
        spans = self._spans.get(name, [])
        if self.scope.false_sites == "genes":
            return _intersect(spans, _gene_spans(self.transcripts.get(name, ())))
        return spans

    def pieces(self, contigs: Iterable[Contig], halo: int) -> Iterator[list[Piece]]:
        """Cut each contig's spans into pieces; the whole genome must be given."""
        seen = set()

        def cut(contig: Contig) -> list[Piece]:
            seen.add(contig.name)
            # Two bases in, a junction's dinucleotide starts inside the span.
            spans = (
                (start + 2, end + (end == len(contig.codes)))
                for start, end in self.spans(contig.name)
            )
            return [p for span in spans for p in cut_pieces(contig, *span, halo)]

        yield from map(cut, contigs)
        if missing := [name for name in self._spans if name not in seen]:
            raise InputError(
                f"the transcripts lie on {some_names(missing)}, which the genome "
                "lacks; run splicecombo ingest with this genome first"
            )

    def of_strand(
        self, batch: Batch, site_type: str, reverse: bool
    ) -> NDArray[np.uint8]:
        """Return the `Label` of each position on one strand of a batch."""
        labels = np.full(len(batch.codes) + 1, Label.UNKNOWN, np.uint8)
        if reverse in self.strands:
            pieces = zip(batch.names, batch.low, batch.high, batch.shift, strict=True)
            for name, low, high, shift in pieces:
                labels[low - shift : high - shift] = Label.FALSE
                sites = self.true.get((name, site_type, reverse), _NONE)
                inside = sites[slice(*np.searchsorted(sites, (low, high)))]
                labels[inside - shift] = Label.TRUE
        return labels[::-1] if reverse else labels

    def locus(self, contig: np.ndarray | int, offset: np.ndarray | int) -> np.ndarray:
        """Number the blocks of the genome, given contigs by `number`."""
        first = np.asarray(contig, np.int64) * _LOCI_A_CONTIG
        return first + offset // self.scope.locus_size

    def place(
        self, batch: Batch, reverse: bool, positions: Positions
    ) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """Return the contig number and the offset of positions in a batch."""
        piece, offset, _ = batch.locate(positions, reverse)
        return np.array([self.number[n] for n in batch.names], np.int32)[piece], offset

    def folds(self, batch: Batch, reverse: bool, positions: Positions) -> np.ndarray:
        return self.locus(*self.place(batch, reverse, positions)) % FOLDS


def site_offsets(transcripts: Iterable[Transcript]) -> dict[Key, NDArray[np.int64]]:
    """Return the ends of the transcripts' introns."""
    introns: dict[tuple[str, bool], list[Span]] = defaultdict(list)
    for transcript in transcripts:
        introns[transcript.contig, transcript.strand == "-"] += transcript.introns
    return {
        (name, site_type, reverse): np.unique(np.array(spans, np.int64)[:, end])
        for (name, reverse), spans in introns.items()
        for site_type, end in ((DONOR, int(reverse)), (ACCEPTOR, 1 - reverse))
        if spans
    }


def check_dinucleotides(site_type: str, found: int, annotated: int) -> None:
    """Refuse labels of which too few lie on a candidate."""
    if found <= annotated / 2:
        raise InputError(
            f"{found:,} of the {annotated:,} annotated {site_type}s in scope have "
            "their dinucleotide; are the transcripts spliced, and of this genome?"
        )


def label_genome(
    genome: Path, transcripts: Sequence[Transcript], settings: Settings
) -> Labels:
    """Put the annotated sequences in scope, and settle the settings left to the data.

    Where only a few genes are known, the sequence between them is full of real sites
    that are not annotated, so false sites are taken from the known genes alone.
    """
    by_contig, regions = _by_contig(transcripts), settings.chosen_regions
    whole: dict[str, list[Span]] = {}
    words, code, contigs = WordTally(), CodeTally(), read_genome(genome)
    for name, codes in contigs if regions is None else regions.select(contigs):
        if name in by_contig:
            spans = [WHOLE] if regions is None else regions.spans_of(name)
            whole[name] = _intersect(spans, [(0, len(codes))])
            for start, end in whole[name]:
                words.add(codes[start:end])
            code.add(codes, by_contig[name])
        del codes  # or two chromosomes would be held while the next is read
    genes = {k: _intersect(v, _gene_spans(by_contig[k])) for k, v in whole.items()}
    if not _bases(genes):
        place = "the genome" if regions is None else "the regions"
        raise InputError(
            f"no transcript lies in {place}; they lie on {some_names(by_contig)}"
        )
    false_sites = settings.false_sites
    if false_sites == "auto":
        introns = {
            (t.contig, i) for k in whole for t in by_contig[k] for i in t.introns
        }
        is_sparse = _bases(genes) < _SPARSE_COVER * _bases(whole)
        is_sparse &= len(introns) < _SPARSE_INTRONS
        false_sites = "genes" if is_sparse else "sequences"
    listed = [[name, *span] for name, spans in whole.items() for span in spans]
    scope = Scope(listed, false_sites, _locus_size(_bases(genes)), words.signature())
    genetic_code = settings.genetic_code or code.recognise()
    return Labels(
        transcripts, settings._replace(scope=scope, genetic_code=genetic_code)
    )


def sample_scope(
    genome: Path, settings: Settings, bases: int
) -> tuple[Settings, list[Piece]]:
    """Put a random sample of the genome in scope; return that sample too."""
    regions = settings.chosen_regions
    sample = sample_genome(read_genome(genome), regions, bases, settings.seed)
    spans = [
        [name, *span]
        for name, pieces in groupby(sample, lambda piece: piece.name)
        for span in merge_spans((piece.low, piece.high) for piece in pieces)
    ]
    size = _locus_size(sum(len(piece.codes) for piece in sample) // 2)
    signature = WordTally(piece.codes for piece in sample).signature()
    return settings._replace(scope=Scope(spans, "sequences", size, signature)), sample


def _locus_size(bases_in_genes: int) -> int:
    return int(np.clip(bases_in_genes // _LOCI, *_LOCUS_SIZES))


def _bases(spans: dict[str, list[Span]]) -> int:
    return sum(end - start for parts in spans.values() for start, end in parts)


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

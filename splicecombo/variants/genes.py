"""The genes that a variant is judged in, each with its own annotated sites."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from splicecombo.core.transcripts import Transcript
from splicecombo.evidence.motifs import intron_motif

_BIN_BITS = 15


class KnownSite(NamedTuple):
    offset: int
    is_acceptor: bool
    is_minor: bool
    """It ends an AT-AC intron, so its dinucleotide is no ordinary candidate's."""


class Gene(NamedTuple):
    """The transcripts of one locus and strand; or, unnamed, a whole strand."""

    name: str
    reverse: bool
    start: int
    end: int
    sites: Sequence[KnownSite] = ()
    """Sorted."""


class Genes:
    """One contig's genes, to look up by position."""

    def __init__(self, transcripts: Iterable[Transcript], genome: memoryview) -> None:
        self._bins: dict[int, list[Gene]] = defaultdict(list)
        for locus in _loci(transcripts):
            gene = _as_gene(locus, genome)
            for bin_ in range(gene.start >> _BIN_BITS, (gene.end >> _BIN_BITS) + 1):
                self._bins[bin_].append(gene)

    def overlapping(self, start: int, end: int) -> list[Gene]:
        """Return the genes that hold any of a span shorter than a bin."""
        first, last = start >> _BIN_BITS, end >> _BIN_BITS
        genes = self._bins.get(first, [])
        if last > first:
            later = self._bins.get(last, [])
            genes = genes + [gene for gene in later if gene.start >> _BIN_BITS == last]
        return [gene for gene in genes if gene.start < end and start < gene.end]


def _loci(transcripts: Iterable[Transcript]) -> list[list[Transcript]]:
    """Join the transcripts that overlap on a strand and name the same gene, or none."""
    loci: list[list[Transcript]] = []
    latest: dict[tuple[str, str], tuple[int, list[Transcript]]] = {}
    for transcript in sorted(transcripts, key=lambda each: each.exons[0][0]):
        key = transcript.gene, transcript.strand
        end, locus = latest.get(key, (0, []))
        if transcript.exons[0][0] >= end:
            loci.append(locus := [])
        locus.append(transcript)
        latest[key] = max(end, transcript.exons[-1][1]), locus
    return loci


def _as_gene(locus: list[Transcript], genome: memoryview) -> Gene:
    first = locus[0]
    reverse = first.strand == "-"
    minor: dict[tuple[int, bool], bool] = {}
    for intron in {(a[1], b[0]) for t in locus for a, b in pairwise(t.exons)}:
        is_minor = intron_motif(genome, intron, first.strand) == "AT-AC"
        for site in zip(intron, (reverse, not reverse), strict=True):
            minor[site] = minor.get(site, False) or is_minor
    return Gene(
        first.gene or min(transcript.name for transcript in locus),
        reverse,
        first.exons[0][0],
        max(transcript.exons[-1][1] for transcript in locus),
        sorted(KnownSite(*site, is_minor) for site, is_minor in minor.items()),
    )

"""Junctions to test with: annotated introns, and those made up from them."""

import numpy as np

from splicecombo.core.dna import Contig
from splicecombo.core.strand import Strand
from splicecombo.core.transcripts import Transcript

Junction = tuple[str, int, int, str]


def annotated(transcripts: list[Transcript]) -> list[Junction]:
    return sorted({(t.contig, *i, t.strand) for t in transcripts for i in t.introns})


def skipping(transcripts: list[Transcript]) -> list[Junction]:
    """Return minor isoforms' junctions, which skip each transcript's second exon."""
    spliced = (t for t in transcripts if len(t.exons) > 2)
    made = {(t.contig, t.exons[0][1], t.exons[2][0], t.strand) for t in spliced}
    return sorted(made.difference(annotated(transcripts)))


def chimeras(
    transcripts: list[Transcript], count: int, shortest: int, longest: int
) -> list[Junction]:
    """Return junctions from a real site of one gene to a real site of another."""
    random, made = np.random.default_rng(0), set()
    spliced = [t for t in transcripts if t.introns]
    starts = np.array([t.exons[0][0] for t in spliced])
    groups = np.unique([t.contig + t.strand for t in spliced], return_inverse=True)[1]
    for row in random.integers(len(spliced), size=50 * count):
        one = spliced[row]
        start = one.introns[random.integers(len(one.introns))][0]
        fits = (groups == groups[row]) & (starts > one.exons[-1][1])
        if len(later := np.flatnonzero(fits & (starts < start + longest))):
            other = spliced[random.choice(later)]
            end = other.introns[random.integers(len(other.introns))][1]
            if shortest <= end - start < longest:
                made.add((one.contig, start, end, one.strand))
        if len(made) == count:
            break
    return sorted(made)


def decoys(contig: Contig, lengths: np.ndarray) -> list[Junction]:
    """Return random pairs of a GT or GC and an AG, at about these distances."""
    donors, acceptors = Strand.read(contig.codes).find_candidates().values()
    starts = np.random.default_rng(0).choice(donors, len(lengths))
    ends = acceptors.take(np.searchsorted(acceptors, starts + lengths), mode="clip")
    pairs = zip(starts.tolist(), ends.tolist(), strict=True)
    return [(contig.name, start, end, "+") for start, end in pairs if start < end]

"""Place junctions on the genome, pool their reads, and give them their strands."""

from collections import Counter
from collections.abc import Iterable, Mapping

from splicecombo.core.transcripts import JUNCTION, Span, Transcript
from splicecombo.evidence.motifs import STRAND_OF, intron_motif
from splicecombo.formats.annotations.gene_models import UNSTRANDED

Written = tuple[int, int, str, bool]
"""The start, end, strand and `exact` of a `JunctionRow`."""

# What to add to a plain list's two numbers, if they are: BED; the intron's first and
# last base from 1 (STAR); the exons' nearest bases from 0 (HISAT2, TopHat) or from 1;
# the intron's first and last base from 0.
_SHIFTS = ((0, 0), (-1, 0), (1, 0), (0, -1), (0, 1))
_MIN_VOTES, _MIN_SHARE = 3, 0.25
_STUB_LENGTH = 20


def readings(codes: memoryview, junction: Written) -> list[str]:
    """Return the forward-strand motif under each meaning that a row may have."""
    start, end, _, exact = junction
    if exact:
        return [intron_motif(codes, (start, end))]
    return [intron_motif(codes, (start + left, end + right)) for left, right in _SHIFTS]


def conventions(rows: Iterable[list[str]]) -> list[int]:
    """Return which meanings a file's plain lists have, from their `readings`.

    The first explains the most rows. Another must explain many of the rest, as when
    the lists of two programs were joined.
    """
    rest = [motifs for motifs in rows if len(motifs) > 1]
    chosen: list[int] = []
    while True:
        votes = [sum(m[i] in STRAND_OF for m in rest) for i in range(len(_SHIFTS))]
        if chosen and max(votes) < max(_MIN_VOTES, _MIN_SHARE * len(rest)):
            return chosen
        chosen.append(votes.index(max(votes)))
        rest = [motifs for motifs in rest if motifs[chosen[-1]] not in STRAND_OF]


def place(junction: Written, motifs: list[str], chosen: list[int]) -> tuple[Span, str]:
    """Return a row's intron and forward-strand motif, by its file's `conventions`."""
    start, end, _, exact = junction
    if exact:
        return (start, end), motifs[0]
    index = next((i for i in chosen if motifs[i] in STRAND_OF), chosen[0])
    return (start + _SHIFTS[index][0], end + _SHIFTS[index][1]), motifs[index]


def strand_of(motif: str, reads: Mapping[str, float]) -> str:
    """Return the motif's strand, or else the stated strand with the most reads."""
    if strand := STRAND_OF.get(motif):
        return strand
    stated = Counter({s: n for s, n in reads.items() if s != UNSTRANDED}).most_common()
    tied = len(stated) > 1 and stated[0][1] == stated[1][1]
    return UNSTRANDED if tied or not stated else stated[0][0]


def as_transcript(contig: str, length: int, intron: Span, strand: str) -> Transcript:
    start, end = intron
    left, right = max(start - _STUB_LENGTH, 0), min(end + _STUB_LENGTH, length)
    name = f"{JUNCTION}{contig}:{start + 1}-{end}"
    return Transcript(contig, name, strand, ((left, start), (end, right)))

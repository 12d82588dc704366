"""Check one contig's gene models against its bases."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from operator import itemgetter

from splicecombo.core.dna import Contig
from splicecombo.core.regions import merge_spans
from splicecombo.core.transcripts import Span, Transcript
from splicecombo.evidence.motifs import STRAND_OF, intron_motif
from splicecombo.formats.annotations.gene_models import UNSTRANDED, Coding, GeneModel


@dataclass
class Checked:
    """What some gene models or junctions come to."""

    transcripts: list[Transcript] = field(default_factory=list)
    introns: dict[tuple[int, int, str], str] = field(default_factory=dict)
    """The motif of each distinct start, end and strand."""
    unstranded: set[Span] = field(default_factory=set)
    """Gaps dropped because neither the file nor a motif gave a strand."""
    cuts: set[Span] = field(default_factory=set)
    """Doubtful gaps that were found to be no introns."""
    skipped: Counter[str] = field(default_factory=Counter)
    mended: Counter[str] = field(default_factory=Counter)


def check_models(
    contig: Contig, models: Iterable[GeneModel], min_intron: int
) -> Checked:
    """Mend what the bases can settle, and keep each model's sound introns."""
    result = Checked()
    codes = contig.codes.data
    for model in models:
        exons = merge_spans(model.exons, min_intron)
        if closed := len(model.exons) - len(exons):
            result.mended[f"gaps under {min_intron} nt made exon"] += closed
        if exons[-1][1] > len(codes):
            exons = [(s, min(e, len(codes))) for s, e in exons if s < len(codes)]
            if not exons:
                result.skipped["transcripts past the end of their contig"] += 1
                continue
            result.mended["transcripts cut at the end of their contig"] += 1
        for whole, coding in _readings(model, exons, codes, min_intron, result):
            runs: Iterable[tuple[str, list[Span]]] = [(model.strand, whole)]
            if model.doubtful or model.strand == UNSTRANDED:
                runs = _stranded(model, whole, codes, result)
            for strand, run in runs:
                inside = coding
                if len(run) < len(whole):
                    inside = [c for c in coding if run[0][0] <= c[0] < run[-1][1]]
                cds = _cds(inside, run, strand)
                result.transcripts.append(
                    Transcript(
                        contig.name, model.name, strand, tuple(run), cds, model.gene
                    )
                )
    introns = {
        (a[1], b[0], t.strand) for t in result.transcripts for a, b in pairwise(t.exons)
    }
    result.introns = {key: intron_motif(codes, key[:2], key[2]) for key in introns}
    return result


def _gaps(spans: Sequence[Span] | Sequence[Coding]) -> list[Span]:
    return [(left[1], right[0]) for left, right in pairwise(spans)]


def _readings(
    model: GeneModel,
    exons: list[Span],
    codes: memoryview,
    min_intron: int,
    result: Checked,
) -> list[tuple[list[Span], Sequence[Coding]]]:
    """Give the exons any spliceosomal intron that only the CDS has."""
    coding = model.coding
    if len(coding) < 2 or (known := set(_gaps(exons))).issuperset(_gaps(coding)):
        return [(exons, coding)]

    def is_intron(gap: Span) -> bool:
        strand = STRAND_OF.get(intron_motif(codes, gap))
        return strand is not None and model.strand in (strand, UNSTRANDED)

    mended = exons
    for left, right in pairwise(merge_spans((c[:2] for c in coding), min_intron)):
        start, end = gap = left[1], right[0]
        # A whole exon in the gap means that a CDS row is missing, not an intron.
        if gap in known or any(start <= s and e <= end for s, e in exons):
            continue
        if is_intron(gap) and right[1] <= len(codes):
            covered = merge_spans([*mended, left, right], min_intron)
            mended = [(s, min(e, start)) for s, e in covered if s < start]
            mended += [(max(s, end), e) for s, e in covered if e > end]
    if mended is exons:
        return [(exons, coding)]
    result.mended["transcripts given an intron that only their CDS has"] += 1
    lost = any(map(is_intron, known.difference(_gaps(mended))))
    return [(mended, coding), (exons, ())] if lost else [(mended, coding)]


def _stranded(
    model: GeneModel, exons: list[Span], codes: memoryview, result: Checked
) -> Iterator[tuple[str, list[Span]]]:
    """Yield a transcript on the strand of its motifs, in parts if they disagree."""
    strand = model.strand
    gaps = _gaps(exons)
    strands = [STRAND_OF.get(intron_motif(codes, gap), "") for gap in gaps]
    known = set(strands) - {""}
    if strand == UNSTRANDED and len(known) == 1:
        (strand,) = known
        result.mended["transcripts given the strand of their motifs"] += 1
    if strand == UNSTRANDED and not known:
        (result.cuts if model.doubtful else result.unstranded).update(gaps)
        result.skipped["transcripts with no strand and no motif to give one"] += 1
    elif strand != UNSTRANDED and (not model.doubtful or set(strands) <= {strand}):
        yield strand, exons
    else:
        result.mended["transcripts split at gaps that are no introns"] += 1
        result.cuts.update(gap for gap, s in zip(gaps, strands, strict=True) if not s)
        first = 0
        used: set[int] = set()
        for sign, run in groupby(strands):
            last = first + len(list(run))
            if sign:
                used.update(range(first, last + 1))
                yield sign, exons[first : last + 1]
            first = last
        if model.strand != UNSTRANDED:
            yield from ((strand, [e]) for i, e in enumerate(exons) if i not in used)


def _cds(coding: Sequence[Coding], exons: list[Span], strand: str) -> Span | None:
    """Return the CDS from its first whole codon, or None if it runs past the exons."""
    if not coding:
        return None
    start, _, phase = coding[0]
    _, end, last_phase = max(coding, key=itemgetter(1))
    phase = phase if strand == "+" else last_phase
    if start < exons[0][0] or end > exons[-1][1]:
        return None
    if not phase:
        return start, end
    # The bases to drop may lie on both sides of an intron.
    step = 1 if strand == "+" else -1
    parts = [range(max(s, start), min(e, end))[::step] for s, e in exons[::step]]
    bases = [base for part in parts for base in part[:3]]
    if len(bases) <= phase:
        return None
    return (bases[phase], end) if strand == "+" else (start, bases[phase] + 1)

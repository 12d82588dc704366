"""Check an annotation against its genome, and keep the transcripts that hold up."""

import gc
import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from splicecombo.core.contig_names import ContigMatcher, some_names
from splicecombo.core.dna import LETTERS, Codes, Contig
from splicecombo.core.errors import InputError
from splicecombo.core.regions import merge_spans
from splicecombo.core.transcripts import Span, Transcript
from splicecombo.formats.annotations.gene_models import UNSTRANDED, GeneModels
from splicecombo.formats.annotations.reader import read_annotation
from splicecombo.formats.genomes.reader import read_genome

log = logging.getLogger(__name__)

Annotations = Path | str | Sequence[Path | str]

MIN_INTRON = 20
MIN_READS = 3
SPLICEOSOMAL = ("GT-AG", "GC-AG", "AT-AC")

# Real annotations have over 95% spliceosomal motifs; the wrong assembly has about 1%.
_REFUSED_SHARE = 0.7
_DOUBTED_SHARE = 0.9
_MIN_ODD_INTRONS = 3
_MIN_CONTIG_INTRONS = 20
_COMPLEMENTS = "TGCAN"


@dataclass
class _Checked:
    """What one contig's transcripts come to."""

    transcripts: list[Transcript] = field(default_factory=list)
    motifs: Counter[str] = field(default_factory=Counter)
    """Of distinct introns."""
    unstranded: int = 0
    """Distinct gaps dropped because neither the file nor a motif gave a strand."""
    skipped: Counter[str] = field(default_factory=Counter)
    mended: Counter[str] = field(default_factory=Counter)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Millions of new tuples, none in a cycle, would set off scan after vain scan."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@_collector_paused()
def ingest(
    genome: Path,
    annotations: Annotations,
    *,
    min_intron: int = MIN_INTRON,
    min_reads: int = MIN_READS,
) -> list[Transcript]:
    """Return an annotation's transcripts under the genome's names, in its order.

    Gaps under `min_intron` become exon. A transcript that is only partly usable
    keeps its sound introns, so that none of its sites can be taken for a false one.
    `min_reads` applies to junction files alone. Logs a summary, and raises
    InputError if the two files do not belong together or no intron is left.
    """
    paths = [annotations] if isinstance(annotations, Path | str) else annotations
    models, *others = (read_annotation(Path(path), min_reads) for path in paths)
    for other in others:
        models.transcripts += other.transcripts
        models.skipped += other.skipped
        models.mended += other.mended
    annotation = Path(paths[0])
    by_contig: dict[str, list[Transcript]] = {}
    for transcript in models.transcripts:
        by_contig.setdefault(transcript.contig, []).append(transcript)
    if not by_contig:
        cause = "holds no exon or CDS features, and no usable junctions"
        raise InputError(cause + _reasons(models.skipped), annotation)

    matcher = ContigMatcher(by_contig, revisable=True)
    checked: dict[str, _Checked] = {}
    names = []
    for contig in read_genome(genome):
        names.append(contig.name)
        if (name := matcher.match(contig.name)) is not None:
            checked.pop(name, None)
            checked[name] = _check_contig(contig, by_contig[name], min_intron)
        del contig  # Or two chromosomes would be in memory while the next is read.
    if not checked:
        raise InputError(
            f"shares no contig names with {genome}: it has {some_names(by_contig)}, "
            f"and the genome has {some_names(names)}",
            annotation,
        )
    for name in matcher.missing():
        models.skipped["transcripts on contigs that the genome lacks"] += len(
            by_contig[name]
        )
    if renamed := [pair for pair in matcher.found.items() if pair[0] != pair[1]]:
        log.info(
            "Matched %d contig names loosely, such as %r to %r",
            len(renamed),
            *renamed[0],
        )

    total = _Checked(skipped=models.skipped, mended=models.mended)
    for part in checked.values():
        total.transcripts += part.transcripts
        total.motifs.update(part.motifs)
        total.unstranded += part.unstranded
        total.skipped.update(part.skipped)
        total.mended.update(part.mended)
    _refuse_mismatch(total, genome, annotation)
    _log_summary(total, models, checked)
    return total.transcripts


def intron_motif(codes: Codes | memoryview, intron: Span, strand: str) -> str:
    """Return an intron's end bases as read on its strand, such as `GT-AG`."""
    start, end = intron
    a, b, c, d = codes[start], codes[start + 1], codes[end - 2], codes[end - 1]
    if strand == "+":
        return f"{LETTERS[a]}{LETTERS[b]}-{LETTERS[c]}{LETTERS[d]}"
    return f"{_COMPLEMENTS[d]}{_COMPLEMENTS[c]}-{_COMPLEMENTS[b]}{_COMPLEMENTS[a]}"


def _check_contig(
    contig: Contig, models: Iterable[Transcript], min_intron: int
) -> _Checked:
    result = _Checked()
    codes = contig.codes.data
    strandless: set[Span] = set()
    for _, name, strand, given, cds in models:
        exons = merge_spans(given, min_intron)
        if len(exons) < len(given):
            result.mended[f"gaps under {min_intron} nt made exon"] += len(given) - len(
                exons
            )
        if exons[-1][1] > len(codes):
            exons = [(s, min(e, len(codes))) for s, e in exons if s < len(codes)]
            if not exons:
                result.skipped["transcripts past the end of their contig"] += 1
                continue
            result.mended["transcripts cut at the end of their contig"] += 1
        transcript = _trimmed(Transcript(contig.name, name, strand, tuple(exons), cds))
        if strand in "+-":
            result.transcripts.append(transcript)
        else:
            result.transcripts += _stranded(transcript, codes, strandless, result)
    result.transcripts.sort(key=lambda t: (t.exons[0][0], t.exons[-1][1], t))
    introns = {(span, t.strand) for t in result.transcripts for span in t.introns}
    result.motifs.update(intron_motif(codes, *intron) for intron in introns)
    result.unstranded = len(strandless)
    return result


def _trimmed(transcript: Transcript) -> Transcript:
    """Forget a CDS that runs past the exons, since its reading frame is then lost."""
    exons, cds = transcript.exons, transcript.cds
    if cds is None or (exons[0][0] <= cds[0] and cds[1] <= exons[-1][1]):
        return transcript
    return transcript._replace(cds=None)


def _stranded(
    transcript: Transcript, codes: memoryview, strandless: set[Span], result: _Checked
) -> Iterator[Transcript]:
    """Give a transcript the strand of its motifs, or split it where they disagree."""
    introns = transcript.introns
    strands = [
        next((s for s in "+-" if intron_motif(codes, intron, s) in SPLICEOSOMAL), "")
        for intron in introns
    ]
    known = set(strands) - {""}
    if transcript.strand == UNSTRANDED:
        strandless.update(i for i in introns if not known)
    if not known:
        result.skipped[
            "transcripts or parts with no strand and no motif to give one"
        ] += 1
    elif len(known) == 1 and (transcript.strand == UNSTRANDED or all(strands)):
        result.mended["transcripts given the strand of their motifs"] += 1
        # The part of a CDS that was spliced in trans has no known reading frame.
        cds = transcript.cds if transcript.strand == UNSTRANDED else None
        yield transcript._replace(strand=known.pop(), cds=cds)
    else:
        result.mended["transcripts split into their sound introns"] += 1
        first = 0
        for strand, run in groupby(strands):
            last = first + len(list(run))
            if strand:
                exons = transcript.exons[first : last + 1]
                yield transcript._replace(strand=strand, exons=exons, cds=None)
            first = last


def _spliceosomal(part: _Checked) -> tuple[int, int]:
    """Return how many introns have a spliceosomal motif, and out of how many."""
    # Introns whose ends lie in a gap or a hard-masked repeat say nothing either way.
    readable = sum(count for motif, count in part.motifs.items() if "N" not in motif)
    return sum(part.motifs[motif] for motif in SPLICEOSOMAL), readable + part.unstranded


def _is_below(part: _Checked, share: float) -> bool:
    good, total = _spliceosomal(part)
    return good < share * total and (total - good >= _MIN_ODD_INTRONS or not good)


def _refuse_mismatch(total: _Checked, genome: Path, annotation: Path) -> None:
    if _is_below(total, _REFUSED_SHARE):
        good, count = _spliceosomal(total)
        cause = (
            f"is it for another assembly than {genome}, or are its positions shifted?"
        )
        if total.motifs["CT-AC"] > 0.2 * count:
            cause = "many read CT-AC, so their strands are the wrong way round"
        raise InputError(
            f"only {good:,} of {count:,} introns ({good / count:.0%}) are GT-AG, GC-AG "
            f"or AT-AC: {cause}",
            annotation,
        )
    if not total.motifs:
        cause = "holds no introns on this genome"
        raise InputError(cause + _reasons(total.skipped + total.mended), annotation)


def _reasons(counts: Counter[str]) -> str:
    listed = "; ".join(f"{reason}: {count:,}" for reason, count in counts.items())
    return f" ({listed})" if listed else ""


def _log_summary(
    total: _Checked, models: GeneModels, checked: dict[str, _Checked]
) -> None:
    introns = total.motifs.total()
    log.info(
        f"Kept {len(total.transcripts):,} transcripts with {introns:,} distinct "
        f"introns on {len(checked):,} contigs, from {models.format}"
    )
    tally = {motif: total.motifs[motif] for motif in SPLICEOSOMAL}
    tally["other"] = introns - sum(tally.values())
    shares = (f"{motif} {n:,} ({n / introns:.1%})" for motif, n in tally.items())
    log.info("  Intron motifs: %s", ", ".join(shares))
    for verb, counts in (("Skipped", total.skipped), ("Mended", total.mended)):
        for reason, count in sorted(counts.items()):
            log.info("  %s %s %s", verb, f"{count:,}", reason)
    odd = [
        name
        for name, part in checked.items()
        if part.motifs.total() >= _MIN_CONTIG_INTRONS
        and _is_below(part, _REFUSED_SHARE)
    ]
    if odd or _is_below(total, _DOUBTED_SHARE):
        log.warning(
            "  Warning: few introns%s are GT-AG; is this the right assembly?",
            f" on {some_names(odd)}" if odd else "",
        )

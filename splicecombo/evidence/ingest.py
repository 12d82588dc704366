"""Check annotations against their genome, and keep the transcripts that hold up."""

import logging
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise
from pathlib import Path

from splicecombo.core.contig_names import ContigMatcher, Lookalikes, some_names
from splicecombo.core.dna import Contig
from splicecombo.core.errors import InputError
from splicecombo.core.transcripts import Span, Transcript
from splicecombo.evidence import junctions
from splicecombo.evidence.genes import Checked, check_models
from splicecombo.evidence.motifs import REVERSED, SPLICEOSOMAL, STRAND_OF, intron_motif
from splicecombo.formats.annotations.gene_models import (
    UNSTRANDED,
    GeneModel,
    GeneModels,
)
from splicecombo.formats.annotations.reader import read_annotation
from splicecombo.formats.genomes.reader import read_genome

log = logging.getLogger(__name__)

Annotations = Path | str | Sequence[Path | str]

MIN_INTRON = 20
MIN_READS = 3

# Real annotations have over 95% spliceosomal motifs; the wrong assembly has about 1%.
_REFUSED_SHARE = 0.7
_DOUBTED_SHARE = 0.9
_MIN_ODD_INTRONS = 3
_MIN_CONTIG_INTRONS = 20
_CUTS_PER_ODD_INTRON = 10
"""Doubtful gaps are often no introns, so they weigh less against an assembly."""
_MAX_UNMATCHED_SHARE = 0.1
_SAMPLE = 100


@dataclass
class _Records:
    """What one file says of one contig, and what the genome makes of it."""

    models: list[GeneModel] = field(default_factory=list)
    reads: dict[junctions.Written, float] = field(default_factory=dict)
    """Infinite for a junction from a format that counts none."""
    contig: str | None = None
    """The genome's name for it."""
    checked: Checked = field(default_factory=Checked)
    motifs: list[list[str]] = field(default_factory=list)
    """The `readings` of each junction."""

    def fit(self, contig: Contig) -> bool:
        """Say whether most of a sample of the introns are spliceosomal on a contig."""
        codes = contig.codes.data
        gaps = ((a[1], b[0]) for m in self.models for a, b in pairwise(m.exons))
        rows = [[intron_motif(codes, gap)] for gap in islice(gaps, _SAMPLE)]
        rows += [junctions.readings(codes, j) for j in islice(self.reads, _SAMPLE)]
        return 2 * sum(not STRAND_OF.keys().isdisjoint(r) for r in rows) > len(rows)


class _Source:
    """One annotation file on its way through the genome."""

    def __init__(self, path: Path) -> None:
        self.path, self.found = path, GeneModels()
        self.records: dict[str, _Records] = defaultdict(_Records)
        for row in read_annotation(path, self.found):
            _, contig, start, end, strand, count, exact = row
            reads, key = self.records[contig].reads, (start, end, strand, exact)
            reads[key] = reads.get(key, 0) + (math.inf if count is None else count)
        for model in self.found.models:
            self.records[model.contig].models.append(model)
        if not self.records:
            cause = "holds no exon or CDS features, and no usable junctions"
            raise InputError(cause + _reasons(self.found.skipped), path)
        self._matcher = ContigMatcher(self.records, revisable=True)
        self._lookalikes = Lookalikes(self.records)

    def check(self, contig: Contig, min_intron: int) -> None:
        """Check the records that name a contig, or that nearly do and fit its bases."""
        match = self._matcher.match(contig.name)
        for name in dict.fromkeys([match, *self._lookalikes.of(contig.name)]):
            if name is None:
                continue
            records = self.records[name]
            if name == match or (records.contig is None and records.fit(contig)):
                codes = contig.codes.data
                records.contig = contig.name
                records.checked = check_models(contig, records.models, min_intron)
                records.motifs = [junctions.readings(codes, j) for j in records.reads]

    def matched(self) -> list[_Records]:
        return [records for records in self.records.values() if records.contig]


def ingest(
    genome: Path | list[Contig],
    annotations: Annotations,
    *,
    min_intron: int = MIN_INTRON,
    min_reads: int = MIN_READS,
) -> list[Transcript]:
    """Return the transcripts of one or more files, with the genome's names and order.

    Gaps under `min_intron` become exon. A transcript that is only partly usable
    keeps its sound introns, so that none of its sites can be taken for a false one.
    `min_reads` applies to a junction's reads in all the files together. Logs a summary,
    and raises InputError if a file is for another genome or no intron is left.

    A list of contigs stands for a part of a genome, which may hold no introns.
    """
    paths = [annotations] if isinstance(annotations, Path | str) else annotations
    # A file that is named twice has no more reads for that.
    distinct = {Path(path).resolve(): Path(path) for path in paths}
    sources = [_Source(path) for path in distinct.values()]
    if not sources:
        raise InputError("no annotation was given")
    lengths: dict[str, int] = {}
    is_part = isinstance(genome, list)
    called = "the genome" if is_part else str(genome)
    for contig in genome if isinstance(genome, list) else read_genome(genome):
        lengths[contig.name] = len(contig.codes)
        for source in sources:
            source.check(contig, min_intron)
        del contig  # Or two chromosomes would be in memory while the next is read.

    notes = Checked()
    for source in () if is_part else sources:
        _refuse_other_names(source, lengths, called)
    _pool_junctions(sources, lengths, min_intron, min_reads, notes)
    by_contig: dict[str, list[Checked]] = defaultdict(list)
    for source in sources:
        _refuse_other_assembly(source, called)
        for records in source.matched():
            by_contig[str(records.contig)].append(records.checked)
            notes.skipped.update(records.checked.skipped)
            notes.mended.update(records.checked.mended)
        notes.skipped.update(source.found.skipped)
        notes.mended.update(source.found.mended)
    kept = {name: _joined(by_contig[name]) for name in lengths if name in by_contig}
    if any(part.introns for part in kept.values()):
        _log_summary(sources, kept, notes)
    elif not is_part:
        cause = "holds no introns on this genome" + _reasons(
            notes.skipped + notes.mended
        )
        raise InputError(cause, ", ".join(str(source.path) for source in sources))
    return [transcript for part in kept.values() for transcript in part.transcripts]


def _refuse_other_names(source: _Source, lengths: dict[str, int], genome: str) -> None:
    """Refuse a file if its records and the genome's sequences are both left over.

    Either alone is usual: one of the two covers a part of the other.
    """
    size = {n: len(r.models) + len(r.reads) for n, r in source.records.items()}
    missing = [name for name, records in source.records.items() if not records.contig]
    used = {records.contig for records in source.matched()}
    spare = [name for name in lengths if name not in used]
    lost = sum(size[name] for name in missing)
    if lost > _MAX_UNMATCHED_SHARE * sum(size.values()) and sum(
        lengths[name] for name in spare
    ) > _MAX_UNMATCHED_SHARE * sum(lengths.values()):
        raise InputError(
            f"shares {'only some' if used else 'no'} contig names with {genome}: it "
            f"has {some_names(missing)}, and the genome has {some_names(spare)}; "
            "rename them, or leave out those that the other file lacks",
            source.path,
        )
    source.found.skipped["transcripts on contigs that the genome lacks"] += sum(
        len(source.records[name].models) for name in missing
    )
    source.found.skipped["junctions on contigs that the genome lacks"] += sum(
        len(source.records[name].reads) for name in missing
    )


def _pool_junctions(
    sources: list[_Source],
    lengths: dict[str, int],
    min_intron: int,
    min_reads: int,
    notes: Checked,
) -> None:
    """Sum each junction's reads over rows, strands and files; keep the sound ones."""
    pool: dict[tuple[str, Span, str], list[tuple[str, float, Checked]]] = {}
    for source in sources:
        chosen = junctions.conventions(m for r in source.matched() for m in r.motifs)
        for records in source.matched():
            for (row, reads), motifs in zip(
                records.reads.items(), records.motifs, strict=True
            ):
                key = (str(records.contig), *junctions.place(row, motifs, chosen))
                pool.setdefault(key, []).append((row[2], reads, records.checked))
    for (contig, (start, end), motif), rows in pool.items():
        reads_on: dict[str, float] = {}
        for stated, reads, _ in rows:
            reads_on[stated] = reads_on.get(stated, 0) + reads
        if sum(reads_on.values()) < min_reads:
            notes.skipped[f"junctions with under {min_reads} reads"] += 1
        elif end - start < min_intron:
            notes.skipped[f"junctions under {min_intron} nt"] += 1
        elif start <= 0 or end >= lengths[contig]:
            notes.skipped["junctions that reach the end of their contig"] += 1
        elif (strand := junctions.strand_of(motif, reads_on)) == UNSTRANDED:
            notes.skipped["junctions with no strand and no motif to give one"] += 1
            for *_, checked in rows:
                checked.unstranded.add((start, end))
        else:
            if reads_on.keys() - {strand, UNSTRANDED}:
                notes.mended["junctions with reads on the wrong strand"] += 1
            transcript = junctions.as_transcript(
                contig, lengths[contig], (start, end), strand
            )
            rows[0][2].transcripts.append(transcript)
            for *_, checked in rows:
                checked.introns[start, end, strand] = (
                    motif if strand == "+" else REVERSED[motif]
                )


def _joined(parts: list[Checked]) -> Checked:
    """Return what several files say of one contig, sorted."""
    whole, *others = parts
    for part in others:
        whole.transcripts += part.transcripts
        whole.introns |= part.introns
        whole.unstranded |= part.unstranded
    whole.transcripts.sort(
        key=lambda t: (
            t.exons[0][0],
            t.exons[-1][1],
            t.name,
            t.strand,
            t.exons,
            t.cds or (),
        )
    )
    return whole


def _motifs(parts: Sequence[Checked]) -> Counter[str]:
    return Counter(motif for part in parts for motif in part.introns.values())


def _spliceosomal(parts: Sequence[Checked]) -> tuple[int, int]:
    """Return how many introns have a spliceosomal motif, and out of how many."""
    motifs = _motifs(parts)
    # Introns whose ends lie in a gap or a hard-masked repeat say nothing either way.
    total = sum(count for motif, count in motifs.items() if "N" not in motif)
    total += sum(len(part.unstranded) for part in parts)
    total += sum(len(part.cuts) for part in parts) // _CUTS_PER_ODD_INTRON
    return sum(motifs[motif] for motif in SPLICEOSOMAL), total


def _is_below(parts: Sequence[Checked], share: float) -> bool:
    good, total = _spliceosomal(parts)
    return good < share * total and (total - good >= _MIN_ODD_INTRONS or not good)


def _refuse_other_assembly(source: _Source, genome: str) -> None:
    parts = [records.checked for records in source.matched()]
    if _is_below(parts, _REFUSED_SHARE):
        good, count = _spliceosomal(parts)
        cause = (
            f"is it for another assembly than {genome}, or are its positions shifted?"
        )
        if _motifs(parts)["CT-AC"] > 0.2 * count:
            cause = "many read CT-AC, so their strands are the wrong way round"
        raise InputError(
            f"only {good:,} of {count:,} introns ({good / count:.0%}) are GT-AG, GC-AG "
            f"or AT-AC: {cause}",
            source.path,
        )


def _reasons(counts: Counter[str]) -> str:
    listed = "; ".join(f"{reason}: {count:,}" for reason, count in (+counts).items())
    return f" ({listed})" if listed else ""


def _log_summary(
    sources: list[_Source], kept: dict[str, Checked], notes: Checked
) -> None:
    parts = list(kept.values())
    motifs = _motifs(parts)
    introns = motifs.total()
    kinds = Counter(t.is_junction for part in parts for t in part.transcripts)
    what = (
        f"{n:,} {'junctions' if lone else 'transcripts'}"
        for lone, n in sorted(kinds.items())
    )
    formats = sorted({name for source in sources for name in source.found.formats})
    log.info(
        f"Kept {' and '.join(what)} with {introns:,} distinct introns on "
        f"{len(kept):,} contigs, from {', '.join(formats)}"
    )
    odd = [
        name
        for name, part in kept.items()
        if len(part.introns) >= _MIN_CONTIG_INTRONS
        and _is_below([part], _REFUSED_SHARE)
    ]
    if odd or _is_below(parts, _DOUBTED_SHARE):
        log.warning(
            "  Warning: few introns%s are GT-AG; is this the right assembly?",
            f" on {some_names(odd)}" if odd else "",
        )
    tally = {motif: motifs[motif] for motif in SPLICEOSOMAL}
    tally["other"] = introns - sum(tally.values())
    shares = (f"{motif} {n:,} ({n / introns:.1%})" for motif, n in tally.items())
    log.info("  Intron motifs: %s", ", ".join(shares))
    for verb, counts in (("Skipped", notes.skipped), ("Mended", notes.mended)):
        for reason, count in sorted((+counts).items()):
            log.info("  %s %s %s", verb, f"{count:,}", reason)
    pairs = {(n, r.contig) for s in sources for n, r in s.records.items() if r.contig}
    if renamed := sorted(pair for pair in pairs if pair[0] != pair[1]):
        log.info(
            "  Matched %d contig names loosely, such as %r to %r",
            len(renamed),
            *renamed[0],
        )

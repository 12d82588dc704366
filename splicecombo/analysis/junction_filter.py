"""Tell an aligner's real junctions from its spurious ones."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from splicecombo.analysis.pair_score import (
    CUTOFF,
    USUAL_READS,
    PairScores,
    score_pairs,
)
from splicecombo.core.contig_names import ContigMatcher, some_names
from splicecombo.core.dna import Contig
from splicecombo.core.errors import InputError
from splicecombo.core.introns import INTRON_MOTIFS, motif_codes
from splicecombo.core.outcome import outcome
from splicecombo.core.tables import named
from splicecombo.evidence import junctions
from splicecombo.evidence.motifs import SPLICEOSOMAL, STRAND_OF
from splicecombo.formats.annotations.gene_models import UNSTRANDED
from splicecombo.formats.annotations.junction_file import (
    JunctionFile,
    copy_lines,
    read_junctions,
)
from splicecombo.formats.output import check_files, open_output, write_table
from splicecombo.formats.tables import Table
from splicecombo.model.model import Model
from splicecombo.scan.junctions import CONTIG, Keys, scan_junctions

log = logging.getLogger(__name__)

Genome = Callable[[], Iterable[Contig]]

# An aligner's raw junctions are mostly spliceosomal; on the wrong assembly, 1% are.
_REFUSED_SHARE, _ENOUGH = 0.1, 20
_STRANDS = np.array([STRAND_OF.get(motif, UNSTRANDED) for motif in INTRON_MOTIFS])
_CANONICAL = np.isin(INTRON_MOTIFS, SPLICEOSOMAL)
_UNREAD = np.array(["N" in motif for motif in INTRON_MOTIFS])


@dataclass(frozen=True, repr=False)
class Filtered(Table):
    """A score, a status and a reason for each row of a junction file, in its order."""

    source: Path = field(kw_only=True)

    def write_kept(self, path: Path | str) -> None:
        """Write the file again without its dropped rows.

        Alignments and transcripts have no such rows: their junctions become intron BED.
        """
        check_files([Path(path)], self.inputs)
        kept = self["status"] == "kept"
        if np.isnan(self["line"]).any():
            rows = (
                (
                    r["contig"],
                    r["start"],
                    r["end"],
                    "intron",
                    int(r["reads"]),
                    r["strand"],
                )
                for r in self.select(kept)
            )
            write_table(Path(path), rows)
        else:
            with open_output(Path(path)) as sink:
                copy_lines(self.source, self["line"][~kept].astype(np.int64), sink)


def filter_junctions(
    model: Model,
    genome: Genome,
    path: Path,
    *,
    min_probability: float = CUTOFF,
    threads: int = 1,
) -> Filtered:
    """Score each junction of a file by its sequence and its reads; log a summary.

    Rows that name one junction pool their reads. A spliceosomal motif decides the
    strand. Raises InputError if the file is for another genome.
    """
    rows = read_junctions(path)
    start, end = _place(rows, genome)
    spans = rows.contig.astype(np.int64) * CONTIG + np.clip([start, end], 0, CONTIG - 1)
    matcher, seen = ContigMatcher(rows.names), []
    numbers = {name: number for number, name in enumerate(rows.names)}

    def number_of(contig: str) -> int | None:
        seen.append(contig)
        return numbers.get(matcher.match(contig) or "")

    evidence = scan_junctions(model, genome(), number_of, spans, threads)
    if not evidence.lengths:
        raise InputError(
            f"shares no contig names with the genome: it has {some_names(rows.names)}, "
            f"and the genome has {some_names(seen)}",
            path,
        )
    lengths = np.array([evidence.lengths.get(n, 0) for n in numbers.values()])
    unknown = lengths[rows.contig] == 0
    outside = ~unknown & ((start <= 0) | (end >= lengths[rows.contig]))
    forward = motif_codes(evidence.bases)
    _refuse_other_assembly(forward[outside | ~_UNREAD[forward]], path)
    strand = np.where(_STRANDS[forward] == UNSTRANDED, rows.strand, _STRANDS[forward])

    pairs = score_pairs(model, evidence, spans, strand == "-")
    pairs = pairs._replace(possible=pairs.possible & ~outside)
    reads = _pooled(spans, rows.reads)
    probability = pairs.probability(np.nan_to_num(reads, nan=USUAL_READS))
    kept = (probability >= min_probability) | unknown
    names = [matcher.found.get(name, name) for name in rows.names]
    columns = {
        "contig": named(names, rows.contig),
        "start": start,
        "end": end,
        "strand": strand.astype(object),
        "probability": probability,
        "status": named(("dropped", "kept"), kept),
        "reason": _reasons(pairs, kept, unknown, outside, min_probability),
        "reads": reads,
        "pair_score": pairs.probability(),
        "motif": named(INTRON_MOTIFS, pairs.motif),
        "donor_probability": pairs.sites[0],
        "acceptor_probability": pairs.sites[1],
        "line": np.where(rows.line > 0, rows.line, np.nan),
    }
    turned = (strand != rows.strand) & (rows.strand != UNSTRANDED)
    _log_summary(rows, columns["reason"], kept, int(turned.sum()), model)
    return Filtered(columns, (path.absolute(),), source=path.absolute())


def _place(rows: JunctionFile, genome: Genome) -> tuple[np.ndarray, np.ndarray]:
    """Return each row's intron. Only a plain list needs the genome to tell."""
    spans = np.array([rows.start, rows.end])
    plain: dict[str, list[int]] = {}
    for row in np.flatnonzero(~rows.exact).tolist():
        plain.setdefault(rows.names[rows.contig[row]], []).append(row)
    matcher, read = ContigMatcher(plain), []
    for contig in genome() if plain else ():
        own, codes = plain.get(matcher.match(contig.name) or "", []), contig.codes.data
        for row, (start, end) in zip(own, spans.T[own].tolist(), strict=True):
            written = start, end, UNSTRANDED, False
            read.append((row, written, junctions.readings(codes, written)))
        del contig, codes  # Or two chromosomes would be in memory at once.
    chosen = junctions.conventions(motifs for *_, motifs in read)
    for row, written, motifs in read:
        spans[:, row] = junctions.place(written, motifs, chosen)[0]
    return spans[0], spans[1]


def _refuse_other_assembly(motifs: np.ndarray, path: Path) -> None:
    good = int((_STRANDS[motifs] != UNSTRANDED).sum())
    if len(motifs) >= _ENOUGH and good < _REFUSED_SHARE * len(motifs):
        raise InputError(
            f"only {good:,} of {len(motifs):,} junctions are GT-AG, GC-AG or AT-AC: is "
            "it for another assembly, or are its positions shifted?",
            path,
        )


def _pooled(spans: Keys, reads: np.ndarray) -> np.ndarray:
    """Return the reads of all the rows of each row's junction; NaN if none counts."""
    order = np.lexsort(spans[::-1])
    group = np.empty(len(order), np.intp)
    group[order] = np.r_[0, np.diff(spans[:, order]).any(0).cumsum()]
    counted = np.bincount(group, ~np.isnan(reads)) > 0
    return np.where(counted, np.bincount(group, np.nan_to_num(reads)), np.nan)[group]


def _reasons(
    pairs: PairScores,
    kept: np.ndarray,
    unknown: np.ndarray,
    outside: np.ndarray,
    cutoff: float,
) -> np.ndarray:
    """Return the first reason that fits each row."""
    sound = pairs.probability() >= 0.5
    fits = {
        "unknown_contig": unknown,
        "outside_contig": outside,
        "too_short": ~pairs.possible,
        "unknown_bases": _UNREAD[pairs.motif],
        "strong_sequence": kept & sound,
        "plausible_sequence": kept & (pairs.probability(1) >= cutoff),
        "supported_by_reads": kept,
        "noncanonical": ~_CANONICAL[pairs.motif],
        "joins_distant_sites": pairs.apart,
        "few_reads": sound | np.isnan(pairs.sites).any(0),
        "weak_donor": pairs.sites[0] <= pairs.sites[1],
        "weak_acceptor": ~kept,
    }
    return named(list(fits), np.argmax(list(fits.values()), 0))


def _log_summary(
    rows: JunctionFile, reasons: np.ndarray, kept: np.ndarray, turned: int, model: Model
) -> None:
    outcome.info(
        f"Kept {kept.sum():,} of {len(kept):,} junctions and dropped "
        f"{(~kept).sum():,}, with the model {model.name}"
    )
    for verb, some in (("Dropped", ~kept), ("Kept", kept)):
        for reason, count in Counter(reasons[some].tolist()).most_common():
            outcome.info(f"  {verb} {count:,}: {reason}")
    if unknown := np.count_nonzero(reasons == "unknown_contig"):
        log.warning(
            f"Warning: {unknown:,} junctions lie on contigs that the genome lacks; "
            "they are kept unjudged"
        )
    if turned:
        log.info(
            f"Judged {turned:,} junctions on their motif's strand, not their row's"
        )
    if not rows.has_rows:
        log.info("The file has no junction rows, so intron BED is written")
    elif rows.found.models:
        log.info(f"Left {len(rows.found.models):,} transcripts in the file, unjudged")
    for reason, count in sorted((+rows.found.skipped).items()):
        log.info(f"Passed over {count:,} {reason}")

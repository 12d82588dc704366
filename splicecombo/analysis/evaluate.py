"""Compare predicted sites with an annotation, over every candidate in the genome."""

import json
import logging
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from splicecombo import __version__
from splicecombo.analysis.metrics import Metrics, Ranking
from splicecombo.core.contig_names import ContigMatcher, some_names
from splicecombo.core.dna import Codes, Contig, encode, reverse_complement
from splicecombo.core.errors import InputError
from splicecombo.core.regions import WHOLE, Regions
from splicecombo.core.sites import ACCEPTOR, DONOR, MOTIF_TYPES, MOTIFS
from splicecombo.core.transcripts import Span, Transcript
from splicecombo.evidence.ingest import MIN_INTRON, MIN_READS, Annotations, ingest
from splicecombo.formats.genomes.reader import read_genome
from splicecombo.formats.output import atomic_folder, write_table
from splicecombo.formats.sites.readers import Predictions, read_predictions

log = logging.getLogger(__name__)

GROUPS = (DONOR, "gc_donor", ACCEPTOR)
"""What the sites of each motif (GT, GC, AG) are reported as."""
PLOTS = ("roc", "precision_recall", "calibration")

_BLOCK = 1 << 18
_NO_MOTIF = len(MOTIFS)
# Each motif's forward-strand bases on the plus and minus strands: 5 * first + second.
_PAIRS = [
    [int(5 * a + b) for a, b in (encode(motif), reverse_complement(encode(motif)))]
    for motif in MOTIFS
]
# A site is one integer, 4 * offset + 2 * reverse + is_donor. This gives its motif from
# those last two bits and its pair of bases.
_MOTIF_OF = np.full((4, 25), _NO_MOTIF, np.uint8)
for _motif, _pairs in enumerate(_PAIRS):
    _MOTIF_OF[np.array([0, 2]) + (MOTIF_TYPES[_motif] == DONOR), _pairs] = _motif


@dataclass(frozen=True)
class Evaluation:
    """The ranking of all candidates of each group; unlisted ones come last."""

    rankings: dict[str, Ranking]
    cutoff: float
    skipped: Counter[str]
    """Rows of the predictions that were left out, by reason."""

    @property
    def metrics(self) -> dict[str, Metrics]:
        """The figures of `donor` (GT), `acceptor` (AG) and `gc_donor`."""
        return {
            group: {
                "true_sites": round(ranking.positives),
                "candidates": round(ranking.positives + ranking.negatives),
                "listed": round(ranking.tp[-1] + ranking.fp[-1]),
                **ranking.summary(self.cutoff),
                "calibration_gap": ranking.calibration_gap(self.cutoff),
            }
            for group, ranking in self.rankings.items()
        }

    def write(self, folder: Path, plot_format: str = "png") -> None:
        """Write the files that `report_files` names."""
        from splicecombo.plots import figures as plots

        metrics = self.metrics
        header = {"schema_version": 1, "software_version": __version__}
        report = header | {
            "cutoff": self.cutoff,
            **metrics,
            "skipped_rows": self.skipped,
        }
        panels = {
            "Donors": {"GT": self.rankings[DONOR]},
            "Acceptors": {"AG": self.rankings[ACCEPTOR]},
        }
        if metrics["gc_donor"]["true_sites"] and metrics["gc_donor"]["listed"]:
            panels["Donors"]["GC"] = self.rankings["gc_donor"]
        rows = [[name, *(m[name] for m in metrics.values())] for name in metrics[DONOR]]
        with atomic_folder(folder) as new:
            as_json, as_table, *images = (new / n for n in report_files(plot_format))
            as_json.write_text(json.dumps(report, indent=2) + "\n")
            write_table(as_table, [["measure", *metrics], *rows])
            plots.plot_roc(images[0], panels)
            plots.plot_precision_recall(images[1], panels)
            plots.plot_calibration(images[2], panels)


def report_files(plot_format: str) -> list[str]:
    """Name the files of a report folder."""
    return ["metrics.json", "metrics.tsv", *(f"{n}.{plot_format}" for n in PLOTS)]


def evaluate(
    genome: Path,
    annotation: Annotations,
    predictions: Path,
    *,
    regions: Regions | None = None,
    cutoff: float = 0.5,
    min_intron: int = MIN_INTRON,
    min_reads: int = MIN_READS,
) -> Evaluation:
    """Rank every GT, GC and AG on both strands; those not listed are negative calls.

    A candidate is true if it ends an intron of any transcript. Scores of `cutoff` or
    more are calls. Of repeated rows, the last counts.
    """
    listed = read_predictions(predictions)
    if not listed:
        log.warning("Warning: %s lists no sites", predictions.name)
    known: dict[str, list[Transcript]] = {}
    for transcript in ingest(
        genome, annotation, min_intron=min_intron, min_reads=min_reads
    ):
        known.setdefault(transcript.contig, []).append(transcript)
    tally = _Tally(regions)
    matcher = ContigMatcher(listed)
    contigs = read_genome(genome)
    for contig in regions.select(contigs) if regions else contigs:
        name = matcher.match(contig.name)
        tally.add(contig, known.get(contig.name, []), listed[name] if name else None)
        del contig  # Or two chromosomes would be in memory while the next is read.
    if missing := matcher.missing():
        if not matcher.found and not regions:
            cause = (
                f"shares no contig names with {genome}: it has {some_names(missing)}"
            )
            raise InputError(cause, predictions)
        reason = _OUTSIDE if regions else "on contigs that the genome lacks"
        tally.skipped[reason] += sum(len(listed[name].offset) for name in missing)
    if tally.skipped[_MISPLACED] > sum(map(len, tally.scores)):
        raise InputError(
            f"most rows are {_MISPLACED}: are they for another assembly, or are their "
            "positions shifted?",
            predictions,
        )
    if not tally.true.any():
        raise InputError(
            "the annotation has no splice sites in the part that is evaluated"
        )
    evaluation = Evaluation(tally.rankings(), cutoff, +tally.skipped)
    _log_summary(evaluation, tally.unannotated)
    return evaluation


_OUTSIDE = "outside the regions"
_MISPLACED = "not on a GT, GC or AG of their type and strand"


class _Tally:
    """Collects listed sites, and counts true sites and candidates, contig by contig."""

    def __init__(self, regions: Regions | None) -> None:
        self.regions = regions
        self.candidates = np.zeros(len(MOTIFS), np.int64)
        self.true = np.zeros(len(MOTIFS), np.int64)
        self.scores = [np.empty(0)]
        self.labels = [np.empty(0, bool)]
        self.motifs = [np.empty(0, np.uint8)]
        self.skipped: Counter[str] = Counter()
        self.unannotated = 0
        """Listed sites on contigs without a known transcript."""

    def add(
        self, contig: Contig, known: list[Transcript], rows: Predictions | None
    ) -> None:
        spans = self.regions.spans_of(contig.name) if self.regions else [WHOLE]
        self.candidates += _count_candidates(contig.codes, spans)
        truth = _true_sites(known)
        if len(truth):
            motifs, inside = self._locate(contig, truth)
            self.true += np.bincount(motifs[inside], minlength=_NO_MOTIF + 1)[
                :_NO_MOTIF
            ]
        if rows is None:
            return
        keys = rows.offset * 4 + rows.reverse * 2 + rows.is_donor
        sites, last = np.unique(keys[::-1], return_index=True)
        motifs, inside = self._locate(contig, sites)
        kept = inside & (motifs != _NO_MOTIF)
        self.skipped["repeated"] += len(keys) - len(sites)
        self.skipped[_OUTSIDE] += int((~inside).sum())
        self.skipped[_MISPLACED] += int((inside & ~kept).sum())
        self.unannotated += 0 if known else int(kept.sum())
        self.scores.append(rows.score[::-1][last[kept]])
        self.labels.append(np.isin(sites[kept], truth, assume_unique=True))
        self.motifs.append(motifs[kept])

    def rankings(self) -> dict[str, Ranking]:
        scores, labels, motifs = map(
            np.concatenate, (self.scores, self.labels, self.motifs)
        )
        rankings = {}
        for motif, group in enumerate(GROUPS):
            rows = motifs == motif
            missed = self.true[motif] - labels[rows].sum()
            rejected = self.candidates[motif] - rows.sum() - missed
            rankings[group] = Ranking(
                np.r_[scores[rows], -np.inf, -np.inf],
                np.r_[labels[rows], True, False],
                np.r_[np.ones(rows.sum()), missed, rejected],
            )
        return {group: rankings[group] for group in (DONOR, ACCEPTOR, "gc_donor")}

    def _locate(
        self, contig: Contig, sites: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return each site's motif, and whether the regions hold it."""
        start = (sites >> 2) - 2 * (sites & 1 == sites >> 1 & 1)
        first, second = (contig.codes.take(start + i, mode="clip") for i in (0, 1))
        motifs = _MOTIF_OF[sites & 3, 5 * first + second]
        motifs[(start < 0) | (start + 2 > len(contig.codes))] = _NO_MOTIF
        if self.regions:
            return motifs, self.regions.covers(contig.name, start)
        return motifs, np.ones(len(sites), bool)


def _true_sites(transcripts: Iterable[Transcript]) -> np.ndarray:
    sites: set[int] = set()
    for transcript in transcripts:
        left, right = (1, 0) if transcript.strand == "+" else (2, 3)
        for start, end in transcript.introns:
            sites.update((4 * start + left, 4 * end + right))
    return np.fromiter(sites, np.int64, len(sites))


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


def _log_summary(evaluation: Evaluation, unannotated: int) -> None:
    for reason, count in evaluation.skipped.items():
        log.info("Skipped %s predicted rows: %s", f"{count:,}", reason)
    if unannotated:
        log.info(
            "%s predicted sites on contigs without known genes count as false; "
            "--regions can leave those out",
            f"{unannotated:,}",
        )
    shown = ("sensitivity", "precision", "mcc", "auroc", "average_precision", "top_k")
    log.info("%-9s %10s  %s", "", "true_sites", "  ".join(f"{n:>6}" for n in shown))
    for group, metrics in evaluation.metrics.items():
        cells = (
            ("NA" if metrics[n] is None else f"{metrics[n]:.4f}").rjust(max(len(n), 6))
            for n in shown
        )
        log.info("%-9s %10d  %s", group, metrics["true_sites"], "  ".join(cells))
    if not any(
        r.thresholds.size and r.thresholds[-1] < 0.1
        for r in evaluation.rankings.values()
    ):
        log.info(
            "No site under 0.1 is listed, which lowers auroc and average_precision; "
            "predict with --min-probability 0 to rank them all"
        )

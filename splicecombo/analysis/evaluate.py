"""Compare predicted sites or introns with an annotation, over a whole genome."""

import json
import logging
from collections import Counter
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from splicecombo import __version__
from splicecombo.analysis.intron_tally import IntronTally
from splicecombo.analysis.metrics import MEANINGS, Metrics, Ranking
from splicecombo.analysis.tally import MISPLACED, OUTSIDE, Found, Tally
from splicecombo.core.contig_names import ContigMatcher, some_names
from splicecombo.core.errors import InputError
from splicecombo.core.outcome import outcome
from splicecombo.core.regions import WHOLE, Regions
from splicecombo.core.sites import ACCEPTOR, DONOR, MOTIF_TYPES, MOTIFS
from splicecombo.core.tables import data_frame
from splicecombo.core.transcripts import Span, Transcript
from splicecombo.evidence.ingest import MIN_INTRON, MIN_READS, Annotations, ingest
from splicecombo.formats.genomes.reader import read_genome
from splicecombo.formats.input import split_rows
from splicecombo.formats.introns.choices import INTRON
from splicecombo.formats.introns.readers import IntronTable, is_intron, parse_introns
from splicecombo.formats.output import atomic_folder, write_table
from splicecombo.formats.sites.provenance import Provenance, read_provenance
from splicecombo.formats.sites.readers import SiteTable, open_predictions, parse_sites

log = logging.getLogger(__name__)

GROUPS = {DONOR: "GT", ACCEPTOR: "AG"} | {
    f"{motif.lower()}_{site_type}": motif
    for motif, site_type in zip(MOTIFS, MOTIF_TYPES, strict=True)
    if motif not in ("GT", "AG")
}
"""The motif that each group of figures is for."""
PLOTS = ("roc", "precision_recall", "calibration")

_RANKED = ("auroc", "average_precision", "top_k")
_MEANINGS = MEANINGS | {
    f"{name}_at_least": f"{name} of the listed sites; a full list could only raise it"
    for name in _RANKED
}
# Every pair of sites is a candidate intron, so the false ones are not counted.
_NEEDS_CANDIDATES = {"candidates", "tn", "specificity", "false_positive_rate"}
_NEEDS_CANDIDATES |= {"accuracy", "mcc", "auroc", "auroc_at_least"}
_INTRON_MEANINGS = {
    name: m.replace("site", INTRON) for name, m in _MEANINGS.items()
} | {
    "true_introns": "Distinct introns of the annotation",
    "listed": "Distinct introns that the predictions list",
}
# A file without weaker sites than this was cut too high to rank a model by.
_FULL_LIST = 0.005
# A stretch without rows was not scanned if so many rows were due at its true sites,
# which must be so many, and such stretches together hold this share of all.
_DUE_ROWS, _GAP_SITES, _GAP_SHARE = 50, 10, 0.02


@dataclass(frozen=True)
class Evaluation:
    """The ranking of all candidates of each group; unlisted ones come last."""

    rankings: dict[str, Ranking]
    cutoff: float
    skipped: Counter[str]
    """Rows of the predictions that were left out, by reason."""
    cut_at: float | None = None
    """The lowest probability listed, if weaker sites have been cut from the file."""
    provenance: Provenance | None = None

    @property
    def metrics(self) -> dict[str, Metrics]:
        """The figures of `donor` (GT), `acceptor` and `gc_donor`, or of `intron`."""
        metrics = {group: self._measure(r) for group, r in self.rankings.items()}
        if INTRON in metrics:
            kept = metrics[INTRON].items()
            metrics[INTRON] = {
                name.replace("site", INTRON): value
                for name, value in kept
                if name not in _NEEDS_CANDIDATES
            }
        return metrics

    def to_pandas(self) -> Any:
        """Return the figures as a `pandas.DataFrame`, with a row for each group."""
        return data_frame(
            {"group": [group]} | {name: [value] for name, value in figures.items()}
            for group, figures in self.metrics.items()
        )

    def _measure(self, ranking: Ranking) -> Metrics:
        listed = round(ranking.tp[-1] + ranking.fp[-1])
        metrics: Metrics = {
            "true_sites": round(ranking.positives),
            "candidates": round(ranking.positives + ranking.negatives),
            "listed": listed,
            **ranking.summary(self.cutoff),
            "calibration_gap": ranking.calibration_gap(self.cutoff),
        }
        for name in _RANKED if self.cut_at else ():
            metrics[f"{name}_at_least"] = metrics[name]
            reached = listed if name == "top_k" else ranking.tp[-1]
            if reached < ranking.positives:
                metrics[name] = None
        return metrics

    def write(self, folder: Path | str, plot_format: str = "png") -> None:
        """Write the files that `report_files` names."""
        from splicecombo.plots import figures as plots

        if plot_format not in plots.FORMATS:
            raise InputError(f"plot_format must be one of {', '.join(plots.FORMATS)}")
        metrics = self.metrics
        known = _INTRON_MEANINGS if INTRON in metrics else _MEANINGS
        meanings = {name: known[name] for name in next(iter(metrics.values()))}
        report = {
            "schema_version": 1,
            "software_version": __version__,
            "cutoff": self.cutoff,
            "cut_at": self.cut_at,
            "scan": self.provenance and self.provenance._asdict(),
            **metrics,
            "skipped_rows": self.skipped,
            "meanings": meanings,
        }
        panels: dict[str, dict[str, Ranking]] = {}
        for group, found in metrics.items():
            kind, motif = group.rpartition("_")[2], GROUPS.get(group, "Listed")
            if group == kind or (found["true_sites"] and found["listed"]):
                title = f"{kind.capitalize()}s"
                title += f", listed from {self.cut_at:.2g} only" if self.cut_at else ""
                panels.setdefault(title, {})[motif] = self.rankings[group]
        rows = [
            [name, *(m[name] for m in metrics.values()), meaning]
            for name, meaning in meanings.items()
        ]
        with atomic_folder(Path(folder)) as new:
            as_json, as_table, *images = (new / n for n in report_files(plot_format))
            as_json.write_text(json.dumps(report, indent=2) + "\n")
            write_table(as_table, [["measure", *metrics, "meaning"], *rows])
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
    cutoff: float | None = None,
    min_intron: int = MIN_INTRON,
    min_reads: int = MIN_READS,
) -> Evaluation:
    """Rank every GT, GC and AG on both strands; those not listed are negative calls.

    A candidate is true if it ends an intron of any transcript. Scores of `cutoff` or
    more are calls. Of repeated rows, the last counts. Raises InputError where the
    figures would mislead, as when much of the genome was never predicted.

    A file of introns is ranked against every annotated intron, with both ends exact.
    """
    provenance, table = read_provenance(predictions), _read(predictions)
    if not table.contigs:
        raise InputError("lists no sites; did the prediction finish?", predictions)
    tally: Tally | IntronTally
    if isinstance(table, SiteTable):
        what, tally, scores = "sites", Tally(table.rows), table.rows.score
    else:
        what, tally, scores = "introns", IntronTally(), table.scores
    are_probabilities = 0 <= scores.min() <= scores.max() <= 1
    if cutoff is None and are_probabilities:
        cutoff = max(0.5, provenance.min_probability if provenance else 0)
    if cause := _unfit_cutoff(cutoff, table, scores, are_probabilities, provenance):
        raise InputError(cause, predictions)
    known: dict[str, list[Transcript]] = {}
    for transcript in ingest(
        genome, annotation, min_intron=min_intron, min_reads=min_reads
    ):
        known.setdefault(transcript.contig, []).append(transcript)

    scanned = provenance.regions if provenance else None
    matcher = ContigMatcher({**(scanned or {}), **table.contigs})
    contigs, unannotated = read_genome(genome), 0
    for contig in regions.select(contigs) if regions else contigs:
        name = matcher.match(contig.name) or ""
        spans = regions.spans_of(contig.name) if regions else [WHOLE]
        if scanned is not None:
            spans = _overlap(spans, scanned.get(name, []))
        rows: Any = table.contigs.get(name, range(0))
        tally.add(contig, spans, known.get(contig.name, []), rows)
        unannotated += 0 if contig.name in known else len(rows)
        del contig  # Or two chromosomes would be in memory while the next is read.
    if isinstance(tally, Tally):
        listed, true = tally.finish()
        rankings = _rankings(listed, true, tally.candidates)
        misplaced = tally.skipped[MISPLACED] > len(listed.site)
    else:
        listed, true, ranking = tally.finish()
        rankings, misplaced = {INTRON: ranking}, 2 * tally.misplaced > len(listed.score)
    if missing := matcher.missing():
        if not matcher.found and not regions:
            cause = (
                f"shares no contig names with {genome}: it has {some_names(missing)}"
            )
            raise InputError(cause, predictions)
        reason = OUTSIDE if regions else "on contigs that the genome lacks"
        tally.skipped[reason] += sum(len(table.contigs.get(n, ())) for n in missing)
    if misplaced:
        raise InputError(
            f"most rows are {MISPLACED}: are they for another assembly, or are their "
            "positions shifted?",
            predictions,
        )
    if not len(listed.site):
        raise InputError(f"lists no {what} in the regions", predictions)
    if not len(true.site):
        raise InputError("the annotation has no splice sites in the part evaluated")
    if scanned is None and (cause := _unscanned(listed, true, tally.starts)):
        raise InputError(cause, predictions)

    if cutoff is None:  # On an unknown scale, call as many sites as are true.
        cutoff = float(np.sort(listed.score)[-len(true.score) :][0])
    lowest = float(scores.min())
    cut_at = lowest if are_probabilities and lowest >= _FULL_LIST else None
    evaluation = Evaluation(rankings, cutoff, +tally.skipped, cut_at, provenance)
    _log_summary(evaluation, what, unannotated)
    return evaluation


def _read(path: Path) -> SiteTable | IntronTable:
    with open_predictions(path) as (first, text):
        if first and is_intron(first[1]):
            return parse_introns(chain([first], split_rows(text, first[0] + 1)), path)
        return parse_sites(first, text, path)


def _unfit_cutoff(
    cutoff: float | None,
    table: SiteTable | IntronTable,
    scores: np.ndarray,
    are_probabilities: bool,
    provenance: Provenance | None,
) -> str | None:
    """Say why the counts at a cut-off would be wrong, if they would."""
    if (
        isinstance(table, SiteTable)
        and table.is_spsc
        and (cutoff is None or 0 < cutoff < 1)
    ):
        return (
            "holds spsc's rounded and capped scores, which understate a model: predict "
            "with --format tsv, or give --cutoff as a whole number on their scale"
        )
    if cutoff is None or not are_probabilities:
        return None
    if not 0 <= cutoff <= 1:
        return "holds probabilities, so --cutoff must be from 0 to 1 (BED's 500 is 0.5)"
    if provenance:
        floor = provenance.min_probability
    else:
        # The file was cut if its scores stop short by as much as 20 of them span.
        scores = np.unique(scores)
        floor = 2 * scores[0] - scores[20] if len(scores) > 100 else 0
    if cutoff < floor:
        return (
            f"lists no site under {scores.min():.2g}, so calls from "
            f"{cutoff:g} cannot be counted: predict with --min-probability 0, or raise "
            "--cutoff"
        )
    return None


def _overlap(spans: list[Span], others: list[Span]) -> list[Span]:
    """Return the spans that two sorted lists of disjoint spans share."""
    shared, reach = [], 0
    for start, end in sorted(spans + others):
        if start < reach:
            shared.append((start, min(end, reach)))
        reach = max(reach, end)
    return shared


def _unscanned(listed: Found, true: Found, starts: dict[str, int]) -> str | None:
    """Describe the stretches that are too bare of rows to have been predicted."""
    gap = np.searchsorted(listed.site, true.site)
    missed = ~np.isin(true.site, listed.site, assume_unique=True)
    sizes = np.bincount(gap[missed], minlength=len(listed.site) + 1)
    rows_per_site = len(listed.site) / max(len(true.site) - sizes.max(), 1)
    bare = (sizes >= _GAP_SITES) & (sizes * rows_per_site >= _DUE_ROWS)
    if sizes[bare].sum() <= _GAP_SHARE * len(true.site):
        return None
    first = int(true.site[missed & (gap == sizes.argmax())][0]) >> 2
    name = next(name for name in reversed(starts) if starts[name] <= first)
    return (
        f"lists nothing in stretches that hold {sizes[bare].sum():,} of the "
        f"{len(true.site):,} true sites, as from {name}:{first - starts[name]:,}; give "
        "--regions the part that was predicted"
    )


def _rankings(listed: Found, true: Found, candidates: np.ndarray) -> dict[str, Ranking]:
    labels = np.isin(listed.site, true.site, assume_unique=True)
    rankings = {}
    for group, bases in GROUPS.items():
        motif = MOTIFS.index(bases)
        rows = listed.motif == motif
        missed = np.count_nonzero(true.motif == motif) - labels[rows].sum()
        rankings[group] = Ranking(
            np.r_[listed.score[rows], -np.inf, -np.inf],
            np.r_[labels[rows], True, False],
            np.r_[np.ones(rows.sum()), missed, candidates[motif] - rows.sum() - missed],
        )
    return rankings


def _log_summary(evaluation: Evaluation, what: str, unannotated: int) -> None:
    for group, metrics in evaluation.metrics.items():
        if metrics[f"true_{what}"]:
            shown = ("sensitivity", "precision", "average_precision")
            figures = (
                f"{name} {'NA' if metrics[name] is None else f'{metrics[name]:.3f}'}"
                for name in shown
            )
            outcome.info(f"{group}: {', '.join(figures)}")
    outcome.info(f"Scores of {evaluation.cutoff:g} or more count as calls")
    if evaluation.cut_at:
        outcome.info(
            f"The file lists no {what[:-1]} under {evaluation.cut_at:.2g}, so it "
            "gives only lower bounds of the ranking measures; predict with "
            "--min-probability 0"
        )
    if scan := evaluation.provenance:
        part = "" if scan.regions is None else "; only its regions were evaluated"
        log.info(f"The {what} come from {scan}{part}")
    for reason, count in evaluation.skipped.items():
        log.info(f"Skipped {count:,} predicted rows: {reason}")
    if unannotated:
        log.info(
            f"{unannotated:,} predicted {what} on contigs without known genes count as "
            "false; --regions can leave those out"
        )

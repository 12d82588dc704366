"""Cross-validate methods on labelled windows, learning everything inside each fold."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from splicecombo.analysis.metrics import Metrics, Ranking
from splicecombo.core.errors import InputError
from splicecombo.core.parallel import ordered_map
from splicecombo.core.progress import with_progress
from splicecombo.core.sites import ACCEPTOR, DONOR
from splicecombo.core.windows import Windows
from splicecombo.formats.windows.layout import dinucleotide_column
from splicecombo.stages.classifier import SpliceSiteClassifier
from splicecombo.stages.folds import Split, make_folds
from splicecombo.stages.methods import Parameters, build_stages, has_setting

log = logging.getLogger(__name__)

PUBLISHED_SENSITIVITY = {DONOR: 0.9725, ACCEPTOR: 0.9651}
"""The means of Maji and Kanrar's Tables 2 and 3."""

# Shorter windows are often alike by chance.
_UNIQUE_WIDTH = 30


@dataclass(frozen=True)
class Protocol:
    """How methods are trained and tested."""

    folds: int = 12
    split: str = "auto"
    """`locus`, `random`, or `auto`: by locus where loci are known."""
    false_ratio: float | None = None
    """Train on at most this many false windows for each true one."""
    threshold: str = "balanced"
    sensitivity: float | None = None
    """Where to read specificity off the ROC curve; None is the published figure."""
    tune: bool = False
    seed: int = 0


class Fold(NamedTuple):
    """The outcome on one set of held-out windows."""

    rows: np.ndarray
    scores: np.ndarray
    """Less the threshold, so that calls are positive."""
    threshold: float
    settings: Parameters
    metrics: Metrics


@dataclass(frozen=True)
class Trial:
    """One method on one site type at one window size."""

    method: str
    flank: int | None
    """None for whole windows."""
    columns: slice
    split: str
    """`locus`, `random` or `given`."""
    tested: Windows
    folds: list[Fold] = field(default_factory=list)

    @property
    def site_type(self) -> str:
        return self.tested.site_type

    @property
    def width(self) -> int:
        return self.columns.stop - self.columns.start

    @property
    def sides(self) -> tuple[int, int]:
        """The bases read before and after the dinucleotide."""
        start = dinucleotide_column(self.site_type, self.tested.junction)
        return start - self.columns.start, self.columns.stop - start - 2

    def over_folds(self, statistic: str) -> Metrics:
        """Return each measure's `mean` or `sd` over the folds where it is defined."""
        summary: Metrics = {}
        for name in self.folds[0].metrics:
            values = [v for f in self.folds if (v := f.metrics[name]) is not None]
            if statistic == "mean":
                summary[name] = float(np.mean(values)) if values else None
            else:
                summary[name] = float(np.std(values, ddof=1)) if values[1:] else None
        return summary

    def pooled(self) -> Ranking:
        """Rank the held-out windows of all folds together."""
        rows = np.concatenate([fold.rows for fold in self.folds])
        scores = np.concatenate([fold.scores for fold in self.folds])
        return Ranking(scores, self.tested.labels[rows], self.tested.weights[rows])


class _Job(NamedTuple):
    trial: Trial
    settings: Parameters
    training: Windows
    training_rows: np.ndarray
    test_rows: np.ndarray


def compare_methods(
    windows: Mapping[str, Windows],
    methods: Sequence[str],
    protocol: Protocol,
    *,
    settings: Parameters | None = None,
    flanks: Sequence[int] = (),
    test: Mapping[str, Windows] | None = None,
    threads: int = 1,
) -> list[Trial]:
    """Run every method on the same folds, for each site type and flank.

    A setting goes to the methods that have it. A flank counts the bases on each side of
    the dinucleotide, as far as the windows reach. Given `test`, there is one fold: all
    of `windows` against it. Metrics count each window by its weight. Results do not
    depend on `threads`.
    """
    chosen = _settings_by_method(methods, settings or {})
    trials: list[Trial] = []
    jobs: list[_Job] = []
    for site_type, training in windows.items():
        tested = training if test is None else _matching(test, training)
        split, parts = _partition(training, None if test is None else tested, protocol)
        log.info(
            "%s: %s true and %s false windows; %s",
            site_type,
            f"{training.labels.sum():,}",
            f"{(~training.labels).sum():,}",
            _describe_split(split, len(parts), len(tested)),
        )
        parts = _without_gc_tests(parts, tested)
        sizes = _reachable(training, flanks)
        for method, own in chosen.items():
            for flank in sizes:
                trial = Trial(method, flank, _columns(training, flank), split, tested)
                trials.append(trial)
                jobs += [_Job(trial, own, training, *part) for part in parts]
    # One BLAS thread a fold keeps the arithmetic the same for any number of threads.
    with threadpool_limits(1):
        folds = ordered_map(lambda job: _run_fold(job, protocol), jobs, threads)
        shown = with_progress(folds, "Cross-validating", "fold", total=len(jobs))
        for job, fold in zip(jobs, shown, strict=True):
            job.trial.folds.append(fold)
    return trials


def _settings_by_method(
    methods: Sequence[str], settings: Parameters
) -> dict[str, dict[str, Any]]:
    chosen = {}
    for method in methods:
        stages = build_stages(method, DONOR, 0)
        chosen[method] = {k: v for k, v in settings.items() if has_setting(stages, k)}
    if unused := set(settings).difference(*chosen.values()):
        raise InputError(f"{min(unused)} is not a setting of {' or '.join(chosen)}")
    return chosen


def _matching(test: Mapping[str, Windows], training: Windows) -> Windows:
    site_type = training.site_type
    if site_type not in test:
        raise InputError(f"the test file has no {site_type} windows")
    shapes = [
        f"{w.codes.shape[1]} nt with the junction after {w.junction}"
        for w in (test[site_type], training)
    ]
    if shapes[0] != shapes[1]:
        raise InputError(
            f"the {site_type} test windows are {shapes[0]}, but the training windows "
            f"are {shapes[1]}"
        )
    return _unseen(test[site_type], training)


def _unseen(test: Windows, training: Windows) -> Windows:
    """Leave out the test windows that are trained on; raise InputError if most are."""

    def places(windows: Windows) -> list[tuple]:
        names = (windows.names[source] for source in windows.source)
        fields = windows.offset.tolist(), windows.reverse.tolist()
        return list(zip(map(bytes, windows.codes), names, *fields, strict=True))

    trained, tested = set(places(training)), places(test)
    shared = alike = np.array([place in trained for place in tested], bool)
    if test.codes.shape[1] >= _UNIQUE_WIDTH:
        bases = {place[0] for place in trained}
        alike = np.array([place[0] in bases for place in tested], bool)
    if 2 * alike.sum() > len(test):
        raise InputError(
            f"{alike.sum():,} of the {len(test):,} {test.site_type} test windows are "
            "also training windows; test on other sequence, or leave out --test"
        )
    if shared.any():
        log.info(f"Skipped {shared.sum():,} test windows that are also trained on")
    return test.select(~shared)


def _reachable(windows: Windows, flanks: Sequence[int]) -> Sequence[int | None]:
    """Return the distinct flanks, each cut to the most that the windows hold."""
    start = dinucleotide_column(windows.site_type, windows.junction)
    reach = max(start, windows.codes.shape[1] - start - 2)
    if any(flank > reach for flank in flanks):
        log.warning(
            f"Warning: the {windows.site_type} windows reach only {reach} nt, so "
            f"longer flanks were tested as {reach}"
        )
    return list(dict.fromkeys(min(flank, reach) for flank in flanks)) or (None,)


def _loci(windows: Windows, protocol: Protocol) -> np.ndarray | None:
    known = len(windows) and windows.loci.min() >= 0
    if protocol.split == "locus" and not known:
        raise InputError("these windows have no loci; use --split random")
    return windows.loci if known and protocol.split != "random" else None


def _partition(
    training: Windows, test: Windows | None, protocol: Protocol
) -> tuple[str, list[Split]]:
    loci = _loci(training, protocol)
    if test is not None:
        return "given", [(np.arange(len(training)), np.arange(len(test)))]
    parts = make_folds(training.labels, loci, protocol.folds, protocol.seed)
    return "random" if loci is None else "locus", parts


def _without_gc_tests(parts: list[Split], tested: Windows) -> list[Split]:
    """Test on GT donors only: nearly every GC is an easy false site."""
    is_gc = tested.is_gc
    if is_gc.any():
        log.info("  %s GC donors are left out of the tests", f"{is_gc.sum():,}")
    parts = [(rows, held[~is_gc[held]]) for rows, held in parts]
    if not all(len(held) for _, held in parts):
        raise InputError("a test fold has no GT donors, and GC donors are not tested")
    return parts


def _describe_split(split: str, folds: int, tested: int) -> str:
    if split == "given":
        return f"testing on {tested:,} others"
    return f"{folds} folds " + ("by locus" if split == "locus" else "at random")


def _columns(windows: Windows, flank: int | None) -> slice:
    width = windows.codes.shape[1]
    start = dinucleotide_column(windows.site_type, windows.junction)
    flank = width if flank is None else flank
    return slice(max(start - flank, 0), min(start + 2 + flank, width))


def _thin_false(
    windows: Windows, rows: np.ndarray, protocol: Protocol
) -> tuple[np.ndarray, np.ndarray]:
    """Return training rows and weights; those sampled take on the others' weight."""
    true, false = rows[windows.labels[rows]], rows[~windows.labels[rows]]
    wanted = len(false)
    if protocol.false_ratio is not None:
        wanted = min(wanted, max(round(protocol.false_ratio * len(true)), 1))
    sample = np.random.default_rng(protocol.seed).permutation(false)[:wanted]
    rows = np.sort(np.r_[true, sample])
    scale = np.where(windows.labels[rows], 1, len(false) / max(wanted, 1))
    return rows, windows.weights[rows] * scale


def _run_fold(job: _Job, protocol: Protocol) -> Fold:
    trial, training, test_rows = job.trial, job.training, job.test_rows
    rows, weights = _thin_false(training, job.training_rows, protocol)
    loci = _loci(training, protocol)
    classifier = SpliceSiteClassifier(
        trial.method,
        trial.site_type,
        training.junction - trial.columns.start,
        threshold=protocol.threshold,
        tune=protocol.tune,
        random_state=protocol.seed,
        **job.settings,
    ).fit(
        training.codes[rows, trial.columns],
        training.labels[rows],
        weights,
        None if loci is None else loci[rows],
    )
    tested = trial.tested
    scores = classifier.decision_function(tested.codes[test_rows, trial.columns])
    ranking = Ranking(scores, tested.labels[test_rows], tested.weights[test_rows])
    sensitivity = protocol.sensitivity or PUBLISHED_SENSITIVITY[trial.site_type]
    metrics: Metrics = {
        "true_sites": round(ranking.positives),
        "false_sites": round(ranking.negatives),
        **ranking.summary(float(np.nextafter(0, 1))),
        "specificity_at_sensitivity": specificity_at(ranking, sensitivity),
    }
    return Fold(test_rows, scores, classifier.threshold_, classifier.settings_, metrics)


def specificity_at(ranking: Ranking, sensitivity: float) -> float:
    """Return the best specificity among the cut-offs that reach a sensitivity."""
    false_rates, sensitivities = ranking.roc()
    return float(1 - false_rates[np.argmax(sensitivities >= sensitivity - 1e-12)])

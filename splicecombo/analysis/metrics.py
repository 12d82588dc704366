"""Measures of how well scores separate true sites from false ones.

A `Ranking` takes scores, labels and optional weights (how many candidates each
row stands for). Tied scores share one threshold. A score of minus infinity marks
candidates that are never called: they earn no average precision, and tie in auROC.
A measure that is undefined, such as sensitivity without true sites, is None.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Metrics = dict[str, float | None]

MEANINGS = {
    "true_sites": "Candidates that are real splice sites",
    "false_sites": "Candidates that are not",
    "candidates": "Dinucleotides of this kind, on both strands",
    "listed": "Candidates that the predictions list",
    "tp": "True sites that were called",
    "fp": "False sites that were called",
    "tn": "False sites that were not called",
    "fn": "True sites that were missed",
    "sensitivity": "Share of true sites that were called (recall)",
    "specificity": "Share of false sites that were not called",
    "false_positive_rate": "Share of false sites that were called",
    "precision": "Share of calls that are true",
    "accuracy": "Share judged rightly; near 1 for any method if true sites are rare",
    "f1": "Harmonic mean of sensitivity and precision",
    "mcc": "Correlation of calls with the truth; 0 is chance and 1 perfect",
    "auroc": "Chance that a true site outranks a false one; 0.5 is chance",
    "average_precision": "Mean precision over all cut-offs; best to compare methods by",
    "top_k": "Share of true sites among the k best, where k sites are true",
    "calibration_gap": "Distance of the calls' mean probability from their precision",
    "specificity_at_sensitivity": "Specificity where sensitivity reaches its target",
}


class Confusion(NamedTuple):
    """Counts at one cut-off."""

    tp: float
    fp: float
    tn: float
    fn: float

    def rates(self) -> Metrics:
        """Return Sn, Sp, FPR, precision, accuracy, F1 and MCC."""
        tp, fp, tn, fn = map(float, self)
        spread = math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
        return {
            "sensitivity": _ratio(tp, tp + fn),
            "specificity": _ratio(tn, tn + fp),
            "false_positive_rate": _ratio(fp, tn + fp),
            "precision": _ratio(tp, tp + fp),
            "accuracy": _ratio(tp + tn, tp + fp + tn + fn),
            "f1": _ratio(2 * tp, 2 * tp + fp + fn),
            "mcc": (tp * tn - fp * fn) / spread if spread else 0.0,
        }


class Ranking:
    """True and false calls at each distinct score, from the highest down."""

    def __init__(
        self, scores: ArrayLike, labels: ArrayLike, weights: ArrayLike | None = None
    ) -> None:
        scores, labels = np.asarray(scores, float), np.asarray(labels, bool)
        weights = (
            np.ones(len(scores)) if weights is None else np.asarray(weights, float)
        )
        self.positives = float(weights[labels].sum())
        self.negatives = float(weights[~labels].sum())
        called = (scores > -np.inf) & (weights > 0)
        negated, group = np.unique(-scores[called], return_inverse=True)
        self.thresholds: Floats = -negated
        # Both start with a zero, for the threshold above every score.
        self.tp, self.fp = (
            np.r_[0.0, np.bincount(group, (weights * kind)[called]).cumsum()]
            for kind in (labels, ~labels)
        )

    def confusion(self, cutoff: float) -> Confusion:
        """Count with scores of `cutoff` or more as calls."""
        calls = np.count_nonzero(self.thresholds >= cutoff)
        tp, fp = float(self.tp[calls]), float(self.fp[calls])
        return Confusion(
            tp, fp, max(self.negatives - fp, 0), max(self.positives - tp, 0)
        )

    def roc(self) -> tuple[Floats, Floats]:
        """Return the false positive rate and sensitivity, from (0, 0) to (1, 1)."""
        return (
            np.r_[self.fp / (self.negatives or 1), 1.0],
            np.r_[self.tp / (self.positives or 1), 1.0],
        )

    def precision_recall(self) -> tuple[Floats, Floats]:
        """Return recall and precision at each threshold."""
        return self.tp[1:] / (self.positives or 1), self.tp[1:] / (self.tp + self.fp)[
            1:
        ]

    @property
    def auroc(self) -> float | None:
        false_rate, sensitivity = self.roc()
        area = float(np.trapezoid(sensitivity, false_rate))
        return area if self.positives and self.negatives else None

    @property
    def average_precision(self) -> float | None:
        return _ratio(np.diff(self.tp) @ self.precision_recall()[1], self.positives)

    @property
    def top_k(self) -> float | None:
        """The share of true sites among the best k, where k sites are true."""
        return _ratio(
            np.interp(self.positives, self.tp + self.fp, self.tp), self.positives
        )

    @property
    def holds_probabilities(self) -> bool:
        return bool(np.all((self.thresholds >= 0) & (self.thresholds <= 1)))

    def calibration_gap(self, cutoff: float) -> float | None:
        """Return how far the calls' mean probability is from their precision."""
        if not self.holds_probabilities:
            return None
        called = np.diff(self.tp + self.fp) * (self.thresholds >= cutoff)
        expected = called @ self.thresholds
        return _ratio(abs(expected - self.confusion(cutoff).tp), called.sum())

    def calibration(self, bins: int = 10, least: int = 1) -> tuple[Floats, Floats]:
        """Return the mean probability and the share of true sites in each bin.

        Neighbouring bins are joined until each holds `least` sites.
        """
        which = np.clip(self.thresholds * bins, 0, bins - 1).astype(int)
        sizes = np.diff(self.tp + self.fp)
        total, expected, true = (
            np.bincount(which, values, bins)
            for values in (sizes, sizes * self.thresholds, np.diff(self.tp))
        )
        ends = [bins]
        for start in reversed(range(bins)):
            if total[start : ends[0]].sum() >= least:
                ends.insert(0, start)
        if len(ends) == 1:
            return np.empty(0), np.empty(0)
        total, expected, true = np.add.reduceat(
            [total, expected, true], [0, *ends[1:-1]], axis=1
        )
        return expected / total, true / total

    def summary(self, cutoff: float) -> Metrics:
        """Return the counts and rates at a cut-off, and the measures of ranking."""
        confusion = self.confusion(cutoff)
        return {
            **{name: round(count) for name, count in confusion._asdict().items()},
            **confusion.rates(),
            "auroc": self.auroc,
            "average_precision": self.average_precision,
            "top_k": self.top_k,
        }


def _ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None

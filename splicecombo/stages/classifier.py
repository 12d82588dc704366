"""A whole method as one scikit-learn classifier of windows."""

from contextlib import suppress
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import roc_auc_score, roc_curve
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from splicecombo.core.errors import InputError
from splicecombo.core.forms import sigmoid
from splicecombo.core.sites import DONOR, SITE_TYPES
from splicecombo.formats.windows.layout import find_junction
from splicecombo.local.calibration import Calibration, fit_calibration
from splicecombo.stages.base import (
    BinaryClassifier,
    as_codes,
    case_weights,
    split_classes,
)
from splicecombo.stages.folds import Split, make_folds
from splicecombo.stages.methods import (
    DEFAULT_METHOD,
    METHODS,
    SETTINGS,
    Stages,
    build_stages,
)
from splicecombo.stages.pipeline import (
    extract_features,
    fit_classifier,
    retain_cases,
    score_windows,
)

THRESHOLDS = ("balanced", "mcc", "zero")
_HELD_OUT_ONE_IN = 5


def choose_threshold(
    scores: np.ndarray, labels: np.ndarray, weights: np.ndarray, rule: str
) -> float:
    """Return the cut where sensitivity is nearest specificity, or with the best MCC."""
    fpr, tpr, cuts = roc_curve(
        labels, scores, sample_weight=weights, drop_intermediate=False
    )
    if len(cuts) < 3:
        return float(scores[0])
    # The first and last points call nothing and everything.
    fpr, tpr, midpoints = fpr[1:-1], tpr[1:-1], (cuts[1:-1] + cuts[2:]) / 2
    if rule == "balanced":
        return float(midpoints[np.abs(tpr + fpr - 1).argmin()])
    prior = np.average(labels, weights=weights)
    called = prior * tpr + (1 - prior) * fpr
    # MCC is this ratio times a constant.
    return float(midpoints[((tpr - fpr) / np.sqrt(called * (1 - called))).argmax()])


class SpliceSiteClassifier(BinaryClassifier):
    """Classify equal-width windows, given as strings or as rows of base codes.

    To choose a threshold or settings, `fit` first trains on four fifths of the windows
    and scores the rest; it then trains on them all.

    Args:
        method: A name in `METHODS`.
        site_type: "donor" or "acceptor".
        junction: Bases before the junction; None finds it in the true windows.
        threshold: "balanced" equates sensitivity and specificity; "mcc" maximises that
            coefficient; "zero" keeps the classifier's own and needs no first fit.
        tune: Try the method's grid, a setting at a time, and keep the best by auROC.
            Settings that are given are left alone.
        random_state: Seeds every stage and the held-out fifth.

    The other parameters are those of the stages; None keeps the method's own value.

    Attributes:
        stages_: The fitted encoder, PCA, CBR and classifier.
        settings_: The settings that were given or chosen.
        threshold_: What `decision_function` subtracts from the classifier's score.
        calibration_: The map from that score to log-odds, learnt on the held-out fifth.
    """

    stages_: Stages
    settings_: dict[str, Any]
    junction_: int
    threshold_: float
    calibration_: Calibration

    def __init__(
        self,
        method: str = DEFAULT_METHOD,
        site_type: str = DONOR,
        junction: int | None = None,
        *,
        threshold: str = "balanced",
        tune: bool = False,
        random_state: int = 0,
        n_components: float | None = None,
        rotate: bool | None = None,
        alpha: float | None = None,
        beta: float | None = None,
        learning_rate: float | None = None,
        min_weight: float | None = None,
        learn_weights: bool | None = None,
        cluster: bool | None = None,
        C: float | None = None,
        gamma: float | None = None,
        max_cases: int | None = None,
    ) -> None:
        self.method = method
        self.site_type = site_type
        self.junction = junction
        self.threshold = threshold
        self.tune = tune
        self.random_state = random_state
        self.n_components = n_components
        self.rotate = rotate
        self.alpha = alpha
        self.beta = beta
        self.learning_rate = learning_rate
        self.min_weight = min_weight
        self.learn_weights = learn_weights
        self.cluster = cluster
        self.C = C
        self.gamma = gamma
        self.max_cases = max_cases

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Train; the greater label marks the true sites.

        `sample_weight` is how many candidates each window stands for (see
        `pipeline.case_costs`). Windows that may overlap share a group.
        """
        if self.threshold not in THRESHOLDS or self.site_type not in SITE_TYPES:
            raise ValueError(
                f"choose threshold from {THRESHOLDS}, site_type from {SITE_TYPES}"
            )
        check_consistent_length(X, y, groups)
        codes = as_codes(X)
        self.classes_, labels = split_classes(y)
        weights = case_weights(sample_weight, len(labels))
        loci = None if groups is None else np.unique(groups, return_inverse=True)[1]
        self.n_features_in_ = codes.shape[1]
        if self.junction is None:
            self.junction_ = find_junction(codes[labels], self.site_type)
        else:
            self.junction_ = self.junction

        def train(rows: np.ndarray, settings: dict[str, Any]) -> Stages:
            stages = build_stages(
                self.method,
                self.site_type,
                self.junction_,
                self.random_state,
                **settings,
            )
            true, grouping = labels[rows], None if loci is None else loci[rows]
            features = extract_features(
                stages, codes[rows], true, weights[rows], grouping
            )
            fit_classifier(stages, retain_cases(stages, features, true, weights[rows]))
            return stages

        given = {k: getattr(self, k) for k in SETTINGS if getattr(self, k) is not None}
        self.settings_, self.threshold_ = given, 0.0
        if self._holds_out():
            inner, held = _hold_out(labels, loci, self.random_state)
            best = -1.0
            for change in self._changes(given):
                settings = self.settings_ | change
                try:
                    trial = score_windows(train(inner, settings), codes[held])
                except InputError:
                    if not change:
                        raise
                    continue  # A value on the grid may leave nothing to learn from.
                auroc = roc_auc_score(labels[held], trial, sample_weight=weights[held])
                if auroc > best:
                    best, scores, self.settings_ = auroc, trial, settings
            self.calibration_ = fit_calibration(
                scores, labels[held], weights[held], np.zeros(len(scores), bool)
            )
            if self.threshold != "zero":
                self.threshold_ = choose_threshold(
                    scores, labels[held], weights[held], self.threshold
                )
        self.stages_ = train(np.arange(len(labels)), self.settings_)
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Return each window's score, which is positive where a site is called."""
        check_is_fitted(self, "stages_")
        return score_windows(self.stages_, as_codes(X)) - self.threshold_

    def _holds_out(self) -> bool:
        return self.tune or self.threshold != "zero"

    @available_if(_holds_out)
    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Return each window's probability of being false, and of being true.

        They hold at the weighted share of true sites in training, and `predict` need
        not cut them at a half. `threshold="zero"` holds no windows out, so lacks this.
        """
        scores = self.decision_function(X) + self.threshold_
        log_odds = self.calibration_.apply(scores, np.zeros(len(scores), bool))
        return sigmoid(np.outer(log_odds, [-1.0, 1.0]))

    def _changes(self, given: dict[str, Any]) -> list[dict[str, Any]]:
        """List the changes to try in turn on the best settings so far; first, none."""
        grid = METHODS[self.method].grid if self.tune else {}
        return [{}] + [{k: value} for k in grid if k not in given for value in grid[k]]


def _hold_out(labels: np.ndarray, loci: np.ndarray | None, seed: int) -> Split:
    """Set a fifth aside: whole loci, unless there are too few of them."""
    for grouping in (loci, None):
        with suppress(InputError):
            return make_folds(labels, grouping, _HELD_OUT_ONE_IN, seed)[0]
    raise InputError(
        f"choosing a threshold or settings needs at least {_HELD_OUT_ONE_IN} true and "
        f"{_HELD_OUT_ONE_IN} false training windows"
    )

"""The map from a classifier's scores to probabilities."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicecombo.core.jit import helper, kernel
from splicecombo.core.records import require

_QUANTILES = (0.01, 0.04, 0.1, 0.2, 0.35, 0.5, 0.7, 0.9)
_BINS = 1000
_STIFFNESS = 1.0
_MIN_SLOPE = 0.05
_FAR = 50.0


class Calibration(NamedTuple):
    """A rising, piecewise linear map from a classifier's score to log-odds."""

    scores: NDArray[np.float64]
    log_odds: NDArray[np.float64]
    gc_offset: float
    """Added for GC donors, which have their own prior."""

    def apply(self, scores: np.ndarray, is_gc: np.ndarray) -> NDArray[np.float32]:
        log_odds = np.empty(len(scores), np.float32)
        _calibrate_all(self, scores, is_gc, log_odds)
        return log_odds

    def check(self) -> None:
        scores = self.scores
        matched = scores.ndim == 1 and scores.shape == self.log_odds.shape
        require(matched and len(scores) > 1 and np.diff(scores).all(), "calibration")


@helper
def calibrate(line: Calibration, score: float, is_gc: bool) -> np.float32:
    """Return the log-odds of one site."""
    # With so few knots, counting those below a score is far quicker than a search.
    knots, heights, gc_offset = line
    held, k = min(max(score, knots[0]), knots[-1]), 0
    for inner in range(1, len(knots) - 1):
        k += held >= knots[inner]
    slope = (heights[k + 1] - heights[k]) / (knots[k + 1] - knots[k])
    return np.float32(slope * (held - knots[k]) + heights[k] + gc_offset * is_gc)


@kernel
def _calibrate_all(
    line: Calibration, scores: np.ndarray, is_gc: np.ndarray, log_odds: np.ndarray
) -> None:
    for site in range(len(scores)):
        log_odds[site] = calibrate(line, scores[site], is_gc[site])


def fit_calibration(
    scores: np.ndarray, labels: np.ndarray, weights: np.ndarray, is_gc: np.ndarray
) -> Calibration:
    """Fit a logistic spline that always rises, so that it keeps the ranking.

    The scores must be of cases that the classifier was not fitted on, and the weights
    must restore the real ratio of false to true sites.
    """
    from scipy.optimize import minimize
    from scipy.special import expit

    centre, spread = np.median(scores[labels]), scores[labels].std() + 1e-6
    standard = np.clip((scores - centre) / spread, -_FAR, _FAR)
    inner = np.unique(np.quantile(standard[labels], _QUANTILES))
    knots = np.r_[-_FAR - 1, inner, _FAR + 1]

    # Pooling like cases makes the fit's cost independent of their number.
    cells = np.round(standard * _BINS / 10).astype(np.int64) * 4 + 2 * is_gc + labels
    cells, members = np.unique(cells, return_inverse=True)
    mass = np.bincount(members, weights) / weights[labels].mean()
    values, true = (cells >> 2) * 10 / _BINS, cells & 1
    ramps = np.clip(values[:, None], knots[:-1], knots[1:]) - np.clip(
        0, knots[:-1], knots[1:]
    )
    design = np.c_[ramps, np.ones(len(cells)), cells >> 1 & 1]
    bends = np.diff(np.eye(design.shape[1])[:-2], axis=0)
    penalty = _STIFFNESS * bends.T @ bends + np.diag(
        np.r_[np.full(len(knots), 1e-2), 1]
    )

    def loss(coefficients: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds, pull = design @ coefficients, penalty @ coefficients
        value = (
            mass @ (np.logaddexp(0, log_odds) - true * log_odds)
            + coefficients @ pull / 2
        )
        return value, design.T @ (mass * (expit(log_odds) - true)) + pull

    bounds = [(_MIN_SLOPE, None)] * (len(knots) - 1) + [(None, None)] * 2
    start = np.r_[np.ones(len(knots) - 1), 0, 0]
    *slopes, intercept, gc_offset = minimize(
        loss, start, jac=True, bounds=bounds, method="L-BFGS-B", options={"ftol": 1e-12}
    ).x
    heights = np.r_[0, np.cumsum(slopes * np.diff(knots))]
    heights += intercept - np.interp(0, knots, heights)
    return Calibration(centre + spread * knots, heights, float(gc_offset))

"""Fit the map from a classifier's scores to probabilities."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from splicecombo.model.scorers import Calibration

_QUANTILES = (0.01, 0.04, 0.1, 0.2, 0.35, 0.5, 0.7, 0.9)
_BINS = 1000
_STIFFNESS = 1.0
_MIN_SLOPE = 0.05
_FAR = 50.0


def fit_calibration(
    scores: np.ndarray, labels: np.ndarray, weights: np.ndarray, is_gc: np.ndarray
) -> Calibration:
    """Fit a logistic spline that always rises, so that it keeps the ranking.

    The scores must be of cases that the classifier was not fitted on, and the weights
    must restore the real ratio of false to true sites.
    """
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

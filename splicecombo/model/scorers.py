"""The parts of a model that turn features into probabilities."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicecombo.chain.potentials import Potentials
from splicecombo.core.forms import QuadraticForm
from splicecombo.core.jit import helper, kernel
from splicecombo.local.features import LocalFeatures
from splicecombo.local.gate import Gate

Floats = NDArray[np.float64]

SHORTEST_STRETCH = 1000
"""Sites on a shorter stretch of sequence get their local probability."""
ROOM_EDGES = (100, 300, 1000, 3000, 10_000)
"""Classes of distance to the nearest gap or end, each with its own trust in context."""


def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-np.clip(log_odds, -60, 60)))


class Calibration(NamedTuple):
    """A rising, piecewise linear map from a classifier's score to log-odds."""

    scores: Floats
    log_odds: Floats
    gc_offset: float
    """Added for GC donors, which have their own prior."""

    def apply(self, scores: np.ndarray, is_gc: np.ndarray) -> NDArray[np.float32]:
        log_odds = np.empty(len(scores), np.float32)
        _calibrate_all(self, scores, is_gc, log_odds)
        return log_odds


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


class LocalScorer(NamedTuple):
    """The default method for one site type."""

    gate: Gate
    features: LocalFeatures
    form: QuadraticForm
    calibration: Calibration


class PresetScorer(NamedTuple):
    """One of the papers' methods for one site type."""

    stages: dict[str, Any]
    """The fitted estimators, as `stages.persistence` saves them."""
    calibration: Calibration


class ContextScorer(NamedTuple):
    """The second SVM of one site type."""

    form: QuadraticForm
    calibration: Calibration
    blend: Floats
    """By class of room: the share of the context's change to take, and an offset."""


class Context(NamedTuple):
    """The context stage."""

    floor: float
    """Sites below these local log-odds take no part, and keep their local answer."""
    chain: Potentials
    scorers: dict[str, ContextScorer]

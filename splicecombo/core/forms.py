"""Linear and quadratic forms of features held as (feature, site) arrays.

BLAS would do the same, but its rounding depends on a site's place in the batch.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicecombo.core.jit import helper, kernel
from splicecombo.core.records import require

Features = NDArray[np.float32]

_TILE = 128


class QuadraticForm(NamedTuple):
    """PCA, CBR weights and a degree-2 SVM, collapsed into one function of features."""

    centre: Features
    matrix: Features
    """With z = (features - centre, 1), the score is z' M z; M is upper triangular."""

    def score(self, features: Features) -> Features:
        """Return the score of each column."""
        scores = np.empty(features.shape[1], np.float32)
        # Spare rows and columns let the kernel take four features at a time.
        size = len(self.matrix)
        matrix = np.empty((size, size + 3), np.float32)
        tile = np.empty((size + 5, _TILE), np.float32)
        _quadratic(np.ascontiguousarray(features), self, matrix, tile, scores)
        return scores

    def check(self, size: int) -> None:
        require(self.centre.shape == (size,), "SVM")
        require(self.matrix.shape == (size + 1, size + 1), "SVM")


def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-np.clip(log_odds, -60, 60)))


@helper
def signed_root(value: float) -> float:
    """Shorten both tails, which would otherwise rule a quadratic form."""
    return math.copysign(np.sqrt(abs(value)), value)


def project(features: Features, weights: np.ndarray) -> Features:
    """Return `weights @ features`."""
    result = np.empty((len(weights), features.shape[1]), np.float32)
    if not result.size:  # opening a model asks for sizes, and need not load numba
        return result
    _project(
        np.ascontiguousarray(features),
        np.ascontiguousarray(weights, np.float32),
        result,
    )
    return result


@kernel
def _project(features: Features, weights: Features, result: Features) -> None:
    size, whole, span = len(features), len(features) // 4 * 4, 2 * _TILE
    for first in range(0, features.shape[1], span):
        for output in range(len(weights)):
            total = result[output, first : first + span]
            for k in range(len(total)):
                total[k] = 0
        # Four rows a pass spare loads and stores, and are still added in order.
        for row in range(0, whole, 4):
            w, x = features[row, first:], features[row + 1, first:]
            y, z = features[row + 2, first:], features[row + 3, first:]
            for output in range(len(weights)):
                m, total = weights[output, row:], result[output, first : first + span]
                a, b, c, d = m[0], m[1], m[2], m[3]
                for k in range(len(total)):
                    total[k] = total[k] + a * w[k] + b * x[k] + c * y[k] + d * z[k]
        for row in range(whole, size):
            w = features[row, first:]
            for output in range(len(weights)):
                a, total = weights[output, row], result[output, first : first + span]
                for k in range(len(total)):
                    total[k] += a * w[k]


@kernel
def _quadratic(
    features: Features,
    form: QuadraticForm,
    matrix: Features,
    tile: Features,
    scores: Features,
) -> None:
    # Sites go through in tiles that fit the cache; the inner loops run across sites.
    size, centre = len(matrix), form.centre
    for row in range(size):
        for column in range(size + 3):
            matrix[row, column] = form.matrix[row, column] if column < size else 0
    for row in range(len(tile)):
        for k in range(_TILE):
            tile[row, k] = 1
    inner, total = tile[size + 3], tile[size + 4]
    for first in range(0, len(scores), _TILE):
        count = min(_TILE, len(scores) - first)
        for row in range(size - 1):
            part = features[row, first:]
            for k in range(count):
                tile[row, k] = part[k] - centre[row]
        for k in range(_TILE):
            total[k] = 0
        for row in range(size):
            for k in range(_TILE):
                inner[k] = 0
            for column in range(row, size, 4):
                m, z = matrix[row, column:], tile[column:]
                a, b, c, d = m[0], m[1], m[2], m[3]
                for k in range(_TILE):
                    inner[k] += a * z[0, k] + b * z[1, k] + c * z[2, k] + d * z[3, k]
            for k in range(_TILE):
                total[k] += inner[k] * tile[row, k]
        for k in range(count):
            scores[first + k] = total[k]

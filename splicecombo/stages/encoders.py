"""The papers' encodings of windows: one-hot bases and Markov models.

An encoder takes strings or (windows, width) base codes and returns float32 features.
An unknown base (code 4) is never counted or read as a real one.
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from splicecombo.core.dna import UNKNOWN, Codes
from splicecombo.core.sites import DONOR
from splicecombo.formats.windows.layout import dinucleotide_column
from splicecombo.stages.base import (
    FLOATS,
    BinaryClassifier,
    as_codes,
    blocks,
    case_weights,
    fitted_input,
    split_classes,
)

_BLOCK = 1024
_ONE_HOT = np.eye(UNKNOWN + 1, UNKNOWN, dtype=np.float32)


def one_hot(codes: Codes) -> np.ndarray:
    """Return (windows, width, 4) indicators, all zero for an unknown base."""
    return _ONE_HOT.take(codes, axis=0)


def frequencies(counts: np.ndarray) -> np.ndarray:
    """Turn counts of the four bases, on the last axis, into add-one probabilities."""
    return (counts + 1) / (counts.sum(axis=-1, keepdims=True) + 4)


def markov_model(codes: Codes, weights: np.ndarray, order: int) -> np.ndarray:
    """Return P(base | previous base) by column, with shape (width, 5, 4).

    After an unknown base, and throughout at order 0, that is the column's P(base).
    """
    width = codes.shape[1]
    weights = weights / weights.mean()  # Keeps the pseudocount worth one window.
    counts = np.zeros(width * 25)
    for rows in blocks(len(codes), _BLOCK):
        cells = _cells(codes[rows]).ravel()
        counts += np.bincount(cells, np.repeat(weights[rows], width), len(counts))
    pairs = counts.reshape(width, 5, 5)[:, :, :UNKNOWN]
    pairs[:, UNKNOWN if order else 0 :] = pairs.sum(axis=1, keepdims=True)
    return frequencies(pairs)


def _cells(codes: Codes) -> np.ndarray:
    """Index a flat (column, previous base, base) table."""
    pairs = codes.copy()
    pairs[:, 1:] += 5 * codes[:, :-1]
    pairs[:, 0] += 5 * UNKNOWN
    return pairs + 25 * np.arange(codes.shape[1])


class WindowEncoder(TransformerMixin, BaseEstimator):
    """The interface of the encoders."""

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Learn from labelled windows; `groups` is for encoders that cross-fit."""
        codes = self._check(X, reset=True)
        self._learn(codes, split_classes(y)[1], case_weights(sample_weight, len(codes)))
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Return the features of each window."""
        check_is_fitted(self)
        codes = self._check(X, reset=False)
        features = np.empty((len(codes), self._encode(codes[:0]).shape[1]), np.float32)
        for rows in blocks(len(codes), _BLOCK):
            features[rows] = self._encode(codes[rows])
        return features

    def _check(self, X: ArrayLike, reset: bool) -> Codes:
        if np.asarray(X).dtype.kind in "OUT":
            X = as_codes(X)
        codes = validate_data(self, X, reset=reset, ensure_min_samples=int(reset))
        in_range = codes.min(initial=0) >= 0 and codes.max(initial=0) <= UNKNOWN
        if codes.dtype.kind not in "iu" or not in_range:
            raise ValueError("windows must be base codes: integers from 0 to 4")
        return codes.astype(np.uint8, copy=False)

    def _learn(self, codes: Codes, true: np.ndarray, weights: np.ndarray) -> None:
        raise NotImplementedError

    def _encode(self, codes: Codes) -> np.ndarray:
        raise NotImplementedError


class OneHotBases(WindowEncoder):
    """Li and He's orthogonal coding: four indicators a base, bar the dinucleotide."""

    columns_: np.ndarray

    def __init__(self, junction: int = 70, site_type: str = DONOR) -> None:
        self.junction = junction
        self.site_type = site_type

    def _learn(self, codes: Codes, true: np.ndarray, weights: np.ndarray) -> None:
        start = dinucleotide_column(self.site_type, self.junction)
        self.columns_ = np.setdiff1d(np.arange(codes.shape[1]), [start, start + 1])

    def _encode(self, codes: Codes) -> np.ndarray:
        indicators = one_hot(codes.take(self.columns_, axis=1))
        return indicators.reshape(len(codes), 4 * len(self.columns_))


class MarkovEncoder(WindowEncoder):
    """Each base's probability under a position-specific Markov model of true sites.

    At order 1 this is equation 15 of Maji and Kanrar, which starts at the second base.
    An unknown base gets 1/4.

    Args:
        order: 0 or 1.
        log_odds: Give instead, for every base, the log ratio to the same model of false
            sites; 0 for an unknown base. Their sum is the WMM or WAM score.
    """

    table_: np.ndarray

    def __init__(self, order: int = 1, log_odds: bool = False) -> None:
        self.order = order
        self.log_odds = log_odds

    def _learn(self, codes: Codes, true: np.ndarray, weights: np.ndarray) -> None:
        if self.order not in (0, 1):
            raise ValueError(f"order must be 0 or 1, not {self.order}")
        values = markov_model(codes[true], weights[true], self.order)
        if self.log_odds:
            false = markov_model(codes[~true], weights[~true], self.order)
            values = np.log(values / false)
        neutral = 0 if self.log_odds else 0.25
        self.table_ = np.full((codes.shape[1], 5, 5), neutral, np.float32)
        self.table_[:, :, :UNKNOWN] = values

    def _encode(self, codes: Codes) -> np.ndarray:
        return self.table_.take(_cells(codes))[:, 0 if self.log_odds else self.order :]


class LogOddsSum(BinaryClassifier):
    """The classifier of WMM, WAM and MDD: it adds up the encoder's log-odds."""

    def fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Note the labels; the encoder has already learnt all there is."""
        validate_data(self, X, dtype=FLOATS)
        self.classes_ = split_classes(y)[0]
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Return the log-likelihood ratio of each row."""
        return fitted_input(self, X).sum(axis=1, dtype=np.float64)

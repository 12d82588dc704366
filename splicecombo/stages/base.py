"""What the estimators share: argument checks and the two-class interface."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from splicecombo.core.dna import encode
from splicecombo.core.errors import InputError

FLOATS = [np.float64, np.float32]
"""For `validate_data`: either precision is taken as it is, without a copy."""


def blocks(count: int, size: int) -> Iterator[slice]:
    """Cover `count` rows with consecutive slices."""
    return (slice(start, start + size) for start in range(0, count, size))


def as_codes(X: ArrayLike) -> np.ndarray:
    """Return windows, given as strings or as rows of base codes, as the latter."""
    windows = np.asarray(X)
    if windows.ndim == 2 and windows.dtype.kind in "iu":
        return windows
    texts = windows.ravel().tolist()
    is_text = len(texts) == len(windows) and all(isinstance(t, str) for t in texts)
    if not is_text or len(set(map(len, texts))) != 1:
        raise ValueError("windows must be strings of one length, or rows of base codes")
    return encode("".join(texts)).reshape(len(texts), -1)


def case_weights(sample_weight: ArrayLike | None, count: int) -> NDArray[np.float64]:
    """Return one weight a case: those given, or ones."""
    if sample_weight is None:
        return np.ones(count)
    weights = np.asarray(sample_weight, np.float64)
    if weights.shape != (count,) or not np.all(np.isfinite(weights) & (weights >= 0)):
        raise ValueError(f"sample_weight must be {count} finite numbers, none negative")
    if not weights.any():
        raise ValueError("sample_weight must not be all zero weights")
    return weights


def split_classes(y: ArrayLike | None) -> tuple[np.ndarray, NDArray[np.bool_]]:
    """Return the two labels, sorted, and a mask of the greater: the true sites."""
    y = column_or_1d(y, warn=True)
    check_classification_targets(y)
    classes, index = np.unique(y, return_inverse=True)
    if len(classes) > 2:
        raise ValueError("Only binary classification is supported.")
    if len(classes) < 2:
        raise InputError("training needs true and false sites, but got one class")
    return classes, index == 1


def fitted_input(estimator: BaseEstimator, X: ArrayLike) -> np.ndarray:
    """Check a batch of features, which may be empty, against a fitted estimator."""
    check_is_fitted(estimator)
    return validate_data(estimator, X, reset=False, dtype=FLOATS, ensure_min_samples=0)


class BinaryClassifier(ClassifierMixin, BaseEstimator):
    """A classifier whose `decision_function` is positive for true sites."""

    classes_: np.ndarray

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the label of each row."""
        called = self.decision_function(X) > 0
        return self.classes_[called.astype(np.intp)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

"""The steps that fit and apply a method's stages.

The stage commands run them one at a time; `SpliceSiteClassifier`, and through it
cross-validation, runs them in a row. Each fits its estimators in place.
"""

from typing import Any, NamedTuple

import numpy as np

from splicecombo.core.dna import Codes
from splicecombo.core.errors import InputError
from splicecombo.core.forms import QuadraticForm
from splicecombo.stages.base import blocks
from splicecombo.stages.local_encoder import LocalEncoder
from splicecombo.stages.methods import Stages

_BATCH = 16_384
_MAX_COST = 100
_MAX_FALSE_RATIO = 30
_LEAN = 0.15


class Cases(NamedTuple):
    """What the classifier learns from."""

    rows: np.ndarray
    """Which windows were retained."""
    features: np.ndarray
    labels: np.ndarray
    weights: np.ndarray
    """The summed costs of the windows that each case stands for."""


def extract_features(
    stages: Stages,
    codes: Codes,
    labels: np.ndarray,
    weights: np.ndarray | None = None,
    loci: np.ndarray | None = None,
) -> np.ndarray:
    """Fit the encoder and the PCA; return the windows' float32 features.

    `weights` and `loci` are as in `Windows`; only the encoder uses them.
    """
    groups = loci if loci is not None and loci.min() >= 0 else None
    features = stages.encoder.fit_transform(
        codes, labels, sample_weight=weights, groups=groups
    )
    if stages.pca is not None:
        features = stages.pca.fit_transform(features)
    return features.astype(np.float32, copy=False)


def case_costs(labels: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    """Return how much each window counts in the classifier's loss.

    True sites, and a uniform sample of false ones, count once. A sample rich in hard
    cases would mislead the classifier about the easy ones, so there each false window
    counts by its weight, within limits that keep the true sites from being swamped.
    """
    costs = np.ones(len(labels))
    false = np.empty(0) if weights is None else weights[~labels]
    if len(false) and np.ptp(false):
        relative = np.minimum(false / false[false > 0].min(), _MAX_COST)
        costs[~labels] = relative * min(
            1, _MAX_FALSE_RATIO * labels.sum() / relative.sum()
        )
    return costs


def retain_cases(
    stages: Stages,
    features: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray | None = None,
) -> Cases:
    """Fit the CBR; return the retained cases with their features weighted.

    `labels` are booleans, and `weights` are as in `Windows`.
    """
    costs = case_costs(labels, weights)
    if stages.cbr is None:
        return Cases(np.arange(len(labels)), features, labels, costs)
    rows = stages.cbr.fit(features, labels, costs).retained_
    if not stages.cbr.weights_.any():
        raise InputError("every CBR weight fell to zero; raise --alpha or --min-weight")
    weighted = stages.cbr.transform(features[rows]).astype(np.float32)
    return Cases(rows, weighted, labels[rows], stages.cbr.retained_weights_)


def fit_classifier(stages: Stages, cases: Cases) -> None:
    """Fit the classifier on the retained cases."""
    stages.classifier.fit(cases.features, cases.labels, sample_weight=cases.weights)
    # Hinge loss leaves sites beyond the margin unordered; the network orders them.
    if (slopes := network_slopes(stages, stages.cbr)) is not None:
        stages.classifier.linear_ += _LEAN * slopes


def network_slopes(stages: Stages, cbr: Any = None) -> np.ndarray | None:
    """Return the slopes that read the network's centred log-odds from the components,
    as weighted by `cbr`. Without a network or some of the components, return None.
    """
    if not (isinstance(stages.encoder, LocalEncoder) and stages.encoder.has_network()):
        return None
    projection = stages.pca.projection_ * (1 if cbr is None else cbr.weights_)
    wanted = np.eye(len(projection))[-1]
    slopes = np.linalg.lstsq(projection, wanted)[0]
    return slopes if np.allclose(projection @ slopes, wanted, atol=1e-3) else None


def transform_windows(stages: Stages, codes: Codes) -> np.ndarray:
    """Return windows' features as the classifier sees them."""
    features = codes
    for stage in (stages.encoder, stages.pca, stages.cbr):
        if stage is not None:
            features = stage.transform(features)
    return features


def score_windows(stages: Stages, codes: Codes) -> np.ndarray:
    """Return the classifier's score of each window, in bounded memory."""
    scores = np.empty(len(codes))
    for rows in blocks(len(codes), _BATCH):
        features = transform_windows(stages, codes[rows])
        scores[rows] = stages.classifier.decision_function(features)
    return scores


def collapse(stages: Stages) -> QuadraticForm:
    """Fold the PCA and the CBR's weights into the SVM's quadratic form."""
    svm, projection = stages.classifier, stages.pca.projection_ * stages.cbr.weights_
    quadratic = projection @ svm.quadratic_ @ projection.T
    matrix = np.zeros((len(projection) + 1,) * 2, np.float32)
    matrix[:-1, :-1] = np.triu(quadratic) + np.triu(quadratic, 1)
    matrix[:-1, -1], matrix[-1, -1] = projection @ svm.linear_, svm.intercept_
    return QuadraticForm(stages.pca.mean_.astype(np.float32), matrix)

"""Turn fitted estimators into the plain arrays that a model holds."""

import numpy as np

from splicecombo.core.windows import Windows
from splicecombo.model.cases import CaseBase
from splicecombo.stages.methods import Stages
from splicecombo.stages.pipeline import Cases

_CASE_VALUES = 600_000
"""The case base keeps about this many coordinates, so that models stay small."""


def keep_cases(
    stages: Stages, cases: Cases, windows: Windows, seed: int
) -> CaseBase | None:
    """Keep as many true as false retained cases, at one byte a coordinate."""
    if stages.cbr is None:
        return None
    random = np.random.default_rng(seed)
    classes = [np.flatnonzero(cases.labels == label) for label in (True, False)]
    count = min(_CASE_VALUES // cases.features.shape[1] // 2, *map(len, classes))
    rows = np.sort(np.ravel([random.choice(c, count, replace=False) for c in classes]))
    points, origin = cases.features[rows], windows.select(cases.rows[rows])
    step = float(np.abs(points).max() / 127)
    used, source = np.unique(origin.source, return_inverse=True)
    return CaseBase(
        stages.pca.mean_,
        stages.pca.projection_ * stages.cbr.weights_,
        stages.cbr.alpha_,
        np.round(points / step).astype(np.int8),
        step,
        origin.labels,
        [windows.names[k] for k in used],
        source.astype(np.int32),
        origin.offset,
        origin.reverse,
    )

"""The case base that a model keeps so that it can explain its calls."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicecombo.core.records import require

Floats = NDArray[np.float64]


class CaseBase(NamedTuple):
    """Retained cases in the CBR's weighted space, one row a case."""

    centre: Floats
    projection: Floats
    """An encoded window x lies at (x - centre) @ projection."""
    alpha: float
    points: NDArray[np.int8]
    step: float
    """A case lies at points * step."""
    labels: NDArray[np.bool_]
    names: list
    source: NDArray[np.int32]
    offset: NDArray[np.int64]
    reverse: NDArray[np.bool_]

    def check(self) -> None:
        count, size = self.points.shape
        require(self.projection.shape == (len(self.centre), size), "case space")
        columns = self.labels, self.source, self.offset, self.reverse
        require(all(column.shape == (count,) for column in columns), "cases")
        require(np.isin(self.source, range(len(self.names))).all(), "case names")

"""Labelled windows of sequence around candidate sites."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from splicecombo.core.dna import LETTERS, Codes
from splicecombo.core.sites import DONOR

FOLDS = 4
"""Training cross-fits over this many folds; locus n lies in fold n % FOLDS."""


@dataclass(frozen=True)
class Windows:
    """Equal-width windows of one site type, read in the direction of transcription."""

    site_type: str
    junction: int
    """Columns before the junction, which a GT follows or an AG precedes."""
    codes: Codes
    """Shape (windows, width)."""
    labels: NDArray[np.bool_]
    weights: NDArray[np.float64]
    """How many of the source's candidates each window stands for."""
    loci: NDArray[np.int64]
    """Windows that may overlap share a locus; -1 throughout where loci are unknown."""
    names: tuple[str, ...]
    """Contig or record names; `source` indexes them."""
    source: NDArray[np.int32]
    offset: NDArray[np.int64]
    """The junction's offset in its source, as in `Sites`."""
    reverse: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def is_gc(self) -> NDArray[np.bool_]:
        """Which windows are GC donors."""
        if self.site_type != DONOR:
            return np.zeros(len(self), np.bool_)
        return self.codes[:, self.junction + 1] == LETTERS.index("C")

    def select(self, rows: np.ndarray) -> Self:
        """Return the windows at the given indices or mask."""
        return replace(
            self,
            codes=self.codes[rows],
            labels=self.labels[rows],
            weights=self.weights[rows],
            loci=self.loci[rows],
            source=self.source[rows],
            offset=self.offset[rows],
            reverse=self.reverse[rows],
        )

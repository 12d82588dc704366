"""The papers' methods as scorers."""

from typing import Any, NamedTuple

import numpy as np

from splicecombo.core.dna import Codes
from splicecombo.core.errors import InputError
from splicecombo.core.forms import Features
from splicecombo.core.strand import Flanks, Strand
from splicecombo.core.words import Positions
from splicecombo.local.calibration import Calibration

_STEPS = 2**14


class PresetScorer(NamedTuple):
    """A `Scorer` that runs scikit-learn estimators on the window of every candidate."""

    stages: dict[str, Any]
    """The fitted estimators, as `stages.persistence` saves them."""
    calibration: Calibration

    @property
    def summary_size(self) -> int:
        return 0

    def narrow(self, strand: Strand, positions: Positions) -> Positions:
        return positions

    def encode(self, strand: Strand, positions: Positions, flanks: Flanks) -> Features:
        from splicecombo.stages.persistence import stages_from_tree

        encoder = stages_from_tree(self.stages).encoder
        return encoder.transform(strand.cut(positions, flanks)).T

    def score(
        self, strand: Strand, positions: Positions, flanks: Flanks
    ) -> tuple[Features, list[Features]]:
        from splicecombo.stages.persistence import stages_from_tree
        from splicecombo.stages.pipeline import score_windows

        try:
            stages = stages_from_tree(self.stages)
            scores = score_windows(stages, strand.cut(positions, flanks))
        except (ValueError, IndexError, TypeError) as error:
            raise InputError(f"the model is damaged: {error}") from error
        # BLAS's last digits depend on a row's place in its block, so they are dropped.
        return (np.round(scores * _STEPS) / _STEPS).astype(np.float32), []

    def score_short(self, windows: Codes, given: Flanks, flanks: Flanks) -> None:
        """Its encoders read each base apart, so unknown ones cost only themselves."""

    def check(self, flanks: Flanks) -> None:
        self.calibration.check()

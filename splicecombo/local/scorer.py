"""The local stage: gate, features, quadratic form."""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from splicecombo.core.dna import Codes
from splicecombo.core.forms import Features, QuadraticForm
from splicecombo.core.strand import Flanks, Strand
from splicecombo.core.words import Positions
from splicecombo.local.calibration import Calibration
from splicecombo.local.features import LocalFeatures
from splicecombo.local.gate import Gate

SHORTEST_FLANK = 65
"""Training cuts some wide windows short, but to no less than this."""


class Candidates(NamedTuple):
    """A strand's scored candidates: donors, then acceptors, each in order."""

    rows: dict[str, slice]
    """Of each site type."""
    position: Positions
    motif: NDArray[np.uint8]
    score: NDArray[np.float32]
    """The local classifier's."""
    local_log_odds: NDArray[np.float32]
    log_odds: NDArray[np.float32]
    """The same, until the context stage has run."""


class Scorer(Protocol):
    """How a method judges the sites of one type from their flanks."""

    @property
    def calibration(self) -> Calibration: ...

    @property
    def summary_size(self) -> int:
        """How many numbers it gives the gene chain for a site; with 0 there is none."""

    def narrow(self, strand: Strand, positions: Positions) -> Positions:
        """Return the candidates that are worth scoring."""

    def encode(self, strand: Strand, positions: Positions, flanks: Flanks) -> Features:
        """Return the features that enter the PCA, with shape (feature, site)."""

    def score(
        self, strand: Strand, positions: Positions, flanks: Flanks
    ) -> tuple[Features, list[Features]]:
        """Return any positions' scores, and the parts of their summary."""

    def score_short(
        self, windows: Codes, given: Flanks, flanks: Flanks
    ) -> Features | None:
        """Return the log-odds of windows that are too short for `score`, else None.

        The windows are padded from the `given` flanks to the scorer's own.
        """

    def check(self, flanks: Flanks) -> None:
        """Raise ValueError unless its arrays fit together and within the flanks."""


class LocalScorer(NamedTuple):
    """The default method."""

    gate: Gate
    features: LocalFeatures
    form: QuadraticForm
    calibration: Calibration

    @property
    def summary_size(self) -> int:
        return max(rows.stop for rows in self.features.summary_rows.values())

    def narrow(self, strand: Strand, positions: Positions) -> Positions:
        return self.gate.narrow(strand.words, positions)

    def encode(self, strand: Strand, positions: Positions, flanks: Flanks) -> Features:
        return self.features.compute(strand.words, positions)

    def score(
        self, strand: Strand, positions: Positions, flanks: Flanks
    ) -> tuple[Features, list[Features]]:
        features = self.encode(strand, positions, flanks)
        return self.form.score(features), self.features.summarise(features)

    def score_short(
        self, windows: Codes, given: Flanks, flanks: Flanks
    ) -> Features | None:
        # The SVM never saw such windows. A linear score can simply leave terms out.
        if np.all(np.array(given) >= np.minimum(flanks, SHORTEST_FLANK)):
            return None
        return self.gate.near.partial_log_odds(windows, flanks[0])

    def check(self, flanks: Flanks) -> None:
        self.gate.check(flanks)
        self.features.check(flanks)
        self.form.check(self.features.size)
        self.calibration.check()

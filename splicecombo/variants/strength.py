"""How strongly the sequence round each candidate speaks for a splice site.

A strength is a log likelihood ratio: a model's log-odds less those of its average
candidate. So it means the same in a compact genome as in a large one.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicecombo.core.sites import DONOR, GC, SITE_TYPES
from splicecombo.core.strand import Strand
from splicecombo.core.words import WORD, Positions
from splicecombo.local.gate import Tier
from splicecombo.local.scorer import LocalScorer
from splicecombo.model.model import Model
from splicecombo.scan.strand import score_strand


class Scored(NamedTuple):
    """The candidates of one site type, in order."""

    position: Positions
    strength: NDArray[np.float64]


class Strengths:
    """Scores every candidate, however weak: a variant may make it a strong one."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._tiers: dict[str, Tier] = {
            site_type: part.scorer.gate.near
            for site_type, part in model.sites.items()
            if isinstance(part.scorer, LocalScorer)
        }
        self.flank = max(
            _flank(self._tiers[site_type]) if site_type in self._tiers else model.flank
            for site_type in model.sites
        )
        """How far from a junction a base can change its strength."""

    def score(self, strand: Strand, site_type: str, positions: Positions) -> Scored:
        """Score candidates that have `flank` bases on each side."""
        part = self._model.sites.get(site_type)
        if part and site_type == DONOR and not part.gc_donors:
            positions = positions[strand.motifs(site_type, positions) != GC]
        if not (part and len(positions)):
            return Scored(positions[:0], np.empty(0))
        if site_type in self._tiers:
            log_odds = self._tiers[site_type].log_odds(strand.words, positions)
        else:
            found = score_strand(self._model, strand, {site_type: positions})[0]
            log_odds = found.local_log_odds.astype(np.float64)
        return Scored(positions, log_odds - math.log(part.prior / (1 - part.prior)))

    def within(self, strand: Strand, spans: np.ndarray) -> tuple[Scored, ...]:
        """Score the donors and the acceptors in sorted, disjoint (start, end) rows."""
        candidates, scored = strand.find_candidates(), []
        for site_type in SITE_TYPES:
            positions = candidates[site_type]
            edges = np.r_[0, np.searchsorted(positions, spans.ravel()), len(positions)]
            inside = np.repeat(np.arange(len(edges) - 1) % 2 == 1, np.diff(edges))
            scored.append(self.score(strand, site_type, positions[inside]))
        return tuple(scored)


def _flank(tier: Tier) -> int:
    first, count, step = tier.segments[tier.segments[:, 1] > 0].T
    return int(max(-first.min(), (first + (count - 1) * step).max() + WORD))

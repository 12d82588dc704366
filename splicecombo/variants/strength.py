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
from splicecombo.local.gate import Gate, Tier
from splicecombo.local.scorer import LocalScorer
from splicecombo.model.model import Model
from splicecombo.scan.strand import score_strand

HOPELESS_SIGNAL = -5.0
"""No flanks rescue a weaker splice signal, so it is the whole strength."""
LOCAL_SHARE = 0.55
"""The full local model's part in a strength; the rest is the gate's linear score."""
LOCAL_FROM = (0.0, 2.0)
"""That part grows from none at the first linear strength to all at the second. The
local model is flat among hopeless sites, which the linear score still ranks."""
EXON_WORDS, INTRON_WORDS = -0.35, 0.4
"""Added shares of the gate's flank scores. Exonic words mostly tell of coding, which
marks a true site but does not make one."""


class Scored(NamedTuple):
    """The candidates of one site type, in order."""

    position: Positions
    strength: NDArray[np.float64]


class Strengths:
    """Scores every candidate, however weak: a variant may make it a strong one."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._tiers = {
            site_type: _tiers(part.scorer.gate, site_type)
            for site_type, part in model.sites.items()
            if isinstance(part.scorer, LocalScorer)
        }
        self.has_both_types = len(model.sites) == len(SITE_TYPES)
        self.flank = max(model.flank, WORD)
        """How far from a junction a base can change its strength."""

    def within(self, strand: Strand, spans: np.ndarray) -> tuple[Scored, ...]:
        """Score the donors and the acceptors that lie in any (start, end) row."""
        candidates, scored = strand.find_candidates(), []
        for site_type in SITE_TYPES:
            positions = candidates[site_type]
            opened, closed = (
                np.bincount(np.searchsorted(positions, edge), None, len(positions) + 1)
                for edge in spans.T
            )
            inside = np.cumsum(opened - closed)[:-1] > 0
            scored.append(self._score(strand, site_type, positions[inside]))
        return tuple(scored)

    def _score(self, strand: Strand, site_type: str, positions: Positions) -> Scored:
        part = self._model.sites.get(site_type)
        if part is None:
            return Scored(positions[:0], np.empty(0))
        if site_type == DONOR and not part.gc_donors:
            positions = positions[strand.motifs(site_type, positions) != GC]
        average = math.log(part.prior / (1 - part.prior))

        def local(some: Positions) -> NDArray[np.float64]:
            found = score_strand(self._model, strand, {site_type: some})[0]
            return found.local_log_odds.astype(np.float64) - average

        if site_type not in self._tiers:  # The papers' methods have no gate.
            return Scored(positions, local(positions))
        signal, near, flanks = self._tiers[site_type]
        strength = signal.log_odds(strand.words, positions) - average
        hopeful = np.flatnonzero(strength > HOPELESS_SIGNAL)
        some = positions[hopeful]
        linear = near.log_odds(strand.words, some) - average
        rows = np.flatnonzero(linear > LOCAL_FROM[0])
        share = np.interp(linear[rows], LOCAL_FROM, (0, LOCAL_SHARE))
        linear[rows] += share * (local(some[rows]) - linear[rows])
        strength[hopeful] = linear + flanks.log_odds(strand.words, some)
        return Scored(positions, strength)


def _tiers(gate: Gate, site_type: str) -> tuple[Tier, Tier, Tier]:
    """Return the gate's two tiers, and what the words beside the signal add."""
    segments, tables = gate.near.segments, gate.near.tables
    flank = ~(segments[:, None] == gate.signal.segments).all(2).any(1)
    # A word is scored by its last bases, so it may start just before the junction.
    downstream = segments[:, 0] >= -WORD // 2
    weights = np.where(downstream == (site_type == DONOR), INTRON_WORDS, EXON_WORDS)
    weighted = np.round(tables * weights[:, None]).astype(np.int16)
    return gate.signal, gate.near, Tier(segments[flank], weighted[flank], 0.0, 0)

"""How well the sequence supports a junction that someone has proposed.

The probability that `introns` gives is shared out among rivals, so a minor isoform gets
little of it. This score asks less: that both ends be sites, of one gene. Its weights
are the same for every species; benchmarks/junction_weights.py fits them.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicecombo.chain.shape import DEFAULT_SHAPE
from splicecombo.core.forms import sigmoid
from splicecombo.core.introns import INTRON_MOTIFS, motif_codes
from splicecombo.model.model import Model
from splicecombo.scan.introns import SHORTEST
from splicecombo.scan.junctions import LEAST_INTRON, Evidence, Keys

CUTOFF = 0.1
"""A junction with a lower score is taken for spurious."""
USUAL_READS = 3
"""The support that is assumed where none is counted."""


class Terms(NamedTuple):
    """The terms of a junction's log-odds, or their weights."""

    weaker_end: np.ndarray
    """The log-likelihood ratio of the weaker site."""
    intron: np.ndarray
    """The logarithm of its probability, over the least that is looked for."""
    gene_ends: np.ndarray
    skipped_sites: np.ndarray
    """Roots of how many more lie inside it, on both strands, than an isoform skips."""
    length: np.ndarray
    """The root of the surprise at an intron so long, beyond what is common."""


WEIGHTS = Terms(*np.array([0.22, 0.41, -0.98, -0.99, -0.5]))
INTERCEPT = 0.51

_ENOUGH_READS = 20
_NO_SITE, _UNJUDGED = -12.0, 3.0
_FREE_ENDS, _FREE_SITES, _FREE_SURPRISE = 1, 4, 3
_RIVALS = 30
"""Sites this near an end are its rivals, and do not count as skipped."""
_APART = -2.0
_UNIT = 1 << 12
_MINOR = INTRON_MOTIFS.index("AT-AC")
_UNREAD = np.array([[("N" in end) for end in m.split("-")] for m in INTRON_MOTIFS]).T


class PairScores(NamedTuple):
    """Junctions, each judged on one strand."""

    motif: NDArray[np.int16]
    sites: NDArray[np.float32]
    """Shape (donor or acceptor, junction): probabilities; NaN where none is scored."""
    terms: Terms
    possible: NDArray[np.bool_]
    """False if it is too short to be spliced."""

    def probability(self, reads: np.ndarray | float = USUAL_READS) -> np.ndarray:
        """Return the chance that each is real, given so many reads."""
        log_odds = sum(w * term for w, term in zip(WEIGHTS, self.terms, strict=True))
        log_odds = log_odds + INTERCEPT + support(reads)
        return (sigmoid(log_odds) * self.possible).astype(np.float32)

    @property
    def apart(self) -> NDArray[np.bool_]:
        """Whether what lies between the ends speaks clearly for two genes."""
        spans = zip(WEIGHTS[2:], self.terms[2:], strict=True)
        return np.sum([weight * term for weight, term in spans], 0) < _APART


def support(reads: np.ndarray | float) -> np.ndarray:
    """Return what reads add to the log-odds, which levels off.

    What they are worth varies from library to library, so they get the least weight
    that ranks held-out junctions within 0.001 or so of the best auROC.
    """
    return np.log((reads + 1) / (reads + _ENOUGH_READS))


def score_pairs(
    model: Model, evidence: Evidence, spans: Keys, reverse: NDArray[np.bool_]
) -> PairScores:
    """Judge the junctions that `evidence` was gathered for, on the given strands."""
    strand, rows = reverse.astype(np.intp), np.arange(len(reverse))
    log_odds = evidence.log_odds[strand, [strand, 1 - strand], rows]
    motif = motif_codes(evidence.bases, reverse)
    priors = np.array(list(model.priors.values()))
    ratios = np.maximum(log_odds - np.log(priors / (1 - priors)).mean(), _NO_SITE)
    unjudged = _UNREAD[:, motif] | (motif == _MINOR)
    ratios = np.where(np.isnan(ratios), np.where(unjudged, _UNJUDGED, _NO_SITE), ratios)

    likely, length = evidence.likely, spans[1] - spans[0]
    first = np.searchsorted(likely.key, spans[0] + _RIVALS, "right")
    last = np.maximum(np.searchsorted(likely.key, spans[1] - _RIVALS), first)

    def inside(values: np.ndarray) -> np.ndarray:
        # Whole numbers keep a junction's sum free of all that precedes it.
        sums = np.r_[0, np.cumsum(np.rint(values * _UNIT).astype(np.int64))]
        return (sums[last] - sums[first]) / _UNIT

    excess = (
        inside(likely.ends_gene) - _FREE_ENDS,
        inside(likely.probability * (likely.probability > 0.5)) - _FREE_SITES,
        _surprise(model, length) - _FREE_SURPRISE,
    )
    terms = Terms(
        ratios.min(0),
        np.log(np.maximum(evidence.intron[strand, rows] / LEAST_INTRON, 1)),
        *np.sqrt(np.maximum(excess, 0)),
    )
    return PairScores(motif, sigmoid(log_odds), terms, length >= SHORTEST)


def _surprise(model: Model, length: np.ndarray) -> np.ndarray:
    """Return minus the log of the share of long introns that are longer still."""
    means = np.array(
        (model.context.shape if model.context else DEFAULT_SHAPE).pool_lengths
    )
    shares = np.ones(len(means))
    if model.context is not None:
        shares = np.exp(model.context.chain.pool[0]).mean(1) * means
    longest = length / means.max()
    rest = np.exp(longest[:, None] - length[:, None] / means) * shares / shares.sum()
    return longest - np.log(rest.sum(1))

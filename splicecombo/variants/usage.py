"""How much of a gene's RNA uses a site, by exon definition.

A site shares its exon's end with its rivals, in proportion to their odds. The exon is
included if those together, and the partners at its other end, are strong enough.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicecombo.core.jit import helper

WEAKEST = -4.0
"""Weaker sites are passed over, unless they are annotated."""
MINOR_STRENGTH = 4.0
"""A typical site's, which stands for an annotated AT-AC site's."""

RIVAL_DISTANCE = (100, 140)
"""A rival counts in full up to the first distance, and not at all from the second."""
SHORT_EXON = (15, 45)
LONG_EXON = (220, 320)
"""A partner counts in full between the two inner lengths, and fades outside them."""
REACH = max(RIVAL_DISTANCE[1], LONG_EXON[1])


class Weights(NamedTuple):
    """The constants of exon definition; docs/variants.md says how they were chosen."""

    own: float = 0.87
    partner: float = 0.96
    intercept: float = -4.8
    """These three turn the strengths of an exon's ends into log-odds of inclusion."""
    unseen: float = -5.0
    """The strength of a partner that is out of reach."""
    unseen_known: float = 0.85
    """The same beside an annotated site, whose exon is known to have another end."""
    known_partner: float = -2.8
    """Added to an annotated partner's strength."""


WEIGHTS = Weights()


class Nearby(NamedTuple):
    """The sites round one allele. The first axis is donor, then acceptor."""

    size: NDArray[np.int64]
    position: NDArray[np.int64]
    odds: NDArray[np.float64]
    known: NDArray[np.bool_]

    @classmethod
    def with_room(cls, sites: int) -> "Nearby":
        kinds = np.int64, np.float64, np.bool_
        columns = (np.empty((2, sites), kind) for kind in kinds)
        return cls._make([np.zeros(2, np.int64), *columns])


@helper
def _ramp(value: int, ends: tuple[int, int]) -> float:
    """Rise from 0 at the first end to 1 at the second."""
    return min(max((value - ends[0]) / (ends[1] - ends[0]), 0.0), 1.0)


@helper
def usage(sites: Nearby, kind: int, site: int, weights: Weights) -> float:
    """Return the share of transcripts that are spliced at a site."""
    size, position, odds, known = sites
    here, other = position[kind, site], 1 - kind
    rivals = annotated = 0.0
    for k in range(size[kind]):
        near = 1 - _ramp(abs(position[kind, k] - here), RIVAL_DISTANCE)
        rivals += near * odds[kind, k]
        annotated = max(annotated, near * known[kind, k])
    partners = math.exp(weights.unseen) + annotated * math.exp(weights.unseen_known)
    for k in range(size[other]):
        length = (position[other, k] - here) * (2 * kind - 1)
        if SHORT_EXON[0] < length < LONG_EXON[1]:
            fit = _ramp(length, SHORT_EXON) * (1 - _ramp(length, LONG_EXON))
            if known[other, k]:
                fit *= math.exp(weights.known_partner)
            partners += fit * odds[other, k]
    log_odds = weights.own * math.log(rivals) + weights.partner * math.log(partners)
    return odds[kind, site] / rivals / (1 + math.exp(-log_odds - weights.intercept))

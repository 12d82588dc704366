"""How much of a gene's RNA uses a site, by exon definition.

A site shares its exon's end with its rivals, in proportion to their odds. The exon is
included if those together, and the partners at its other end, are strong enough.
docs/variants.md says how the constants were chosen.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicecombo.core.jit import helper

WEAKEST = -4.0
"""Weaker sites are passed over, unless they are annotated."""
TYPICAL_STRENGTH = 4.0
"""Stands in for what a model cannot judge: AT-AC sites, or a type that it lacks."""

RIVAL_DISTANCE = (100, 140)
"""A rival counts in full up to the first distance, and not at all from the second."""
SHORT_EXON = (15, 45)
LONG_EXON = (220, 320)
"""A partner counts in full between the two inner lengths, and fades outside them."""
REACH = max(RIVAL_DISTANCE[1], LONG_EXON[1])


OWN, PARTNER, INTERCEPT = 0.9, 0.8, -4.2
"""These turn the strengths of an exon's two ends into its log-odds of inclusion."""
OUT_OF_REACH = -5.0
"""The strength of a partner that is out of reach."""
ANNOTATED_PARTNER = 1.0
"""The odds added beside an annotated site, whose exon is known to have another end."""
HANDICAP = 4.5
"""Takes a typical exon's log-odds down to where it is included half the time."""


class Nearby(NamedTuple):
    """The sites round one allele. The first axis is donor, then acceptor."""

    size: NDArray[np.int64]
    position: NDArray[np.int64]
    odds: NDArray[np.float64]
    known: NDArray[np.bool_]
    unseen: float
    """The odds of a partner that is not listed."""

    @classmethod
    def with_room(cls, sites: int, both_types: bool) -> "Nearby":
        kinds = np.int64, np.float64, np.bool_
        columns = (np.empty((2, sites), kind) for kind in kinds)
        unseen = math.exp(OUT_OF_REACH if both_types else TYPICAL_STRENGTH)
        return cls._make([np.zeros(2, np.int64), *columns, unseen])


@helper
def _ramp(value: int, ends: tuple[int, int]) -> float:
    """Rise from 0 at the first end to 1 at the second."""
    return min(max((value - ends[0]) / (ends[1] - ends[0]), 0.0), 1.0)


@helper
def usage(sites: Nearby, kind: int, site: int) -> tuple[float, float]:
    """Return the share of transcripts spliced at a site, and that under `HANDICAP`.

    The first stays near 1 while a strong exon is worn down. The second shows the wear.
    """
    size, position, odds, known, unseen = sites
    here, other = position[kind, site], 1 - kind
    rivals = annotated = 0.0
    for k in range(size[kind]):
        near = 1 - _ramp(abs(position[kind, k] - here), RIVAL_DISTANCE)
        rivals += near * odds[kind, k]
        annotated = max(annotated, near * known[kind, k])
    partners = unseen + annotated * ANNOTATED_PARTNER
    for k in range(size[other]):
        length = (position[other, k] - here) * (2 * kind - 1)
        if SHORT_EXON[0] < length < LONG_EXON[1]:
            fit = _ramp(length, SHORT_EXON) * (1 - _ramp(length, LONG_EXON))
            partners += fit * odds[other, k]
    log_odds = OWN * math.log(rivals) + PARTNER * math.log(partners) + INTERCEPT
    share, against = odds[kind, site] / rivals, math.exp(-log_odds)
    return share / (1 + against), share / (1 + against * math.exp(HANDICAP))

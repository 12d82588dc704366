"""The learnt parameters of the gene chain, and the path weights that they give."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from splicecombo.chain.forward_backward import NONCODING, POOLS, STATES, Floats, Terms
from splicecombo.chain.graph import LONGEST_EXON, SHORT_INTRON, Graph
from splicecombo.core.forms import Features, project
from splicecombo.core.jit import kernel
from splicecombo.local.features import SUMMARY_ROWS

INPUTS = SUMMARY_ROWS + 2
"""Each site's summarised local features, its log-odds, and their positive part."""
END_MEASURES = 3
EXON_KNOTS = (1, 15, 30, 45, 60, 80, 100, 130, 160, 200, 260, 400, 700, 1400, 3000)
INTRON_KNOTS = (1, 18, 30, 42, 50, 56, 62, 68, 75, 82, 90, 105, 130, 180, 250)
_LIMIT = np.float32(25)


class ChainInputs(NamedTuple):
    """One strand's sites, as the chain sees them."""

    graph: Graph
    inputs: Features
    """Shape (INPUTS, site)."""
    ends: Features
    """Shape (END_MEASURES, phase, site): the evidence that coding starts in the exon
    before a donor, or stops in the exon after an acceptor."""


class Potentials(NamedTuple):
    """Logarithms of weights. Where an axis has length 2, it is acceptor, then donor."""

    slopes: Floats
    """Shape (2, 6, INPUTS), for the coding and the noncoding site, cap and opener."""
    intercepts: Floats
    """Shape (2, 3, STATES), for site, cap and opener."""
    ends: Floats
    """Shape (2, 2, END_MEASURES), for the coding cap and opener."""
    exon: Floats
    """Coding and noncoding, at `EXON_KNOTS`."""
    intron: Floats
    """At `INTRON_KNOTS`."""
    pool: Floats
    coding: Floats

    def weights(self, sites: ChainInputs) -> Terms:
        """Return the weight of every term on a strand."""
        linear = project(sites.inputs, self.slopes.reshape(-1, INPUTS))
        ends = project(sites.ends.reshape(END_MEASURES, -1), self.ends.reshape(4, -1))
        logs = np.empty((3, STATES, linear.shape[1]), np.float32)
        _choose_logs(
            sites.graph.is_donor,
            linear.reshape(2, 3, 2, -1),
            self.intercepts.astype(np.float32),
            ends.reshape(2, 2, 3, -1),
            logs,
        )
        site, cap, opener = np.exp(logs, out=np.empty(logs.shape), dtype=np.float32)
        exon, intron = _length_weights(*map(tuple, self.exon), tuple(self.intron))
        return Terms(site, cap, opener, exon, intron, np.exp(self.pool), self.coding)

    def statistics(self, sites: ChainInputs, counts: Terms) -> "Potentials":
        """Apply the transpose of the linear map in `weights` to counts of terms."""
        donor = sites.graph.is_donor
        nodes = np.array([~donor, donor])[:, None, None] * np.array(
            counts[:3], np.float32
        )
        coding = nodes[:, :, :NONCODING]
        outputs = np.stack([coding.sum(2), nodes[:, :, NONCODING]], 2).reshape(2, 6, -1)
        return Potentials(
            outputs @ sites.inputs.T,
            nodes.sum(3),
            coding[:, 1:].reshape(2, 2, -1) @ sites.ends.reshape(END_MEASURES, -1).T,
            np.array([_at_knots(row, EXON_KNOTS) for row in counts.exon]),
            _at_knots(counts.intron, INTRON_KNOTS),
            counts.pool,
            counts.coding,
        )


SHAPES = (
    (2, 6, INPUTS),
    (2, 3, STATES),
    (2, 2, END_MEASURES),
    (2, len(EXON_KNOTS)),
    (len(INTRON_KNOTS),),
    (3, POOLS, STATES),
    (1,),
)
"""Of the fields of `Potentials`."""


@lru_cache(1)
def _length_weights(
    coding: tuple, noncoding: tuple, intron: tuple
) -> tuple[Floats, Floats]:
    """Return the weights of exons and of short introns, given them at the knots."""
    exons = [
        np.interp(np.arange(LONGEST_EXON + 1), EXON_KNOTS, heights)
        for heights in (coding, noncoding)
    ]
    introns = np.interp(np.arange(SHORT_INTRON + 1), INTRON_KNOTS, intron)
    return np.exp(exons), np.exp(introns)


@kernel
def _choose_logs(
    is_donor: np.ndarray,
    linear: Features,
    intercepts: Features,
    ends: Features,
    logs: Features,
) -> None:
    """Fill `logs[term, state, site]` from the parts for each site's own type."""
    for term in range(3):
        for state in range(STATES):
            coding = state != NONCODING
            slopes, shifts = linear[:, term, 1 - coding], intercepts[:, term, state]
            for site in range(len(is_donor)):
                kind = np.uint64(is_donor[site])
                total = slopes[kind, site] + shifts[kind]
                if term and coding:
                    total += ends[kind, term - 1, state, site]
                logs[term, state, site] = min(max(total, -_LIMIT), _LIMIT)


def _at_knots(counts: Floats, knots: tuple[int, ...]) -> np.ndarray:
    place = np.interp(np.arange(len(counts)), knots, np.arange(len(knots)))
    below, upper = place.astype(np.intp), counts * (place % 1)
    size = len(knots) + 1
    shared = np.bincount(below, counts - upper, size) + np.bincount(
        below + 1, upper, size
    )
    return shared[:-1]

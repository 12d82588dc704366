"""The learnt parameters of the gene chain, and the path weights that they give."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from splicecombo.chain.forward_backward import NONCODING, STATES, Floats, Terms
from splicecombo.chain.graph import Graph
from splicecombo.chain.shape import Shape
from splicecombo.core.forms import Features, project
from splicecombo.core.jit import kernel

LOG_ODDS = -2
"""The row of a site's inputs that holds its local log-odds."""
END_MEASURES = 3
_LIMIT = np.float32(25)


class ChainInputs(NamedTuple):
    """One strand's sites, as the chain sees them."""

    graph: Graph
    inputs: Features
    """Shape (input, site): the local blocks' summaries, then the local log-odds and
    their positive part."""
    ends: Features
    """Shape (END_MEASURES, phase, site): the evidence that coding starts in the exon
    before a donor, or stops in the exon after an acceptor."""

    @property
    def log_odds(self) -> Features:
        return self.inputs[LOG_ODDS]

    def take(self, rows: np.ndarray, bounds: np.ndarray) -> "ChainInputs":
        """Return some of the sites, in stretches with the given `Graph.bounds`."""
        columns = self.graph._asdict().items()
        graph = {k: v.take(rows, -1) for k, v in columns if k != "bounds"}
        return ChainInputs(
            Graph(bounds=bounds, **graph),
            self.inputs.take(rows, -1),
            self.ends.take(rows, -1),
        )


class Potentials(NamedTuple):
    """Logarithms of weights. Where an axis has length 2, it is acceptor, then donor."""

    slopes: Floats
    """Shape (2, 6, input), for the coding and the noncoding site, cap and opener."""
    intercepts: Floats
    """Shape (2, 3, STATES), for site, cap and opener."""
    ends: Floats
    """Shape (2, 2, END_MEASURES), for the coding cap and opener."""
    exon: Floats
    """Coding and noncoding, at the shape's knots."""
    intron: Floats
    """At the shape's knots."""
    pool: Floats
    coding: Floats

    def weights(self, sites: ChainInputs, shape: Shape) -> Terms:
        """Return the weight of every term on a strand."""
        linear = project(sites.inputs, self.slopes.reshape(12, -1))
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
        exon, intron = _length_weights(
            shape, *map(tuple, self.exon), tuple(self.intron)
        )
        return Terms(site, cap, opener, exon, intron, np.exp(self.pool), self.coding)

    def statistics(
        self, sites: ChainInputs, counts: Terms, shape: Shape
    ) -> "Potentials":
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
            np.array([_at_knots(row, shape.exon_knots) for row in counts.exon]),
            _at_knots(counts.intron, shape.intron_knots),
            counts.pool,
            counts.coding,
        )


def potential_shapes(shape: Shape, summary_size: int) -> tuple[tuple[int, ...], ...]:
    """Return the array shape of each field of `Potentials`."""
    return (
        (2, 6, summary_size - LOG_ODDS),
        (2, 3, STATES),
        (2, 2, END_MEASURES),
        (2, len(shape.exon_knots)),
        (len(shape.intron_knots),),
        (3, len(shape.pool_lengths), STATES),
        (1,),
    )


@lru_cache(1)
def _length_weights(
    shape: Shape, coding: tuple, noncoding: tuple, intron: tuple
) -> tuple[Floats, Floats]:
    """Return the weights of exons and of short introns, given them at the knots."""
    exons = [
        np.interp(np.arange(shape.exon_knots[-1] + 1), shape.exon_knots, heights)
        for heights in (coding, noncoding)
    ]
    introns = np.interp(
        np.arange(shape.intron_knots[-1] + 1), shape.intron_knots, intron
    )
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

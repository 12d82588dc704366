"""A strand's sites as a graph: which earlier sites each one can be joined to."""

from typing import NamedTuple

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from splicecombo.chain.shape import Shape
from splicecombo.core.jit import helper, kernel

START = -1
"""Stands for the start of a stretch where a site is expected."""


class Graph(NamedTuple):
    """One strand's sites in order of position, with their upstream reading frames."""

    position: NDArray[np.int32]
    is_donor: NDArray[np.bool_]
    bounds: NDArray[np.int64]
    """Sites `bounds[k]` to `bounds[k + 1]` lie on one stretch without gaps."""
    room: NDArray[np.int32]
    """Shape (side, site): bases to the ends of the stretch, which may be in introns."""
    open_length: NDArray[np.float32]
    """Shape (phase, site): bases upstream that hold no stop codon."""
    coding: NDArray[np.float32]
    """Shape (phase, site): the coding score of those bases."""
    start_length: NDArray[np.float32]
    """Shape (phase, site): bases back to the best start codon among them."""


class Joins(NamedTuple):
    """The internal exons that end at each donor, and short introns at each acceptor.

    They start at the earlier sites of the other type that come after `beyond`.
    """

    last_acceptor: NDArray[np.int32]
    last_donor: NDArray[np.int32]
    """The nearest before each site, or `START`."""
    beyond: NDArray[np.int32]
    """The nearest site that is out of reach, or `START`."""
    anchor: NDArray[np.int32]
    """The nearest earlier donor that is not joined to the site, or `START`."""
    anchor_distance: NDArray[np.int32]
    first_exon: NDArray[np.int32]
    """Exons are numbered donor by donor, shortest first."""
    exon_score: NDArray[np.float32]
    """Shape (exon, phase at its donor): its coding score, were that frame open."""


@helper
def entry_phase(phase: int, length: uint64) -> uint64:
    """Return the phase at an exon's acceptor, given the phase at its donor."""
    return (uint64(phase) + length + length) % uint64(3)  # phase - length, unsigned


def find_joins(graph: Graph, shape: Shape) -> Joins:
    """List the joins of a strand, in time linear in its sites."""
    columns = np.empty((6, len(graph.position)), np.int32)
    joins = Joins._make([*columns, np.empty((0, 3), np.float32)])
    joins = joins._replace(
        exon_score=np.empty((_reach(graph, joins, shape), 3), np.float32)
    )
    _score_exons(graph, joins, np.float32(shape.coding_knee), joins.exon_score.ravel())
    return joins


@kernel
def _reach(graph: Graph, joins: Joins, shape: Shape) -> int:
    """Fill all but the scores; return the number of exons."""
    position, is_donor, bounds, room, open_length = graph[:5]
    exons, longest_intron = 0, shape.intron_knots[-1] - 1
    for stretch in range(len(bounds) - 1):
        first = bounds[stretch]
        acceptor = donor = START
        for site in range(first, bounds[stretch + 1]):
            joins.last_acceptor[site], joins.last_donor[site] = acceptor, donor
            joins.first_exon[site] = exons
            longest = shape.longest_noncoding_exon
            for phase in range(3):
                longest = max(longest, int(open_length[phase, site]))
            limit = position[site] - (longest if is_donor[site] else longest_intron)
            before, earliest, acceptors = (
                site - 1,
                max(first, site - shape.look_back),
                0,
            )
            while before >= earliest and position[uint64(before)] >= limit:
                acceptors += not is_donor[uint64(before)]
                before -= 1
            anchor = joins.beyond[site] = before if before >= first else START
            if is_donor[site]:
                anchor, donor = donor, site
                exons += acceptors
            else:
                acceptor = site
                if anchor != START and not is_donor[anchor]:
                    anchor = joins.last_donor[anchor]
            origin = position[first] - room[0, first]
            joins.anchor[site] = anchor
            joins.anchor_distance[site] = position[site] - (
                origin if anchor == START else position[anchor]
            )
    return exons


@kernel
def _score_exons(
    graph: Graph, joins: Joins, knee: np.float32, scores: NDArray[np.float32]
) -> None:
    position, coding, at = graph.position, graph.coding, 0
    for donor in range(len(position)):
        acceptor = joins.last_acceptor[donor] if graph.is_donor[donor] else START
        while acceptor > joins.beyond[donor]:
            other = uint64(acceptor)
            length = uint64(position[donor] - position[other])
            for phase in range(3):
                entry = entry_phase(phase, length)
                scores[uint64(at + phase)] = coding[phase, donor] - coding[entry, other]
            at += 3
            acceptor = joins.last_acceptor[other]
    for k in range(len(scores)):
        scores[k] /= np.sqrt(np.float32(1) + abs(scores[k]) / knee)

"""Pair donors with acceptors: the probability of each intron on a strand.

Between its two ends an intron uses no site, so the sum over the paths that hold it is
a product: a weight for the donor, for the length, and for the acceptor.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicecombo.chain.forward_backward import Floats, Paths
from splicecombo.chain.graph import Graph
from splicecombo.chain.shape import Shape
from splicecombo.core.jit import kernel

Rows = NDArray[np.int32]

_SHORTEST, _MEAN_LENGTH = 30, 25_000.0
"""Of an intron where no chain has learnt their lengths."""
_SUREST = 0.99
_TINY = 1e-300


class Ends(NamedTuple):
    """The sites that may end introns, in order of position."""

    position: Rows
    is_donor: NDArray[np.bool_]
    first: Rows
    """The first site of each one's stretch."""
    beyond: Rows
    """After this site, a donor's distance is weighed by `short`, not by `pools`."""
    weight: Floats
    """Shape (site, state): of all that precedes a donor, or follows an acceptor."""
    log_scale: Floats
    """An intron also weighs the exponential of this at its acceptor less its donor."""
    short: Floats
    """By length."""
    pools: Floats
    """Shape (pool, state)."""
    pool_lengths: Floats


class Pairs(NamedTuple):
    """Introns, by the rows of their two sites."""

    donor: Rows
    acceptor: Rows
    probability: Floats


def chain_pairs(graph: Graph, paths: Paths, shape: Shape, least: float) -> Pairs:
    """Return every intron whose probability under the chain is `least` or more."""
    sites = len(graph.position)
    log_scale = np.log(paths.shrink[:sites], where=~graph.is_donor, out=np.zeros(sites))
    rows = np.flatnonzero(paths.posterior.probability >= least / 2).astype(np.int32)
    is_donor, forward = graph.is_donor[rows], paths.forward[rows]
    onward = (paths.counts.site[:, rows] * paths.weights.site[:, rows]).T
    onward /= np.maximum(forward, _TINY)
    firsts = graph.bounds[np.searchsorted(graph.bounds, rows, "right") - 1]
    ends = Ends(
        graph.position[rows],
        is_donor,
        np.searchsorted(rows, firsts).astype(np.int32),
        np.searchsorted(rows, paths.beyond[rows], "right").astype(np.int32) - 1,
        np.where(is_donor[:, None], forward, onward),
        np.cumsum(log_scale)[rows],
        paths.weights.intron,
        paths.weights.pool[0],
        np.array(shape.pool_lengths),
    )
    donor, acceptor, probability = _list_pairs(ends, least)
    return Pairs(rows[donor], rows[acceptor], probability)


def neighbour_pairs(
    position: Rows,
    is_donor: NDArray[np.bool_],
    probability: np.ndarray,
    stretch: np.ndarray,
    least: float,
) -> Pairs:
    """Pair sites without a chain: both are used, and none that lies between them."""
    passed = np.log1p(-np.minimum(probability, _SUREST), dtype=np.float64)
    ends = Ends(
        position,
        is_donor,
        np.searchsorted(stretch, stretch).astype(np.int32),
        np.searchsorted(position, position - _SHORTEST, "right").astype(np.int32) - 1,
        probability.astype(np.float64)[:, None],
        np.cumsum(passed) - passed * ~is_donor,
        np.zeros(_SHORTEST),
        np.ones((1, 1)),
        np.array([_MEAN_LENGTH]),
    )
    return _list_pairs(ends, least)


def _list_pairs(ends: Ends, least: float) -> Pairs:
    sites = len(ends.position)
    pooled = np.empty((sites, *ends.pools.shape))
    previous, room = np.empty(sites, np.int32), 4 * sites
    while True:
        pairs = Pairs._make([*np.empty((2, room), np.int32), np.empty(room)])
        count = _pair(ends, least, pooled, previous, pairs)
        if count <= room:
            return Pairs._make(column[:count] for column in pairs)
        room = count


@kernel
def _pair(
    ends: Ends, least: float, pooled: Floats, previous: Rows, pairs: Pairs
) -> int:
    """Fill as much of `pairs` as there is room for; return how many there are.

    `pooled` sums each donor with all before it, which tells when to stop looking back.
    """
    position, weight, log_scale = ends.position, ends.weight, ends.log_scale
    pools, states = ends.pools.shape
    count, last = 0, -1
    for site in range(len(position)):
        donor = previous[site] = last if last >= ends.first[site] else -1
        if ends.is_donor[site]:
            for k in range(pools):
                for state in range(states):
                    pooled[site, k, state] = weight[site, state]
                if donor >= 0:
                    decay = (position[site] - position[donor]) / ends.pool_lengths[k]
                    left = math.exp(log_scale[site] - log_scale[donor] - decay)
                    for state in range(states):
                        pooled[site, k, state] += left * pooled[donor, k, state]
            last = site
            continue
        while donor >= 0:
            length = position[site] - position[donor]
            scale, own, rest = log_scale[site] - log_scale[donor], 0.0, 0.0
            if donor > ends.beyond[site]:
                for state in range(states):
                    own += weight[donor, state] * weight[site, state]
                own *= math.exp(scale) * ends.short[length]
            else:
                for k in range(pools):
                    left = math.exp(scale - length / ends.pool_lengths[k])
                    for state in range(states):
                        onward = left * ends.pools[k, state] * weight[site, state]
                        own += onward * weight[donor, state]
                        rest += onward * pooled[donor, k, state]
                if rest < least:
                    break
            if own >= least:
                if count < len(pairs.donor):
                    pairs.donor[count], pairs.acceptor[count] = donor, site
                    pairs.probability[count] = own
                count += 1
            donor = previous[donor]
    return count

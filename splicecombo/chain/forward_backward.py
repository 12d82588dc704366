"""Forward-backward over every way of joining a strand's sites into genes.

A path alternates donors and acceptors. Each site on it takes a state: its phase (0, 1
or 2) in a coding intron, or `NONCODING`. A path's weight is the product of weights for
its sites, exons, introns, gene starts and gene ends; leaving a site out weighs 1. Long
introns have a mixture of exponential lengths, carried in running sums called pools, so
that time is linear in the number of sites. All sums are kept relative to the weight of
the paths that are between genes, which stops them from overflowing.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from splicecombo.chain.graph import (
    START,
    Graph,
    Joins,
    entry_phase,
    find_joins,
)
from splicecombo.chain.shape import Shape
from splicecombo.core.jit import kernel

Floats = NDArray[np.float64]

STATES = 4
NONCODING = 3
_MAX_LOG_GAIN = 80.0
"""Keeps an exon's weight within single precision."""


class Terms(NamedTuple):
    """One number for each term of a path: its weight, or its expected count."""

    site: Floats
    """Shape (state, site)."""
    cap: Floats
    """Shape (state, site): this is a gene's first donor or last acceptor."""
    opener: Floats
    """Shape (state, site): the exon before this donor follows a noncoding intron."""
    exon: Floats
    """Shape (coding or not, length)."""
    intron: Floats
    """By length."""
    pool: Floats
    """Shape (3, pool, state): a long intron ends, is open at the stretch's start, or
    is open at its end."""
    coding: Floats
    """One element: the factor on exons' coding scores, or their expected sum."""


class Posterior(NamedTuple):
    """What the paths say of each site of a strand."""

    probability: NDArray[np.float32]
    """That it is used, in any state."""
    in_gene: Floats
    """The probability that a gene spans it."""
    partner: NDArray[np.int32]
    """The site at the other end of its likeliest internal exon, or -1."""
    partner_probability: Floats


class Paths(NamedTuple):
    """The sums over a strand's paths, from which any intron's probability follows."""

    weights: Terms
    counts: Terms
    posterior: Posterior
    beyond: NDArray[np.int32]
    """As in `Joins`."""
    forward: Floats
    """Shape (site, state): the weight of the paths up to a site, as rescaled there."""
    shrink: Floats
    """What each acceptor rescales the sums by."""


class _Sums(NamedTuple):
    """The forward or backward sums by site, with a last row for `START`."""

    states: Floats
    pools: Floats
    """Kept at donors only."""


class _Work(NamedTuple):
    """What the two passes share."""

    gain: NDArray[np.float32]
    """The factor that each exon's coding score gives."""
    decay: NDArray[np.float32]
    """Shape (site, pool): what is left of a pool from the site's anchor."""
    forward: _Sums
    backward: _Sums
    between: Floats
    """The probability of being between genes after each site."""
    shrink: Floats
    """What an acceptor rescales the sums by; for a donor, all up to the next donor."""
    since: Floats
    """The rescaling between the last donor and an acceptor."""
    carried: Floats
    """The rescaling between a site's anchor and itself."""
    flow: Floats
    """Scratch: two numbers a state."""


def forward_backward(
    graph: Graph, weights: Terms, shape: Shape, count_joins: bool = True
) -> tuple[Terms, Posterior]:
    """Return the expected count of every term, and each site's surroundings.

    Only training needs `count_joins`; without it, exons and introns are miscounted.
    """
    paths = sum_paths(graph, weights, shape, count_joins)
    return paths.counts, paths.posterior


def sum_paths(graph: Graph, weights: Terms, shape: Shape, count_joins: bool) -> Paths:
    """Run both passes, and keep the forward sums too."""
    sites, joins = len(graph.position), find_joins(graph, shape)
    gain = joins.exon_score * np.float32(weights.coding[0])
    np.exp(np.minimum(gain, _MAX_LOG_GAIN, out=gain), out=gain)
    decay = np.divide.outer(
        joins.anchor_distance, -np.array(shape.pool_lengths), dtype=np.float32
    )
    forward, backward = (
        _Sums(
            np.empty((sites + 1, STATES)),
            np.empty((sites + 1, len(shape.pool_lengths), STATES)),
        )
        for _ in range(2)
    )
    forward.pools[START], backward.pools[START] = weights.pool[1], 0
    np.exp(decay, out=decay)
    between, shrink, since, carried = np.empty((4, sites + 1))
    flow = np.empty((2, STATES))
    work = _Work(gain, decay, forward, backward, between, shrink, since, carried, flow)
    counts = Terms(
        *np.empty((3, STATES, sites)), *(np.zeros(term.shape) for term in weights[3:])
    )
    posterior = Posterior(*(np.empty(sites, t) for t in ("f4", "f8", "i4", "f8")))
    _forward(graph, joins, weights, shape, work, counts, posterior)
    _backward(graph, joins, weights, shape, work, counts, posterior, count_joins)
    counts.pool[1] = weights.pool[1] * backward.pools[START]
    return Paths(weights, counts, posterior, joins.beyond, forward.states, shrink)


@kernel
def _forward(
    graph: Graph,
    joins: Joins,
    weights: Terms,
    shape: Shape,
    work: _Work,
    counts: Terms,
    posterior: Posterior,
) -> None:
    """Sum the paths up to each site, and set `_backward`'s starting values.

    `counts` gets the forward half of each donor's cap and opener.
    """
    position, is_donor, bounds, room, open_length, _, start_length = graph
    (states, pools), (after, after_pools) = work.forward, work.backward
    shrink, into, opened = work.shrink, work.flow[0], work.flow[1]
    for stretch in range(len(bounds) - 1):
        first, last = bounds[stretch], bounds[stretch + 1] - 1
        donor = START
        shrink[donor], work.between[donor] = 1.0, 0.0
        for number in range(first, last + 1):
            site = uint64(number)
            beyond, anchor, scale = joins.beyond[site], joins.anchor[site], 1.0
            for state in range(STATES):
                into[state] = opened[state] = after[site, state] = 0.0
                counts.opener[state, site] = 0.0
            work.between[site] = posterior.partner_probability[site] = 0.0
            posterior.partner[site] = -1
            if is_donor[site]:
                before, exon = joins.last_acceptor[site], joins.first_exon[site]
                while before > beyond:
                    other = uint64(before)
                    length = uint64(position[site] - position[other])
                    coding = scale * weights.exon[0, length]
                    noncoding = (
                        scale * weights.exon[1, length] * states[other, NONCODING]
                    )
                    noncoding *= length <= shape.longest_noncoding_exon
                    opened[NONCODING] += noncoding
                    for phase in range(3):
                        entry = entry_phase(phase, length)
                        weight = coding * work.gain[uint64(exon), phase]
                        weight *= length <= open_length[phase, site]
                        into[phase] += weight * states[other, entry]
                        opened[phase] += noncoding * (
                            start_length[phase, site] < length
                        )
                    scale *= shrink[other]
                    before, exon = joins.last_acceptor[other], exon + 1
                carried = work.carried[site] = shrink[anchor]
                for state in range(STATES):
                    # A gene starts beyond the open frame, lest two claim one exon.
                    cap = counts.cap[state, site] = scale * weights.cap[state, site]
                    opener = opened[state] * weights.opener[state, site]
                    counts.opener[state, site] = opener
                    total = (into[state] + cap + opener) * weights.site[state, site]
                    states[site, state] = total
                    for k in range(len(shape.pool_lengths)):
                        left = carried * work.decay[site, k]
                        pools[site, k, state] = pools[anchor, k, state] * left + total
                        after_pools[site, k, state] = 0.0
                donor = number
                shrink[donor] = 1.0
            else:
                before, work.since[site] = donor, shrink[donor]
                while before > beyond:
                    other = uint64(before)
                    scale *= shrink[other]
                    length = uint64(position[site] - position[other])
                    weight = scale * weights.intron[length]
                    for state in range(STATES):
                        into[state] += weight * states[other, state]
                    before = joins.last_donor[other]
                carried = work.carried[site] = scale * shrink[anchor]
                total = 1.0
                for state in range(STATES):
                    flow = into[state]
                    for k in range(len(shape.pool_lengths)):
                        left = carried * work.decay[site, k] * weights.pool[0, k, state]
                        flow += pools[anchor, k, state] * left
                    into[state] = flow = flow * weights.site[state, site]
                    total += flow * weights.cap[state, site]
                shrink[site] = scale = 1 / total
                shrink[donor] *= scale
                for state in range(STATES):
                    states[site, state] = into[state] * scale

        # The stretch ends between genes or inside an intron.
        origin = position[first] - room[0, first] if donor == START else position[donor]
        distance, total = position[last] + room[1, last] - origin, 1.0
        for k in range(len(shape.pool_lengths)):
            into[k] = shrink[donor] * math.exp(-distance / shape.pool_lengths[k])
            for state in range(STATES):
                total += pools[donor, k, state] * into[k] * weights.pool[2, k, state]
        work.between[last] = 1 / total
        for k in range(len(shape.pool_lengths)):
            for state in range(STATES):
                weight = into[k] * weights.pool[2, k, state] / total
                after_pools[donor, k, state] += weight
                counts.pool[2, k, state] += pools[donor, k, state] * weight


@kernel
def _backward(
    graph: Graph,
    joins: Joins,
    weights: Terms,
    shape: Shape,
    work: _Work,
    counts: Terms,
    posterior: Posterior,
    count_joins: bool,
) -> None:
    """Retrace `_forward`, handing each site's onward weight back along its joins."""
    position, is_donor, _, _, open_length, _, start_length = graph
    (states, pools), (after, after_pools) = work.forward, work.backward
    shrink, between = work.shrink, work.between
    onward, opening = work.flow[0], work.flow[1]
    probability, in_gene, partner, partner_probability = posterior
    coding_sum = 0.0
    for turn in range(len(position)):
        site = uint64(len(position) - 1 - turn)
        beyond, anchor, scale = joins.beyond[site], joins.anchor[site], 1.0
        carried, outside = work.carried[site], between[site]
        in_gene[site] = 1 - outside
        if is_donor[site]:
            for state in range(STATES):
                total = after[site, state]
                for k in range(len(shape.pool_lengths)):
                    pooled, left = after_pools[site, k, state], work.decay[site, k]
                    after_pools[anchor, k, state] += pooled * left * carried
                    total += pooled
                counts.site[state, site] = states[site, state] * total
                onward[state] = total = total * weights.site[state, site]
                opening[state] = total * weights.opener[state, site]
                counts.opener[state, site] *= total
                counts.cap[state, site] *= total
                between[beyond] += counts.cap[state, site]
            before, exon = joins.last_acceptor[site], joins.first_exon[site]
            while before > beyond:
                other = uint64(before)
                length = uint64(position[site] - position[other])
                coding = scale * weights.exon[0, length]
                in_frame, handed = 0.0, opening[NONCODING]
                for phase in range(3):
                    entry = entry_phase(phase, length)
                    weight = coding * work.gain[uint64(exon), phase] * onward[phase]
                    weight *= length <= open_length[phase, site]
                    after[other, entry] += weight
                    share = weight * states[other, entry]
                    in_frame += share
                    if count_joins:
                        coding_sum += share * joins.exon_score[uint64(exon), phase]
                    handed += opening[phase] * (start_length[phase, site] < length)
                handed *= scale * weights.exon[1, length]
                handed *= length <= shape.longest_noncoding_exon
                after[other, NONCODING] += handed
                share = handed * states[other, NONCODING]
                if count_joins:
                    counts.exon[0, length] += in_frame
                    counts.exon[1, length] += share
                joined = in_frame + share
                for end, mate in ((site, other), (other, site)):
                    best = partner_probability[end]
                    partner[end] += (joined > best) * (np.int32(mate) - partner[end])
                    partner_probability[end] = max(joined, best)
                scale *= shrink[other]
                before, exon = joins.last_acceptor[other], exon + 1
        else:
            for state in range(STATES):
                ending = weights.cap[state, site] * outside
                total = after[site, state] + ending
                counts.cap[state, site] = states[site, state] * ending
                counts.site[state, site] = states[site, state] * total
                onward[state] = total = total * weights.site[state, site] * shrink[site]
                for k in range(len(shape.pool_lengths)):
                    left = carried * work.decay[site, k] * weights.pool[0, k, state]
                    after_pools[anchor, k, state] += left * total
                    if count_joins:
                        share = pools[anchor, k, state] * left * total
                        counts.pool[0, k, state] += share
            outside *= shrink[site]
            before, scale = joins.last_donor[site], work.since[site]
            while before > beyond:
                other = uint64(before)
                length = uint64(position[site] - position[other])
                weight, share = scale * weights.intron[length], 0.0
                for state in range(STATES):
                    after[other, state] += weight * onward[state]
                    share += states[other, state] * onward[state]
                if count_joins:
                    counts.intron[length] += weight * share
                before = joins.last_donor[other]
                scale *= shrink[before]
        used = 0.0
        for state in range(STATES):
            used += counts.site[state, site]
        probability[site] = used
        between[max(joins.last_donor[site], joins.last_acceptor[site])] += outside
    counts.coding[0] = coding_sum

"""The gene chain against a sum over every path, its gradient, and its features."""

import math
from itertools import pairwise, product

import numpy as np
import pytest

from splicecombo.chain.fit import join_strands, loss_gradient
from splicecombo.chain.forward_backward import NONCODING, Posterior, forward_backward
from splicecombo.chain.graph import Graph, find_joins
from splicecombo.chain.potentials import ChainInputs, Potentials, potential_shapes
from splicecombo.chain.shape import DEFAULT_SHAPE
from splicecombo.context.neighbours import NEIGHBOUR_ROWS, describe_neighbours

SHAPE = DEFAULT_SHAPE._replace(pool_lengths=(300.0, 5000.0), look_back=40)
INPUTS = 12
RATES = 1 / np.array(SHAPE.pool_lengths)


def random_strand(random, count):
    position = np.cumsum(random.integers(20, 260, count)).astype(np.int32) + 300
    graph = Graph(
        position,
        random.random(count) < 0.5,
        np.array([0, count]),
        np.array([position, position[-1] + 150 - position], np.int32),
        random.uniform(0, 600, (3, count)).astype(np.float32),
        random.normal(0, 3, (3, count)).astype(np.float32),
        random.choice([10, 200, np.inf], (3, count)).astype(np.float32),
    )
    inputs, ends = (
        random.normal(size=(INPUTS, count)),
        random.normal(size=(3, 3, count)),
    )
    return ChainInputs(graph, inputs.astype(np.float32), ends.astype(np.float32))


def random_chain(random):
    return Potentials(
        *(
            random.normal(0, 0.15, shape)
            for shape in potential_shapes(SHAPE, INPUTS - 2)
        )
    )


def exon_weight(graph, w, acceptor, entry, donor, state):
    length = graph.position[donor] - graph.position[acceptor]
    if entry == NONCODING:
        opens = state == NONCODING or graph.start_length[state, donor] < length
        fits = length <= SHAPE.longest_noncoding_exon and opens
        return w.exon[1, length] * w.opener[state, donor] if fits else 0
    if state != (entry + length) % 3 or length > graph.open_length[state, donor]:
        return 0
    score = graph.coding[state, donor] - graph.coding[entry, acceptor]
    return w.exon[0, length] * math.exp(
        w.coding[0] * score / math.sqrt(1 + abs(score) / 10)
    )


def path_weight(graph, w, path):
    """Weigh a list of (site, state), summing over how its ends and exons are read."""
    at, donor = graph.position, graph.is_donor
    end = at[-1] + graph.room[1, -1]

    def pooled(length, *weights):
        return (np.prod(weights, axis=0) * np.exp(-RATES * length)).sum()

    if not path:
        return 1 + sum(pooled(end, w.pool[1, :, s], w.pool[2, :, s]) for s in range(4))
    (first, opening), (last, closing) = path[0], path[-1]
    total = math.prod(w.site[state, site] for site, state in path)
    if donor[first]:
        total *= w.cap[opening, first]
    else:
        total *= pooled(at[first], w.pool[1, :, opening], w.pool[0, :, opening])
    total *= (
        pooled(end - at[last], w.pool[2, :, closing])
        if donor[last]
        else w.cap[closing, last]
    )
    for (i, a), (j, b) in pairwise(path):
        length = at[j] - at[i]
        if donor[i] == donor[j] or (donor[i] and a != b):
            return 0
        if donor[i]:
            short = length < SHAPE.intron_knots[-1]
            total *= w.intron[length] if short else pooled(length, w.pool[0, :, a])
        else:
            apart = length > max(SHAPE.longest_noncoding_exon, *graph.open_length[:, j])
            total *= (
                exon_weight(graph, w, i, a, j, b) + apart * w.cap[a, i] * w.cap[b, j]
            )
    return total


@pytest.mark.parametrize("seed", range(8))
def test_site_probabilities_equal_the_sum_over_all_paths(seed):
    random = np.random.default_rng(seed)
    sites = random_strand(random, 6)
    weights = random_chain(random).weights(sites, SHAPE)
    expected, total = np.zeros((4, 6)), 0
    for states in product(range(-1, 4), repeat=6):
        path = [(site, state) for site, state in enumerate(states) if state >= 0]
        weight = path_weight(sites.graph, weights, path)
        total += weight
        for site, state in path:
            expected[state, site] += weight
    counts, posterior = forward_backward(sites.graph, weights, SHAPE)
    np.testing.assert_allclose(counts.site, expected / total, atol=1e-6)
    np.testing.assert_allclose(
        posterior.probability, expected.sum(0) / total, atol=1e-6
    )


def test_stretches_do_not_affect_each_other():
    random = np.random.default_rng(0)
    strands = [random_strand(random, count) for count in (1, 30, 2, 1, 70, 3)]
    potentials, joined = random_chain(random), join_strands(strands)
    counts, posterior = forward_backward(
        joined.graph, potentials.weights(joined, SHAPE), SHAPE
    )
    apart = [
        forward_backward(s.graph, potentials.weights(s, SHAPE), SHAPE) for s in strands
    ]
    for k, term in enumerate(counts):
        parts = [part[k] for part, _ in apart]
        np.testing.assert_allclose(term, np.hstack(parts) if k < 3 else sum(parts))
    for name in ("probability", "in_gene", "partner_probability"):
        parts = [getattr(part, name) for _, part in apart]
        np.testing.assert_array_equal(getattr(posterior, name), np.hstack(parts))


def test_the_look_back_bounds_the_joins_in_a_repeat():
    graph = random_strand(np.random.default_rng(0), 500).graph
    graph = graph._replace(position=np.arange(500, dtype=np.int32))
    joins = find_joins(graph, SHAPE)
    expected = np.maximum(np.arange(500) - SHAPE.look_back - 1, -1)
    np.testing.assert_array_equal(joins.beyond, expected)
    assert len(joins.exon_score) == sum(
        (~graph.is_donor[expected[donor] + 1 : donor]).sum()
        for donor in np.flatnonzero(graph.is_donor)
    )


@pytest.mark.parametrize("counts", [(400, 300), (1, 400), (50, 0)])
def test_neighbour_features_equal_plain_sums(counts):
    random, length, gap = np.random.default_rng(0), 40_000, 25_000

    def strand(count, cut):
        at = np.sort(random.integers(1, length // 50, count)) * 50
        at = at[at != cut].astype(np.int32)
        room = np.where(at < cut, [at, cut - at], [at - cut, length - at])
        graph = random_strand(random, 1).graph._replace(
            position=at, is_donor=random.random(len(at)) < 0.5, room=room
        )
        chance, in_gene = random.random((2, len(at)))
        return graph, Posterior(chance.astype("f4"), in_gene, at, in_gene)

    graphs, posteriors = zip(*map(strand, counts, (gap, length - gap)), strict=True)
    at, kind, chance = *graphs[0][:2], posteriors[0].probability
    facing, (against, genes, *_) = length - graphs[1].position, posteriors[1]
    features = np.empty((NEIGHBOUR_ROWS, len(at)), np.float32)
    describe_neighbours(graphs, posteriors, length, features)
    for site, here in enumerate(at):
        rivals, wide, near, far = (
            (abs(places - here) <= width) & ((places < gap) == (here < gap))
            for places, width in (
                (at, 100),
                (at, 15_000),
                (facing, 300),
                (facing, 3000),
            )
        )
        sides = np.arange(len(at)) < site, np.arange(len(at)) > site
        windows = rivals & (kind == kind[site]), wide
        totals = [chance[window & side].sum() for window in windows for side in sides]
        totals += [against[near].sum(), against[far].sum()]
        covered = genes[far].sum() / max(far.sum(), 1)
        np.testing.assert_allclose(
            features[:, site], [covered, *np.sqrt(totals)], atol=1e-4
        )


def test_gradient_equals_finite_differences():
    random = np.random.default_rng(0)
    sites, start = random_strand(random, 60), random_chain(random)
    labels, usable, local = (
        random.random(60) < 0.4,
        random.random(60) < 0.8,
        random.random(60),
    )

    def loss(potentials):
        chance = forward_backward(sites.graph, potentials.weights(sites, SHAPE), SHAPE)[
            0
        ].site.sum(0)
        mixed = 0.98 * chance + 0.02 * local
        return -np.log(np.where(labels, mixed, 1 - mixed))[usable].sum()

    gradient = loss_gradient(start, SHAPE, sites, local, labels, usable)
    for name, field in start._asdict().items():
        step = 1e-3 * random.normal(size=field.shape)
        up, down = (loss(start._replace(**{name: field + s})) for s in (step, -step))
        slope = np.vdot(getattr(gradient, name), step)
        assert (up - down) / 2 == pytest.approx(slope, rel=0.02, abs=1e-5), name

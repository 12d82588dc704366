"""Fit the gene chain's parameters so that its site probabilities match the labels."""

import numpy as np

from splicecombo.chain.forward_backward import (
    NONCODING,
    Terms,
    forward_backward,
)
from splicecombo.chain.graph import Graph
from splicecombo.chain.potentials import (
    LOG_ODDS,
    ChainInputs,
    Potentials,
    potential_shapes,
)
from splicecombo.chain.shape import Shape
from splicecombo.core.forms import sigmoid
from splicecombo.core.progress import with_progress

_STEPS = 400
_RUNS = 8
_RUN_SITES = 1200
_CUT_ROOM = 200
_RATES = (0.015, 0.08, 0.03, 0.08, 0.08, 0.08, 0.015)
"""Adam's step for each field of `Potentials`."""
_SHRINKAGE = (30.0, 0.1, 1.0, 0.3, 0.3, 0.3, 1.0)
_LOCAL_SHARE = 0.02
_NUDGE = 1e-8


def join_strands(strands: list[ChainInputs]) -> ChainInputs:
    """Put strands end to end, each stretch staying apart."""
    firsts = np.cumsum([0] + [len(s.graph.position) for s in strands])
    bounds = [
        s.graph.bounds[:-1] + first for s, first in zip(strands, firsts, strict=False)
    ]
    columns = zip(*((*s.graph, s.inputs, s.ends) for s in strands), strict=True)
    *graph, inputs, ends = (np.concatenate(column, axis=-1) for column in columns)
    return ChainInputs(
        Graph(*graph)._replace(bounds=np.concatenate([*bounds, firsts[-1:]])),
        inputs,
        ends,
    )


def fit_chain(
    sites: ChainInputs,
    labels: np.ndarray,
    usable: np.ndarray,
    shape: Shape,
    density: float,
    seed: int,
) -> Potentials:
    """Minimise the log-loss of the usable sites, by Adam on random runs of sites.

    `density` is the number of true donors a base of one strand; it sets the start.
    """
    random = np.random.default_rng(seed)
    mean = sites.inputs.mean(1, dtype=np.float64)
    spread = np.array([row.std() for row in sites.inputs], np.float64) + 1e-3
    start = _rescale(
        _first_guess(shape, len(mean), density), -mean / spread, 1 / spread
    )
    origin = _flatten(start)
    rates, shrinkage = (
        np.repeat(by_field, [field.size for field in start])
        for by_field in (_RATES, _SHRINKAGE)
    )
    vector, momentum, energy = (
        origin.copy(),
        np.zeros_like(origin),
        np.zeros_like(origin),
    )
    centres = np.flatnonzero(usable)
    for step in with_progress(
        range(1, _STEPS + 1), "Fitting the chain", "steps", total=_STEPS
    ):
        rows, batch = _cut_runs(sites, random.choice(centres, _RUNS))
        local = sigmoid(batch.log_odds)
        standard = ((batch.inputs - mean[:, None]) / spread[:, None]).astype(np.float32)
        slope = loss_gradient(
            _unflatten(vector, start),
            shape,
            batch._replace(inputs=standard),
            local,
            labels[rows],
            usable[rows],
        )
        gradient = _flatten(slope) * len(centres) / usable[rows].sum()
        gradient += shrinkage * (vector - origin)
        momentum += 0.2 * (gradient - momentum)
        energy += 0.05 * (gradient**2 - energy)
        direction = (
            momentum / (1 - 0.8**step) / np.sqrt(energy / (1 - 0.95**step) + 1e-12)
        )
        vector -= rates * min(1, 1.5 * (1 - step / _STEPS)) * direction
    return _rescale(_unflatten(vector, start), mean, spread)


def loss_gradient(
    chain: Potentials,
    shape: Shape,
    sites: ChainInputs,
    local: np.ndarray,
    labels: np.ndarray,
    usable: np.ndarray,
) -> Potentials:
    """Return the gradient of the log-loss of the chain's site probabilities.

    The gradient is a covariance of path statistics with the loss's slopes, and a
    covariance is the change in an expectation when the site weights are nudged along
    those slopes (Domke 2010). So two passes give all of it. A little of the local
    probability is mixed in, lest sites that fit no path rule the loss.
    """
    weights = chain.weights(sites, shape)
    counts = forward_backward(sites.graph, weights, shape)[0]
    mixed = (1 - _LOCAL_SHARE) * counts.site.sum(0) + _LOCAL_SHARE * local.astype(
        np.float64
    )
    slopes = usable * (1 - _LOCAL_SHARE) / np.where(labels, -mixed, 1 + 1e-6 - mixed)
    nudged = weights._replace(site=weights.site * np.exp(_NUDGE * slopes))
    moved = forward_backward(sites.graph, nudged, shape)[0]
    change = Terms(*((a - b) / _NUDGE for a, b in zip(moved, counts, strict=True)))
    return chain.statistics(sites, change, shape)


def _first_guess(shape: Shape, inputs: int, density: float) -> Potentials:
    """Start from likelihood ratios and flat lengths, with six introns a gene."""
    guess = Potentials(*map(np.zeros, potential_shapes(shape, inputs + LOG_ODDS)))
    guess.slopes[:, :2, LOG_ODDS] = 0.8
    guess.intercepts[:, 0] = -0.8 * np.log(density) - 1
    guess.intercepts[:, 0, NONCODING] -= 1
    guess.intercepts[:, 1] = np.log([[1 / 6], [density / 6]]) - 1
    guess.intercepts[:, 2] = -1
    guess.ends[:] = 0.5, 0, -5
    guess.exon[:] = np.log(1 / 300)
    guess.exon[:, :2] -= 2
    guess.intron[:] = np.log(0.4 / 200) - 3 * (np.array(shape.intron_knots) < 40)
    guess.pool[0] = np.log(0.2 / np.array(shape.pool_lengths))[:, None]
    guess.pool[1] = np.log(density * np.array(shape.pool_lengths))[:, None] - 1
    guess.pool[2] = -2
    guess.coding[:] = 0.3
    return guess


def _rescale(chain: Potentials, mean: np.ndarray, spread: np.ndarray) -> Potentials:
    """Given a chain for inputs (x - mean) / spread, return the same chain for x."""
    slopes = chain.slopes / spread
    shifts = (slopes @ mean).reshape(2, 3, 2)[:, :, [0, 0, 0, 1]]
    return chain._replace(slopes=slopes, intercepts=chain.intercepts - shifts)


def _cut_runs(
    sites: ChainInputs, centres: np.ndarray
) -> tuple[np.ndarray, ChainInputs]:
    """Cut a run of sites round each centre; the cuts teach the chain open ends."""
    graph, half = sites.graph, _RUN_SITES // 2
    runs = [
        np.arange(max(c - half, 0), min(c + half, len(graph.position))) for c in centres
    ]
    rows = np.concatenate(runs)
    stretch = np.searchsorted(graph.bounds, rows, side="right")
    cuts = np.flatnonzero((np.diff(rows) != 1) | (np.diff(stretch) != 0)) + 1
    cut = sites.take(rows, np.r_[0, cuts, len(rows)])
    np.minimum(cut.graph.room, _CUT_ROOM, out=cut.graph.room)
    return rows, cut


def _flatten(chain: Potentials) -> np.ndarray:
    return np.concatenate([field.ravel() for field in chain], dtype=np.float64)


def _unflatten(vector: np.ndarray, like: Potentials) -> Potentials:
    fields = np.split(vector, np.cumsum([field.size for field in like])[:-1])
    return Potentials(*map(np.reshape, fields, map(np.shape, like)))

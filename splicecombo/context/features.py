"""The features of the second SVM, as named blocks."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from splicecombo.chain.forward_backward import Paths, Posterior
from splicecombo.chain.potentials import ChainInputs
from splicecombo.context.neighbours import NEIGHBOUR_ROWS, describe_neighbours
from splicecombo.core.forms import Features
from splicecombo.core.jit import kernel

CHAIN_ROW = 0
"""The feature that holds the chain's own log-odds."""


class Chained(NamedTuple):
    """A strand's sites after the chain has run."""

    sites: ChainInputs
    paths: Paths

    @property
    def posterior(self) -> Posterior:
        return self.paths.posterior


class View(NamedTuple):
    """What a block may read."""

    own: Chained
    opposite: Chained
    length: int
    """Of the sequence that the two strands share."""
    summary_rows: dict[str, slice]
    """Where each local block lies among the chain's inputs."""


def _chain(view: View, rows: Features) -> None:
    _describe(view.own.posterior, view.own.sites.log_odds, rows)
    np.log(rows[CHAIN_ROW], out=rows[CHAIN_ROW])


def _local(view: View, rows: Features) -> None:
    """The log-odds of the signal and each flank, and each side's best coding score."""
    inputs, where = view.own.sites.inputs, view.summary_rows
    rows[:3], rows[3:] = inputs[where["markov"]], inputs[where["frames"]][:2]


def _neighbours(view: View, rows: Features) -> None:
    own, opposite = view.own, view.opposite
    graphs = own.sites.graph, opposite.sites.graph
    describe_neighbours(graphs, (own.posterior, opposite.posterior), view.length, rows)


CONTEXT_BLOCKS: dict[str, tuple[int, Callable[[View, Features], None]]] = {
    "chain": (5, _chain),
    "local": (5, _local),
    "neighbours": (NEIGHBOUR_ROWS, _neighbours),
}
"""Each block's size, and what fills its rows. New models use them all."""


def context_size(blocks: Sequence[str]) -> int:
    return sum(CONTEXT_BLOCKS[name][0] for name in blocks)


def context_features(blocks: Sequence[str], view: View) -> Features:
    """Return (feature, site) for one strand."""
    sites = len(view.own.posterior.probability)
    rest = features = np.empty((context_size(blocks), sites), np.float32)
    for size, fill in map(CONTEXT_BLOCKS.__getitem__, blocks):
        fill(view, rest[:size])
        rest = rest[size:]
    return features


@kernel
def _describe(posterior: Posterior, local: Features, rows: Features) -> None:
    chance = posterior.probability
    for site in range(len(chance)):
        partner = posterior.partner[site]
        rows[CHAIN_ROW, site] = (chance[site] + 1e-5) / (abs(1 - chance[site]) + 1e-4)
        rows[1, site] = local[site]
        rows[2, site] = np.sqrt(max(posterior.in_gene[site], 0))
        rows[3, site] = local[partner] if partner >= 0 else -10
        rows[4, site] = chance[partner] if partner >= 0 else 0

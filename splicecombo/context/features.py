"""The features of the second SVM: what the chain and the neighbours say of a site."""

from typing import NamedTuple

import numpy as np

from splicecombo.chain.forward_backward import Posterior, forward_backward
from splicecombo.chain.potentials import ChainInputs, Potentials
from splicecombo.context.neighbours import NEIGHBOUR_ROWS, describe_neighbours
from splicecombo.core.forms import Features
from splicecombo.core.jit import kernel
from splicecombo.local.features import SHARED_ROWS, SUMMARY_ROWS

_OWN_ROWS = 10
CONTEXT_ROWS = _OWN_ROWS + NEIGHBOUR_ROWS
CHAIN_ROW = 0
"""The feature that holds the chain's own log-odds."""


class Chained(NamedTuple):
    """A strand's sites after the chain has run."""

    sites: ChainInputs
    posterior: Posterior


def run_chain(sites: ChainInputs, chain: Potentials) -> Chained:
    """Weigh every way of joining a strand's sites into genes."""
    weights = chain.weights(sites)
    return Chained(sites, forward_backward(sites.graph, weights, count_joins=False)[1])


def context_features(own: Chained, opposite: Chained, length: int) -> Features:
    """Return (feature, site) for one of the two strands of a sequence of `length`."""
    features = np.empty((CONTEXT_ROWS, len(own.sites.graph.position)), np.float32)
    _describe(own.posterior, own.sites.inputs, features)
    np.log(features[CHAIN_ROW], out=features[CHAIN_ROW])
    graphs = own.sites.graph, opposite.sites.graph
    posteriors = own.posterior, opposite.posterior
    describe_neighbours(graphs, posteriors, length, features[_OWN_ROWS:])
    return features


@kernel
def _describe(posterior: Posterior, inputs: Features, features: Features) -> None:
    chance, local = posterior.probability, inputs[SUMMARY_ROWS]
    for site in range(len(chance)):
        partner = posterior.partner[site]
        odds = (chance[site] + 1e-5) / (abs(1 - chance[site]) + 1e-4)
        features[CHAIN_ROW, site] = odds
        features[1, site] = local[site]
        features[2, site] = np.sqrt(max(posterior.in_gene[site], 0))
        features[3, site] = local[partner] if partner >= 0 else -10
        features[4, site] = chance[partner] if partner >= 0 else 0
        for part in range(SUMMARY_ROWS - SHARED_ROWS):
            features[5 + part, site] = inputs[SHARED_ROWS + part, site]
        for side in range(2):  # the best coding scores
            features[8 + side, site] = inputs[side, site]

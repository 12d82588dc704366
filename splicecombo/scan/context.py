"""The context stage on a batch: run the chain, and rescore the sites on it."""

import numpy as np
from numpy.typing import NDArray

from splicecombo.features.context import Chained, context_features, run_chain
from splicecombo.features.forms import Features
from splicecombo.features.potentials import Potentials
from splicecombo.jit import kernel
from splicecombo.model.scorers import (
    ROOM_EDGES,
    Context,
)
from splicecombo.scan.links import Linked
from splicecombo.sites import ACCEPTOR, DONOR, GC


def describe_context(
    strands: list[Linked], chain: Potentials, length: int
) -> list[tuple[Chained, Features]]:
    """Run the chain on both strands of a batch; return each one's context features."""
    forward, reverse = (run_chain(linked.sites, chain) for linked in strands)
    return [
        (own, context_features(own, opposite, length))
        for own, opposite in ((forward, reverse), (reverse, forward))
    ]


def room_class(room: np.ndarray) -> NDArray[np.intp]:
    """Index `ROOM_EDGES` by the distance to the nearer gap or end."""
    return np.searchsorted(ROOM_EDGES, room.min(0), side="right")


def context_log_odds(
    linked: Linked, features: Features, context: Context
) -> np.ndarray:
    """Return the final log-odds of a strand's linked sites."""
    graph, local = linked.sites.graph, linked.local_log_odds
    scores = np.empty_like(local)
    for site_type, scorer in context.scorers.items():
        rows = (graph.is_donor == (site_type == DONOR)).nonzero()[0]
        own = scorer.form.score(features.take(rows, 1))
        scores[rows] = scorer.calibration.apply(own, linked.motif[rows] == GC)
    blends = np.array([context.scorers[t].blend for t in (ACCEPTOR, DONOR)])
    _blend(local, graph.is_donor, room_class(graph.room), blends, scores)
    return scores


@kernel
def _blend(
    local: Features,
    is_donor: np.ndarray,
    room: np.ndarray,
    blends: np.ndarray,
    informed: Features,
) -> None:
    """Draw the informed log-odds back toward the local ones, where room is short."""
    for site in range(len(local)):
        trust, offset = blends[int(is_donor[site]), room[site]]
        informed[site] = local[site] + (trust * (informed[site] - local[site]) + offset)

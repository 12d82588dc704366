"""The context stage on a batch: run the chain, and rescore the sites on it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicecombo.chain.forward_backward import sum_paths
from splicecombo.chain.links import Linked
from splicecombo.chain.potentials import Potentials, potential_shapes
from splicecombo.chain.shape import Shape
from splicecombo.context.features import (
    CONTEXT_BLOCKS,
    Chained,
    View,
    context_features,
    context_size,
)
from splicecombo.context.minor import MinorIntrons
from splicecombo.core.forms import Features, QuadraticForm
from splicecombo.core.jit import kernel
from splicecombo.core.records import require
from splicecombo.core.sites import ACCEPTOR, DONOR, GC, SITE_TYPES
from splicecombo.local.calibration import Calibration, calibrate

ROOM_EDGES = (100, 300, 1000, 3000, 10_000)


class ContextScorer(NamedTuple):
    """The second SVM of one site type."""

    form: QuadraticForm
    calibration: Calibration
    blend: NDArray[np.float64]
    """By class of room: the share of the context's change to take, an offset and, but
    for older models, a share of the local log-odds to add."""


class Context(NamedTuple):
    """The gene chain, and the SVMs that read it."""

    shape: Shape
    chain: Potentials
    scorers: dict[str, ContextScorer]
    blocks: tuple[str, ...]
    """Names in `CONTEXT_BLOCKS`."""
    room_edges: tuple[int, ...]
    """Classes of distance to the nearest gap or end, each with its own blend."""
    minor: MinorIntrons | None = None
    """None where the known genes have too few AT-AC introns."""

    def describe(
        self, strands: list[Linked], length: int
    ) -> list[tuple[Chained, Features]]:
        """Run the chain on both strands of a batch; return each one's features."""
        forward, reverse = (self._run_chain(linked) for linked in strands)
        rows = strands[0].summary_rows
        return [
            (own, context_features(self.blocks, View(own, opposite, length, rows)))
            for own, opposite in ((forward, reverse), (reverse, forward))
        ]

    def apply(self, linked: Linked, features: Features, log_odds: Features) -> None:
        """Write the linked sites' final log-odds among the strand's candidates'."""
        scorers = self.scorers[ACCEPTOR], self.scorers[DONOR]
        # Scoring every site as both types spares the many small calls of sorting them.
        scores = tuple(scorer.form.score(features) for scorer in scorers)
        graph = linked.sites.graph
        room = room_class(np.minimum(*graph.room), self.room_edges)
        sites = graph.is_donor, linked.motif, linked.sites.log_odds, room
        log_odds[linked.row] = _blend(*sites, scorers, scores)

    def check(self, summary_rows: dict[str, slice]) -> None:
        self.shape.check()
        summary = max(rows.stop for rows in summary_rows.values())
        wanted = potential_shapes(self.shape, summary)
        require(tuple(array.shape for array in self.chain) == wanted, "chain")
        require({"frames", "markov"} <= summary_rows.keys(), "local blocks")
        known = set(self.blocks) <= CONTEXT_BLOCKS.keys()
        require(known, "context blocks; is it from a newer SpliceCombo?")
        require(set(self.scorers) == set(SITE_TYPES) and self.room_edges, "context")
        for form, calibration, blend in self.scorers.values():
            form.check(context_size(self.blocks))
            calibration.check()
            classes = len(self.room_edges) + 1
            require(blend.shape in ((classes, 2), (classes, 3)), "blend")
        if self.minor is not None:
            self.minor.check()

    def _run_chain(self, linked: Linked) -> Chained:
        sites, shape = linked.sites, self.shape
        weights = self.chain.weights(sites, shape)
        return Chained(sites, sum_paths(sites.graph, weights, shape, False))


def room_class(room: np.ndarray, edges: tuple[int, ...]) -> NDArray[np.uint8]:
    """Count the edges that each distance to the nearer gap or end reaches."""
    return np.greater_equal(room, np.array(edges, np.int32)[:, None]).sum(0, np.uint8)


@kernel
def _blend(
    is_donor: np.ndarray,
    motif: np.ndarray,
    local: Features,
    room: np.ndarray,
    scorers: tuple[ContextScorer, ...],
    scores: tuple[Features, ...],
) -> Features:
    """Draw the informed log-odds back toward the local ones, where room is short."""
    log_odds = np.empty(len(local), np.float32)
    for site in range(len(local)):
        kind, is_gc = int(is_donor[site]), motif[site] == GC
        informed = calibrate(scorers[kind].calibration, scores[kind][site], is_gc)
        blend = scorers[kind].blend[room[site]]
        trust, offset, gain = blend[0], blend[1], blend[2] if len(blend) > 2 else 0.0
        change = trust * (informed - local[site]) + offset + gain * local[site]
        log_odds[site] = local[site] + change
    return log_odds

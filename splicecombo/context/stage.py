"""The context stage on a batch: run the chain, and rescore the sites on it."""

from typing import Any

from splicecombo.chain.links import Linked
from splicecombo.chain.potentials import Potentials
from splicecombo.context.features import Chained, context_features, run_chain
from splicecombo.core.forms import Features
from splicecombo.core.jit import helper, kernel
from splicecombo.core.sites import ACCEPTOR, DONOR, GC
from splicecombo.local.features import SUMMARY_ROWS
from splicecombo.model.scorers import ROOM_EDGES, Context, ContextScorer, calibrate


def describe_context(
    strands: list[Linked], chain: Potentials, length: int
) -> list[tuple[Chained, Features]]:
    """Run the chain on both strands of a batch; return each one's context features."""
    forward, reverse = (run_chain(linked.sites, chain) for linked in strands)
    return [
        (own, context_features(own, opposite, length))
        for own, opposite in ((forward, reverse), (reverse, forward))
    ]


@helper
def room_class(room: Any) -> Any:
    """Index `ROOM_EDGES` by the distance to the nearer gap or end, for one or many."""
    passed = 0
    for edge in ROOM_EDGES:
        passed = passed + (room >= edge)
    return passed


def apply_context(
    linked: Linked, features: Features, context: Context, log_odds: Features
) -> None:
    """Write the linked sites' final log-odds among those of the strand's candidates."""
    scorers = context.scorers[ACCEPTOR], context.scorers[DONOR]
    # Scoring every site as both types spares the many small calls of sorting them.
    scores = tuple(scorer.form.score(features) for scorer in scorers)
    _blend(linked, scorers, scores, log_odds)


@kernel
def _blend(
    linked: Linked,
    scorers: tuple[ContextScorer, ...],
    scores: tuple[Features, ...],
    log_odds: Features,
) -> None:
    """Draw the informed log-odds back toward the local ones, where room is short."""
    graph, local = linked.sites.graph, linked.sites.inputs[SUMMARY_ROWS]
    for site in range(len(local)):
        kind, is_gc = int(graph.is_donor[site]), linked.motif[site] == GC
        informed = calibrate(scorers[kind].calibration, scores[kind][site], is_gc)
        room = room_class(min(graph.room[0, site], graph.room[1, site]))
        trust, offset = scorers[kind].blend[room]
        change = trust * (informed - local[site]) + offset
        log_odds[linked.row[site]] = local[site] + change

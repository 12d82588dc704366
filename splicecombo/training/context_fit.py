"""Fit the context stage on a survey: the chain first, then the second SVMs."""

from collections.abc import Sequence

import numpy as np

from splicecombo.chain.fit import fit_chain, join_strands
from splicecombo.chain.shape import Shape
from splicecombo.context.features import CONTEXT_BLOCKS
from splicecombo.context.fit import HELD_OUT, Described, fit_scorer
from splicecombo.context.minor import MinorIntrons
from splicecombo.context.stage import ROOM_EDGES, Context, ContextScorer, room_class
from splicecombo.core.labels import Label
from splicecombo.core.parallel import ordered_map
from splicecombo.core.sites import DONOR, SITE_TYPES
from splicecombo.model.settings import Settings
from splicecombo.training.steps import for_each_type
from splicecombo.training.survey import Surveyed, SurveyedStrand

_MIN_MINOR = 2
_LEAST_SPREAD = 0.7


def fit_context(
    whole: Sequence[Surveyed],
    fragments: Sequence[Surveyed],
    shape: Shape,
    settings: Settings,
    threads: int,
) -> Context:
    """Fit on the intact batches; learn from the fragments how far to trust that."""
    label, fold = np.hstack([each for batch in whole for each in batch.linked_labels()])
    sites = join_strands([linked.sites for batch in whole for linked in batch.links])
    true, usable = label == Label.TRUE, (label != Label.UNKNOWN) & (fold != HELD_OUT)
    density = true.sum() / (4 * sum(batch.bases for batch in whole))
    chain = fit_chain(sites, true, usable, shape, density, settings.seed)
    del sites

    context = Context(shape, chain, {}, tuple(CONTEXT_BLOCKS), ROOM_EDGES)
    intact, broken = (_describe(each, context, threads) for each in (whole, fragments))

    def fit(site_type: str) -> ContextScorer:
        own, cut = (
            p.select(p.is_donor == (site_type == DONOR)) for p in (intact, broken)
        )
        return fit_scorer(own, cut, site_type, settings.parameters, settings.seed)

    scorers = for_each_type(fit, SITE_TYPES, threads)
    return context._replace(scorers=scorers, minor=_fit_minor(whole, density))


def _fit_minor(batches: Sequence[Surveyed], density: float) -> MinorIntrons | None:
    """Count the AT-AC introns; they are too few to give lengths, so all introns do."""
    strands = [strand for batch in batches for strand in batch.strands]
    labels = np.hstack([strand.minor for strand in strands])
    true, false = (np.sum(labels == label) for label in (Label.TRUE, Label.FALSE))
    lengths = np.log(np.hstack(list(map(_intron_lengths, strands))))
    if true < _MIN_MINOR or not len(lengths):
        return None
    spread = max(float(lengths.std()), _LEAST_SPREAD)
    odds = float(true / (false + 1))
    return MinorIntrons(odds, (float(lengths.mean()), spread), float(density))


def _intron_lengths(strand: SurveyedStrand) -> np.ndarray:
    """Return how far it is from each true donor to the next true acceptor."""
    donors, acceptors = (
        strand.sites.position[rows][strand.label[rows] == Label.TRUE]
        for rows in map(strand.sites.rows.__getitem__, SITE_TYPES)
    )
    following = np.searchsorted(acceptors, donors, side="right")
    paired = following < len(acceptors)
    return acceptors[following[paired]] - donors[paired]


def _describe(batches: Sequence[Surveyed], context: Context, threads: int) -> Described:
    def describe(batch: Surveyed) -> list[Described]:
        parts = []
        described = context.describe(batch.links, batch.length)
        for linked, (label, fold), (_, features) in zip(
            batch.links, batch.linked_labels(), described, strict=True
        ):
            graph, local = linked.sites.graph, linked.sites.log_odds
            room = room_class(graph.room.min(0), context.room_edges)
            columns = linked.motif, label == Label.TRUE, fold, room, graph.is_donor
            part = Described(features, local, *columns)
            parts.append(part.select(label != Label.UNKNOWN))
        return parts

    parts = (part for pair in ordered_map(describe, batches, threads) for part in pair)
    columns = zip(*parts, strict=True)
    return Described(*(np.concatenate(column, -1) for column in columns))

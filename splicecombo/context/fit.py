"""Fit the context stage: the chain, a second PCA, CBR and SVM, and calibration."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize

from splicecombo.chain.fit import fit_chain, join_strands
from splicecombo.chain.potentials import Potentials
from splicecombo.context.features import CHAIN_ROW
from splicecombo.context.stage import describe_context, room_class
from splicecombo.core.forms import Features
from splicecombo.core.parallel import ordered_map
from splicecombo.core.sites import DONOR, GC, SITE_TYPES
from splicecombo.local.calibration import fit_calibration
from splicecombo.model.scorers import ROOM_EDGES, Context, ContextScorer, sigmoid
from splicecombo.stages.methods import DEFAULT_METHOD, Settings, build_stages
from splicecombo.stages.pipeline import fit_classifier, retain_cases
from splicecombo.training.export import collapse
from splicecombo.training.known_sites import TRUE
from splicecombo.training.sampling import PrioritySample
from splicecombo.training.steps import for_each_type
from splicecombo.training.survey import Surveyed

HELD_OUT = 0
"""The fold that no part of the context stage is fitted on; it calibrates."""
_SHARED_SETTINGS = ("rotate", "learn_weights", "cluster")
_LEAN = 0.1
_FALSE_CASES = 80_000
_BLEND_STIFFNESS = 3.0


class Described(NamedTuple):
    """Linked sites that are in scope, with their context features."""

    features: Features
    local: np.ndarray
    motif: np.ndarray
    true: np.ndarray
    fold: np.ndarray
    room: np.ndarray
    is_donor: np.ndarray

    def select(self, rows: np.ndarray) -> "Described":
        return Described(*(column[..., rows] for column in self))


def fit_context(
    whole: Sequence[Surveyed],
    fragments: Sequence[Surveyed],
    floor: float,
    card: dict[str, Any],
    threads: int,
) -> Context:
    """Fit on the intact batches; learn from the fragments how far to trust that."""
    seed = card["seed"]
    strands = [strand for batch in whole for strand in batch.strands]
    links = [linked for batch in whole for linked in batch.links]
    sites = join_strands([linked.sites for linked in links])
    mark, fold = (
        np.concatenate(
            [getattr(s.sites, name)[k.row] for s, k in zip(strands, links, strict=True)]
        )
        for name in ("mark", "fold")
    )
    density = (mark == TRUE).sum() / (4 * sum(batch.bases for batch in whole))
    chain = fit_chain(
        sites, mark == TRUE, (mark > 0) & (fold != HELD_OUT), density, seed
    )
    del sites

    intact, broken = (
        _describe(batches, chain, threads) for batches in (whole, fragments)
    )
    settings = {k: v for k, v in card["settings"].items() if k in _SHARED_SETTINGS}

    def fit(site_type: str) -> ContextScorer:
        own, cut = (
            p.select(p.is_donor == (site_type == DONOR)) for p in (intact, broken)
        )
        return _fit_scorer(own, cut, site_type, settings, seed)

    return Context(floor, chain, for_each_type(fit, SITE_TYPES, threads))


def _describe(
    batches: Sequence[Surveyed], chain: Potentials, threads: int
) -> Described:
    def describe(batch: Surveyed) -> list[Described]:
        links = batch.links
        parts = []
        for strand, linked, (_, features) in zip(
            batch.strands,
            links,
            describe_context(links, chain, batch.length),
            strict=True,
        ):
            mark, graph = strand.sites.mark[linked.row], linked.sites.graph
            labels = mark == TRUE, strand.sites.fold[linked.row]
            part = Described(
                features,
                linked.local_log_odds,
                linked.motif,
                *labels,
                room_class(graph.room.min(0)),
                graph.is_donor,
            )
            parts.append(part.select(mark > 0))
        return parts

    parts = (part for pair in ordered_map(describe, batches, threads) for part in pair)
    return Described(
        *(np.concatenate(column, -1) for column in zip(*parts, strict=True))
    )


def _fit_scorer(
    intact: Described, broken: Described, site_type: str, settings: Settings, seed: int
) -> ContextScorer:
    held = intact.fold == HELD_OUT
    false = np.flatnonzero(~held & ~intact.true)
    sample = PrioritySample(_FALSE_CASES, np.random.default_rng(seed))
    doubt = np.maximum(intact.features[CHAIN_ROW, false], intact.local[false])
    sample.offer(np.sqrt(sigmoid(doubt)), lambda rows: [false[rows]])
    weights, false = sample.draw()
    rows = np.r_[np.flatnonzero(~held & intact.true), false]
    weights = np.r_[np.ones(len(rows) - len(false)), weights]

    stages = build_stages(DEFAULT_METHOD, site_type, 0, seed, **settings)
    components = stages.pca.fit_transform(intact.features[:, rows].T)
    fit_classifier(stages, retain_cases(stages, components, intact.true[rows], weights))
    form = collapse(stages)
    # Hinge loss leaves sites beyond the margin unordered; the chain orders them.
    form.matrix[CHAIN_ROW, -1] += _LEAN

    test = intact.select(held)
    calibration = fit_calibration(
        form.score(test.features), test.true, np.ones(held.sum()), test.motif == GC
    )
    informed = calibration.apply(form.score(broken.features), broken.motif == GC)
    blend = [
        _fit_blend(broken.local[rows], informed[rows], broken.true[rows])
        for rows in (broken.room == room for room in range(len(ROOM_EDGES)))
    ]
    return ContextScorer(form, calibration, np.array([*blend, (1.0, 0.0)]))


def _fit_blend(local: np.ndarray, informed: np.ndarray, true: np.ndarray) -> np.ndarray:
    """Return the trust and offset with the least log-loss, drawn toward (0.5, 0)."""
    design = np.array([informed - local, np.ones(len(local))], np.float64)

    def loss(blend: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds, away = local + blend @ design, blend - (0.5, 0)
        value = (np.logaddexp(0, log_odds) - true * log_odds).sum()
        gradient = design @ (sigmoid(log_odds) - true) + _BLEND_STIFFNESS * away
        return value + _BLEND_STIFFNESS * away @ away / 2, gradient

    return minimize(loss, [0.5, 0], jac=True, bounds=[(0, 1), (-2, 2)]).x

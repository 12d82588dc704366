"""One strand of a batch through the local stage, and onto the gene chain."""

from collections.abc import Mapping
from itertools import accumulate, pairwise, starmap
from typing import Any

import numpy as np

from splicecombo.chain.links import Linked, link_sites
from splicecombo.chain.shape import Shape
from splicecombo.core.forms import Features
from splicecombo.core.sites import DONOR, GC, SITE_TYPES
from splicecombo.core.strand import Strand
from splicecombo.core.words import Positions
from splicecombo.local.scorer import Candidates, LocalScorer
from splicecombo.model.model import FoldOf, Model

_BLOCK = 8160
"""Sites scored at a time, so that their features stay in the cache."""


def pass_gates(
    model: Model, strand: Strand, candidates: Mapping[str, Positions]
) -> dict[str, Positions]:
    """Return the candidates that pass the gate, for each type that has a model."""
    passed = {}
    for site_type in filter(model.sites.__contains__, SITE_TYPES):
        part = model.sites[site_type]
        positions = part.scorer.narrow(strand, candidates[site_type])
        if site_type == DONOR and not part.gc_donors:
            positions = positions[strand.motifs(site_type, positions) != GC]
        passed[site_type] = positions
    return passed


def score_strand(
    model: Model,
    strand: Strand,
    positions: Mapping[str, Positions],
    fold_of: FoldOf | None = None,
) -> tuple[Candidates, Features]:
    """Score any candidates, gated or not; also return their summary for the chain."""
    position = np.concatenate(list(positions.values()))
    edges = pairwise(accumulate(map(len, positions.values()), initial=0))
    rows = dict(zip(positions, starmap(slice, edges), strict=True))
    motif = np.concatenate([strand.motifs(*each) for each in positions.items()])
    score, local = np.empty((2, len(position)), np.float32)
    size = model.sites[next(iter(rows))].scorer.summary_size
    summary = np.empty((size, len(position)), np.float32)
    for site_type, own in rows.items():
        part = model.sites[site_type]
        for first in range(own.start, own.stop, _BLOCK):
            span = slice(first, min(first + _BLOCK, own.stop))
            for some, scorer in part.share_out(position[span], fold_of):
                score[span][some], parts = scorer.score(
                    strand, position[span][some], part.flanks
                )
                for block, end in zip(parts, accumulate(map(len, parts)), strict=True):
                    summary[end - len(block) : end, span][:, some] = block
        local[own] = part.scorer.calibration.apply(score[own], motif[own] == GC)
    return Candidates(rows, position, motif, score, local, local.copy()), summary


def site_strengths(
    model: Model, strand: Strand, sites: Candidates, rows: np.ndarray
) -> Features:
    """Return some candidates' percentiles among true sites; NaN if a model has none."""
    strength = np.full(len(rows), np.nan, np.float32)
    for site_type, own in sites.rows.items():
        scorer = model.sites[site_type].scorer
        if isinstance(scorer, LocalScorer):
            some = (rows >= own.start) & (rows < own.stop)
            strength[some] = scorer.gate.strength_at(strand, sites.position[rows[some]])
    return strength


def score_and_link(
    model: Model,
    strand: Strand,
    positions: Mapping[str, Positions],
    shape: Shape | None,
    stretches: np.ndarray,
    fold_of: FoldOf | None = None,
) -> tuple[Candidates, Linked | None]:
    """Score candidates and, given the chain's shape, gather those that take part."""
    found, summary = score_strand(model, strand, positions, fold_of)
    if shape is None:
        return found, None

    def features_of(position: Positions) -> list[tuple[Any, Any]]:
        shares: list[tuple[Any, Any]] = model.sites[DONOR].share_out(position, fold_of)
        return [(rows, scorer.features.blocks["frames"]) for rows, scorer in shares]

    scorer: Any = model.sites[DONOR].scorer
    rows = scorer.features.summary_rows
    return found, link_sites(
        strand, stretches, found, summary, rows, features_of, shape
    )

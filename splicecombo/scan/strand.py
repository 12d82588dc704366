"""The local stage on one strand of a batch: gate, features, quadratic form."""

from collections.abc import Callable, Mapping
from itertools import accumulate, pairwise, starmap
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from splicecombo.core.dna import UNKNOWN, Codes
from splicecombo.core.forms import Features
from splicecombo.core.jit import helper, kernel
from splicecombo.core.sites import ACCEPTOR, AG, DONOR, GC, GT, SITE_TYPES
from splicecombo.core.words import (
    Positions,
    Words,
    find_candidates,
    opposite_strand,
    read_words,
)
from splicecombo.local.features import SHARED_ROWS, SUMMARY_ROWS
from splicecombo.model.model import SiteModel
from splicecombo.model.scorers import Calibration, LocalScorer, calibrate
from splicecombo.scan.windows import cut_windows, preset_scores

FoldOf = Callable[[Positions], np.ndarray]
"""Gives the fold of each position, so that a model that never saw it scores it."""

_BLOCK = 16384
_MOTIFS = {
    DONOR: np.array([GT, GC, GT, GT], np.uint8),
    ACCEPTOR: np.full(UNKNOWN + 1, AG, np.uint8),
}
"""By the second base after the junction."""


class Candidates(NamedTuple):
    """A strand's scored candidates: donors, then acceptors, each in order."""

    rows: dict[str, slice]
    """Of each site type."""
    position: Positions
    motif: NDArray[np.uint8]
    score: NDArray[np.float32]
    log_odds: NDArray[np.float32]
    summary: Features
    """What the context stage needs of their features; a preset leaves it unset."""


class Strand(NamedTuple):
    """One strand of a batch, read 5' to 3'."""

    codes: Codes
    words: Words

    @classmethod
    def read(cls, codes: Codes, reverse: bool) -> "Strand":
        codes = opposite_strand(codes) if reverse else codes
        return cls(codes, read_words(codes))

    def find_candidates(self) -> dict[str, Positions]:
        return dict(zip(SITE_TYPES, find_candidates(self.codes), strict=True))

    def motifs(self, site_type: str, positions: Positions) -> NDArray[np.uint8]:
        return _motif(_MOTIFS[site_type], self.codes, positions)


def pass_gates(
    strand: Strand, candidates: Mapping[str, Positions], models: Mapping[str, SiteModel]
) -> dict[str, Positions]:
    """Return the candidates that pass the gate, for each type that has a model."""
    return {
        t: _narrow(strand, t, candidates[t], models[t])
        for t in SITE_TYPES
        if t in models
    }


def score_strand(
    strand: Strand,
    passed: Mapping[str, Positions],
    models: Mapping[str, SiteModel],
    fold_of: FoldOf | None = None,
) -> Candidates:
    """Score the candidates that `pass_gates` returned."""
    position = np.concatenate(list(passed.values()))
    edges = pairwise(accumulate(map(len, passed.values()), initial=0))
    found = Candidates(
        dict(zip(passed, starmap(slice, edges), strict=True)),
        position,
        np.empty(len(position), np.uint8),
        np.empty(len(position), np.float32),
        np.empty(len(position), np.float32),
        np.empty((SUMMARY_ROWS, len(position)), np.float32),
    )
    for site_type, rows in found.rows.items():
        model, scores = models[site_type], found.score[rows]
        _score(strand, position[rows], model, fold_of, scores, found.summary[:, rows])
        _calibrate(
            model.scorer.calibration,
            _MOTIFS[site_type],
            strand.codes,
            position[rows],
            scores,
            found.motif[rows],
            found.log_odds[rows],
        )
    return found


@helper
def _motif(motifs: NDArray[np.uint8], codes: Codes, position: Any) -> Any:
    return motifs[codes[position + 1]]


@kernel
def _calibrate(
    line: Calibration,
    motifs: NDArray[np.uint8],
    codes: Codes,
    positions: Positions,
    scores: Features,
    motif: NDArray[np.uint8],
    log_odds: Features,
) -> None:
    """Fill each site's motif, and the log-odds that it and the score give."""
    for site in range(len(positions)):
        motif[site] = _motif(motifs, codes, positions[site])
        log_odds[site] = calibrate(line, scores[site], motif[site] == GC)


def _narrow(
    strand: Strand, site_type: str, positions: Positions, model: SiteModel
) -> Positions:
    if isinstance(model.scorer, LocalScorer):
        positions = model.scorer.gate.narrow(strand.words, positions)
    if site_type == DONOR and not model.gc_donors:
        positions = positions[strand.motifs(site_type, positions) != GC]
    return positions


def _score(
    strand: Strand,
    positions: Positions,
    model: SiteModel,
    fold_of: FoldOf | None,
    scores: Features,
    summary: Features,
) -> None:
    if isinstance(model.scorer, LocalScorer):
        for rows, part in share_out(positions, model, fold_of):
            features = part.features.compute(strand.words, positions[rows])
            scores[rows] = part.form.score(features)
            summary[:SHARED_ROWS, rows] = features[:SHARED_ROWS]
            summary[SHARED_ROWS:, rows] = part.features.summarise(features)
    else:
        flanks = model.upstream, model.downstream
        parts = np.array_split(positions, len(positions) // _BLOCK + 1)
        scores[:] = preset_scores(
            model.scorer, (cut_windows(strand.codes, p, *flanks) for p in parts)
        )


def share_out(
    positions: Positions, model: SiteModel, fold_of: FoldOf | None
) -> list[tuple[slice | np.ndarray, LocalScorer]]:
    """Deal the rows out to scorers: by fold, or else in blocks that fit the cache."""
    scorer = cast(LocalScorer, model.scorer)
    if fold_of is None or not model.fold_scorers:
        return [
            (slice(a, a + _BLOCK), scorer) for a in range(0, len(positions), _BLOCK)
        ]
    folds = fold_of(positions)
    return [(np.flatnonzero(folds == int(k)), s) for k, s in model.fold_scorers.items()]

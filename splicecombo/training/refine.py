"""The last stage: add context to a local model, and calibrate it on the genome."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from splicecombo.chain.shape import DEFAULT_SHAPE
from splicecombo.context.fit import HELD_OUT
from splicecombo.context.stage import Context
from splicecombo.core.errors import InputError
from splicecombo.core.forms import sigmoid
from splicecombo.core.labels import Label
from splicecombo.core.parallel import ordered_map
from splicecombo.core.sites import GC
from splicecombo.core.windows import FOLDS
from splicecombo.local.calibration import fit_calibration
from splicecombo.model.model import Model
from splicecombo.training.context_fit import fit_context
from splicecombo.training.expectation import expectation, log_expectation
from splicecombo.training.labels import Labels, check_dinucleotides
from splicecombo.training.survey import Surveyed, SurveyedStrand, survey

log = logging.getLogger(__name__)

_MIN_LINKED = 20
_UNLINKED = 0.006
_HIGHEST_FLOOR = -6.5


def refine(
    model: Model, genome: Path, labels: Labels, context: bool = True, threads: int = 1
) -> Model:
    """Return the finished model. `model` comes from `svm`.

    The context stage needs the default method and both site types, and is left out
    where there is too little to learn it from.
    """
    # The floor moves with the calibration, so the survey links sites to spare.
    spare = DEFAULT_SHAPE._replace(floor=DEFAULT_SHAPE.floor - 1)
    shape = spare if context and model.summary_size else None
    whole, fragments = survey(model, genome, labels, shape, threads)
    with threadpool_limits(1):
        model = _calibrate(model, whole)
        for batch in (*whole, *fragments):
            for strand in batch.strands:
                _rescore(model, strand)
        expected = _measure(whole, range(FOLDS))
        notes = model.notes | {"expected_without_context": expected}
        if shape is not None:
            added = _add_context(model, whole, fragments, threads)
            found, expected = added or (None, expected)
            model = model._replace(context=found)
    log_expectation("refined" if model.context is None else "with context", expected)
    return model._replace(refined=True, notes=notes | {"expected": expected})


def _gather(batches: list[Surveyed], site_type: str, *fields: str) -> list[np.ndarray]:
    """Of one type's labelled sites, return which are true, their folds, and fields."""
    parts = []
    for strand in (strand for batch in batches for strand in batch.strands):
        rows = strand.sites.rows[site_type]
        known = strand.label[rows] != Label.UNKNOWN
        columns = [getattr(strand.sites, field) for field in fields]
        columns = [strand.label == Label.TRUE, strand.fold, *columns]
        parts.append([column[rows][known] for column in columns])
    return list(map(np.concatenate, zip(*parts, strict=True)))


def _calibrate(model: Model, batches: list[Surveyed]) -> Model:
    """Calibrate the local scores on every candidate, not just the sampled windows."""
    parts = {}
    for site_type, part in model.sites.items():
        tallies = [s.tallies[site_type] for batch in batches for s in batch.strands]
        found = sum(tally.true for tally in tallies)
        check_dinucleotides(site_type, found, sum(t.annotated for t in tallies))
        true, _, score, motif = _gather(batches, site_type, "score", "motif")
        if true.sum() <= found / 2:
            raise InputError(
                f"few of the transcripts' {site_type} sites look like one; are the "
                "genome and the transcripts those that extract was given?"
            )
        calibration = fit_calibration(score, true, np.ones(len(true)), motif == GC)
        parts[site_type] = part._replace(
            prior=found / (1 + sum(tally.candidates for tally in tallies)),
            scorer=part.scorer._replace(calibration=calibration),
            fold_scorers={},
        )
    return model._replace(sites=parts)


def _rescore(model: Model, strand: SurveyedStrand) -> None:
    sites = strand.sites
    for site_type, rows in sites.rows.items():
        calibration = model.sites[site_type].scorer.calibration
        log_odds = calibration.apply(sites.score[rows], sites.motif[rows] == GC)
        sites.local_log_odds[rows] = sites.log_odds[rows] = log_odds
    if strand.linked is not None:
        strand.linked.set_local_log_odds(sites.local_log_odds)


def _measure(batches: list[Surveyed], folds: Sequence[int]) -> dict[str, Any]:
    figures = {}
    strands = [strand for batch in batches for strand in batch.strands]
    for site_type in strands[0].tallies:
        true, fold, log_odds = _gather(batches, site_type, "log_odds")
        rows = np.isin(fold, folds)
        lost = np.concatenate([s.tallies[site_type].lost for s in strands])
        figures[site_type] = expectation(
            sigmoid(log_odds[rows]),
            true[rows],
            np.ones(rows.sum()),
            int(np.isin(lost, folds).sum()),
        )
    return figures


def _add_context(
    model: Model, whole: list[Surveyed], fragments: list[Surveyed], threads: int
) -> tuple[Context, dict[str, Any]] | None:
    """Return the context stage and its held-out figures, unless it does not help."""
    shape = DEFAULT_SHAPE._replace(floor=_choose_floor(whole))
    for strands in (batch.strands for batch in (*whole, *fragments)):
        strands[:] = [
            s._replace(linked=s.linked and s.linked.above(shape.floor)) for s in strands
        ]
    fit_to_hold_out = np.flatnonzero(_fewest_true(whole) >= _MIN_LINKED)
    if not len(fit_to_hold_out):
        log.info("No context stage: too few true sites lie on long enough sequences")
        return None
    for strand in (strand for batch in whole for strand in batch.strands):
        for folds in (strand.fold, *(tally.lost for tally in strand.tallies.values())):
            folds[:] = (folds - fit_to_hold_out[0] + HELD_OUT) % FOLDS
    local = _measure(whole, [HELD_OUT])
    context = fit_context(whole, fragments, shape, model.settings, threads)

    def apply(batch: Surveyed) -> None:
        described = context.describe(batch.links, batch.length)
        for strand, linked, (_, features) in zip(
            batch.strands, batch.links, described, strict=True
        ):
            context.apply(linked, features, strand.sites.log_odds)

    list(ordered_map(apply, whole, threads))
    informed, key = _measure(whole, [HELD_OUT]), "average_precision"
    if sum(informed[t][key] - local[t][key] for t in local) <= 0:
        log.info("No context stage: on held-out sites it did not beat the local model")
        return None
    return context, informed


def _choose_floor(batches: list[Surveyed]) -> float:
    """Spare the chain the many sites that are weaker than nearly all true ones."""
    strands = [strand for batch in batches for strand in batch.strands]
    true = np.hstack([s.sites.local_log_odds[s.label == Label.TRUE] for s in strands])
    floor = np.quantile(true, _UNLINKED)
    return float(np.clip(floor, DEFAULT_SHAPE.floor, _HIGHEST_FLOOR))


def _fewest_true(batches: list[Surveyed]) -> np.ndarray:
    """For each fold, return the fewest linked true sites of a type, in it or out."""
    counts = np.zeros(2 * FOLDS, np.int64)
    for batch in batches:
        for linked, (label, fold) in zip(
            batch.links, batch.linked_labels(), strict=True
        ):
            cells = FOLDS * linked.sites.graph.is_donor + fold
            counts += np.bincount(cells[label == Label.TRUE], minlength=len(counts))
    inside = counts.reshape(2, FOLDS)
    return np.minimum(inside, inside.sum(1, keepdims=True) - inside).min(0)

"""The last stage: add context to a local model, and calibrate it on the genome."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from splicecombo.context.fit import HELD_OUT, fit_context
from splicecombo.context.stage import apply_context, describe_context
from splicecombo.core.errors import InputError
from splicecombo.core.parallel import ordered_map
from splicecombo.core.sites import AG, DONOR, GC, SITE_TYPES
from splicecombo.core.transcripts import Transcript
from splicecombo.core.windows import FOLDS
from splicecombo.formats.genomes.reader import read_genome
from splicecombo.local.calibration import fit_calibration
from splicecombo.model.model import Model
from splicecombo.model.scorers import Context, LocalScorer, sigmoid
from splicecombo.training.expectation import expectation, log_expectation
from splicecombo.training.known_sites import TRUE, KnownSites, Scope, choose_scope
from splicecombo.training.survey import Labelled, Surveyed, SurveyedStrand, survey

log = logging.getLogger(__name__)

_FLOOR = -8.5
_MIN_LINKED = 20


def refine(
    model: Model,
    genome: Path,
    transcripts: Sequence[Transcript],
    *,
    context: bool = True,
    threads: int = 1,
) -> Model:
    """Return the finished model. `model` comes from `svm`.

    The context stage needs the default method and both site types, and is left out
    where there is too little to learn it from. A model of ready-cut windows is
    calibrated to the genome.
    """
    if model.card["calibrated_on"] == "genome":
        raise InputError("this model is already refined; it can go to predict as it is")
    is_local = all(isinstance(p.scorer, LocalScorer) for p in model.sites.values())
    if model.card["source"] != "genome":
        scope, regions = choose_scope(
            transcripts, read_genome(genome), None, "both", "auto"
        )
        model = model._replace(
            card=model.card | {"scope": scope._asdict(), "training_regions": regions}
        )
    elif not is_local:
        log.info("Refine: this method has no context stage, and is already calibrated")
        return model
    known = KnownSites(transcripts, Scope(**model.card["scope"]))
    floor = (
        _FLOOR if context and is_local and len(model.sites) == len(SITE_TYPES) else None
    )
    whole, fragments = survey(model, genome, known, floor, model.card["seed"], threads)
    with threadpool_limits(1):
        model = _calibrate(model, whole)
        for batch in (*whole, *fragments):
            for strand in batch.strands:
                _rescore(model, strand)
        expected = _measure(whole, range(FOLDS))
        card = model.card | {
            "calibrated_on": "genome",
            "expected_without_context": expected,
        }
        if floor is not None:
            added = _add_context(whole, fragments, floor, card, threads)
            found, expected = added or (None, expected)
            model = model._replace(context=found)
    log_expectation("refined" if model.context is None else "with context", expected)
    return model._replace(card=card | {"expected": expected})


def _gather(batches: list[Surveyed], site_type: str) -> Labelled:
    """Return the sites of one type that are in scope."""
    parts = []
    for sites in (strand.sites for batch in batches for strand in batch.strands):
        rows = ((sites.motif != AG) == (site_type == DONOR)) & (sites.mark > 0)
        parts.append([column[rows] for column in sites])
    return Labelled(*map(np.concatenate, zip(*parts, strict=True)))


def _calibrate(model: Model, batches: list[Surveyed]) -> Model:
    """Calibrate the local scores on every candidate, not just the sampled windows."""
    parts = {}
    for site_type, part in model.sites.items():
        sites = _gather(batches, site_type)
        true = sites.mark == TRUE
        if not true.any():
            raise InputError(
                f"none of the transcripts' {site_type} sites looks like one; are the "
                "genome and the transcripts those that extract was given?"
            )
        calibration = fit_calibration(
            sites.score, true, np.ones(len(true)), sites.motif == GC
        )
        scorer = part.scorer._replace(calibration=calibration)
        strands = [strand for batch in batches for strand in batch.strands]
        annotated = int(true.sum()) + sum(len(s.lost[site_type]) for s in strands)
        prior = annotated / (1 + sum(s.candidates[site_type] for s in strands))
        parts[site_type] = part._replace(prior=prior, scorer=scorer, fold_scorers={})
    return model._replace(sites=parts)


def _rescore(model: Model, strand: SurveyedStrand) -> None:
    sites = strand.sites
    for site_type, part in model.sites.items():
        rows = (sites.motif != AG) == (site_type == DONOR)
        sites.log_odds[rows] = part.scorer.calibration.apply(
            sites.score[rows], sites.motif[rows] == GC
        )
    if strand.linked is not None:
        strand.linked.set_local_log_odds(sites.log_odds)


def _measure(batches: list[Surveyed], folds: Sequence[int]) -> dict[str, Any]:
    figures = {}
    for site_type in batches[0].strands[0].lost:
        sites = _gather(batches, site_type)
        rows = np.isin(sites.fold, folds)
        lost = np.concatenate(
            [s.lost[site_type] for batch in batches for s in batch.strands]
        )
        figures[site_type] = expectation(
            sigmoid(sites.log_odds[rows]),
            sites.mark[rows] == TRUE,
            np.ones(rows.sum()),
            int(np.isin(lost, folds).sum()),
        )
    return figures


def _add_context(
    whole: list[Surveyed],
    fragments: list[Surveyed],
    floor: float,
    card: dict[str, Any],
    threads: int,
) -> tuple[Context, dict[str, Any]] | None:
    """Return the context stage and its held-out figures, unless it does not help."""
    if _fewest_true(whole) < _MIN_LINKED:
        log.info("No context stage: too few true sites lie on long enough sequences")
        return None
    local = _measure(whole, [HELD_OUT])
    context = fit_context(whole, fragments, floor, card, threads)

    def apply(batch: Surveyed) -> None:
        described = describe_context(batch.links, context.chain, batch.length)
        for strand, linked, (_, features) in zip(
            batch.strands, batch.links, described, strict=True
        ):
            apply_context(linked, features, context, strand.sites.log_odds)

    list(ordered_map(apply, whole, threads))
    informed = _measure(whole, [HELD_OUT])
    if (
        sum(
            informed[t]["average_precision"] - local[t]["average_precision"]
            for t in local
        )
        <= 0
    ):
        log.info("No context stage: on held-out sites it did not beat the local model")
        return None
    return context, informed


def _fewest_true(batches: list[Surveyed]) -> int:
    """Return the fewest linked true sites of a type, in the held-out fold or out."""
    counts = np.zeros(4, np.int64)
    for batch in batches:
        for strand, linked in zip(batch.strands, batch.links, strict=True):
            cells = 2 * linked.sites.graph.is_donor + (
                strand.sites.fold[linked.row] == HELD_OUT
            )
            counts += np.bincount(
                cells[strand.sites.mark[linked.row] == TRUE], minlength=4
            )
    return int(counts.min())

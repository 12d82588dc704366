"""The PCA, CBR and SVM stages. `train` and the stage commands call the same three."""

import logging
from collections.abc import Callable, Iterable
from copy import deepcopy
from dataclasses import replace
from types import MappingProxyType
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from splicecombo import __version__
from splicecombo.core.errors import InputError
from splicecombo.core.forms import sigmoid
from splicecombo.core.genetic_code import STANDARD
from splicecombo.core.parallel import ordered_map
from splicecombo.core.sampling import PrioritySample
from splicecombo.core.windows import FOLDS
from splicecombo.local.calibration import fit_calibration
from splicecombo.local.scorer import LocalScorer
from splicecombo.model.model import Model, SiteModel
from splicecombo.model.presets import PresetScorer
from splicecombo.stages.local_encoder import LocalEncoder, assign_folds
from splicecombo.stages.methods import Parameters, apply_settings, build_stages
from splicecombo.stages.persistence import stages_to_tree
from splicecombo.stages.pipeline import (
    Cases,
    collapse,
    extract_features,
    fit_classifier,
    network_slopes,
    retain_cases,
)
from splicecombo.training.expectation import expectation, log_expectation
from splicecombo.training.export import keep_cases
from splicecombo.training.stage_file import Part, Training
from splicecombo.training.windows_file import WindowSet

log = logging.getLogger(__name__)

MIN_SITES = 50
"""The fewest true sites, and false ones, that training accepts for a site type."""
_THIN_FALSE, _THIN_RATIO = 30_000, 1.5
_HARDNESS = 0.6
_FOLD_TOLERANCE = 1e-3
_NONE: Parameters = MappingProxyType({})

Result = TypeVar("Result")


def for_each_type(
    function: Callable[[str], Result], site_types: Iterable[str], threads: int
) -> dict[str, Result]:
    """Work on the site types side by side. BLAS gets one thread: its rounding would
    otherwise depend on their number."""
    names = list(site_types)
    with threadpool_limits(1):
        return dict(zip(names, ordered_map(function, names, threads), strict=True))


def run_pca(
    source: WindowSet,
    method: str | None = None,
    parameters: Parameters = _NONE,
    threads: int = 1,
) -> Training:
    """Encode the windows and extract their principal components."""
    settings = source.settings.with_parameters(parameters)
    settings = settings._replace(method=method or settings.method)

    def fit(site_type: str) -> Part:
        windows = source.windows[site_type]
        true, junction = windows.labels, windows.junction
        if min(true.sum(), (~true).sum()) < MIN_SITES:
            raise InputError(
                f"training needs at least {MIN_SITES} true and {MIN_SITES} false "
                f"{site_type} sites, but has {true.sum():,} and {(~true).sum():,}; add "
                "known genes or RNA-seq junctions, or use a built-in model"
            )
        stages = build_stages(
            settings.method, site_type, junction, settings.seed, **parameters
        )
        if isinstance(stages.encoder, LocalEncoder):
            stages.encoder.set_params(
                codon_counts=source.codon_counts,
                genetic_code=settings.genetic_code or STANDARD,
            )
        features = extract_features(
            stages, windows.codes, true, windows.weights, windows.loci
        )
        beside = windows.codes[:, junction : junction + 2].copy()
        flanks = junction, windows.codes.shape[1] - junction
        part = Part(
            stages, flanks, replace(windows, codes=beside, junction=0), features
        )
        return _thin(part, settings.seed) if np.ptp(windows.weights[~true]) else part

    parts = for_each_type(fit, source.windows, threads)
    for site_type, (stages, _, _, features, *_) in parts.items():
        summary = f"{features.shape[1]} features; this method has no PCA"
        if stages.pca is not None:
            summary = (
                f"{len(stages.pca.mean_)} features to {features.shape[1]} components, "
                f"with {stages.pca.explained_variance_ratio_.sum():.1%} of the variance"
            )
        log.info("%s PCA: %s", site_type.title(), summary)
    return Training(settings, parts)


def _thin(part: Part, seed: int) -> Part:
    """The network needs many false sites; the SVM does as well on its hard ones."""
    if (slopes := network_slopes(part.stages)) is None:
        return part
    windows, true = part.windows, part.windows.labels
    log_odds = part.features[~true] @ slopes + part.stages.pca.mean_[-1]
    importance = windows.weights[~true] * np.exp(_HARDNESS * np.minimum(log_odds, 0))
    size = max(_THIN_FALSE, int(_THIN_RATIO * true.sum()))
    sample = PrioritySample(size, np.random.default_rng(seed))
    sample.offer(importance, lambda rows: [np.flatnonzero(~true)[rows]])
    factors, false = sample.draw()
    weights, kept = windows.weights.copy(), true.copy()
    weights[false] *= factors
    kept[false] = True
    return part._replace(
        windows=replace(windows, weights=weights).select(kept),
        features=part.features[kept],
    )


def run_cbr(
    training: Training, parameters: Parameters = _NONE, threads: int = 1
) -> Training:
    """Learn the feature weights and cluster the cases. The stages change in place."""

    def fit(site_type: str) -> Part:
        part = training.parts[site_type]
        apply_settings(part.stages, parameters)
        windows = part.windows
        cases = retain_cases(
            part.stages, part.features, windows.labels, windows.weights
        )
        return part._replace(retained=cases.rows, costs=cases.weights)

    parts = for_each_type(fit, training.parts, threads)
    for site_type, part in parts.items():
        summary = "this method has none, so every case is retained"
        if (cbr := part.stages.cbr) is not None:
            summary = (
                f"E(v) {cbr.errors_[0]:.4f} to {cbr.errors_[-1]:.4f}, weights "
                f"{cbr.weights_.min():.2f} to {cbr.weights_.max():.2f}; retained "
                f"{len(cbr.retained_):,} of {len(part.windows):,} cases"
            )
        log.info("%s CBR: %s", site_type.title(), summary)
    return Training(training.settings.with_parameters(parameters), parts)


def run_svm(
    training: Training, parameters: Parameters = _NONE, threads: int = 1
) -> Model:
    """Fit the classifier, and calibrate it on cases that it was not fitted on."""
    settings = training.settings.with_parameters(parameters)

    def fit(site_type: str) -> tuple[SiteModel, dict[str, Any]]:
        apply_settings(training.parts[site_type].stages, parameters)
        return _fit_site_model(training.parts[site_type], settings.seed)

    fitted = for_each_type(fit, training.parts, threads)
    notes: dict[str, Any] = {
        "source": "windows" if settings.scope is None else "genome",
        "version": __version__,
        "windows": {
            t: _count(part.windows.labels) for t, part in training.parts.items()
        },
        "expected": {site_type: figures for site_type, (_, figures) in fitted.items()},
    }
    log_expectation("SVM", notes["expected"])
    return Model(settings, {t: part for t, (part, _) in fitted.items()}, notes)


def _fit_site_model(part: Part, seed: int) -> tuple[SiteModel, dict[str, Any]]:
    stages, flanks, windows, features, rows, costs = part
    assert rows is not None and costs is not None, "run_cbr comes first"
    true, weights = windows.labels, windows.weights
    weighted = features if stages.cbr is None else stages.cbr.transform(features)
    cases = Cases(rows, weighted[rows].astype(np.float32), true[rows], costs)
    fit_classifier(stages, cases)

    folds = assign_folds(true, windows.loci if windows.loci.min() >= 0 else None, seed)
    scores, without = np.empty(len(true)), []
    for fold in range(FOLDS):
        other = stages._replace(classifier=deepcopy(stages.classifier))
        if "warm_start" in other.classifier.get_params():
            other.classifier.set_params(warm_start=True)
        if network_slopes(stages) is not None:  # It leaves the SVM less to get right.
            other.classifier.set_params(tol=_FOLD_TOLERANCE)
        fit_classifier(
            other, Cases(*(column[folds[cases.rows] != fold] for column in cases))
        )
        scores[folds == fold] = other.classifier.decision_function(
            weighted[folds == fold]
        )
        without.append(other)
    calibration = fit_calibration(scores, true, weights, windows.is_gc)

    scorer: LocalScorer | PresetScorer
    fold_scorers = {}
    if isinstance(encoder := stages.encoder, LocalEncoder):
        scorer = LocalScorer(
            encoder.gate(), encoder.local_features(), collapse(stages), calibration
        )
        for fold, other in enumerate(without):
            fold_scorers[str(fold)] = scorer._replace(
                features=encoder.local_features(str(fold)), form=collapse(other)
            )
    else:
        scorer = PresetScorer(stages_to_tree(stages, cases=False), calibration)
    model = SiteModel(
        *flanks,
        bool(windows.is_gc[true].any()),
        float(weights[true].sum() / weights[true | ~windows.is_gc].sum()),
        scorer,
        fold_scorers,
        keep_cases(stages, cases, windows, seed),
    )
    probability = sigmoid(calibration.apply(scores, windows.is_gc))
    return model, expectation(probability, true, weights)


def _count(labels: np.ndarray) -> dict[str, int]:
    return {"true": int(labels.sum()), "false": int((~labels).sum())}

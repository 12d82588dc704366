"""Fit the second PCA, CBR and SVM, their calibration, and the blend near gaps."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from splicecombo.context.features import CHAIN_ROW
from splicecombo.context.stage import ROOM_EDGES, ContextScorer
from splicecombo.core.forms import Features, sigmoid
from splicecombo.core.sampling import PrioritySample
from splicecombo.core.sites import GC
from splicecombo.local.calibration import fit_calibration
from splicecombo.stages.methods import DEFAULT_METHOD, Parameters, build_stages
from splicecombo.stages.pipeline import collapse, fit_classifier, retain_cases

HELD_OUT = 0
"""The fold that no part of the context stage is fitted on; it calibrates."""
_SHARED_SETTINGS = ("rotate", "learn_weights", "cluster")
_LEAN = 0.1
_FALSE_CASES = 80_000
_PLAUSIBLE = -4.0
_UNBLENDED = (1.0, 0.0, 0.0)
_BLEND_BOUNDS = [(0, 1.5), (-2, 2), (-0.5, 0.5)]
_BLEND_STIFFNESS = (50.0, 15.0, 300.0)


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


def fit_scorer(
    intact: Described,
    broken: Described,
    site_type: str,
    parameters: Parameters,
    seed: int,
) -> ContextScorer:
    """Fit on the intact sites; learn from the broken ones how far to trust that."""
    held = intact.fold == HELD_OUT
    false = np.flatnonzero(~held & ~intact.true)
    sample = PrioritySample(_FALSE_CASES, np.random.default_rng(seed))
    doubt = np.maximum(intact.features[CHAIN_ROW, false], intact.local[false])
    sample.offer(np.sqrt(sigmoid(doubt)), lambda rows: [false[rows]])
    weights, false = sample.draw()
    rows = np.r_[np.flatnonzero(~held & intact.true), false]
    weights = np.r_[np.ones(len(rows) - len(false)), weights]

    shared = {k: v for k, v in parameters.items() if k in _SHARED_SETTINGS}
    stages = build_stages(DEFAULT_METHOD, site_type, 0, seed, **shared)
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
    return ContextScorer(form, calibration, fit_blend(broken, informed))


def fit_blend(broken: Described, informed: np.ndarray) -> np.ndarray:
    """Return the blend with the least log-loss, keeping neighbouring classes alike.

    The last class is far from any gap, and takes the informed log-odds as they are.
    """
    # Hopeless sites are so many that they would otherwise set the slopes.
    rows = np.maximum(informed, broken.local) > _PLAUSIBLE
    local, true, room = broken.local[rows], broken.true[rows], broken.room[rows]
    design = np.array([informed[rows] - local, np.ones(len(local)), local], np.float64)
    classes = len(ROOM_EDGES)

    def unpack(vector: np.ndarray) -> np.ndarray:
        return np.r_[vector, _UNBLENDED].reshape(classes + 1, -1)

    def loss(vector: np.ndarray) -> tuple[float, np.ndarray]:
        blend = unpack(vector)
        log_odds, steps = (
            local + (blend[room].T * design).sum(0),
            np.diff(blend, axis=0),
        )
        value = (np.logaddexp(0, log_odds) - true * log_odds).sum()
        errors = design * (sigmoid(log_odds) - true)
        gradient = np.array([np.bincount(room, e, classes + 1) for e in errors]).T
        pull = steps * _BLEND_STIFFNESS
        gradient = gradient[:-1] - np.diff(pull, axis=0, prepend=0)
        return value + (pull * steps).sum() / 2, gradient.ravel()

    start, bounds = np.tile(_UNBLENDED, classes), _BLEND_BOUNDS * classes
    return unpack(minimize(loss, start, jac=True, bounds=bounds).x)

"""Estimators as trees of plain values and arrays, for `model.storage`.

An estimator declares what it learns as class annotations that end in an underscore.
Only those are saved, and only those are accepted back.
"""

import inspect
from typing import Any

import numpy as np

from splicecombo.core.records import Tree
from splicecombo.stages.methods import Stages, estimator_class


def to_tree(estimator: Any, cases: bool = True) -> Tree:
    """Describe an estimator, fitted or not.

    `cases=False` leaves out the CBR's arrays of one element a training case.
    """
    kind = type(estimator)
    names = _learnt(kind).keys() - (() if cases else _per_case(kind))
    return {
        "class": kind.__name__,
        "parameters": estimator.get_params(deep=False),
        "fitted": {k: v for k, v in sorted(vars(estimator).items()) if k in names},
    }


def from_tree(tree: Tree) -> Any:
    """Rebuild an estimator; raise ValueError for anything that it does not declare."""
    try:
        kind = estimator_class(tree["class"])
        estimator = kind(**tree["parameters"])
        fitted = dict(tree["fitted"])
    except (KeyError, TypeError) as error:
        raise ValueError(f"not a saved estimator: {error}") from error
    learnt = _learnt(kind)
    if unknown := fitted.keys() - learnt.keys():
        raise ValueError(f"{kind.__name__} has no attribute {min(unknown)!r}")
    missing = learnt.keys() - fitted.keys() - {"n_features_in_", *_per_case(kind)}
    if fitted and missing:
        raise ValueError(f"the saved {kind.__name__} lacks {min(missing)!r}")
    for name, value in fitted.items():
        if learnt[name] is np.ndarray and not isinstance(value, np.ndarray):
            raise ValueError(f"{kind.__name__}.{name} is not an array")
        setattr(estimator, name, value)
    return estimator


def stages_to_tree(stages: Stages, cases: bool = True) -> Tree:
    """Describe all of a method's stages."""
    present = {k: v for k, v in stages._asdict().items() if v is not None}
    return {name: to_tree(stage, cases) for name, stage in present.items()}


def stages_from_tree(tree: Tree) -> Stages:
    """Rebuild a method's stages; raise ValueError for a damaged tree."""
    if not {"encoder", "classifier"} <= set(tree) <= set(Stages._fields):
        raise ValueError(f"not a method's stages: {sorted(tree)}")
    return Stages(*(from_tree(tree[k]) if k in tree else None for k in Stages._fields))


def _learnt(kind: type) -> dict[str, Any]:
    declared: dict[str, Any] = {"n_features_in_": int}
    for parent in kind.__mro__:
        declared |= inspect.get_annotations(parent)
    return {k: v for k, v in declared.items() if k.endswith("_") and k[0] != "_"}


def _per_case(kind: type) -> tuple[str, ...]:
    return getattr(kind, "PER_CASE", ())

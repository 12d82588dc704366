"""Part labelled windows into folds."""

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from splicecombo.core.errors import InputError

Split = tuple[np.ndarray, np.ndarray]
"""Training rows and test rows."""


def make_folds(
    labels: np.ndarray, loci: np.ndarray | None, count: int, seed: int | None
) -> list[Split]:
    """Return folds with like class shares; given `loci`, no locus spans two folds.

    Raises InputError unless every fold can have both true and false windows.
    """
    units, unit_name = (loci, "loci") if loci is not None else (labels, "windows")
    for name, members in (("true", units[labels]), ("false", units[~labels])):
        found = len(members if loci is None else np.unique(members))
        if found < count:
            advice = "" if loci is None else " or --split random"
            raise InputError(
                f"{count} folds need at least {count} {name} {unit_name}, but there "
                f"are {found}; use fewer folds{advice}"
            )
    splitter = StratifiedKFold if loci is None else StratifiedGroupKFold
    splits = list(
        splitter(count, shuffle=True, random_state=seed).split(labels, labels, loci)
    )
    if any(labels[test].all() or not labels[test].any() for _, test in splits):
        raise InputError(
            f"the loci are too uneven to give each of {count} folds true and false "
            "windows; use fewer folds or --split random"
        )
    return splits

"""Score windows that are already cut."""

from collections.abc import Iterable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from splicecombo.core.dna import UNKNOWN, Codes
from splicecombo.core.errors import InputError
from splicecombo.core.windows import Windows
from splicecombo.core.words import Positions, window_words
from splicecombo.model.model import Model, SiteModel
from splicecombo.model.scorers import LocalScorer, PresetScorer, sigmoid

_BLOCK = 8192
_STEPS = 2**14


def cut_windows(
    codes: Codes, positions: Positions, upstream: int, downstream: int
) -> Codes:
    """Return the windows round positions that have room for them."""
    return sliding_window_view(codes, upstream + downstream)[positions - upstream]


def preset_scores(scorer: PresetScorer, blocks: Iterable[Codes]) -> NDArray[np.float32]:
    """Run a preset's estimators on blocks of windows."""
    from splicecombo.stages.persistence import stages_from_tree
    from splicecombo.stages.pipeline import score_windows

    try:
        stages = stages_from_tree(scorer.stages)
        scores = np.concatenate([score_windows(stages, block) for block in blocks])
    except (ValueError, IndexError, TypeError) as error:
        raise InputError(f"the model is damaged: {error}") from error
    # BLAS's last digits depend on a row's place in its block, so they are dropped.
    return (np.round(scores * _STEPS) / _STEPS).astype(np.float32)


def encode_windows(model: SiteModel, codes: Codes) -> np.ndarray:
    """Return the features that enter the PCA, a row a window of the model's shape."""
    if isinstance(model.scorer, LocalScorer):
        return model.scorer.features.compute(*window_words(codes, model.upstream)).T
    from splicecombo.stages.persistence import stages_from_tree

    return stages_from_tree(model.scorer.stages).encoder.transform(codes)


def site_model(model: Model, site_type: str) -> SiteModel:
    """Return a model's part for a site type, or say that it has none."""
    if site_type not in model.sites:
        raise InputError(f"the model was not trained for {site_type} sites")
    return model.sites[site_type]


def window_probabilities(model: Model, windows: Windows) -> NDArray[np.float32]:
    """Return each window's local probability. Missing flanks count as unknown bases."""
    part = site_model(model, windows.site_type)
    blocks = (
        _reshape(windows.codes[first : first + _BLOCK], windows.junction, part)
        for first in range(0, len(windows), _BLOCK)
    )
    if isinstance(scorer := part.scorer, LocalScorer):
        scores = np.concatenate(
            [scorer.form.score(encode_windows(part, b).T) for b in blocks]
        )
    else:
        scores = preset_scores(scorer, blocks)
    return sigmoid(scorer.calibration.apply(scores, windows.is_gc))


def _reshape(codes: Codes, junction: int, model: SiteModel) -> Codes:
    padded = np.pad(
        codes, ((0, 0), (model.upstream, model.downstream)), constant_values=UNKNOWN
    )
    return padded[:, junction : junction + model.upstream + model.downstream]

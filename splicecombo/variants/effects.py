"""The four scores of an edit: its greatest gain and loss of each type of site."""

import numpy as np
from numpy.typing import NDArray

from splicecombo.core.jit import kernel
from splicecombo.formats.variants.scores import EFFECTS, SCALE, Effect
from splicecombo.variants.changes import Changes

SURE_USAGE = 0.8
"""A site without annotation is taken to be in use from this REF usage on."""


def strongest(changes: Changes, positions: np.ndarray, mask: bool) -> NDArray[np.int32]:
    """Return an `Effect` for each edit and each of `EFFECTS`, all 0 if there is none.

    `positions` are the edits' zero-based POS. A gain is the rise in usage. A loss is
    the share of the site's usage that goes, times the chance that it was in use: an
    annotated site can lose it all, however weak the model finds it.
    """
    rise = changes.alt - changes.ref
    in_use = np.where(changes.known, 1, np.minimum(changes.ref / SURE_USAGE, 1))
    is_loss = rise < 0
    score = np.where(is_loss, in_use * (1 - changes.kept), rise)
    if mask:
        score[is_loss != changes.known] = 0
    slot = len(EFFECTS) * changes.edit + 2 * ~changes.is_acceptor + is_loss
    best = np.full(len(EFFECTS) * len(positions), -1)
    _choose(slot, score, 0.5 / SCALE, best)

    effects = np.zeros((len(best), len(Effect._fields)), np.int32)
    rows = best[best >= 0]
    effects[best >= 0] = np.c_[
        np.rint(SCALE * score[rows]),
        changes.base[rows] - positions[changes.edit[rows]],
        np.rint(SCALE * changes.ref[rows]),
        np.rint(SCALE * changes.alt[rows]),
    ]
    return effects.reshape(len(positions), len(EFFECTS), -1)


@kernel
def _choose(
    slot: np.ndarray, score: np.ndarray, least: float, best: np.ndarray
) -> None:
    """Give each slot the first of its rows with the top score, if that is enough."""
    for row in range(len(slot)):
        leader = best[slot[row]]
        if score[row] > (least if leader < 0 else score[leader]):
            best[slot[row]] = row

"""Learn reading frames from exons whose phase is not known."""

import numpy as np

from splicecombo.core.windows import FOLDS
from splicecombo.core.words import NO_WORD, UNIT, WORD, Positions, Words
from splicecombo.local.frames import STOP
from splicecombo.local.tables import coding_table

_CODONS = 22
_ROUNDS = 8
_NONCODING_ODDS = 0.5


def learn_codon_pairs(
    words: Words,
    positions: Positions,
    exon_side: int,
    room: int,
    folds: np.ndarray,
    background: np.ndarray,
) -> np.ndarray:
    """Count the codon pairs beside true sites, by fold.

    Expectation-maximisation shares each exon among three frames and no frame. At first
    only the lack of stop codons tells the frames apart.
    """
    away = np.arange(3)[:, None] + 3 * np.arange(np.clip((room - 5) // 3, 0, _CODONS))
    frames = words[positions[:, None, None] + (away if exon_side else -WORD - away)]
    table = coding_table(background, background)
    cells = (frames + (NO_WORD + 1) * folds[:, None, None]).ravel()
    for _ in range(_ROUNDS):
        scores = np.where(table == STOP, -50, table / UNIT)[frames].sum(2)
        odds = np.exp(np.minimum(scores, 50))
        shares = odds / (odds.sum(1, keepdims=True) + _NONCODING_ODDS)
        weights = shares.repeat(frames.shape[2])
        counts = np.bincount(cells, weights, FOLDS * (NO_WORD + 1)).reshape(FOLDS, -1)
        table = coding_table(counts.sum(0), background)
    return counts

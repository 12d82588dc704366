"""Turn counts of words into tables of log-odds."""

import numpy as np
from numpy.typing import NDArray

from splicecombo.core.words import NO_WORD, UNIT, WORD


def markov_log_probabilities(
    counts: np.ndarray, last: int, smoothing: float
) -> np.ndarray:
    """Return log P(a word's `last` bases | its earlier ones), over the last axis.

    Each context is shrunk toward the next shorter one by `smoothing` pseudo-counts,
    so the order of the model follows the amount of data.
    """
    prefixes = counts[..., :NO_WORD]
    outer = prefixes.shape[:-1]
    total = np.zeros(prefixes.shape)
    for length in range(WORD, WORD - last, -1):
        suffixes = [prefixes]
        for _ in range(length - 1):
            suffixes.append(suffixes[-1].reshape(*outer, 4, -1).sum(-2))
        estimate, prior = np.full((*outer, 1, 4), 0.25), 1.0
        for seen in reversed(suffixes):
            seen = seen.reshape(*outer, -1, 4)
            shorter = np.tile(estimate, (seen.shape[-2] // estimate.shape[-2], 1))
            estimate = (seen + prior * shorter) / (seen.sum(-1, keepdims=True) + prior)
            prior = smoothing
        total += np.log(estimate).reshape(*outer, -1).repeat(4 ** (WORD - length), -1)
        prefixes = prefixes.reshape(*outer, -1, 4).sum(-1)
    return total


def log_odds_table(
    true: np.ndarray, false: np.ndarray, last: int, smoothing: float
) -> NDArray[np.int16]:
    """Return the log-odds of each word's `last` bases; `NO_WORD` scores 0."""
    # At equal totals both models are smoothed alike, so their errors cancel.
    totals = [c[..., :NO_WORD].sum(-1, keepdims=True) + 1e-9 for c in (true, false)]
    both = np.array([true, false * totals[0] / totals[1]])
    in_true, in_false = markov_log_probabilities(both, last, smoothing)
    table = np.zeros(true.shape, np.int16)
    table[..., :NO_WORD] = np.round(np.clip(in_true - in_false, -20, 20) * UNIT)
    return table

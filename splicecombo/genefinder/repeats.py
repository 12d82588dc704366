"""Hide repeats from the codon model, which would otherwise learn them as genes."""

from collections.abc import Sequence

import numpy as np
from numpy import uint64

from splicecombo.core.jit import helper, kernel
from splicecombo.core.words import NO_WORD, WORD, Words

_SPAN = 3 * WORD
_COPIES = 6
"""Sequence is a repeat where `_SPAN` bases occur this often."""


def hide_repeats(strands: Sequence[Words]) -> list[Words]:
    """Return copies of the strands with `NO_WORD` throughout their repeats."""
    bits = max(sum(map(len, strands)).bit_length(), 16)
    counts, hidden = np.zeros(1 << bits, np.uint8), [words.copy() for words in strands]
    for words in strands:
        _count(words, bits, counts)
    for words, copy in zip(strands, hidden, strict=True):
        _hide(words, bits, counts, copy)
    return hidden


@helper
def _slot(words: Words, at: int, bits: int) -> uint64:
    """Hash the bases from a position on."""
    key = uint64(0)
    for offset in range(0, _SPAN, WORD):
        key = key << uint64(13) | uint64(words[at + offset])
    return key * uint64(0x9E3779B97F4A7C15) >> uint64(64 - bits)


@kernel
def _count(words: Words, bits: int, counts: np.ndarray) -> None:
    for at in range(len(words) - _SPAN):
        slot = _slot(words, at, bits)
        counts[slot] = min(counts[slot] + 1, _COPIES)


@kernel
def _hide(words: Words, bits: int, counts: np.ndarray, hidden: Words) -> None:
    until = run = 0
    for at in range(len(words) - _SPAN):
        # One hit may be a clash in the table; two in a row hardly ever are.
        run = run + 1 if counts[_slot(words, at, bits)] == _COPIES else 0
        until = at + _SPAN if run > 1 else until
        hidden[at] = NO_WORD if at < until else hidden[at]

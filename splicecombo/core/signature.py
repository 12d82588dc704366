"""A genome's signature: which words of 3 and 4 bases it favours beyond what their parts
predict. It varies little along a genome, and much between distant species.
"""

from collections.abc import Iterable

import numpy as np

from splicecombo.core.dna import Codes
from splicecombo.core.words import read_words

Signature = tuple[float, ...]

_BLOCK = 20_000
_BLOCKS = 200


class WordTally:
    """Counts words of 4 bases in evenly spread blocks, in bounded time and memory."""

    def __init__(self, sequences: Iterable[Codes] = ()) -> None:
        self._blocks: list[np.ndarray] = []
        self._open = np.zeros(257, np.int64)
        self._passed, self._stride = 0, 1
        for codes in sequences:
            self.add(codes)

    def add(self, codes: Codes) -> None:
        for start in range(0, len(codes), _BLOCK):
            self._passed += 1
            if self._passed % self._stride == 0:
                words = read_words(codes[start : start + _BLOCK])
                self._open += np.bincount(words >> 4, minlength=257)
            if self._open[:256].sum() >= _BLOCK * 0.9:
                self._blocks.append(self._open[:256].copy())
                self._open[:] = 0
            if len(self._blocks) == _BLOCKS:
                self._blocks, self._stride = self._blocks[::2], 2 * self._stride

    def signature(self) -> Signature:
        """Return the blocks' median, which a satellite repeat cannot sway."""
        if not self._blocks:
            return ()
        counts = np.reshape(self._blocks, (-1, 4, 4, 4, 4)) + 1.0
        four = counts + counts[:, ::-1, ::-1, ::-1, ::-1].transpose(0, 4, 3, 2, 1)
        excess = [_excess(four), _excess(four.sum(4))]
        return tuple(np.median(np.hstack(excess), 0).round(3).tolist())


def likeness(first: Signature, second: Signature) -> float:
    """Return the correlation of two signatures, or 0 if either says nothing."""
    if len(first) != len(second) or min(len(set(first)), len(set(second))) < 2:
        return 0.0
    return float(np.corrcoef(first, second)[0, 1])


def _excess(counts: np.ndarray) -> np.ndarray:
    """Return each word's log ratio to what its two shorter parts predict."""
    head, tail = counts.sum(-1, keepdims=True), counts.sum(1, keepdims=True)
    ratio = counts * head.sum(1, keepdims=True) / (head * tail)
    return np.log(ratio).reshape(len(counts), -1)

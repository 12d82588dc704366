"""Draw a weighted sample of fixed size from a stream, in one pass."""

from collections.abc import Callable

import numpy as np

Columns = list[np.ndarray]


class PrioritySample:
    """Priority sampling (Duffield, Lund and Thorup 2007).

    Each item gets the priority importance / u, with u uniform, and the highest are
    kept. An item's weight is one over its chance of being kept, so weighted sums over
    the sample estimate those over the stream without bias.
    """

    def __init__(self, size: int, random: np.random.Generator) -> None:
        self.size = size
        self.seen = 0
        self._random = random
        self._threshold = 0.0
        self._parts: list[Columns] = []

    def offer(
        self, importance: np.ndarray, describe: Callable[[np.ndarray], Columns]
    ) -> None:
        """Consider some items; `describe` gives the columns of those at some rows."""
        self.seen += len(importance)
        priority = importance / (1 - self._random.random(len(importance)))
        rows = np.flatnonzero(priority > self._threshold)
        self._parts.append([priority[rows], importance[rows], *describe(rows)])
        if sum(len(part[0]) for part in self._parts) > 2 * self.size:
            self._prune(self.size)

    def draw(self, size: int | None = None) -> Columns:
        """Return the weights and then the columns of the sample, in stream order."""
        self._prune(self.size if size is None else min(size, self.size))
        _, importance, *columns = self._parts[0]
        return [np.maximum(1, self._threshold / importance, dtype=np.float64), *columns]

    def _prune(self, size: int) -> None:
        priority = np.concatenate([part[0] for part in self._parts])
        if len(priority) > size:
            self._threshold = np.partition(priority, -size - 1)[-size - 1]
        kept = ([c[part[0] > self._threshold] for c in part] for part in self._parts)
        self._parts = [[np.concatenate(column) for column in zip(*kept, strict=True)]]

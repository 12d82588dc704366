"""Open reading frames: the first sign of genes, and of the genetic code."""

import numpy as np

from splicecombo.core.jit import kernel
from splicecombo.core.words import NO_WORD, Words


@kernel
def open_frames(words: Words, stops: np.ndarray, shortest: int) -> np.ndarray:
    """Return the start and end of each long stretch without stops or unknown bases."""
    found, count = np.empty((3 * len(words) // shortest + 3, 2), np.int32), 0
    for frame in range(3):
        start = frame
        for at in range(frame, len(words), 3):
            if words[at] == NO_WORD or stops[words[at] >> 6]:
                found[count, 0], found[count, 1] = start, at
                count += at - start >= shortest
                start = at + 3
    return found[:count]

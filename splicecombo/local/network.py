"""A small network that reads learnt hexamer filters beside the other local features.

Each word has a short vector of filter responses, which are summed over segments of the
flanks. One hidden layer reads those sums and the blocks' features. It is the dearest
part of a scan, so a linear screen decides which sites are worth it.
"""

from typing import NamedTuple

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from splicecombo.core.forms import Features, project
from splicecombo.core.jit import kernel
from splicecombo.core.records import require
from splicecombo.core.strand import Flanks
from splicecombo.core.words import NO_WORD, Positions, Segments, Words
from splicecombo.local.blocks.base import check_segments

FILTERS = 16
MAX_RESPONSE = 1023
MAX_SEGMENT = 64
"""So many responses still sum within 16 bits."""
_TILE = 992
"""Whole vectors, but no power of two, whose rows would clash in the cache."""
_KNEE = 3.0


class Network(NamedTuple):
    """Gives one more feature: a site's log-odds. A bias is its weights' last column."""

    screen: Features
    """Log-odds that are linear in the blocks' features."""
    threshold: float
    """Sites that the screen puts below this keep its answer."""
    segments: Segments
    responses: NDArray[np.uint16]
    """Shape (word, filter)."""
    hidden: Features
    """Shape (unit, input): each segment's filters, then the blocks' features."""
    output: Features
    """What the units add to the screen's log-odds."""

    def log_odds(
        self, words: Words, positions: Positions, features: Features
    ) -> Features:
        """Return each site's log-odds, drawn in where they are hopelessly low."""
        log_odds = _affine(features, self.screen[None])[0]
        excess = log_odds - np.float32(self.threshold)
        chosen = np.flatnonzero(excess > 0)
        for first in range(0, len(chosen), _TILE):
            rows = chosen[first : first + _TILE]
            inputs = read_inputs(
                words, positions, features, rows, self.segments, self.responses
            )
            units = np.maximum(_affine(inputs, self.hidden), 0)
            # Phasing the units in leaves no step for a variant to fall over.
            share = np.minimum(excess[rows], 1)
            log_odds[rows] += share * _affine(units, self.output[None])[0]
        # A long tail would rule the quadratic form that reads this.
        depth = np.maximum(np.float32(self.threshold - _KNEE) - log_odds, 0)
        return log_odds + (depth * depth) / (depth + np.float32(2 * _KNEE))

    def check(self, flanks: Flanks, size: int) -> None:
        check_segments(self.segments, flanks)
        inputs = FILTERS * len(self.segments) + size + 1
        shapes = self.screen.shape, self.responses.shape, self.hidden.shape
        wanted = (size + 1,), (NO_WORD + 1, FILTERS), (self.output.size - 1, inputs)
        require(shapes == wanted and self.output.ndim == 1, "network")
        require(np.all(self.segments[:, 2] == 1), "network")


def read_inputs(
    words: Words,
    positions: Positions,
    features: Features,
    rows: np.ndarray,
    segments: Segments,
    responses: NDArray[np.uint16],
) -> Features:
    """Return the hidden layer's inputs for some of the sites, as (input, site)."""
    pooled = FILTERS * len(segments)
    inputs = np.empty((pooled + len(features), len(rows)), np.float32)
    _pool(words, positions[rows], segments, responses.view("<i8").ravel(), inputs)
    features.take(rows, 1, inputs[pooled:], "clip")
    return inputs


def _affine(features: Features, weights: Features) -> Features:
    result = project(features, weights[:, :-1])
    result += weights[:, -1:]
    return result


@kernel
def _pool(
    words: Words,
    positions: Positions,
    segments: Segments,
    packed: NDArray[np.int64],
    sums: Features,
) -> None:
    """Sum each segment's responses. One addition serves four 16-bit filters."""
    lanes = np.empty((4 * len(segments), len(positions) | 8), np.int64)
    for site in range(len(positions)):
        for segment in range(len(segments)):
            first, a, b, c, d = positions[site] + segments[segment, 0], 0, 0, 0, 0
            for place in range(first, first + segments[segment, 1]):
                at = uint64(4) * words[uint64(place)]
                a += packed[at]
                b += packed[at + uint64(1)]
                c += packed[at + uint64(2)]
                d += packed[at + uint64(3)]
            for k, total in enumerate((a, b, c, d)):
                lanes[4 * segment + k, site] = total
    for row in range(FILTERS * len(segments)):
        for site in range(len(positions)):
            sums[row, site] = np.int32(lanes[row // 4, site] >> 16 * (row % 4) & 0xFFFF)

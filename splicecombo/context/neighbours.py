"""Sums of the chain's probabilities in windows round each site, on both strands."""

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from splicecombo.chain.forward_backward import Posterior
from splicecombo.chain.graph import Graph
from splicecombo.core.forms import Features
from splicecombo.core.jit import kernel

NEIGHBOUR_ROWS = 7
_RIVALS, _WIDE, _NEAR_OPPOSITE, _FAR_OPPOSITE = range(4)
_WIDTHS = (100, 15_000, 300, 3_000)
_SCALE = 2**20
_STRETCH_KEY = 2**32
_LAST_KEY = 2**63 - 1
_STRIDE = 6


def describe_neighbours(
    graphs: tuple[Graph, Graph],
    posteriors: tuple[Posterior, Posterior],
    length: int,
    features: Features,
) -> None:
    """Fill `features` for the first of the two strands of a sequence of `length`.

    The rows are: how far genes cover the opposite strand; then the roots of the
    expected rivals of a site's own type on each side, of all sites on each side, and
    of the opposite strand's sites in two windows.
    """
    size = max(len(graph.position) for graph in graphs) + _STRIDE
    keys, sums = np.empty((2, size), np.int64), np.empty((5, size), np.int64)
    windows = np.zeros((2, len(_WIDTHS)), np.int64)
    _accumulate(graphs, posteriors, length, keys, sums)
    _sum_windows(graphs[0].is_donor, keys, sums, windows, features)


@kernel
def _accumulate(
    graphs: tuple[Graph, Graph],
    posteriors: tuple[Posterior, Posterior],
    length: int,
    keys: NDArray[np.int64],
    sums: NDArray[np.int64],
) -> None:
    """List both strands' sites in the first one's order, with running sums.

    A key is a position, with stretches moved so far apart that no window spans two.
    The sums are integers, so a window's is exact whatever lies before it in the batch.
    """
    acceptors, donors, both, against, genes = sums
    acceptors[0] = donors[0] = both[0] = against[0] = genes[0] = 0
    for opposite in range(2):
        position, is_donor, _, room = graphs[opposite][:4]
        probability, in_gene = posteriors[opposite][:2]
        for k in range(len(position)):
            site = len(position) - 1 - k if opposite else k
            # Twice a stretch's middle names it in a way that mirrors with the strand.
            middle = 2 * position[site] - room[0, site] + room[1, site]
            key = position[site] + middle * _STRETCH_KEY
            units = int(probability[site] * _SCALE)
            if opposite:
                keys[1, k] = length * (1 + 2 * _STRETCH_KEY) - key
                against[k + 1] = against[k] + units
                genes[k + 1] = genes[k] + int(in_gene[site] * _SCALE)
            else:
                keys[0, k] = key
                both[k + 1] = both[k] + units
                donors[k + 1] = donors[k] + units * is_donor[site]
                acceptors[k + 1] = both[k + 1] - donors[k + 1]
        for k in range(_STRIDE):
            keys[opposite, len(position) + k] = _LAST_KEY


@kernel
def _sum_windows(
    is_donor: NDArray[np.bool_],
    keys: NDArray[np.int64],
    sums: NDArray[np.int64],
    windows: NDArray[np.int64],
    features: Features,
) -> None:
    _, _, both, against, genes = sums
    low, high = windows
    for site in range(len(is_donor)):
        for row in range(len(_WIDTHS)):
            strand = keys[uint64(row >= _NEAR_OPPOSITE)]
            for end in range(2):
                limit = keys[0, site] + (_WIDTHS[row] + 1 if end else -_WIDTHS[row])
                # Counting a few keys at a time leaves the processor little to guess.
                passed = _STRIDE
                while passed == _STRIDE:
                    at, passed = windows[end, row], 0
                    for k in range(_STRIDE):
                        passed += strand[uint64(at + k)] < limit
                    windows[end, row] += passed
        first, last = low[_FAR_OPPOSITE], high[_FAR_OPPOSITE]
        features[0, site] = (genes[last] - genes[first]) / max(last - first, 1) / _SCALE
        alike = sums[uint64(is_donor[site])]
        totals = (
            alike[site] - alike[low[_RIVALS]],
            alike[high[_RIVALS]] - alike[site + 1],
            both[site] - both[low[_WIDE]],
            both[high[_WIDE]] - both[site + 1],
            against[high[_NEAR_OPPOSITE]] - against[low[_NEAR_OPPOSITE]],
            against[last] - against[first],
        )
        for k in range(len(totals)):
            features[1 + k, site] = np.sqrt(np.float32(totals[k] / _SCALE))

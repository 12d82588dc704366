"""Maximal dependence decomposition (Burge and Karlin 1997)."""

import numpy as np

from splicecombo.core.dna import UNKNOWN, Codes
from splicecombo.stages.encoders import (
    WindowEncoder,
    frequencies,
    markov_model,
    one_hot,
)

_SIGNIFICANT = 16.27  # Chi-square at P = 0.001 with three degrees of freedom.
_LEAF = -1


def dependence(codes: Codes, consensus: np.ndarray) -> np.ndarray:
    """Return the chi-square of "column i has its consensus" against column j's base.

    The shape is (width, width), with a zero diagonal. A window with an unknown base in
    either column is left out of that pair's table.
    """
    count, width = codes.shape
    sides = np.c_[codes == consensus, (codes != consensus) & (codes != UNKNOWN)]
    tables = sides.T.astype(np.float32) @ one_hot(codes).reshape(count, -1)
    observed = tables.reshape(2, width, width, 4).astype(np.float64)
    total = np.maximum(observed.sum(axis=(0, 3), keepdims=True), 1)
    expected = observed.sum(axis=0) * observed.sum(axis=3, keepdims=True) / total
    terms = (observed - expected) ** 2 / np.where(expected, expected, 1)
    return terms.sum(axis=(0, 3)) * (1 - np.eye(width))


class MDDEncoder(WindowEncoder):
    """A tree that parts the true sites by consensus, with a weight matrix at each node.

    A node splits on the column whose consensus base the others depend on most, while
    one such dependence is significant and both sides keep `min_sites` true sites.
    Features are each column's log-odds against a weight matrix of the false sites,
    then the log share of true sites in the window's leaf: their sum is the score.
    A window with an unknown base in a splitting column stays at that node.
    """

    splits_: np.ndarray
    """By node: the column, its consensus, and the first of two adjacent children."""
    tables_: np.ndarray
    log_shares_: np.ndarray

    def __init__(self, min_sites: int = 175) -> None:
        self.min_sites = min_sites

    def _learn(self, codes: Codes, true: np.ndarray, weights: np.ndarray) -> None:
        background = markov_model(codes[~true], weights[~true], 0)[:, UNKNOWN]
        nodes = [codes[true]]
        splits, tables = [], []
        for sites in nodes:  # Grows as nodes split.
            counts = one_hot(sites).sum(axis=0, dtype=np.float64)
            tables.append(np.log(frequencies(counts) / background))
            column = self._choose_column(sites, counts)
            base = counts[column].argmax()
            splits.append((column, base, len(nodes)))
            if column != _LEAF:
                known = sites[sites[:, column] != UNKNOWN]
                matches = known[:, column] == base
                nodes += [known[matches], known[~matches]]
        self.splits_ = np.array(splits)
        self.tables_ = np.pad(np.array(tables, np.float32), ((0, 0), (0, 0), (0, 1)))
        self.log_shares_ = np.log([len(sites) / true.sum() for sites in nodes])

    def _choose_column(self, sites: Codes, counts: np.ndarray) -> int:
        matching = counts.max(axis=1)
        smaller = np.minimum(matching, counts.sum(axis=1) - matching)
        chi_squares = dependence(sites, counts.argmax(axis=1))
        usable = (smaller >= self.min_sites) & (chi_squares.max(axis=1) > _SIGNIFICANT)
        return (
            int((chi_squares.sum(axis=1) * usable).argmax()) if usable.any() else _LEAF
        )

    def _encode(self, codes: Codes) -> np.ndarray:
        nodes = np.zeros(len(codes), np.intp)
        moving = np.arange(len(codes))
        for _ in self.splits_:  # No path is longer, even in a damaged tree.
            column, base, child = self.splits_[nodes[moving]].T
            seen = codes[moving, column]
            descends = (column != _LEAF) & (seen != UNKNOWN)
            moving = moving[descends]
            if not len(moving):
                break
            nodes[moving] = (child + (seen != base))[descends]
        odds = self.tables_[nodes[:, None], np.arange(codes.shape[1]), codes]
        return np.c_[odds, self.log_shares_[nodes]]

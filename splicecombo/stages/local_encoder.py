"""The default method's encoder: learn the local features' tables, and the gate."""

from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from splicecombo.core.dna import Codes
from splicecombo.core.errors import InputError
from splicecombo.core.genetic_code import STANDARD
from splicecombo.core.records import build_record, record_tree
from splicecombo.core.sites import DONOR
from splicecombo.core.strand import Strand
from splicecombo.core.windows import FOLDS
from splicecombo.core.words import (
    NO_WORD,
    WORD,
    Positions,
    Words,
)
from splicecombo.local.blocks.base import Sample
from splicecombo.local.blocks.registry import BLOCKS
from splicecombo.local.features import LocalFeatures
from splicecombo.local.gate import Gate
from splicecombo.local.gate_fit import fit_gate
from splicecombo.local.network_fit import MIN_TRUE, fit_networks
from splicecombo.local.scorer import SHORTEST_FLANK
from splicecombo.stages.base import blocks, case_weights, split_classes
from splicecombo.stages.encoders import WindowEncoder

_BLOCK = 8192
_SHORT_SHARE = 0.3
_SHORT_FLANKS = (SHORTEST_FLANK, 135)


class LocalEncoder(WindowEncoder):
    """Encode windows by their splice signal, flanks, composition and reading frames.

    The features fit whatever window is given. Like scikit-learn's `TargetEncoder`,
    `fit_transform` encodes each window with tables learnt from other folds, so that
    the classifier never sees features that know their own case.

    Args:
        junction: Columns before the junction.
        site_type: "donor" or "acceptor".
        random_state: Seeds the folds, where windows have no groups.
        codon_counts: Shape (2, fold, word): counts of codon pairs in known coding
            sequence, and of words round candidates. If None, reading frames are learnt
            from the true windows by expectation-maximisation.
        genetic_code: NCBI's number for it.
        blocks: Names in `BLOCKS`; None takes them all.
        network: Given enough true sites, add the log-odds of a small network that
            reads those blocks and learnt hexamer filters, as the last feature.
    """

    features_: dict[str, Any]
    gate_: dict[str, Any]
    fold_features_: dict[str, Any]

    def __init__(
        self,
        junction: int = 70,
        site_type: str = DONOR,
        random_state: int | None = 0,
        codon_counts: np.ndarray | None = None,
        genetic_code: int = STANDARD,
        blocks: Sequence[str] | None = None,
        network: bool = True,
    ) -> None:
        self.junction = junction
        self.site_type = site_type
        self.random_state = random_state
        self.codon_counts = codon_counts
        self.genetic_code = genetic_code
        self.blocks = blocks
        self.network = network

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Learn the tables and the gate."""
        self.fit_transform(X, y, sample_weight, groups)
        return self

    def fit_transform(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> np.ndarray:
        """Learn, and return cross-fitted features. Group g is in fold g % FOLDS."""
        codes = self._check(X, reset=True)
        true, weights = split_classes(y)[1], case_weights(sample_weight, len(codes))
        if codes.shape[1] < WORD:
            raise InputError(f"the default method needs windows of {WORD} nt or more")
        strand, positions = Strand.of_windows(codes, self.junction)
        sample = Sample(
            self.site_type,
            (self.junction, codes.shape[1] - self.junction),
            strand.words,
            positions,
            true,
            weights,
            assign_folds(true, groups, self.random_state),
            self.genetic_code,
            self.codon_counts,
        )
        fitted = {name: BLOCKS[name].fit(sample) for name in self.blocks or BLOCKS}
        versions = [
            LocalFeatures({name: block[fold] for name, block in fitted.items()})
            for fold in range(FOLDS + 1)
        ]

        _cut_some_short(strand.words, positions, self.junction, self.random_state)
        features = np.empty((len(codes), versions[-1].size), np.float32)
        for fold, rows in _fold_parts(sample.folds):
            features[rows] = versions[fold].compute(strand.words, positions[rows]).T
        gate, fade = fit_gate(versions[-1], features.T, sample)
        versions = [version._replace(fade=fade) for version in versions]

        if self.network and true.sum() >= MIN_TRUE:
            own = features[:, :-1]
            networks = fit_networks(sample, own.T, self.random_state)
            log_odds = np.empty(len(codes), np.float32)
            for fold, rows in _fold_parts(sample.folds):
                sites = strand.words, positions[rows], own[rows].T.copy()
                log_odds[rows] = networks[fold].log_odds(*sites)
            features = np.c_[features, log_odds]
            for fold, network in enumerate(networks):
                versions[fold] = versions[fold]._replace(network=network)

        *by_fold, whole = versions
        whole.apply_fade(features.T)
        self.features_, self.gate_ = record_tree(whole), record_tree(gate)
        self.fold_features_ = {str(k): record_tree(v) for k, v in enumerate(by_fold)}
        return features

    def local_features(self, without: str | None = None) -> LocalFeatures:
        """Return the blocks as learnt from every window, or without one fold."""
        tree = self.features_ if without is None else self.fold_features_[without]
        return build_record(LocalFeatures, tree)

    def has_network(self) -> bool:
        """Say whether it is fitted, and its last feature is a network's log-odds."""
        return getattr(self, "features_", {}).get("network") is not None

    def gate(self) -> Gate:
        return build_record(Gate, self.gate_)

    def _encode(self, codes: Codes) -> np.ndarray:
        strand, positions = Strand.of_windows(codes, self.junction)
        return self.local_features().compute(strand.words, positions).T


def assign_folds(
    true: np.ndarray, groups: ArrayLike | None, seed: int | None
) -> np.ndarray:
    """Return each window's fold: by its group, unless that leaves a fold one-sided."""
    if groups is not None:
        folds = np.asarray(groups) % FOLDS
        if len(np.unique(2 * folds + true)) == 2 * FOLDS:
            return folds
    order = np.lexsort((np.random.default_rng(seed).random(len(true)), true))
    return np.argsort(order) % FOLDS


def _fold_parts(folds: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """Yield each fold with its rows, a few thousand at a time."""
    for fold in range(FOLDS):
        members = np.flatnonzero(folds == fold)
        for part in blocks(len(members), _BLOCK):
            yield fold, members[part]


def _cut_some_short(
    words: Words, positions: Positions, junction: int, seed: int | None
) -> None:
    """Blank the outer flanks of some wide windows, to prepare for short input."""
    windows = words[:-WORD].reshape(len(positions), -1)
    if min(junction, windows.shape[1] - junction) <= 2 * _SHORT_FLANKS[1]:
        return
    random = np.random.default_rng(seed)
    for row in np.flatnonzero(random.random(len(windows)) < _SHORT_SHARE):
        # Both sides are cut three times in five.
        upstream, downstream = random.integers(*_SHORT_FLANKS, 2)
        sides = random.integers(5)
        if sides != 0:
            windows[row, : junction - upstream] = NO_WORD
        if sides != 1:
            windows[row, junction + downstream - WORD + 1 :] = NO_WORD

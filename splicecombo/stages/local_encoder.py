"""The default method's encoder: learn the local features' tables, and the gate."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from splicecombo.core.dna import Codes
from splicecombo.core.errors import InputError
from splicecombo.core.records import build_record, record_tree
from splicecombo.core.sites import DONOR
from splicecombo.core.windows import FOLDS
from splicecombo.core.words import (
    NO_WORD,
    WORD,
    Positions,
    Words,
    count_words,
    window_words,
)
from splicecombo.local.codon_mixture import learn_codon_pairs
from splicecombo.local.features import (
    MAKEUP,
    SHARED_ROWS,
    LocalFeatures,
    pack_composition,
)
from splicecombo.local.gate import Gate
from splicecombo.local.gate_fit import fit_gate
from splicecombo.local.layout import Layout, fit_layout
from splicecombo.local.tables import coding_table, log_odds_table
from splicecombo.stages.base import blocks, case_weights, split_classes
from splicecombo.stages.encoders import WindowEncoder

_SIGNAL_SMOOTHING = 400.0
_FLANK_SMOOTHING = 1000.0
_BLOCK = 8192
_HOPELESS, _NEVER = 3.0, 1e6
_SHORT_SHARE = 0.45
_SHORT_FLANKS = (65, 135)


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
    """

    features_: dict[str, Any]
    gate_: dict[str, Any]
    fold_tables_: np.ndarray
    fold_coding_: np.ndarray

    def __init__(
        self,
        junction: int = 70,
        site_type: str = DONOR,
        random_state: int | None = 0,
        codon_counts: np.ndarray | None = None,
    ) -> None:
        self.junction = junction
        self.site_type = site_type
        self.random_state = random_state
        self.codon_counts = codon_counts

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
        folds = assign_folds(true, groups, self.random_state)
        layout = fit_layout(
            self.site_type, self.junction, codes.shape[1] - self.junction
        )
        words, positions = window_words(codes, self.junction)
        local = self._learn_tables(layout, words, positions, true, weights, folds)

        _cut_some_short(words, positions, self.junction, self.random_state)
        features = np.empty((len(codes), local.size), np.float32)
        for fold, without in enumerate(self.fold_features()):
            members = np.flatnonzero(folds == fold)
            for part in blocks(len(members), _BLOCK):
                rows = members[part]
                features[rows] = without.compute(words, positions[rows]).T
        learnt = features[:, SHARED_ROWS:].T
        gate, line = fit_gate(local, learnt, words, positions, true, weights)
        local = local._replace(
            gate=line,
            hopeless=_HOPELESS if np.ptp(weights[~true]) else _NEVER,
            typical=features[~true].mean(0, dtype=np.float64).astype(np.float32),
        )
        local.fade(features.T)
        self.features_, self.gate_ = record_tree(local), record_tree(gate)
        return features

    def local_features(self) -> LocalFeatures:
        """Return the tables that were learnt from every window."""
        return build_record(LocalFeatures, self.features_)

    def fold_features(self) -> list[LocalFeatures]:
        """Return, for each fold, the tables that were learnt without it."""
        whole = self.local_features()
        return [
            whole._replace(tables=tables, coding=coding)
            for tables, coding in zip(self.fold_tables_, self.fold_coding_, strict=True)
        ]

    def gate(self) -> Gate:
        return build_record(Gate, self.gate_)

    def _learn_tables(
        self,
        layout: Layout,
        words: Words,
        positions: Positions,
        true: np.ndarray,
        weights: np.ndarray,
        folds: np.ndarray,
    ) -> LocalFeatures:
        """Store the tables without each fold; return those of all, with no gate yet."""
        # Weights of true sites only say that they were sampled; smoothing needs counts.
        counted = np.where(true, weights / weights[true].mean(), weights)

        def count(label: bool, first: int, last: int) -> np.ndarray:
            counts = np.zeros((FOLDS, NO_WORD + 1))
            for fold in range(FOLDS):
                rows = (true == label) & (folds == fold)
                count_words(
                    words, positions[rows], counted[rows], first, last, counts[fold]
                )
            return counts

        tables = []
        for row, (first, size, step) in enumerate(layout.learnt.tolist()):
            last = first + (size - 1) * step
            counts = (_left_out(count(label, first, last)) for label in (True, False))
            smoothing = (
                _SIGNAL_SMOOTHING if row < layout.signal_rows else _FLANK_SMOOTHING
            )
            tables.append(log_odds_table(next(counts), next(counts), step, smoothing))
        *by_fold, whole = np.stack(tables, axis=1)

        width = self.n_features_in_
        span = max(-self.junction, -60), min(width - self.junction, 60) - WORD
        background, side = count(False, *span), int(self.site_type != DONOR)
        if self.codon_counts is None:
            exons = positions[true], side, layout.frame_room[side], folds[true]
            pairs = learn_codon_pairs(words, *exons, background.sum(0))
            coding = coding_table(_left_out(pairs), _left_out(background))
        else:
            coding = coding_table(*map(_left_out, self.codon_counts))
        seen = background.sum(0)[:NO_WORD] + 1e-9
        mean = np.round(MAKEUP @ seen / seen.sum()).astype(np.int64)
        local = LocalFeatures(
            side,
            layout,
            whole,
            coding[-1],
            pack_composition(mean),
            int(mean[1]),
            gate=np.zeros(layout.near_rows + 1),
            typical=np.zeros(1, np.float32),
            hopeless=_NEVER,
        )
        self.features_ = record_tree(local)
        self.fold_tables_, self.fold_coding_ = np.array(by_fold), coding[:-1]
        return local

    def _encode(self, codes: Codes) -> np.ndarray:
        return self.local_features().compute(*window_words(codes, self.junction)).T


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


def _left_out(counts: np.ndarray) -> np.ndarray:
    """From counts by fold, return those without each fold and, last, their total."""
    total = counts.sum(0)
    return np.array([*np.maximum(total - counts, 0), total])

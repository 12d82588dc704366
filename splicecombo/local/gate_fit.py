"""Learn the gate's linear scores and their thresholds."""

from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from splicecombo.core.words import UNIT, Positions, Words
from splicecombo.local.features import LocalFeatures, read_lane, segment_sums
from splicecombo.local.gate import Gate, Tier
from splicecombo.local.layout import NEAR_COMPOSITION


class _Rule(NamedTuple):
    """Pass candidates above a probability, within bounds on the true sites lost."""

    probability: float
    lost: tuple[float, float]
    relative: float = 0.0
    """The probability is at least this times an average candidate's. In a compact
    genome, a fixed one would pass so many sites that a scan took twice as long."""


_SIGNAL = _Rule(1e-4, (0.002, 0.01))
_NEAR = _Rule(4e-4, (0.004, 0.025), 0.2)
_FADE = _Rule(3e-4, _NEAR.lost)
_FALSE_RATIO = 4
_CLOSE = 50
_MAX_SLOPE = 4


def fit_gate(
    local: LocalFeatures,
    learnt: np.ndarray,
    words: Words,
    positions: Positions,
    true: np.ndarray,
    weights: np.ndarray,
) -> tuple[Gate, np.ndarray]:
    """Return the gate, and the weights and threshold for `LocalFeatures.fade`.

    `learnt` has the cross-fitted sums of the learnt segments, a row a segment.
    """
    layout = local.layout
    signal, near = layout.signal_rows, layout.near_rows
    # The last tier also counts the bases close by, and any AG before an acceptor.
    close = (layout.motifs[:, 0] > -_CLOSE) & (layout.motifs[:, 0] < -3)
    makeup = read_lane(local.composition, np.arange(4)[:, None]) * (UNIT // 32)
    sides = layout.composition[NEAR_COMPOSITION]
    segments = np.r_[layout.motifs[close], sides.repeat(len(makeup), 0)]
    tables = np.r_[layout.motif_tables[close] * UNIT, np.tile(makeup, (len(sides), 1))]
    counted = segment_sums(words, positions, segments, tables.astype(np.int16)) / UNIT

    def tier(
        sums: np.ndarray, segments: np.ndarray, tables: np.ndarray, rule: _Rule
    ) -> Tier:
        slopes, intercept, threshold = _fit_linear(sums, true, weights, rule)
        distinct, member = np.unique(segments, axis=0, return_inverse=True)
        merged = np.zeros((len(distinct), tables.shape[1]))
        np.add.at(merged, member.ravel(), tables * slopes[:, None])
        return Tier(
            distinct,
            np.round(merged).astype(np.int16),
            intercept,
            int(threshold * UNIT),
        )

    gate = Gate(
        tier(learnt[:signal], layout.learnt[:signal], local.tables[:signal], _SIGNAL),
        tier(
            np.r_[learnt[:near], counted],
            np.r_[layout.learnt[:near], segments],
            np.r_[local.tables[:near], tables],
            _NEAR,
        ),
    )
    slopes, _, threshold = _fit_linear(learnt[:near], true, weights, _FADE)
    return gate, np.append(slopes, int(threshold * UNIT) / UNIT)


def _fit_linear(
    sums: np.ndarray, true: np.ndarray, weights: np.ndarray, rule: _Rule
) -> tuple[np.ndarray, float, float]:
    """Return slopes and an intercept that give log-odds, and the least passing sum."""
    prior = weights[true].sum() / weights[~true].sum()
    scale = _FALSE_RATIO * prior
    costs = np.where(true, weights, scale * weights) / weights[true].mean()
    columns = sums.T.astype(np.float64)
    fit = LogisticRegression(solver="newton-cholesky").fit(columns, true, costs)
    slopes = np.clip(fit.coef_[0], -_MAX_SLOPE, _MAX_SLOPE)
    intercept = float(fit.intercept_[0] + np.log(scale))
    bounds = np.quantile(columns[true] @ slopes, rule.lost, method="lower")
    least = np.log(max(rule.probability, rule.relative * prior))
    return slopes, intercept, float(np.clip(least - intercept, *bounds))

"""Learn the gate's linear scores and their thresholds."""

from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from splicecombo.core.forms import Features
from splicecombo.core.words import UNIT, segment_sums
from splicecombo.local.blocks.base import Sample
from splicecombo.local.blocks.composition import NEAR, read_lane
from splicecombo.local.features import Fade, LocalFeatures
from splicecombo.local.gate import Gate, Tier


class _Rule(NamedTuple):
    """Pass candidates above a probability, within bounds on the true sites lost."""

    probability: float
    lost: tuple[float, float]
    relative: float = 0.0
    """The probability is at least this times an average candidate's. In a compact
    genome, a fixed one would pass so many sites that a scan took twice as long."""


_SIGNAL = _Rule(1e-4, (0.002, 0.01), 0.04)
_NEAR = _Rule(4e-4, (0.004, 0.025), 0.2)
_FADE = _Rule(3e-4, _NEAR.lost)
GATE_BLOCKS = ("markov", "motifs", "composition")
"""The blocks that the gate is made from."""
_HOPELESS, _NEVER = 3.0, 1e6
_FALSE_RATIO = 4
_CLOSE = 50
_MAX_SLOPE = 4


def fit_gate(
    local: LocalFeatures, features: Features, sample: Sample
) -> tuple[Gate, Fade]:
    """Fit on the sample's cross-fitted features, with shape (feature, site)."""
    markov, motifs, composition = (local.blocks[name] for name in GATE_BLOCKS)
    learnt, true, weights = features[local.rows["markov"]], sample.true, sample.weights
    signal, near = markov.signal_rows, markov.near_rows
    # The last tier also counts the bases close by, and any AG before an acceptor.
    close = (motifs.segments[:, 0] > -_CLOSE) & (motifs.segments[:, 0] < -3)
    makeup = read_lane(composition.table, np.arange(4)[:, None]) * (UNIT // 32)
    sides = composition.segments[NEAR]
    segments = np.r_[motifs.segments[close], sides.repeat(len(makeup), 0)]
    tables = np.r_[motifs.tables[close] * UNIT, np.tile(makeup, (len(sides), 1))]
    words, positions = sample.words, sample.positions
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
        tier(
            learnt[:signal], markov.segments[:signal], markov.tables[:signal], _SIGNAL
        ),
        tier(
            np.r_[learnt[:near], counted],
            np.r_[markov.segments[:near], segments],
            np.r_[markov.tables[:near], tables],
            _NEAR,
        ),
    )
    slopes, _, threshold = _fit_linear(learnt[:near], true, weights, _FADE)
    fade = Fade(
        np.append(slopes, int(threshold * UNIT) / UNIT),
        features.T[~true].mean(0, dtype=np.float64).astype(np.float32),
        _HOPELESS if np.ptp(weights[~true]) else _NEVER,
    )
    signals = gate.signal.log_odds(words, positions[true])
    return gate._replace(strengths=np.percentile(signals, range(101))), fade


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

"""Learn the network by Adam, once without each fold and once from them all."""

from typing import NamedTuple

import numpy as np
from numpy import uint64
from scipy.special import expit, log_expit
from sklearn.linear_model import LogisticRegression

from splicecombo.core.forms import Features
from splicecombo.core.jit import kernel
from splicecombo.core.sites import ACCEPTOR, DONOR
from splicecombo.core.windows import FOLDS
from splicecombo.core.words import BASES, NO_WORD, WORD, Positions, Segments, Words
from splicecombo.local.blocks.base import Sample
from splicecombo.local.network import FILTERS, MAX_RESPONSE, Network, read_inputs

MIN_TRUE = 1500
"""With fewer true sites, a network learns nothing that the blocks lack."""

# Where each segment's words start. No segment may be longer than `MAX_SEGMENT`.
_EDGES = {
    DONOR: (-200, -140, -90, -55, -28, -8, -3, 0, 4, 20, 45, 90, 150),
    ACCEPTOR: (-150, -90, -50, -38, -28, -18, -8, -3, 10, 45, 90, 140, 200),
}
_UNITS = 32
_SCREENED_OUT = (0.04, 0.08)
"""Bounds on the share of true sites that do not reach the hidden layer."""
_ABOVE_AVERAGE = 0.5
"""In a genome, those that do have this much more than an average candidate's log-odds.
So a compact one, which gains little from the network, spends little on it."""
_EPOCHS = (7,) * FOLDS + (11,)
_BATCH = 512
_MIN_STEPS = 200
_RATE = 0.01
_DECAY = 0.5
_FOCUS = 0.7
_EASY = (-1.0, 2.5)
_SMALL_ERROR = 0.15
_SCALE = 32
_ONE_HOT = np.float32((BASES[:, :, None] == range(4)).reshape(NO_WORD, -1) - 0.25)


class Weights(NamedTuple):
    """The parameters while they are learnt, or one number for each."""

    filters: np.ndarray
    """Shape (base at each place, filter)."""
    filter_bias: np.ndarray
    words: np.ndarray
    """Each word's own departure from what its bases give."""
    hidden: np.ndarray
    hidden_bias: np.ndarray
    output: np.ndarray
    output_bias: np.ndarray


_PACE = (5.0, 5.0, 0.5, 1.0, 1.0, 1.0, 1.0)
_SHRINK = (0.1, 0.0, 1.0, 1.0, 0.0, 0.0, 0.0)


def fit_networks(sample: Sample, features: Features, seed: int | None) -> list[Network]:
    """Return a network without each fold and, last, one from them all.

    `features` are the blocks' cross-fitted ones, with shape (feature, site).
    """
    mean = features.mean(1, dtype=np.float64).astype(np.float32)
    spread = np.array([row.std() for row in features]) + np.float32(1e-3)
    standard = (features.T - mean) / spread
    weights = sample.weights / sample.weights[sample.true].mean()
    # With so few weights for so many cases, one screen can serve every fold.
    line = LogisticRegression(solver="newton-cholesky", tol=1e-5)
    screened = line.fit(np.float64(standard), sample.true, weights).decision_function(
        standard
    )
    slopes = line.coef_[0] / spread
    screen = np.append(slopes, line.intercept_[0] - slopes @ mean).astype(np.float32)
    threshold, highest = np.quantile(screened[sample.true], _SCREENED_OUT).tolist()
    if np.ptp(false := weights[~sample.true]):
        average = np.log(sample.true.sum() / false.sum())
        threshold = float(np.clip(average + _ABOVE_AVERAGE, threshold, highest))

    # Local case-control sampling (Fithian and Hastie 2014): draw easy cases less
    # often, and shift the log-odds by what that does to the ratio of the classes.
    if_false = _FOCUS * log_expit(screened - _EASY[0])
    if_true = _FOCUS * log_expit(_EASY[1] - screened)
    mass = weights * np.exp(np.where(sample.true, if_true, if_false))
    mass *= screened > threshold
    offset = (screened + if_true - if_false).astype(np.float32)

    random, networks = np.random.default_rng(seed), []
    for fold, epochs in enumerate(_EPOCHS):
        learner = _Learner(sample, standard, offset, random)
        learner.train(epochs * mass * (sample.folds != fold))
        networks.append(Network(screen, threshold, *learner.export(mean, spread)))
    return networks


class _Learner:
    """One network in training. Its inputs are centred and scaled until `export`."""

    def __init__(
        self,
        sample: Sample,
        standard: Features,
        offset: Features,
        random: np.random.Generator,
    ) -> None:
        self.sample, self.standard, self.offset = sample, standard, offset
        self.random, self.segments = random, _segments(sample)
        seen = sample.words[:: len(sample.words) // 1_000_000 + 1]
        counts = np.bincount(seen, minlength=NO_WORD)[:NO_WORD]
        self.background = np.float32(counts / max(counts.sum(), 1))
        self.sizes = self.segments[:, 1].repeat(FILTERS).astype(np.float32)
        inputs = len(self.sizes) + standard.shape[1]
        start = (
            random.normal(0, 0.5, (4 * WORD, FILTERS)),
            np.full(FILTERS, -0.5),
            np.zeros((NO_WORD, FILTERS)),
            random.normal(0, 0.5 / np.sqrt(inputs), (_UNITS, inputs)),
            np.zeros(_UNITS),
            random.normal(0, 0.05, _UNITS),
            np.zeros(1),
        )
        self.weights = Weights(*(array.astype(np.float32) for array in start))

    def train(self, mass: np.ndarray) -> None:
        """Learn from cases drawn about `mass` times each."""
        steps = max(int(mass.sum() / _BATCH), _MIN_STEPS)
        # Evenly spaced draws give each case its due, where random ones would not.
        marks = (np.arange(steps * _BATCH) + 0.5) / (steps * _BATCH) * mass.sum()
        order = self.random.permutation(np.searchsorted(np.cumsum(mass), marks))
        moments = [np.zeros((2, array.size), np.float32) for array in self.weights]
        for step, rows in enumerate(order.reshape(steps, _BATCH), 1):
            rate = _RATE * min(step / 20, 1, 1.3 * (1 - step / steps))
            for array, slope, moment, pace, shrink in zip(
                self.weights, self.gradient(rows), moments, _PACE, _SHRINK, strict=True
            ):
                pace *= rate
                _adam(array.ravel(), slope.ravel(), moment, step, pace, _DECAY * shrink)

    def gradient(self, rows: np.ndarray) -> Weights:
        """Estimate the gradient of the mean log-loss of some cases."""
        sample, weights, pooled = self.sample, self.weights, len(self.sizes)
        responses = self.responses()
        centre, scale = self.standardiser(responses)
        positions, own = sample.positions[rows], self.standard[rows].T
        inputs = read_inputs(
            sample.words, positions, own, np.arange(len(rows)), self.segments, responses
        )
        inputs[:pooled] -= centre[:, None]
        inputs[:pooled] *= scale[:, None]
        units = np.maximum(weights.hidden @ inputs + weights.hidden_bias[:, None], 0)
        log_odds = weights.output @ units + weights.output_bias + self.offset[rows]
        error = expit(log_odds) - sample.true[rows]

        # Most errors are small; a few of them, made larger, can stand for the rest.
        kept = np.flatnonzero(abs(error) > _SMALL_ERROR * self.random.random(len(rows)))
        error = np.copysign(np.maximum(abs(error), _SMALL_ERROR), error)[kept]
        error /= len(rows)
        inputs, units = inputs.take(kept, 1), units.take(kept, 1)
        to_units = weights.output[:, None] * error * (units > 0)
        to_sums = to_units.T @ weights.hidden[:, :pooled] * (scale * _SCALE)
        to_words = np.zeros((NO_WORD + 1, FILTERS), np.float32)
        _spread(sample.words, positions[kept], self.segments, to_sums, to_words)
        to_words = to_words[:NO_WORD]
        ones = np.ones(NO_WORD, np.float32)
        to_words -= np.outer(self.background, ones @ to_words)
        to_words *= responses[:NO_WORD] > 0
        return Weights(
            _ONE_HOT.T @ to_words,
            ones @ to_words,
            to_words,
            to_units @ inputs.T,
            to_units.sum(1),
            units @ error,
            error.sum(keepdims=True),
        )

    def responses(self) -> np.ndarray:
        """Return each word's filter responses; an unknown word has the mean ones."""
        filters, bias, words = self.weights[:3]
        exact = (_ONE_HOT @ filters + words + bias) * _SCALE + 0.5
        responses = np.empty((NO_WORD + 1, FILTERS), np.uint16)
        responses[:NO_WORD] = exact.clip(0, MAX_RESPONSE, out=exact)
        responses[NO_WORD] = np.round(self.background @ responses[:NO_WORD])
        return responses

    def standardiser(self, responses: np.ndarray) -> tuple[Features, Features]:
        """Return what to take from the pooled responses, and then to multiply by."""
        mean = np.tile(self.background @ responses[:NO_WORD], len(self.segments))
        return mean * self.sizes, 1 / (_SCALE * np.sqrt(self.sizes))

    def export(self, mean: Features, spread: Features) -> tuple[np.ndarray, ...]:
        """Return the last four fields of a `Network`, which reads raw inputs."""
        weights, responses = self.weights, self.responses()
        centre, scale = self.standardiser(responses)
        hidden = weights.hidden * np.r_[scale, 1 / spread]
        bias = weights.hidden_bias - hidden @ np.r_[centre, mean]
        output = np.r_[weights.output, weights.output_bias]
        return self.segments, responses, np.c_[hidden, bias], output


def _segments(sample: Sample) -> Segments:
    upstream, downstream = sample.flanks
    edges = np.unique(np.clip(_EDGES[sample.site_type], -upstream, downstream - 5))
    return np.c_[edges[:-1], np.diff(edges), np.ones(len(edges) - 1)].astype(np.int32)


@kernel
def _spread(
    words: Words,
    positions: Positions,
    segments: Segments,
    to_sums: Features,
    to_words: Features,
) -> None:
    """Hand the gradient of each segment's sums back to the words in it."""
    for site in range(len(positions)):
        for segment in range(len(segments)):
            first = positions[site] + segments[segment, 0]
            slopes = to_sums[site, FILTERS * segment :]
            for at in range(first, first + segments[segment, 1]):
                word = words[uint64(at)]
                for k in range(to_words.shape[1]):
                    to_words[word, k] += slopes[k]


@kernel
def _adam(
    values: Features,
    slopes: Features,
    moments: Features,
    step: int,
    rate: float,
    decay: float,
) -> None:
    """Take a step of Adam with decoupled weight decay (Loshchilov and Hutter 2019)."""
    single, momentum, energy = np.float32, moments[0], moments[1]
    size = single(rate * np.sqrt(1 - 0.995**step) / (1 - 0.9**step))
    kept = single(1 - rate * decay)
    for k in range(len(values)):
        # The floor keeps idle words clear of subnormal numbers, which are slow.
        slope = slopes[k] + single(1e-15)
        momentum[k] += single(0.1) * (slope - momentum[k])
        energy[k] += single(0.005) * (slope * slope - energy[k])
        move = size * momentum[k] / (np.sqrt(energy[k]) + single(1e-8))
        values[k] = kept * values[k] - move

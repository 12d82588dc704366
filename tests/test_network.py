"""The network of learnt filters: its sums, its gradient, and what it can learn."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from splicecombo.core.dna import encode
from splicecombo.core.strand import Strand
from splicecombo.local import network_fit
from splicecombo.local.blocks.base import Sample
from splicecombo.local.network import FILTERS, Network
from splicecombo.stages.local_encoder import LocalEncoder


def random_network(random):
    segments = np.array([(-70, 64, 1), (-3, 1, 1), (5, 21, 1)], np.int32)
    return Network(
        np.float32(random.normal(size=4)),
        -0.5,
        segments,
        random.integers(1024, size=(4097, FILTERS), dtype=np.uint16),
        np.float32(random.normal(0, 1e-3, (5, 3 * FILTERS + 4))),
        np.float32(random.normal(0, 0.01, 6)),
    )


def test_log_odds_match_a_plain_reference_in_any_batch():
    random = np.random.default_rng(0)
    network = random_network(random)
    words = random.integers(4097, size=3000, dtype=np.uint16)
    positions = np.arange(100, 2900, dtype=np.int32)
    features = np.float32(random.normal(size=(3, len(positions))))

    def reference(at, own):
        value = network.screen @ np.r_[own, 1]
        sums = [
            network.responses[words[at + first :][:count]].sum(0, float)
            for first, count, _ in network.segments
        ]
        units = np.maximum(network.hidden @ np.r_[*sums, own, 1], 0)
        value += np.clip(value + 0.5, 0, 1) * (network.output @ np.r_[units, 1])
        depth = max(-3.5 - value, 0)
        return value + depth**2 / (depth + 6)

    found = network.log_odds(words, positions, features)
    wanted = list(map(reference, positions, features.T))
    np.testing.assert_allclose(found, wanted, atol=1e-4)
    some = network.log_odds(words, positions[7:900:3], features[:, 7:900:3].copy())
    assert some.tolist() == found[7:900:3].tolist()


@pytest.mark.parametrize(
    "field", ["screen", "segments", "responses", "hidden", "output"]
)
def test_a_network_whose_parts_do_not_fit_is_refused(field):
    network = random_network(np.random.default_rng(0))
    network.check((70, 70), 3)
    with pytest.raises(ValueError, match="network"):
        network._replace(**{field: getattr(network, field)[1:]}).check((70, 70), 3)
    with pytest.raises(ValueError, match="segments"):
        network.check((69, 70), 3)


@pytest.mark.parametrize("field", network_fit.Weights._fields)
def test_gradient_matches_finite_differences(field, monkeypatch):
    monkeypatch.setattr(network_fit, "_SMALL_ERROR", 0)
    monkeypatch.setattr(network_fit, "_SCALE", 128)
    random = np.random.default_rng(1)
    codes = random.integers(4, size=(300, 60), dtype=np.uint8)
    strand, positions = Strand.of_windows(codes, 30)
    true, zeros = random.random(300) < 0.5, np.zeros(300, np.float32)
    sample = Sample(
        "donor", (30, 30), strand.words, positions, true, *[zeros] * 2, 1, None
    )
    own = np.float32(random.normal(size=(300, 2)))
    learner = network_fit._Learner(sample, own, zeros, random)
    learner.weights.output[:] *= 10
    start = learner.weights
    slope = getattr(learner.gradient(np.arange(300)), field)
    direction = slope / np.linalg.norm(slope)

    def loss(step):
        moved = getattr(start, field) + np.float32(step) * direction
        learner.weights = start._replace(**{field: moved})
        parts = learner.export(np.zeros(2, np.float32), np.ones(2, np.float32))
        network = Network(np.zeros(3, np.float32), -99.0, *parts)
        log_odds = np.float64(network.log_odds(strand.words, positions, own.T.copy()))
        return np.mean(np.logaddexp(0, log_odds) - true * log_odds)

    step = 0.5 if field == "words" else 0.05
    measured = (loss(step) - loss(-step)) / (2 * step)
    assert measured == pytest.approx(np.linalg.norm(slope), rel=0.1)


def either_or(random, count):
    """True windows hold a motif on one side alone, false ones on both or neither."""
    codes = random.integers(4, size=(count, 100), dtype=np.uint8)
    sides = random.random((count, 2)) < 0.5
    for row, side in np.argwhere(sides):
        at = (2, 72)[side] + random.integers(8)
        codes[row, at : at + 12] = encode("GAAGAAGAAGAA")
    return codes, sides[:, 0] != sides[:, 1]


def test_it_learns_what_no_sum_of_the_blocks_can():
    random = np.random.default_rng(2)
    encoder = LocalEncoder(50).fit(*either_or(random, 4000))
    codes, true = either_or(random, 1000)
    features = encoder.transform(codes)
    screen = encoder.local_features().network.screen[:-1]
    assert roc_auc_score(true, features[:, : len(screen)] @ screen) < 0.7
    assert roc_auc_score(true, features[:, -1]) > 0.95


def test_training_windows_are_scored_by_networks_that_never_saw_them():
    random = np.random.default_rng(3)
    codes = random.integers(4, size=(4000, 100), dtype=np.uint8)
    true, encoder = random.random(4000) < 0.5, LocalEncoder(50)
    assert roc_auc_score(true, encoder.fit_transform(codes, true)[:, -1]) < 0.56
    assert roc_auc_score(true, encoder.transform(codes)[:, -1]) > 0.7


def test_the_narrowest_window_leaves_the_filters_nothing_to_read():
    codes = np.random.default_rng(5).integers(4, size=(4000, 6), dtype=np.uint8)
    true = codes[:, 0] < 2
    assert roc_auc_score(true, LocalEncoder(3).fit_transform(codes, true)[:, -1]) > 0.99


def test_few_true_sites_give_no_network():
    assert (
        not LocalEncoder(50)
        .fit(*either_or(np.random.default_rng(4), 1000))
        .has_network()
    )

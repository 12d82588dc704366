import numpy as np
import pytest
from planted_windows import planted
from scipy.stats import chi2_contingency
from sklearn.metrics import roc_auc_score

from splicecombo.core.dna import decode, encode
from splicecombo.stages.encoders import MarkovEncoder, OneHotBases
from splicecombo.stages.mdd import MDDEncoder, dependence


def probability(sites, window, column, order):
    """Count, in plain text, the add-one probability of one base of a window."""
    if order and column and window[column - 1] != "N":
        sites = [site for site in sites if site[column - 1] == window[column - 1]]
    seen = [site[column] for site in sites if site[column] != "N"]
    return (seen.count(window[column]) + 1) / (len(seen) + 4)


@pytest.mark.parametrize("order", [0, 1])
def test_markov_features_match_plain_counting(order):
    windows = planted(120, width=12, junction=4)
    codes, labels = windows.codes, windows.labels
    codes[np.random.default_rng(0).random(codes.shape) < 0.1] = 4
    true, false = ([decode(c) for c in codes[rows]] for rows in (labels, ~labels))
    plain = MarkovEncoder(order).fit_transform(codes, labels)
    odds = MarkovEncoder(order, log_odds=True).fit_transform(codes, labels)
    assert plain.shape[1] == 12 - order
    for row, window in enumerate(map(decode, codes[:30])):
        for column, base in enumerate(window):
            p, q = (probability(s, window, column, order) for s in (true, false))
            p, q = (0.25, 0.25) if base == "N" else (p, q)
            assert odds[row, column] == pytest.approx(np.log(p / q), abs=1e-6)
            assert column < order or plain[row, column - order] == pytest.approx(p)


def test_weights_decide_the_background():
    codes = np.array([encode(s) for s in ["AA"] * 50 + ["AA", "CC"] * 50])
    labels = np.arange(150) < 50
    weights = np.where(codes[:, 0] == 1, 99, 1)
    encoder = MarkovEncoder(0, log_odds=True).fit(codes, labels, weights)
    assert encoder.transform(codes[:1])[0, 0] == pytest.approx(
        np.log(51 / 54 * 104 / 2)
    )


@pytest.mark.parametrize(
    ("site_type", "junction", "window"),
    [("donor", 1, "CGTNT"), ("acceptor", 3, "CAGNT")],
)
def test_one_hot_leaves_out_the_dinucleotide(site_type, junction, window):
    codes = np.array([encode(window)] * 2)
    features = OneHotBases(junction, site_type).fit_transform(codes, [0, 1])
    assert features[0].tolist() == [0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]


@pytest.mark.parametrize("bad", [[[0, 5]], [[0, -1]], [[0.5, 1]], [[0, 1, 2]]])
def test_only_base_codes_of_the_fitted_width_are_encoded(bad):
    encoder = MarkovEncoder().fit([[0, 1], [2, 3]], [0, 1])
    with pytest.raises(ValueError, match=r"base codes|features"):
        encoder.transform(bad)


def test_dependence_matches_scipy():
    codes = np.random.default_rng(1).integers(0, 5, (400, 4), np.uint8)
    codes[:100, 2] = codes[:100, 0]
    consensus = np.array([0, 1, 2, 3])
    found = dependence(codes, consensus)
    for i, j in np.argwhere(~np.eye(4, dtype=bool)):
        known = codes[(codes[:, [i, j]] < 4).all(axis=1)]
        has = known[:, i] == consensus[i]
        table = [np.bincount(known[rows, j], minlength=4) for rows in (has, ~has)]
        assert found[i, j] == pytest.approx(chi2_contingency(table).statistic)


def test_mdd_finds_a_dependence_between_distant_columns():
    codes = np.random.default_rng(2).integers(0, 4, (6000, 6), np.uint8)
    labels = np.arange(6000) % 2 == 0
    codes[labels, 4] = codes[labels, 0]
    mdd = MDDEncoder().fit(codes[:4000], labels[:4000])
    assert mdd.splits_[0, 0] in (0, 4)
    assert roc_auc_score(labels[4000:], mdd.transform(codes[4000:]).sum(axis=1)) > 0.85
    # With both columns unknown, a window stays at the root, where nothing stands out.
    assert abs(mdd.transform([encode("NACGNT")]).sum()) < 0.5


def test_mdd_is_a_probability_distribution():
    windows = planted(3000, width=9, junction=3)
    codes, labels = windows.codes[:, [0, 1, 2, 5, 6]], windows.labels
    codes[:1500, 4] = codes[:1500, 0]
    mdd = MDDEncoder(min_sites=100).fit(codes, labels)
    assert len(mdd.splits_) > 1
    every = np.array(list(np.ndindex((4,) * 5)))
    background = MarkovEncoder(0).fit(codes, ~labels).transform(every).prod(axis=1)
    total = np.exp(mdd.transform(every).sum(axis=1)) @ background
    assert total == pytest.approx(1, abs=0.02)  # Pseudocounts leak a little.


def test_mdd_without_splits_is_the_weight_matrix():
    windows = planted(300)
    mdd = MDDEncoder().fit_transform(windows.codes, windows.labels)
    wmm = MarkovEncoder(0, log_odds=True).fit_transform(windows.codes, windows.labels)
    assert np.allclose(mdd.sum(axis=1), wmm.sum(axis=1), atol=1e-5)

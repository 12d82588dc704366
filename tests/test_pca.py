import numpy as np
import pytest

from splicecombo.core.errors import InputError
from splicecombo.stages.pca import ScaledPCA


@pytest.fixture
def data():
    random = np.random.default_rng(0)
    return random.normal(size=(300, 6)) @ random.normal(size=(6, 6)) + 5


@pytest.mark.parametrize("power", [0, 0.25, 0.5])
@pytest.mark.parametrize("standardise", [False, True])
def test_components_match_the_singular_value_decomposition(data, power, standardise):
    centred = (data - data.mean(axis=0)) / (data.std(axis=0) if standardise else 1)
    left, singular, _ = np.linalg.svd(centred, full_matrices=False)
    variance = singular**2 / (len(data) - 1)
    pca = ScaledPCA(power=power, standardise=standardise).fit(data)
    expected = left * singular * variance**-power
    assert np.allclose(np.abs(pca.transform(data)), np.abs(expected))
    assert np.allclose(pca.explained_variance_ratio_, variance / variance.sum())


def test_a_count_or_a_share_limits_the_components(data):
    shares = ScaledPCA().fit(data).explained_variance_ratio_.cumsum()
    for wanted, kept in [(2, 2), (99, 6), (shares[2] - 1e-6, 3), (shares[2] + 1e-6, 4)]:
        assert ScaledPCA(wanted).fit_transform(data).shape == (300, kept)


def test_constant_and_repeated_features_add_no_components(data):
    padded = np.c_[data, np.full(300, 0.1), data[:, 0]]
    features = ScaledPCA(power=0.5).fit_transform(padded)
    assert np.allclose(np.cov(features.T), np.eye(6))


def test_without_rotation_features_are_only_standardised(data):
    pca = ScaledPCA(rotate=False).fit(np.c_[data, np.ones(300)])
    mapped = (np.c_[data, np.ones(300)] - pca.mean_) @ pca.projection_
    assert np.allclose(mapped, (data - data.mean(axis=0)) / data.std(axis=0))


def test_identical_cases_are_refused():
    with pytest.raises(InputError, match="same features"):
        ScaledPCA().fit(np.ones((5, 3)))

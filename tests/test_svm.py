import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC

from splicecombo.core.errors import InputError
from splicecombo.stages.rbf import RbfSVM
from splicecombo.stages.svm import QuadraticSVM


def noisy_rings(seed, count=200, features=4):
    random = np.random.default_rng(seed)
    cases = random.normal(size=(count, features))
    return cases, (cases**2).sum(axis=1) + cases[:, 0] + random.normal(size=count) > 6


@pytest.mark.parametrize("C", [0.004, 0.3, 10])
@pytest.mark.parametrize(("seed", "shift"), [(0, 0), (1, 0), (2, 3)])
def test_quadratic_form_matches_libsvm(seed, shift, C):
    """Squared hinge loss is a hard margin on the kernel plus 1 / (2 C weight)."""
    cases, labels = noisy_rings(seed)
    cases, new = cases + shift, noisy_rings(seed + 10)[0] + shift
    weights = np.random.default_rng(seed).uniform(0.5, 3, len(cases))
    kernel = (cases @ cases.T + 1) ** 2 + np.diag(1 / (2 * C * weights))
    oracle = SVC(kernel="precomputed", C=1e9, tol=1e-6).fit(kernel, labels)
    expected = oracle.decision_function((new @ cases.T + 1) ** 2)

    svm = QuadraticSVM(C, tol=1e-12).fit(cases, labels, weights)
    form = [x @ svm.quadratic_ @ x + svm.linear_ @ x + svm.intercept_ for x in new]
    # LIBSVM caches its kernel in single precision.
    assert np.allclose(form, expected, atol=2e-3 * expected.std() * (1 + shift * C))
    assert np.allclose(svm.decision_function(new), form)
    quick = QuadraticSVM(C).fit(cases.astype(np.float32), labels, weights)
    assert np.allclose(quick.decision_function(new), form, atol=0.02 * expected.std())


def test_a_weight_counts_as_repeats():
    cases, labels = noisy_rings(3)
    repeats = np.random.default_rng(3).integers(0, 4, len(cases))
    weighted = QuadraticSVM(tol=1e-12).fit(cases, labels, repeats)
    repeated = QuadraticSVM(tol=1e-12).fit(
        cases.repeat(repeats, 0), labels.repeat(repeats)
    )
    assert np.allclose(weighted.quadratic_, repeated.quadratic_, atol=1e-5)


def test_a_warm_start_reaches_the_same_optimum_in_fewer_steps():
    cases, labels = noisy_rings(4, count=3000)
    cold = QuadraticSVM().fit(cases, labels)
    warm = QuadraticSVM(warm_start=True).fit(cases[:2900], labels[:2900])
    warm.fit(cases, labels)
    assert warm.n_iter_ < cold.n_iter_
    assert np.allclose(warm.quadratic_, cold.quadratic_, atol=5e-3)
    assert warm.fit(cases[:, :2], labels).linear_.shape == (2,)


def test_separable_cases_with_more_features_than_cases():
    cases = np.random.default_rng(5).normal(size=(10, 30))
    labels = np.arange(10) % 2
    margins = QuadraticSVM(C=100).fit(cases, labels).decision_function(cases)
    assert np.all(margins * (2 * labels - 1) > 0.99)


def test_an_unfinished_fit_warns():
    with pytest.warns(ConvergenceWarning):
        QuadraticSVM(max_iter=1).fit(*noisy_rings(6))


@pytest.mark.parametrize("svm", [QuadraticSVM(), RbfSVM()])
def test_one_class_is_refused(svm):
    with pytest.raises(InputError, match="true and false"):
        svm.fit(np.eye(3), [1, 1, 1])


def test_rbf_matches_libsvms_own_kernel():
    cases, labels = noisy_rings(7, count=700)
    new = noisy_rings(8)[0]
    expected = SVC(C=2, gamma="auto").fit(cases, labels).decision_function(new)
    scores = RbfSVM(C=2).fit(cases, labels).decision_function(new)
    assert np.allclose(scores, expected, atol=5e-3)


def test_rbf_samples_the_common_class_first():
    cases, labels = np.eye(100), np.arange(100) < 10
    svm = RbfSVM(max_cases=30).fit(cases, labels)
    used = svm.support_vectors_.argmax(axis=1)
    assert svm.n_cases_ == len(used) == 30 and (used < 10).sum() == 10
    again = RbfSVM(max_cases=30).fit(cases, labels)
    assert np.array_equal(svm.support_vectors_, again.support_vectors_)

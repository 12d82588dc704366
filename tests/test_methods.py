import argparse

import numpy as np
import pytest
from planted_windows import planted
from sklearn.metrics import matthews_corrcoef, roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from splicecombo.cli import method_options
from splicecombo.core.dna import decode
from splicecombo.core.errors import InputError
from splicecombo.model.storage import open_stored, save_stored
from splicecombo.stages.cbr import CaseBasedReasoner
from splicecombo.stages.classifier import SpliceSiteClassifier, choose_threshold
from splicecombo.stages.encoders import MarkovEncoder
from splicecombo.stages.methods import METHODS, SETTINGS, build_stages
from splicecombo.stages.pca import ScaledPCA
from splicecombo.stages.persistence import (
    from_tree,
    stages_from_tree,
    stages_to_tree,
    to_tree,
)
from splicecombo.stages.pipeline import case_costs, score_windows
from splicecombo.stages.rbf import RbfSVM
from splicecombo.stages.svm import QuadraticSVM


@pytest.mark.parametrize("site_type", ["donor", "acceptor"])
@pytest.mark.parametrize("method", METHODS)
def test_each_method_learns_and_survives_a_model_file(method, site_type, tmp_path):
    training, test = (planted(site_type=site_type, seed=seed) for seed in (0, 1))
    test.codes[::7, :3] = 4
    fitted = SpliceSiteClassifier(method, site_type, threshold="zero")
    scores = fitted.fit(training.codes, training.labels).decision_function(test.codes)
    assert fitted.junction_ == 20
    assert roc_auc_score(test.labels, scores) > 0.95

    save_stored(
        tmp_path / "m.npz", "model", stages_to_tree(fitted.stages_, cases=False)
    )
    loaded = stages_from_tree(open_stored(tmp_path / "m.npz", "model", dict))
    assert np.array_equal(score_windows(loaded, test.codes), scores)
    alone = [score_windows(loaded, row[None])[0] for row in test.codes[:8]]
    assert np.allclose(alone, scores[:8], atol=1e-5)
    assert not hasattr(loaded.cbr, "clusters_")


def test_an_unfitted_estimator_keeps_its_parameters():
    cbr = CaseBasedReasoner(beta=0.5, cluster=False)
    assert vars(from_tree(to_tree(cbr))) == vars(cbr)


@pytest.mark.parametrize(
    "damage",
    [
        lambda tree: tree.update({"class": "Popen"}),
        lambda tree: tree.update({"class": ["ScaledPCA"]}),
        lambda tree: tree.pop("fitted"),
        lambda tree: tree["parameters"].update(shell=True),
        lambda tree: tree["fitted"].update(transform=1),
        lambda tree: tree["fitted"].update(__class__=1),
        lambda tree: tree["fitted"].update(mean_="text"),
        lambda tree: tree["fitted"].pop("projection_"),
    ],
)
def test_a_damaged_tree_is_refused(damage):
    tree = to_tree(ScaledPCA().fit(np.eye(3)))
    damage(tree)
    with pytest.raises(ValueError):
        from_tree(tree)


@pytest.mark.parametrize(
    "estimator", [ScaledPCA(), CaseBasedReasoner(), QuadraticSVM(tol=1e-15), RbfSVM()]
)
def test_stages_pass_scikit_learns_checks(estimator):
    inexact = {
        CaseBasedReasoner: "weights bear on the retained cases only",
        RbfSVM: "as for SVC",
    }.get(type(estimator))
    expected = (
        {"check_sample_weight_equivalence_on_dense_data": inexact} if inexact else {}
    )
    results = check_estimator(estimator, expected_failed_checks=expected, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 30


def test_stages_work_in_a_grid_search():
    windows = planted(300)
    steps = [MarkovEncoder(), ScaledPCA(), CaseBasedReasoner(), QuadraticSVM(0.01)]
    grid = {"scaledpca__n_components": [5, 10]}
    search = GridSearchCV(make_pipeline(*steps), grid, cv=2, scoring="roc_auc")
    search.fit(windows.codes, windows.labels)
    assert search.best_score_ > 0.9
    assert len(set(search.cv_results_["mean_test_score"])) == 2


def test_the_classifier_works_in_a_grid_search_on_strings():
    windows = planted(300)
    texts = [decode(row).lower() for row in windows.codes]
    labels = np.where(windows.labels, "site", "decoy")
    grid = [{"c__method": ["li-he"], "c__gamma": [100]}, {"c__method": ["wmm"]}]
    search = GridSearchCV(Pipeline([("c", SpliceSiteClassifier())]), grid, cv=2)
    search.fit(texts, labels)
    assert search.best_params_ == {"c__method": "wmm"}
    assert np.mean(search.predict(texts) == labels) > 0.9


def test_tuning_picks_from_the_grid_and_leaves_given_settings(monkeypatch):
    grid = {"gamma": (0.01, 200.0), "C": (5.0,)}
    poor = METHODS["li-he"]._replace(classifier=("RbfSVM", {"gamma": 100}), grid=grid)
    monkeypatch.setitem(METHODS, "li-he", poor)
    windows = planted(600)
    tuned = SpliceSiteClassifier("li-he", tune=True, C=0.1)
    tuned.fit(windows.codes, windows.labels)
    assert tuned.settings_ == {"C": 0.1, "gamma": 0.01}
    assert tuned.stages_.classifier.gamma_ == 0.01


def test_weights_that_all_vanish_are_reported_but_tuning_goes_on(monkeypatch):
    windows = planted(300)
    with pytest.raises(InputError, match="raise --alpha"):
        SpliceSiteClassifier("paper", alpha=1e-3).fit(windows.codes, windows.labels)
    monkeypatch.setitem(
        METHODS, "paper", METHODS["paper"]._replace(grid={"alpha": (1e-3,)})
    )
    tuned = SpliceSiteClassifier("paper", tune=True).fit(windows.codes, windows.labels)
    assert tuned.settings_ == {}


@pytest.mark.parametrize(
    ("weights", "costs"),
    [
        ([1, 50, 50, 50], [1, 1, 1, 1]),
        ([3, 2, 4, 20], [1, 1, 2, 10]),
        ([1, 1, 19, 5000], [1, 0.25, 4.75, 25]),
    ],
)
def test_only_an_uneven_sample_of_false_sites_is_costed(weights, costs):
    assert np.allclose(case_costs(np.arange(4) == 0, np.array(weights, float)), costs)


def test_thresholds_match_a_search_of_every_cut():
    random = np.random.default_rng(0)
    labels = random.random(150) < 0.3
    scores, weights = random.normal(labels * 1.5), random.uniform(1, 5, 150)

    def mcc(cut):
        return matthews_corrcoef(labels, scores > cut, sample_weight=weights)

    def imbalance(cut):
        right = (scores > cut) == labels
        sn, sp = (np.average(right[k], weights=weights[k]) for k in (labels, ~labels))
        return abs(sn - sp)

    assert mcc(choose_threshold(scores, labels, weights, "mcc")) == max(
        map(mcc, scores)
    )
    balanced = choose_threshold(scores, labels, weights, "balanced")
    assert imbalance(balanced) == min(map(imbalance, scores))


def test_options_reach_the_stages():
    parser = argparse.ArgumentParser()
    method_options.add_pca_options(parser)
    method_options.add_cbr_options(parser)
    method_options.add_svm_options(parser)
    assert vars(parser.parse_args([])) == dict.fromkeys(SETTINGS)
    assert set(SETTINGS) < set(SpliceSiteClassifier().get_params())
    args = parser.parse_args(["--components=0.9", "--no-clusters", "--alpha=3", "-C2"])
    _, pca, cbr, svm = build_stages(
        "paper", "donor", 9, 7, **method_options.settings_of(args)
    )
    assert (pca.n_components, cbr.cluster, cbr.alpha, svm.C) == (0.9, False, 3, 2)
    assert cbr.learn_weights and cbr.random_state == 7


def test_a_setting_that_the_method_lacks_is_refused():
    with pytest.raises(InputError, match="no setting beta; it has C"):
        build_stages("mm1-svm", "donor", 9, beta=0.5)

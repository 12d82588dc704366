import csv
import json
from dataclasses import replace

import numpy as np
import pytest
from planted_windows import planted
from sklearn import metrics

from splicecombo.analysis.crossval import Protocol, compare_methods
from splicecombo.cli.main import main
from splicecombo.core.errors import InputError
from splicecombo.formats.window_files import export_windows
from splicecombo.stages.classifier import SpliceSiteClassifier
from splicecombo.stages.methods import METHODS


def run(windows, method="wam", **protocol):
    protocol = Protocol(**{"folds": 3} | protocol)
    return compare_methods({windows.site_type: windows}, [method], protocol)[0]


@pytest.mark.parametrize("method", METHODS)
def test_shuffled_labels_give_chance(method):
    windows = planted(2400)
    shuffled = replace(
        windows, labels=np.random.default_rng(1).permutation(windows.labels)
    )
    # The margin is three standard errors.
    assert run(shuffled, method).over_folds("mean")["auroc"] == pytest.approx(
        0.5, abs=0.04
    )


def test_a_folds_own_labels_do_not_bear_on_its_scores():
    windows, test = {"donor": planted(600)}, planted(300, seed=1)
    straight, flipped = (
        compare_methods(windows, ["paper"], Protocol(tune=True), test={"donor": t})[0]
        for t in (test, replace(test, labels=~test.labels))
    )
    assert np.array_equal(straight.folds[0].scores, flipped.folds[0].scores)
    assert straight.pooled().auroc == pytest.approx(1 - flipped.pooled().auroc)


def test_folds_by_locus_stop_the_leak_that_random_folds_have():
    noise = planted(240, loci=240)
    noise = replace(noise, labels=np.random.default_rng(2).permutation(noise.labels))
    copies = noise.select(np.arange(240).repeat(5))
    by_locus, at_random = (run(copies, split=split) for split in ("auto", "random"))
    assert (by_locus.split, at_random.split) == ("locus", "random")
    assert by_locus.pooled().auroc < 0.6 and at_random.pooled().auroc > 0.85
    tested = np.concatenate([fold.rows for fold in by_locus.folds])
    assert sorted(tested) == list(range(1200))
    assert sum(len(set(copies.loci[fold.rows])) for fold in by_locus.folds) == 240


def test_metrics_count_windows_by_weight():
    windows = planted()
    weights = np.where(windows.labels, 1, np.random.default_rng(3).integers(1, 30, 900))
    trial = run(replace(windows, weights=weights.astype(float)), sensitivity=0.9)
    for fold in trial.folds:
        labels = windows.labels[fold.rows].repeat(weights[fold.rows])
        scores = fold.scores.repeat(weights[fold.rows])
        counts = metrics.confusion_matrix(labels, scores > 0).ravel().tolist()
        assert [fold.metrics[name] for name in ("tn", "fp", "fn", "tp")] == counts
        expected = metrics.average_precision_score(labels, scores)
        assert fold.metrics["average_precision"] == pytest.approx(expected)
        cut = np.sort(scores[labels])[labels.sum() // 10]
        specificity = np.mean(scores[~labels] < cut)
        assert fold.metrics["specificity_at_sensitivity"] == pytest.approx(specificity)
    mean = trial.over_folds("mean")
    assert mean["sensitivity"] == pytest.approx(mean["specificity"], abs=0.06)


def test_gc_donors_are_not_tested():
    windows = planted()
    windows.codes[1::3, windows.junction + 1] = 1
    tested = np.concatenate([fold.rows for fold in run(windows).folds])
    assert sorted(tested) == [row for row in range(900) if row % 3 != 1]


def test_a_false_ratio_thins_training_but_not_testing(monkeypatch):
    seen = []
    fit = SpliceSiteClassifier.fit

    def spy(self, X, y, weights, groups):
        seen.append((y.sum(), (~y).sum(), weights[~y].sum()))
        return fit(self, X, y, weights, groups)

    monkeypatch.setattr(SpliceSiteClassifier, "fit", spy)
    trial = run(planted(), split="random", false_ratio=0.5)
    assert seen == [(200, 100, 400)] * 3
    assert [fold.metrics["false_sites"] for fold in trial.folds] == [200] * 3


@pytest.mark.parametrize("site_type", ["donor", "acceptor"])
def test_a_flank_hides_what_lies_beyond_it(site_type):
    windows = planted(site_type=site_type)
    labels = np.random.default_rng(4).permutation(windows.labels)
    windows.codes[:, 26 if site_type == "donor" else 13] = labels  # The fifth base out.
    near, far, all_ = compare_methods(
        {site_type: replace(windows, labels=labels)},
        ["wmm"],
        Protocol(3),
        flanks=[4, 5, 99],
    )
    assert (near.width, far.width, all_.width) == (10, 12, 40)
    assert (all_.flank, sorted(all_.sides)) == (20, [18, 20])
    assert near.pooled().auroc < 0.6 and far.pooled().auroc == 1


@pytest.mark.parametrize(
    ("windows", "protocol", "more", "message"),
    [
        (planted(loci=0), Protocol(split="locus"), {}, "no loci"),
        (planted(loci=5), Protocol(), {}, "12 true loci, but there are 5"),
        (planted(30, loci=0), Protocol(), {}, "12 true windows"),
        (planted(12, loci=0), Protocol(2), {}, "at least 5 true"),
        (planted(), Protocol(), {"settings": {"C": 1}}, "C is not a setting of wmm"),
        (planted(), Protocol(), {"test": {"donor": planted()}}, "also training"),
        (planted(), Protocol(), {"test": {}}, "no donor windows"),
        (planted(), Protocol(), {"test": {"donor": planted(junction=9)}}, "after 9"),
    ],
)
def test_impossible_experiments_are_refused(windows, protocol, more, message):
    with pytest.raises(InputError, match=message):
        compare_methods({"donor": windows}, ["wmm"], protocol, **more)


def test_the_command_writes_the_same_report_with_any_threads(tmp_path):
    text, windows = tmp_path / "windows.fa", tmp_path / "windows.npz"
    export_windows(text, [planted()], "fasta")
    sources = ["--true", str(text), "--false", str(text), "--type", "donor"]
    assert main(["extract", *sources, "-o", str(windows)]) == 0
    options = [
        "--method=default",
        "--method=wmm",
        "--folds=3",
        "--flanks=6,20",
        "-C0.01",
    ]
    for threads in "12":
        output = ["--threads", threads, "-o", str(tmp_path / threads)]
        assert main(["crossval", str(windows), *options, *output]) == 0
    one, two = (
        {p.name: p.read_bytes() for p in (tmp_path / t).iterdir()} for t in "12"
    )
    assert one == two and len(one) == 7
    assert b"precision\tShare of calls" in one["measures.tsv"]

    rows = list(csv.DictReader(one["folds.tsv"].decode().splitlines(), delimiter="\t"))
    assert [row["fold"] for row in rows] == ["1", "2", "3", "mean", "sd"] * 4
    assert sum(int(row["tp"]) + int(row["fn"]) for row in rows[:3]) == 300
    assert (rows[0]["settings"], rows[10]["settings"]) == ("C=0.01", "NA")
    areas = [float(row["auroc"]) for row in rows[:5]]
    assert areas[3:] == pytest.approx(
        [np.mean(areas[:3]), np.std(areas[:3], ddof=1)], abs=1e-5
    )
    donor = json.loads(one["metrics.json"])["donor"]
    assert donor["auroc"] == pytest.approx(areas[3], abs=1e-6) and areas[3] > 0.95


def test_a_few_training_windows_are_left_out_of_a_test():
    windows = planted()
    training, test = windows.select(np.arange(600)), windows.select(np.arange(550, 900))
    (trial,) = compare_methods(
        {"donor": training}, ["wmm"], Protocol(), test={"donor": test}
    )
    assert np.array_equal(trial.tested.offset, windows.offset[600:])

import json

import numpy as np
import pytest
from sklearn import metrics as reference
from toy_genes import (
    DIALECTS,
    PRIORS,
    SEQUENCE,
    all_sites,
    candidates,
    random_bases,
    write,
    write_genome,
)

from splicecombo.analysis import tally
from splicecombo.analysis.evaluate import evaluate
from splicecombo.analysis.metrics import Ranking
from splicecombo.cli.main import main
from splicecombo.core.errors import InputError
from splicecombo.formats.genomes.regions import read_regions
from splicecombo.formats.sites import readers as site_readers
from splicecombo.formats.sites.writers import write_sites

GENES = DIALECTS / "ncbi.gff3"
SEQUENCES = {"chr1": SEQUENCE, "bare": "GT" + random_bases(200, 2) + "NGNTAG"}
TRUE = {(200, "+"), (298, "+"), (400, "+"), (498, "+"), (780, "-"), (848, "-")}
ROWS = [(name, *row) for name, s in SEQUENCES.items() for row in candidates(s)]
LABELS = np.array(
    [n == "chr1" and (start, strand) in TRUE for n, start, _, strand, _ in ROWS]
)


@pytest.mark.parametrize("seed", range(5))
def test_metrics_equal_those_of_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    labels, weights = rng.random(300) < 0.3, rng.integers(1, 9, 300)
    scores = np.round(0.7 * rng.random(300) + 0.3 * labels, 1)
    calls, weighted = scores >= 0.5, {"sample_weight": weights}
    found = Ranking(scores, labels, weights).summary(0.5)
    tn, fp, fn, tp = reference.confusion_matrix(labels, calls, **weighted).ravel()
    expected = {
        **{"tp": tp, "fp": fp, "tn": tn, "fn": fn},
        "auroc": reference.roc_auc_score(labels, scores, **weighted),
        "average_precision": reference.average_precision_score(
            labels, scores, **weighted
        ),
        "mcc": reference.matthews_corrcoef(labels, calls, **weighted),
        "sensitivity": reference.recall_score(labels, calls, **weighted),
        "specificity": reference.recall_score(~labels, ~calls, **weighted),
        "precision": reference.precision_score(labels, calls, **weighted),
        "accuracy": reference.accuracy_score(labels, calls, **weighted),
        "f1": reference.f1_score(labels, calls, **weighted),
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_a_worked_example_with_sites_never_called():
    ranking = Ranking(
        [0.9, 0.8, 0.6, -np.inf, -np.inf], [1, 0, 1, 1, 0], [1, 1, 1, 2, 9]
    )
    assert ranking.average_precision == pytest.approx((1 + 2 / 3) / 4)
    assert ranking.top_k == 2 / 4
    assert ranking.auroc == pytest.approx((10 + 9 + 2 * 4.5) / 40)
    assert ranking.calibration_gap(0.5) == pytest.approx(2.3 / 3 - 2 / 3)
    assert np.allclose(ranking.calibration(2), [[2.3 / 3], [2 / 3]])
    assert Ranking([], []).summary(0.5)["auroc"] is None


@pytest.mark.parametrize("name", ["a.tsv", "a.bed", "a.gff3.gz", "a.hints"])
@pytest.mark.parametrize("block", [50, 5000])
@pytest.mark.parametrize("regions", [None, "1:202-790"])
def test_every_format_is_scored_over_all_candidates(
    tmp_path, monkeypatch, name, regions, block
):
    monkeypatch.setattr(tally, "_BLOCK", block)
    sites = all_sites(SEQUENCES)
    sites.probability[:] = np.round(np.where(LABELS, 0.75, sites.probability), 3)
    listed = (sites.probability > 0.05) & (sites.start != 498)
    write_sites(tmp_path / name, [sites.select(listed)], None, PRIORS)
    genome = write_genome(tmp_path, **SEQUENCES)
    found = evaluate(
        genome, GENES, tmp_path / name, regions=read_regions(regions)
    ).metrics
    scores = np.where(listed, sites.probability, -1)
    inside = (sites.contig == 0) & (sites.start >= 201) & (sites.start < 790) | (
        not regions
    )
    for motif, group in enumerate(("donor", "gc_donor", "acceptor")):
        rows = (sites.motif == motif) & inside
        labels, calls = LABELS[rows], scores[rows] >= 0.5
        tn, fp, fn, tp = reference.confusion_matrix(labels, calls).ravel()
        assert [found[group][key] for key in ("tp", "fp", "tn", "fn")] == [
            tp,
            fp,
            tn,
            fn,
        ]
        auroc = reference.roc_auc_score(labels, scores[rows]) if labels.any() else None
        assert found[group]["auroc_at_least"] == pytest.approx(auroc)


@pytest.mark.parametrize("name", ["a.tsv", "a.bed", "a.gff3"])
def test_untidy_lines_read_as_tidy_ones(tmp_path, monkeypatch, name):
    monkeypatch.setattr(site_readers, "_BLOCK_LETTERS", 500)
    write_sites(path := tmp_path / name, [all_sites(SEQUENCES)], None, PRIORS)
    tidy, lines = site_readers.read_predictions(path), path.read_text().splitlines()
    lines[30] = lines[30].replace("\t", " ")
    lines[60] += "\n\n# a note"
    untidy = site_readers.read_predictions(write(path, "\r\n".join(lines)))
    assert list(untidy) == list(tidy) == list(SEQUENCES)
    assert all(np.array_equal(untidy[contig], tidy[contig]) for contig in tidy)
    with pytest.raises(InputError, match=f"line {len(lines) + 3}: has 1 columns"):
        site_readers.read_predictions(write(path, "\n".join([*lines, "bare"])))


def test_another_tools_scores_and_stray_rows(tmp_path):
    rows = "1 200 + D 9.5\n1 300 + A 4\n1 850 - D 2\n"
    rows = f"1 200 + D -3\n{rows}1 5000 + D 1\n9 1 + D 1\n"
    result = evaluate(
        write_genome(tmp_path), GENES, write(tmp_path / "p", rows), cutoff=3
    )
    assert [result.metrics["donor"][key] for key in ("tp", "fn", "top_k")] == [1, 1, 1]
    assert result.metrics["donor"]["calibration_gap"] is None
    assert sorted(result.skipped.values()) == [1, 1, 1]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("chr1\t201\t+\tdonor\t0.9\n", "positions shifted"),
        ("NC_1\t200\t+\tdonor\t0.9\n", "shares no contig names"),
        ("chr1\t200\t+\tdonor\t0,9\n", "line 1: the score '0,9'"),
        ("chr1\t200\t+\tdonor\t1\nchr1\t200\t+\tdonor\tnan\n", "line 2: the score"),
        ("chr1\t200\t+\tdonor\tNA\nchr1\t200\t+\tdonor\t1\n", "line 1: the score"),
        ("chr1\t200\t+\tdonor\t1\nchr1\t200\n", "line 2: has 2 columns"),
        (GENES.read_text(), "swapped"),
        ("", "lists no sites"),
        ("contig\toffset\tstrand\ttype\tprobability\tmotif\n", "lists no sites"),
        ("chr1\t200\t+\tD\t13\nchr1\t300\t+\tA\t-2\n", "spsc"),
    ],
)
def test_bad_predictions_are_refused(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        evaluate(write_genome(tmp_path), GENES, write(tmp_path / "p", rows))


def test_the_command_writes_a_report_and_spares_its_inputs(tmp_path, capsys):
    genome, report = write_genome(tmp_path), tmp_path / "report"
    sites = write(tmp_path / "sites.tsv", "chr1\t200\t+\tdonor\t0.9\n")
    command = ["evaluate", "--genome", genome, "--annotation", GENES, "-o", report]
    assert main([*map(str, command), "--predictions", str(sites)]) == 0
    metrics = json.loads((report / "metrics.json").read_text())
    assert (metrics["donor"]["sensitivity"], metrics["acceptor"]["sensitivity"]) == (
        0.5,
        0,
    )
    assert (
        "sensitivity\t0.5\t0\t0\tNA\tNA\tShare of true"
        in (report / "metrics.tsv").read_text()
    )
    for name in ("roc", "precision_recall", "calibration"):
        assert (report / f"{name}.png").read_bytes().startswith(b"\x89PNG")
    clash = sites.replace(report / "metrics.tsv")
    assert main([*map(str, command), "--predictions", str(clash)]) == 1
    assert "both an input and an output" in capsys.readouterr().err


def test_scores_on_another_scale_are_cut_at_break_even(tmp_path):
    wrong = [row for row, true in zip(ROWS, LABELS, strict=True) if not true]
    rows = "".join(
        f"chr1 {offset} {strand} {'acceptor' if motif == 'AG' else 'donor'} {20 - n}\n"
        for n, (_, _, offset, strand, motif) in enumerate(wrong[:10])
    )
    result = evaluate(write_genome(tmp_path), GENES, write(tmp_path / "p", rows))
    assert sum(group["fp"] for group in result.metrics.values()) == len(TRUE)


def test_sparse_calibration_bins_are_joined():
    ranking = Ranking([0.05, 0.35, 0.55, 0.95], [0, 1, 0, 1], [60, 2, 3, 55])
    stated, share = ranking.calibration(10, 50)
    assert stated == pytest.approx([(3 + 0.7 + 1.65) / 65, 0.95])
    assert share == pytest.approx([2 / 65, 1])
    assert not ranking.calibration(10, 200)[0].size

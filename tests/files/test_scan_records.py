"""What `evaluate` and `merge` know of the scan behind a file."""

import json

import pytest
from toy_genes import TEST_DATA

import splicecombo
from splicecombo import InputError
from splicecombo.cli.main import main
from splicecombo.formats.genomes.reader import read_genome
from splicecombo.formats.sites.choices import FORMATS

GENOME, GENES = TEST_DATA / "test.fa.gz", TEST_DATA / "test.gff3.gz"
PART = "chr1_1953307:1-30000"


def predicted(path, genome=GENOME, model="arabidopsis", format=None, **options):
    sites = splicecombo.predict(genome, model, **options)
    splicecombo.write_sites(path, sites, model, format)
    return path


def metrics(path, **options):
    return splicecombo.evaluate(GENOME, GENES, path, **options).metrics


def run(*arguments):
    return main([str(argument) for argument in arguments])


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    return predicted(tmp_path_factory.mktemp("full") / "a.tsv", min_probability=0)


@pytest.fixture(scope="module")
def shards(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shards")
    assert run("shard", "--genome", GENOME, "--shards", 2, "-o", folder) == 0
    return folder / "index.tsv", *sorted(folder.glob("*.fa"))


def test_only_what_was_scanned_is_evaluated(tmp_path, full):
    part = predicted(tmp_path / "a.tsv", min_probability=0, regions=PART)
    assert metrics(part) == metrics(full, regions=PART) != metrics(full)
    inner = "chr1_1953307:10001-30000"
    assert metrics(part, regions=inner + "0") == metrics(full, regions=inner)
    # The record does not outlive the file that it describes.
    part.write_bytes(full.read_bytes())
    assert metrics(part) == metrics(full)
    assert list(tmp_path.iterdir()) != [part]
    assert list(predicted(part).parent.iterdir()) == [part]


@pytest.mark.parametrize("cutoff", [0, 0.5])
@pytest.mark.parametrize("regions", [PART, "chr1_1953307"])
def test_a_part_without_its_record_is_refused(tmp_path, cutoff, regions):
    part = predicted(tmp_path / "a.bed", min_probability=cutoff, regions=regions)
    moved = part.rename(tmp_path / "b.bed")
    with pytest.raises(InputError, match="lists nothing in stretches"):
        metrics(moved)
    assert metrics(moved, regions=regions)["donor"]["sensitivity"] > 0.7


@pytest.mark.parametrize("name", ["a.bed", "a.tsv", "a.gff3"])
def test_a_cut_file_gives_only_bounds_of_the_ranking(tmp_path, full, name):
    cut, whole = metrics(predicted(tmp_path / name))["donor"], metrics(full)["donor"]
    assert cut["average_precision"] is cut["auroc"] is None
    assert cut["average_precision_at_least"] < whole["average_precision"]
    assert cut["tp"] == whole["tp"]
    for cutoff, cause in (0.1, "cannot be counted"), (500, "from 0 to 1"):
        with pytest.raises(InputError, match=cause):
            metrics(tmp_path / name, cutoff=cutoff)


def test_the_report_names_the_model_and_the_outcome_comes_first(tmp_path, capsys):
    sites = predicted(tmp_path / "a.gff3.gz", min_probability=0)
    inputs = "--genome", GENOME, "--annotation", GENES, "--predictions", sites
    assert run("evaluate", *inputs, "-o", tmp_path / "report") == 0
    assert capsys.readouterr().err.startswith("donor: sensitivity 0.")
    report = json.loads((tmp_path / "report" / "metrics.json").read_text())
    assert report["scan"]["model"] == "arabidopsis"
    assert set(report["meanings"]) == set(report["donor"])
    assert run("evaluate", *inputs, "--regions", "chr9", "-o", tmp_path / "r") == 1
    assert capsys.readouterr().err.startswith("splicecombo evaluate: error:")


@pytest.mark.parametrize("format", FORMATS)
def test_merge_takes_shards_of_one_model_only(tmp_path, shards, caplog, format):
    index, one, two = shards
    (results := tmp_path / "results").mkdir()
    predicted(results / "1", one, format=format)
    merge = "merge", "--index", index, "-o", tmp_path / "merged"
    for other in {"model": "fly"}, {"min_probability": 0.3}, {"context": False}:
        caplog.clear()
        predicted(results / "2", two, format=format, **other)
        assert run(*merge, results / "1", results / "2") == 1
        assert "predict every shard in the same way" in caplog.text
    predicted(results / "2", two, format=format)
    assert run(*merge, *results.glob("[12]"), *results.glob("*.json")) == 0
    whole = predicted(tmp_path / "whole", format=format)
    assert (tmp_path / "merged").read_bytes() == whole.read_bytes()
    assert not list(tmp_path.glob("*.json"))


def test_merge_keeps_the_regions_of_its_shards(tmp_path, shards):
    index, one, two = shards
    part = predicted(tmp_path / "1.tsv", one, regions=PART)
    rest = predicted(tmp_path / "2.tsv", two)
    assert run("merge", "--index", index, part, rest, "-o", tmp_path / "a.tsv") == 0
    counts = [
        metrics(tmp_path / "a.tsv"),
        metrics(part),
        metrics(rest, regions=",".join(dict(read_genome(two)))),
    ]
    merged, *parts = (found["donor"]["candidates"] for found in counts)
    assert merged == sum(parts)

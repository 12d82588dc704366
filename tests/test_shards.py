"""Sharding: balanced runs, and merged results that equal a single run's."""

from io import StringIO
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np
import pytest
from Bio import SeqIO

from splicecombo.cli.main import main
from splicecombo.core.sites import Sites
from splicecombo.formats.sites.choices import FORMATS
from splicecombo.formats.sites.writers import write_sites
from splicecombo.scan.shard import balanced_runs

TEST_GENOME = Path(__file__).parents[1] / "test-data" / "test.fa.gz"
# Not in sorted order, and with characters that GFF3 escapes and shells act on.
NAMES = ("z9", "it's;$(x)", "b%41", '"a"', "é", "m")
LENGTH = 300


def run(*arguments):
    return main([str(argument) for argument in arguments])


def random_sites(name):
    rng = np.random.default_rng(NAMES.index(name))
    count = 0 if name in ("b%41", '"a"', "m") else 20
    return Sites(
        names=(name,),
        contig=np.zeros(count, np.int32),
        offset=np.sort(rng.choice(np.arange(2, LENGTH - 2), count, replace=False)),
        reverse=rng.random(count) < 0.5,
        motif=rng.integers(0, 3, count).astype(np.uint8),
        probability=rng.random(count, np.float32),
        lengths=(LENGTH,),
    )


def write(path, names, format, empty=False):
    batches = [random_sites(name) for name in names]
    if empty:
        batches = [sites.select(np.arange(0)) for sites in batches]
    write_sites(path, batches, format, {"donor": 0.01, "acceptor": 0.01})
    return path


def results_in(folder, format, empty=False):
    return [
        write(folder / f"result{n}", NAMES[n : n + 2], format, empty) for n in (0, 2, 4)
    ]


@pytest.fixture
def index(tmp_path):
    """Three shards of two sequences each; the middle one has no sites."""
    genome = tmp_path / "genome.fa"
    genome.write_text("".join(f">{n}\n{'A' * LENGTH}\n" for n in NAMES), "utf-8")
    assert run("shard", "--genome", genome, "--shards", 3, "-o", tmp_path / "s") == 0
    return tmp_path / "s" / "index.tsv"


def test_runs_are_as_balanced_as_the_best_of_all_splits():
    rng = np.random.default_rng(0)
    for _ in range(300):
        lengths = rng.integers(1, rng.choice([3, 50]), rng.integers(1, 9)).tolist()
        count = int(rng.integers(1, 10))
        runs = balanced_runs(lengths, count)
        assert [i for run in runs for i in run] == list(range(len(lengths)))
        assert all(runs) and len(runs) == min(count, len(lengths))
        best = min(
            max(sum(lengths[a:b]) for a, b in pairwise((0, *cuts, len(lengths))))
            for cuts in combinations(range(1, len(lengths)), len(runs) - 1)
        )
        assert max(sum(lengths[i] for i in run) for run in runs) == best


def test_shards_hold_the_genome_in_the_order_of_their_names(tmp_path):
    rng = np.random.default_rng(0)
    genome = {
        f"c{i}": "".join(rng.choice(list("acgtACGTN"), rng.integers(1, 25_000)))
        for i in range(30)
    }
    path = tmp_path / "genome.fa"
    path.write_text("".join(f">{n} note\n{bases}\n" for n, bases in genome.items()))
    assert run("shard", "--genome", path, "--shards", 12, "-o", tmp_path / "s") == 0
    shards = sorted((tmp_path / "s").glob("*.fa"))
    records = SeqIO.parse(StringIO("".join(s.read_text() for s in shards)), "fasta")
    assert len(shards) == 12
    assert [(r.id, r.seq) for r in records] == [
        (name, bases.upper()) for name, bases in genome.items()
    ]


def test_shards_of_an_earlier_split_are_not_left_among_new_ones(index, caplog):
    before = index.read_bytes()
    genome = index.parent.with_name("genome.fa")
    assert run("shard", "--genome", genome, "--shards", 2, "-o", index.parent) == 1
    assert "shard_3.fa from an earlier split" in caplog.text
    assert index.read_bytes() == before


@pytest.mark.parametrize("empty", [False, True])
@pytest.mark.parametrize("format", FORMATS)
def test_merged_bytes_equal_a_single_file_in_any_order(index, tmp_path, format, empty):
    whole = write(tmp_path / "whole", NAMES, format, empty)
    results, merged = results_in(tmp_path, format, empty), tmp_path / "merged"
    for order in results, results[::-1]:
        assert run("merge", "--index", index, *order, "-o", merged) == 0
        assert merged.read_bytes() == whole.read_bytes()


def test_merge_writes_the_side_files_of_a_single_run(index, tmp_path):
    write(tmp_path / "whole.gz", NAMES, "augustus")
    results = results_in(tmp_path, "augustus")
    assert run("merge", "--index", index, *results, "-o", tmp_path / "merged.gz") == 0
    for ending in "gz", "gz.tbi", "gz.cfg":
        expected = (tmp_path / f"whole.{ending}").read_bytes()
        assert (tmp_path / f"merged.{ending}").read_bytes() == expected


@pytest.mark.parametrize(
    ("format", "damage", "cause"),
    [
        ("bed", lambda paths: paths.pop(), "lists 3 shards, but 2 results"),
        ("bed", lambda paths: write(paths[1], NAMES[:1], "bed"), "second result"),
        ("bed", lambda paths: write(paths[0], NAMES[:1], "tsv"), "mix the formats"),
        ("bed", lambda paths: paths[0].write_text(">z9\nACGT\n"), "not a file of"),
        ("bed", lambda paths: paths[0].write_text("q\t1\t3\tdonor\t9\t+\n"), "'q'"),
        (
            "bed",
            lambda paths: paths[0].write_text("z9\t1\t3\tdonor\t9\t+"),
            "truncated",
        ),
        ("tsv", lambda paths: paths[1].write_text(""), "is empty"),
        ("bigwig", lambda p: p[0].write_bytes(p[0].read_bytes()[:200]), "damaged"),
    ],
)
def test_merge_refuses_bad_results(index, tmp_path, caplog, format, damage, cause):
    results = results_in(tmp_path, format)
    damage(results)
    assert run("merge", "--index", index, *results, "-o", tmp_path / "merged") == 1
    assert cause in caplog.text
    assert not (tmp_path / "merged").exists()


def test_sharded_prediction_equals_a_single_run(tmp_path):
    def predict(genome, output):
        options = "--model", "arabidopsis", "--min-probability", 0, "--format", "tsv"
        assert run("predict", "--genome", genome, *options, "-o", output) == 0
        return output

    shards, merged = tmp_path / "shards", tmp_path / "merged.tsv"
    assert run("shard", "--genome", TEST_GENOME, "--shards", 3, "-o", shards) == 0
    results = [predict(path, f"{path}.tsv") for path in sorted(shards.glob("*.fa"))]
    assert run("merge", "--index", shards / "index.tsv", *results, "-o", merged) == 0
    assert merged.read_bytes() == predict(TEST_GENOME, tmp_path / "whole").read_bytes()
    assert merged.read_text().count("\n") > 1000


def test_merging_a_long_contig_gives_a_csi_index(tmp_path):
    index, result = tmp_path / "index.tsv", tmp_path / "1.bed"
    index.write_text(f"shard\tcontig\tlength\ns\tchr1\t{2**30}\n")
    result.write_text(f"chr1\t{2**29 + 5}\t{2**29 + 7}\tdonor\t900\t+\n")
    assert run("merge", "--index", index, result, "-o", tmp_path / "a.bed.gz") == 0
    assert [path.suffix for path in tmp_path.glob("a.bed.gz.*")] == [".csi"]

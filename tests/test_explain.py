"""explain and info."""

import csv
import json

import numpy as np
import pytest

from splicecombo.cli.main import main
from splicecombo.evidence.ingest import ingest


def explained(trained, genome, lines, folder):
    trained.save(folder / "model.npz")
    (folder / "sites.tsv").write_text(
        "".join("\t".join(map(str, (*line, 1))) + "\n" for line in lines)
    )
    files = [
        "--genome",
        genome,
        "--model",
        folder / "model.npz",
        "--sites",
        folder / "sites.tsv",
    ]
    assert (
        main(
            ["explain", *map(str, files), "--cases", "3", "-o", str(folder / "why.tsv")]
        )
        == 0
    )
    with (folder / "why.tsv").open() as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


def test_a_training_case_is_nearest_to_itself(trained, data, tmp_path):
    cases = trained.sites["acceptor"].cases
    chosen = np.flatnonzero(cases.labels)[::40]
    lines = [
        (
            cases.names[cases.source[k]],
            cases.offset[k],
            "+-"[int(cases.reverse[k])],
            "acceptor",
        )
        for k in chosen
    ]
    rows = [
        r
        for r in explained(trained, data / "train.fa.gz", lines, tmp_path)
        if r["evidence"] == "case"
    ]
    assert len(rows) == 3 * len(chosen)
    itself = [
        r["other_offset"] == r["offset"] and r["label"] == "true" for r in rows[::3]
    ]
    assert np.mean(itself) > 0.9
    similarities = np.array([float(r["similarity"]) for r in rows]).reshape(-1, 3)
    assert np.all(np.diff(similarities) <= 0)


def test_partners_are_the_annotated_neighbours(trained, data, tmp_path):
    partners = {}
    for t in ingest(data / "test.fa.gz", data / "test.gff3.gz"):
        edges = np.ravel(t.exons)[:: 1 if t.strand == "+" else -1].tolist()
        for k in range(3, len(edges) - 1, 2):
            site = t.contig, str(edges[k]), t.strand, "donor"
            partners[site] = {
                "exon_partner": edges[k - 1],
                "intron_partner": edges[k + 1],
            }
    rows = explained(trained, data / "test.fa.gz", partners, tmp_path)
    for kind in ("exon_partner", "intron_partner"):
        strong = [
            r for r in rows if r["evidence"] == kind and float(r["support"]) > 0.5
        ]
        right = [
            partners[tuple(r.values())[:4]][kind] == int(r["other_offset"])
            for r in strong
        ]
        assert len(strong) > 0.7 * len(partners)
        assert np.mean(right) > 0.9


def test_regions_that_match_nothing_are_refused(data, held_out, tmp_path, capfd):
    files = "--genome", data / "test.fa.gz", "--sites", data / "sites.tsv"
    regions = ",".join([*held_out, "chr99"])
    options = "--model", "arabidopsis", "--regions", regions, "-o", tmp_path / "why"
    assert main(["explain", *map(str, files + options)]) == 1
    assert "'chr99'" in capfd.readouterr().err


def test_info_gives_the_card(trained, tmp_path, capfd):
    trained.save(tmp_path / "model.npz")
    assert main(["info", str(tmp_path / "model.npz"), "--json"]) == 0
    card = json.loads(capfd.readouterr().out)
    assert (card["seed"], card["method"], card["context"]) == (0, "default", True)
    assert sum(
        end - start for _, start, end in card["training_regions"]
    ) == pytest.approx(1.5e6, rel=0.05)

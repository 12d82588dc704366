import bz2
import gzip
import lzma
import math
import shutil
import struct
import tracemalloc
from bisect import bisect_right
from dataclasses import replace

import numpy as np
import pybigtools
import pysam
import pytest
from toy_genes import (
    PRIORS,
    SEQUENCE,
    all_sites,
    candidates,
    random_bases,
)

from splicecombo.core.errors import InputError
from splicecombo.formats import columns
from splicecombo.formats.sites import writers as site_writers
from splicecombo.formats.sites.choices import FORMATS, choose_format
from splicecombo.formats.sites.readers import read_predictions
from splicecombo.formats.sites.writers import write_sites

SEQUENCES = {"chr2": SEQUENCE, "gap": "NNNN", "chr10;$(é)": random_bases(300, 1)}
SITES = all_sites(SEQUENCES)
ROWS = [
    (name, *row, "acceptor" if row[3] == "AG" else "donor")
    for name, sequence in SEQUENCES.items()
    for row in candidates(sequence)
]
TEXT_FORMATS = [name for name in FORMATS if name != "bigwig"]


def written(path, format=None, batches=(SITES,)):
    write_sites(path, batches, format, PRIORS)
    return path


def expected_line(format, name, start, offset, strand, motif, site_type, p):
    if format == "bed":
        return name, start, start + 2, site_type, round(p * 1000), strand
    if format == "tsv":
        return name, offset, strand, site_type, f"{p:.9f}", motif, "NA"
    if format == "spsc":
        score = min(round(2 * math.log2(p / PRIORS[site_type])), 13)
        return (
            (name, offset, strand, site_type[0].upper(), score) if score > -6 else None
        )
    if format == "augustus":
        base = start + 1 if offset == start else start + 2
        kind = "dss" if site_type == "donor" else "ass"
        return name, "SpliceCombo", kind, base, base, f"{p:.9f}", strand, ".", "src=S"
    kind = ("five" if site_type == "donor" else "three") + "_prime_cis_splice_site"
    name = name.replace(";$(é)", "%3B$%28%C3%A9%29")
    tags = f"Name={site_type};motif={motif}"
    return (
        name,
        "SpliceCombo",
        kind,
        start + 1,
        start + 2,
        f"{p:.9f}",
        strand,
        ".",
        tags,
    )


@pytest.mark.parametrize("format", TEXT_FORMATS)
def test_rows_equal_a_plain_rendering(tmp_path, format):
    scored = zip(ROWS, SITES.probability.tolist(), strict=True)
    expected = filter(None, (expected_line(format, *row, p) for row, p in scored))
    lines = written(tmp_path / "out", format).read_text().splitlines()
    lines = lines[format in ("gff3", "tsv") :]
    assert sorted(lines) == sorted("\t".join(map(str, row)) for row in expected)


@pytest.mark.parametrize("format", FORMATS)
def test_batches_and_blocks_change_no_byte(tmp_path, monkeypatch, format):
    whole = written(tmp_path / "whole", format).read_bytes()
    monkeypatch.setattr(site_writers, "_ROWS_AT_ONCE", 7)
    batches = []
    for index, (name, sequence) in enumerate(SEQUENCES.items()):
        part = SITES.select(SITES.contig == index)
        batches.append(
            replace(
                part, names=(name,), contig=part.contig * 0, lengths=(len(sequence),)
            )
        )
    assert written(tmp_path / "parts", format, batches).read_bytes() == whole


def test_numbers_at_their_limits():
    values = np.array([0, 9, 10, 1000, 2**31 + 2])
    shares = np.array([0, 1, 0.5, 1e-12, 0.99999994], np.float32)
    text = columns.join(
        columns.integers(values), " ", columns.probabilities(shares), "\n"
    )
    assert text.decode() == "".join(
        f"{v} {p:.9f}\n" for v, p in zip(values, shares, strict=True)
    )


@pytest.mark.parametrize("format", TEXT_FORMATS)
def test_tabix_finds_the_rows_of_a_range(tmp_path, format):
    plain = written(tmp_path / "plain", format).read_text()
    path = written(tmp_path / "sites.gz", format)
    assert gzip.decompress(path.read_bytes()).decode() == plain
    column = 3 if format in ("gff3", "augustus") else 1
    rows = [line for line in plain.splitlines() if line.startswith("chr2\t")]
    expected = {row for row in rows if 102 < int(row.split("\t")[column]) < 198}
    with pysam.TabixFile(str(path)) as table:
        found = set(table.fetch("chr2", 100, 200))
    assert expected <= found
    assert 0 < len(found) <= len(expected) + 8


def test_a_long_contig_gets_a_csi_index(tmp_path):
    path = written(tmp_path / "sites.bed.gz")
    written(path, batches=[replace(SITES, offset=SITES.offset + 2**30)])
    assert {file.name for file in tmp_path.iterdir()} == {path.name, "sites.bed.gz.csi"}
    with pysam.TabixFile(str(path), index=f"{path}.csi") as table:
        assert len(list(table.fetch("chr2", 2**30, 2**30 + 1000))) == sum(
            SITES.contig == 0
        )


def test_bigwig_holds_signed_probabilities(tmp_path):
    expected = {}
    for (name, start, _, strand, *_), p in zip(
        ROWS, SITES.probability.tolist(), strict=True
    ):
        value = p if strand == "+" else -p
        expected[name, start] = max(value, expected.get((name, start), 0), key=abs)
    shutil.copy(written(tmp_path / "track.dat", "bigwig"), tmp_path / "track.bw")
    track = pybigtools.open(str(tmp_path / "track.bw"))
    assert track.chroms()["chr2"] == 1000
    found = {(n, s): value for n in track.chroms() for s, _, value in track.records(n)}
    assert found == expected


@pytest.mark.parametrize("name", ["a.bed", "a.tsv", "a.gff3.gz", "a.tsv.gz", "a.bw"])
def test_no_sites_is_a_valid_file(tmp_path, name):
    path = written(tmp_path / name, batches=[SITES.select(SITES.offset < 0)])
    if name == "a.bw":
        assert pybigtools.open(str(path)).info()["summary"]["sum"] == 0
    else:
        assert read_predictions(path) == {}


def test_the_format_follows_the_ending(tmp_path):
    names = ("a.GFF", "a.tsv.gz", "a.dat", "a.bw", "a.gz")
    found = [choose_format(tmp_path / name, None) for name in names]
    assert found == ["gff3", "tsv", "bed", "bigwig", "bed"]
    with pytest.raises(InputError, match="compressed already"):
        choose_format(tmp_path / "a.bw.gz", None)


@pytest.mark.parametrize("packer", [lzma, bz2])
def test_other_compressed_endings_are_honoured(tmp_path, packer):
    path = written(tmp_path / f"a.tsv.{'xz' if packer is lzma else 'bz2'}")
    assert list(tmp_path.iterdir()) == [path]
    assert (
        packer.decompress(path.read_bytes()) == written(tmp_path / "a.tsv").read_bytes()
    )
    with pytest.raises(InputError, match="zip is not written"):
        written(tmp_path / "a.tsv.zip")


def test_bigwig_finds_each_of_many_contigs(tmp_path):
    count = 66_000
    names = tuple(f"c{n}" for n in range(count))
    sites = replace(
        SITES.select(np.zeros(count, int)),
        names=names,
        contig=np.arange(count, dtype=np.int32),
        lengths=tuple(range(1000, 1000 + count)),
    )
    path = written(tmp_path / "a.bw", batches=[sites])
    track = pybigtools.open(str(path))
    assert track.chroms() == dict(zip(names, sites.lengths, strict=True))
    assert len(list(track.records(names[-1]))) == 1
    # Browsers search the tree from its root, so its keys must be in order.
    content = path.read_bytes()
    (root,) = struct.unpack_from("=Q", content, 8)
    (width,) = struct.unpack_from("=I", content, root + 8)
    for number in range(0, count, 499):
        node, is_leaf = root + 32, False
        while not is_leaf:
            is_leaf, size = struct.unpack_from("=?xH", content, node)
            items = struct.unpack_from("=" + f"{width}sQ" * size, content, node + 4)
            key = names[number].encode().ljust(width, b"\0")
            node = items[1::2][bisect_right(items[::2], key) - 1]
        assert struct.unpack("=II", struct.pack("=Q", node)) == (number, 1000 + number)


def test_a_long_name_does_not_widen_the_other_rows(tmp_path):
    sites = all_sites({"x" * 100_000: "AGT", "chr1": SEQUENCE * 4})
    tracemalloc.start()
    path = written(tmp_path / "a.bed", batches=[sites])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert path.read_text().count("\n") == len(sites)
    assert peak < 20_000_000


@pytest.mark.parametrize("format", TEXT_FORMATS)
@pytest.mark.parametrize(
    "name", ["#c1", "track", "browser", "50%25x", '"a"', "@x", "LOCUS", ">x"]
)
def test_any_contig_name_is_read_back(tmp_path, format, name):
    sites = all_sites({name: SEQUENCE, "c1": SEQUENCE})
    counts = write_sites(tmp_path / "a", [sites], format, PRIORS)
    found = read_predictions(tmp_path / "a")
    assert list(found) == [name, "c1"]
    assert sum(part.is_donor.sum() for part in found.values()) == counts["donor"]
    assert sum((~part.is_donor).sum() for part in found.values()) == counts["acceptor"]


def test_spsc_of_a_donor_only_model(tmp_path):
    donors = SITES.select(SITES.is_donor)
    write_sites(tmp_path / "a.spsc", [donors], None, {"donor": PRIORS["donor"]})
    both = written(tmp_path / "b.spsc", batches=[donors])
    assert (tmp_path / "a.spsc").read_text() == both.read_text() != ""

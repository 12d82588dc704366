import gzip
import logging
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from planted_windows import planted

from splicecombo.core.dna import decode
from splicecombo.core.errors import InputError
from splicecombo.formats.window_files import (
    export_windows,
    read_labelled_windows,
    read_windows,
)

SEQUENCES = ["CAGGTAAGT", "AAGGTGAGN", "TTGGCAAGA"]
A, B, C = SEQUENCES


def write(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def hs3d(windows, label):
    """Lay windows out as HS3D does, ten to a locus."""
    kind = "Exon-Intron" if windows.site_type == "donor" else "Intron-Exon"
    lines = ["Date/Time : 01/01/2001 12.00.00", "", f"{kind} {label} splice sites", ""]
    for n, row in enumerate(windows.codes[windows.labels == (label == "true")]):
        middle = "2b,2a)" if label == "true" else " 61, 0) "
        lines.append(f"{f'AB{n // 10}':<10}( {n + 1},{middle}: {decode(row)}")
    return "\r\n".join(lines) + "\r\n"


@pytest.mark.parametrize(
    "content",
    [
        f"{A}\n{B}\n{C}",
        f"\ufeff# donors\r\n{A.lower()}\r\n\r\n {B} \r\n{C.replace('T', 'U')}\r\n",
        f">a one\n{A[:4]}\n{A[4:]}\n\n>a\n{B.replace('N', 'R')}\n>\n{C}\n",
        gzip.compress(f">a\n{A}\n>b\n{B}\n>c\n{C}\n".encode()),
        f"Sequence\n{A}\n{B}\n{C}\n",
        f'My donors\nname,"sequence"\n"a,1","{A}"\nb,{B}\n,\nc,{C}\n',
        f'name\tsequence\tnote\n"a\t{A}\t\nb\t{B}\nc\t{C}\tx\n',
        f"sequence;name\n{A};a\n{B};b\n{C};c\n",
    ],
)
def test_every_dialect_gives_the_same_windows(content, tmp_path):
    windows = read_windows(write(tmp_path / "w.dat", content), "donor")
    assert [decode(row) for row in windows.codes] == SEQUENCES
    assert windows.junction == 3 and windows.loci.tolist() == [-1] * 3


@pytest.mark.parametrize("site_type", ["donor", "acceptor"])
def test_hs3d_is_read_as_published(site_type, tmp_path, caplog):
    caplog.set_level(logging.INFO, "splicecombo")
    source = planted(90, site_type, width=140, junction=70)
    false = hs3d(source, "false")[:-50]
    with zipfile.ZipFile(tmp_path / "false.dat", "w") as archive:
        archive.writestr("EI_false.inf", "notes")
        archive.writestr("EI_false.seq.002", false[1000:])
        archive.writestr("EI_false.seq.001", false[:1000])
        archive.writestr("EI_false.seq.BAT", "@echo off")
    true = write(tmp_path / "true.seq", hs3d(source, "true").rstrip())
    windows = read_labelled_windows(true, tmp_path / "false.dat", site_type)
    order = np.argsort(~source.labels, kind="stable")[:-1]
    assert np.array_equal(windows.codes, source.codes[order])
    assert np.array_equal(windows.labels, source.labels[order])
    assert windows.junction == 70
    assert windows.loci.tolist() == [n // 10 for n in [*range(30), *range(59)]]
    assert "cut short" in caplog.text

    with pytest.raises(
        InputError, match=f"no true {site_type} windows, only 59 marked"
    ):
        read_labelled_windows(tmp_path / "false.dat", true, site_type)


@pytest.mark.parametrize("format", ["fasta", "tsv"])
def test_exported_windows_read_back(format, tmp_path):
    donors = replace(planted(60, loci=5), weights=np.arange(1.0, 61), names=("a b\tc",))
    path = tmp_path / "windows.gz"
    export_windows(path, [donors, planted(30, "acceptor", width=30)], format)
    windows = read_labelled_windows(path, path, "donor")
    expected = donors.select(np.argsort(~donors.labels, kind="stable"))
    for name in ("codes", "labels", "weights", "loci", "junction"):
        assert np.array_equal(getattr(windows, name), getattr(expected, name))
    assert windows.names[1] == "a_b_c:3000(-)"


@pytest.mark.parametrize(
    ("content", "junction", "message"),
    [
        ("", None, "no donor windows"),
        (f"{A}\n\n{B}A\n", None, "line 3: this window has 10 bases"),
        (f">a\n{A}\n>b\nMKVLEEFPQ\n", None, "line 3: 'L' is not a base"),
        (f">a\n>b\n{A}\n", None, "line 1: a window must have"),
        (f"{A}\n>b\n{A}\n", None, "line 1: has text before"),
        (f"{A}\t1\n", None, "column named sequence"),
        (f"sequence,weight\n{A},many\n", None, "line 2: the weight"),
        (f"sequence,weight\n{A},2\n{B}\n", None, "line 3: the weight ''"),
        (f"name,sequence\na,{A}\nb\n", None, "line 3: has nothing"),
        (f"X ( 1,1,1): {A}\nrubbish\n", None, "line 2: is not an HS3D"),
        (f"{A}\n", None, r"several junctions \(3, 7\)"),
        ("AAAAAGAA\n", None, "no column has GT or GC"),
        (f"{A}\n{B}\n", 4, "only 0 of 2 windows have GT or GC at bases 5-6"),
        (f"{A}\n", 8, "outside"),
        (b"PK\x03\x04 cut short", None, "cannot be unzipped"),
        (gzip.compress(A.encode() * 9)[:-9], None, "truncated"),
        (A.encode("utf-16"), None, "UTF-16"),
    ],
)
def test_bad_windows_are_refused_with_the_cause(content, junction, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read_windows(write(tmp_path / "w", content), "donor", junction)


@pytest.mark.parametrize(
    ("false", "message"),
    [
        ("\n".join(SEQUENCES), "every true window too"),
        ("CCCGTCCCCC", "10 nt, but the true ones have 9"),
        ("CAGCCCCCC", "only 0 of 1"),
        ("sequence,label\nCCCGTCCCC,maybe", "label 'maybe'"),
    ],
)
def test_false_windows_must_go_with_the_true(false, message, tmp_path):
    true = write(tmp_path / "true", "\n".join(SEQUENCES))
    with pytest.raises(InputError, match=message):
        read_labelled_windows(true, write(tmp_path / "false", false), "donor")

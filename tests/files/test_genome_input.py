import bz2
import gzip
import os
import random
import struct
import subprocess
import sys
import threading

import numpy as np
import pytest
from Bio import bgzf
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord
from toy_genes import DIALECTS, SEQUENCE, random_bases, write, write_genome

from splicecombo.core.contig_names import ContigMatcher
from splicecombo.core.dna import decode
from splicecombo.core.errors import InputError
from splicecombo.core.regions import WHOLE
from splicecombo.formats.genomes import fasta
from splicecombo.formats.genomes.memory import as_contigs
from splicecombo.formats.genomes.reader import read_genome
from splicecombo.formats.genomes.regions import read_regions

CLEAN = b">a\nACGTNNAC\nGT\n>b\nTTTT\n"
ROW = b"a\tx\tgene\t1\t4\t.\t+\t.\tNote=A>G\n"


def read(path):
    return [(contig.name, decode(contig.codes)) for contig in read_genome(path)]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.lower(),
        CLEAN.replace(b"\n", b"\r\n"),
        CLEAN.replace(b"\n", b"\r"),
        CLEAN.replace(b"\n", b" \n\n"),
        CLEAN.replace(b"T", b"U"),
        CLEAN.replace(b"NN", b"Ry"),
        CLEAN.replace(b">a", b"> a\tan A>G change, caf\xe9"),
        CLEAN.replace(b"\n>b", b">b").rstrip(),
        CLEAN + b">no_bases\n",
        b"\xef\xbb\xbf\n; a comment > here\n" + CLEAN,
        gzip.compress(CLEAN),
        gzip.compress(CLEAN[:7]) + gzip.compress(CLEAN[7:]),
        bz2.compress(CLEAN),
        b"##gff-version 3\n" + ROW + b"##FASTA\n" + CLEAN,
        ROW + CLEAN.replace(b">b", b"##gff-version 3\n" + ROW + b"##FASTA\n>b"),
    ],
)
@pytest.mark.parametrize("name", ["genome.dat", "genome.fa.gz"])
def test_every_way_of_saving_gives_the_same_genome(tmp_path, content, name):
    assert read(write(tmp_path / name, content)) == [("a", "ACGTNNACGT"), ("b", "TTTT")]
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize("block", [1, 2, 7, 64])
def test_block_edges_change_nothing(tmp_path, monkeypatch, block):
    monkeypatch.setattr(fasta, "_BLOCK_BYTES", block)
    rng = random.Random(block)
    records = [(f"c{i}", random_bases(rng.randint(1, 90), i)) for i in range(40)]
    text = "\n;old comment\n"
    for name, bases in records:
        width = rng.randint(1, 70)
        lines = [bases[i : i + width] for i in range(0, len(bases), width)]
        text += "\r\n".join([f">{name} x>y", *lines, ""])
    assert read(write(tmp_path / "g.fa", text)) == records
    with pytest.raises(InputError, match=f"line {text.count(chr(10)) + 1}: .*'7'"):
        read(write(tmp_path / "g.fa", text + "AC7"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b">a\n\n>b\n", "is empty"),
        (b">a\nACGT\n>p\nMKVLE\n", "line 4: sequence 'p' .*protein"),
        (b">a x\nAC\n>a y\nGT\n", "duplicate sequence name 'a'"),
        (b">\nAC\n", "line 1: a sequence has no name"),
        (b"Human\nACGT\n", "neither DNA nor a '>' line"),
        (b"ACGT\n>b\nACGT\n", "before the first '>' line"),
        (b"@read\nACGT\n+\nIIII\n", "FASTQ"),
        (CLEAN.decode().encode("utf-16"), "UTF-16"),
        (gzip.compress(f">a\n{SEQUENCE}".encode())[:-30], "truncated"),
        ((DIALECTS / "ncbi.gff3").read_bytes(), "swapped"),
    ],
)
def test_bad_genomes_are_refused_by_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(write(tmp_path / "g.fa", content))


def test_an_overlong_sequence_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(fasta, "MAX_BASES", 999)
    with pytest.raises(InputError, match="'chr1' is over the limit of 999"):
        read(write_genome(tmp_path))


def test_a_pipe_is_read(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    feeder = threading.Thread(target=write, args=(pipe, gzip.compress(CLEAN)))
    feeder.start()
    assert read(pipe) == [("a", "ACGTNNACGT"), ("b", "TTTT")]
    feeder.join()


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_is_one_contig_even_on_one_line(tmp_path):
    size = 20_000_000
    path = write_genome(tmp_path, a="A" * size, b="C" * size)
    script = """
import sys
from pathlib import Path
from splicecombo.formats.genomes import reader as genome
from splicecombo.formats.genomes import regions
def kilobytes(name):
    return int(Path("/proc/self/status").read_text().split(f"{name}:")[1].split()[0])
before = kilobytes("VmRSS")
contigs = regions.read_regions("a,b").select(genome.read_genome(Path(sys.argv[1])))
assert all(map(lambda contig: contig.codes.flags.writeable, contigs))
print(kilobytes("VmHWM") - before)
"""
    command = [sys.executable, "-c", script, path]
    # A fixed threshold makes glibc treat these sizes as it does a chromosome's.
    environment = os.environ | {"MALLOC_MMAP_THRESHOLD_": "131072"}
    grown = 1024 * int(subprocess.check_output(command, env=environment))
    assert 0.9 * size < grown < 1.4 * size


def test_contig_names_match_only_where_unambiguous():
    matcher = ContigMatcher(["1", "MT", "chr2", "2", "a%3Bb", "X"])
    found = [
        matcher.match(n) for n in ("Chr1", "chrM", "Chr2", "2", "a;b", "X", "chrX")
    ]
    assert found == ["1", "MT", None, "2", "a%3Bb", "X", None]
    assert matcher.missing() == ["chr2"]
    with pytest.raises(InputError, match="ambiguous"):
        matcher.match("1")


def test_regions_from_a_list_and_from_bed_agree(tmp_path):
    expected = {"chr1": [(999, 2500)], "2": [(0, 50)], "7": [WHOLE]}
    assert read_regions("chr1:1,000-2,000, chr1:1500..2500,2:1-50,7").spans == expected
    bed = "track x\nchrom\tstart\tend\nchr1\t999\t2500\tname\r\n2 0 50\n\n7\n"
    assert read_regions(write(tmp_path / "r.bed", bed)).spans == expected
    inside = read_regions("1:11-20").covers("chr1", np.array([9, 10, 19, 20]))
    assert inside.tolist() == [False, True, True, False]
    assert len(read_regions(",".join(f"scaffold{i}" for i in range(999))).spans) == 999


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("chr1,chr9", "name 'chr9', which the genome lacks"),
        ("chr1:2000-3000", "has only 1,000 bases"),
        ("chr1:50-10", "start <= end"),
        ("missing.bed", "no such regions file"),
        (",", "no regions"),
    ],
)
def test_bad_regions_are_refused(tmp_path, argument, message):
    with pytest.raises(InputError, match=message):
        list(read_regions(argument).select(read_genome(write_genome(tmp_path))))


def test_a_contig_may_be_named_like_a_region(tmp_path):
    name = "chr1:4069-4543"
    genome = write_genome(tmp_path, **{name: SEQUENCE, "chr1:0-9": "ACGT", "c": "AC"})
    regions = read_regions(f"{name},chr1:0-9")
    assert [c.name for c in regions.select(read_genome(genome))] == [name, "chr1:0-9"]
    assert regions.spans_of(name) == [WHOLE]
    assert read_regions(f"{name}:11-20").spans_of(name) == [(10, 20)]
    with pytest.raises(InputError, match="name 'chr1:5-9', which the genome lacks"):
        list(read_regions(f"{name},chr1:5-9").select(read_genome(genome)))
    genome = write_genome(tmp_path, **{"chr1": SEQUENCE, "chr1:5-9": "ACGT"})
    with pytest.raises(InputError, match="ambiguous"):
        list(read_regions("chr1:5-9").select(read_genome(genome)))


def test_bgzip_cut_between_blocks_is_refused(tmp_path):
    with bgzf.BgzfWriter(path := tmp_path / "g.gz") as out:
        out.write(f">a\n{random_bases(200_000)}\n".encode())
    data = path.read_bytes()
    assert len(read(path)[0][1]) == 200_000
    assert len(read(write(path, data + gzip.compress(b">b\nAC\n")))) == 2
    for size in (int.from_bytes(data[16:18], "little") + 1, len(data) - 28):
        with pytest.raises(InputError, match="truncated"):
            read(write(path, data[:size]))


def test_2bit_is_read(tmp_path):
    """ACGTNNACGT with its first four bases masked, packed as UCSC specifies."""
    header = struct.pack("<4IB1sI", 0x1A412743, 0, 1, 0, 1, b"a", 22)
    record = struct.pack("<8I", 10, 1, 4, 2, 1, 0, 4, 0)
    data = header + record + bytes([0b10011100, 0b00001001, 0b11000000])
    assert read(write(tmp_path / "g.dat", data)) == [("a", "ACGTNNACGT")]
    for damaged in (data[:-2], data[:30], gzip.compress(data)):
        with pytest.raises(InputError, match="truncated"):
            read(write(tmp_path / "g.dat", damaged))


def test_bare_bases_are_one_sequence(tmp_path):
    path = write(tmp_path / "g.txt", b"\xef\xbb\xbfacgt acgt\r\nNNAC\r\n")
    assert read(path) == [("sequence", "ACGTACGTNNAC")]


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("AC\nGT", "sequence"),
        (b"acgt", "sequence"),
        (Seq("ACGT"), "sequence"),
        (">a note\nACGT", "a"),
        (SeqRecord(Seq("ACGT"), "a"), "a"),
        ([SeqRecord(Seq("ACGT"), "a"), SeqRecord(Seq(""), "b")], "a"),
        ({"a": ">header left on\nACGT"}, "a"),
        ({"a": SeqRecord(Seq("ACGT"), "b")}, "a"),
    ],
)
def test_sequences_in_memory(source, name):
    assert [(c.name, decode(c.codes)) for c in as_contigs(source)] == [(name, "ACGT")]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("MKVLEQ", "protein"),
        ({"a": "1 acgtacgtac gtacgtacgt\n21 acgt"}, "position numbers"),
        ([SeqRecord(Seq("AC"), "a")] * 2, "duplicate"),
        ({"a": ">b\nAC\n>c\nGT"}, "holds 2 sequences"),
        (SeqRecord(Seq(None, 9), "a"), "no bases"),
        ({"a": None}, "NoneType"),
        ("", "is empty"),
    ],
)
def test_bad_sequences_in_memory_are_refused(source, message):
    with pytest.raises(InputError, match=message):
        list(as_contigs(source))

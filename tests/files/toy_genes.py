"""A 1 kb genome with two genes, which every file in dialects/ describes."""

import random
from pathlib import Path

import numpy as np

from splicecombo.core.sites import MAJOR_MOTIFS, Sites

DIALECTS = Path(__file__).parent / "dialects"
TEST_DATA = Path(__file__).parents[2] / "test-data"
INTRONS = {(200, 300, "+"), (400, 500, "+"), (780, 850, "-")}
PRIORS = {"donor": 0.01, "acceptor": 0.005}


def random_bases(length, seed=0):
    return "".join(random.Random(seed).choices("ACGT", k=length))


def _toy_sequence():
    bases = list(random_bases(1000))
    for start, pair in {
        200: "GT",
        298: "AG",
        400: "GC",
        498: "AG",
        780: "CT",
        848: "AC",
    }.items():
        bases[start : start + 2] = pair
    return "".join(bases)


SEQUENCE = _toy_sequence()


def write(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def write_genome(folder, **sequences):
    records = (sequences or {"chr1": SEQUENCE}).items()
    return write(folder / "genome.fa", "".join(f">{n}\n{s}\n" for n, s in records))


def gff(*lines):
    """Make GFF from lines of `type start end strand attributes` on chr1."""
    rows = (line.split(None, 4) for line in lines)
    return "".join(
        f"chr1\tx\t{t}\t{s}\t{e}\t.\t{d}\t.\t{a}\n" for t, s, e, d, a in rows
    )


def introns_of(transcripts):
    return {(*span, t.strand) for t in transcripts for span in t.introns}


def reverse_complement(text):
    return text[::-1].translate(str.maketrans("ACGT", "TGCA"))


def candidates(sequence):
    """Yield (start, offset, strand, motif) of every GT, GC and AG, by plain search."""
    for start in range(len(sequence) - 1):
        pair = sequence[start : start + 2]
        for strand, motif in (("+", pair), ("-", reverse_complement(pair))):
            if motif in MAJOR_MOTIFS:
                opens_intron = (motif != "AG") == (strand == "+")
                yield start, start if opens_intron else start + 2, strand, motif


def all_sites(sequences, seed=0):
    """Give every candidate of the named sequences a random probability."""
    rows = [
        (i, *row) for i, s in enumerate(sequences.values()) for row in candidates(s)
    ]
    contig, _, offset, strand, motif = zip(*rows, strict=True)
    return Sites(
        tuple(sequences),
        np.array(contig, np.int32),
        np.array(offset),
        np.array(strand) == "-",
        np.array([MAJOR_MOTIFS.index(m) for m in motif], np.uint8),
        np.random.default_rng(seed).random(len(rows), np.float32) ** 4,
        tuple(map(len, sequences.values())),
    )

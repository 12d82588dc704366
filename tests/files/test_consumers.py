"""The real programs that read our outputs. In CI, a missing one fails its test."""

import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from Bio.Data.CodonTable import standard_dna_table
from Bio.Seq import translate
from toy_genes import (
    PRIORS,
    SEQUENCE,
    all_sites,
    candidates,
    random_bases,
    reverse_complement,
    write,
    write_genome,
)

from splicecombo.formats.sites.writers import write_sites


def run(program, *arguments):
    if not shutil.which(program):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {program}")
    command = [program, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def written(path, sites):
    write_sites(path, [sites], None, PRIORS)
    return path


def test_genometools_accepts_the_gff3(tmp_path):
    gff3 = written(tmp_path / "a.gff3", all_sites({"chr10;$(é)": SEQUENCE}))
    assert "valid GFF3" in run("gt", "gff3validator", "-typecheck", "so", gff3)


def test_bedtools_returns_the_dinucleotides(tmp_path):
    genome = write_genome(tmp_path)
    bed = written(tmp_path / "a.bed", all_sites({"chr1": SEQUENCE}))
    table = run("bedtools", "getfasta", "-s", "-tab", "-fi", genome, "-bed", bed)
    assert table.split()[1::2] == [motif for *_, motif in candidates(SEQUENCE)]


@pytest.mark.parametrize("probability", [0.05, 0.4, 0.7, 0.95])
def test_augustus_takes_up_hints_of_every_grade(tmp_path, probability):
    sites = all_sites({"chr1": SEQUENCE})
    sites.probability[:] = probability
    hints = written(tmp_path / "a.hints", sites)
    write(hints, f"# A comment, as predict writes.\n{hints.read_text()}")
    options = (f"--hintsfile={hints}", f"--extrinsicCfgFile={hints}.cfg")
    report = run("augustus", "--species=fly", *options, write_genome(tmp_path))
    assert "Have extrinsic information about 1 sequences" in report
    assert "Sources of extrinsic information: M RM S" in report


@pytest.fixture(params=["+0", "+6", "-0", "-6"])
def sliding_intron(request, tmp_path):
    """A gene whose intron fits equally in two places, and scores that favour one.

    Returns the scores, the genome, the spliced CDS and the favoured intron.
    """
    strand, shift = request.param[0], int(request.param[1])
    codons = random.Random(0).choices(sorted(standard_dna_table.forward_table), k=200)
    first, second, repeat = "".join(codons[:100]), "".join(codons[100:]), "GTACAG"
    body = f"GTAAGT{random_bases(100, 3)}TTTCAG"
    parts = random_bases(200, 4), first, repeat, body, repeat, second, random_bases(200)
    sequence, intron = "".join(parts), (500 + shift, 618 + shift)
    if strand == "-":
        sequence = reverse_complement(sequence)
        intron = len(sequence) - intron[1], len(sequence) - intron[0]
    sites = all_sites({"chr1": sequence})
    favoured = np.isin(sites.offset, intron) & (sites.reverse == (strand == "-"))
    sites.probability[:] = np.where(favoured, 0.9, 0.002)
    scores = written(tmp_path / "a.spsc.gz", sites)
    return (
        scores,
        write_genome(tmp_path, chr1=sequence),
        first + repeat + second,
        intron,
    )


def test_minimap2_puts_the_intron_where_the_scores_say(tmp_path, sliding_intron):
    scores, genome, cds, intron = sliding_intron
    reads = write(tmp_path / "reads.fa", f">read\n{cds}\n")
    script = Path(__file__).with_name("minimap2_splice.py")
    row = run(sys.executable, script, scores, genome, reads).split()
    exon, gap = map(int, re.fullmatch(r"cg:Z:(\d+)M(\d+)N\d+M", row[-1]).groups())
    assert (int(row[7]) + exon, int(row[7]) + exon + gap) == intron


@pytest.mark.skipif(
    not shutil.which("miniprot"),
    reason="needs miniprot 0.17, which Debian, conda-forge and PyPI do not carry",
)
def test_miniprot_puts_the_intron_where_the_scores_say(tmp_path, sliding_intron):
    scores, genome, cds, intron = sliding_intron
    proteins = write(tmp_path / "proteins.fa", f">protein\n{translate(cds)}\n")
    genes = run("miniprot", "--gff", f"--spsc={scores}", genome, proteins)
    left, right = sorted(re.findall(r"\tCDS\t(\d+)\t(\d+)", genes))
    assert (int(left[1]), int(right[0]) - 1) == intron

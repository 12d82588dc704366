"""What predict writes for a real genome, read by programs that share no code."""

import re

import pyBigWig
import pytest
from test_consumers import run
from toy_genes import TEST_DATA, write

from splicecombo.cli.main import main


def predict(genome, output):
    options = f"--genome {genome} --model arabidopsis -o {output}"
    assert main(["predict", *options.split()]) == 0
    return output


def test_libbigwig_reads_the_sites_of_the_bed_file(tmp_path, held_out):
    genome, expected = TEST_DATA / "test.fa.gz", {}
    for row in predict(genome, tmp_path / "a.bed").read_text().splitlines():
        contig, start, _, _, score, strand = row.split()
        expected[contig, int(start)] = int(strand + score) / 1000
    with pyBigWig.open(str(predict(genome, tmp_path / "a.bw"))) as track:
        assert track.chroms() == {name: len(bases) for name, bases in held_out.items()}
        found = {
            (contig, start): value
            for contig in track.chroms()
            for start, _, value in track.intervals(contig)
        }
    assert len(found) > 1000
    assert found == pytest.approx(expected, abs=0.001)


def test_augustus_builds_its_genes_on_the_site_hints(tmp_path, held_out):
    genome = write(tmp_path / "g.fa", f">g\n{held_out['chr1_1953307'][1000:6000]}\n")
    hints = predict(genome, tmp_path / "a.hints")
    options = f"--hintsfile={hints}", f"--extrinsicCfgFile={hints}.cfg"
    genes = run(
        "augustus", "--species=arabidopsis", "--softmasking=0", *options, genome
    )
    assert sum(map(int, re.findall(r"hint groups fully obeyed: (\d+)", genes))) >= 4

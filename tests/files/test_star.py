"""Files that the real STAR writes, from reads that are cut from known transcripts."""

import gzip
import random

import pytest
from test_consumers import run
from toy_genes import TEST_DATA, reverse_complement, write

from splicecombo.cli.main import main
from splicecombo.evidence.ingest import ingest

GENOME = TEST_DATA / "test.fa.gz"
READ, COPIES = 100, 5


def introns(*files, **options):
    found = ingest(GENOME, list(files), **options)
    return {(t.contig, *span, t.strand) for t in found for span in t.introns}


def align(folder, prefix, *options):
    run(
        *("STAR", "--genomeDir", folder / "index", "--outSAMstrandField"),
        *("intronMotif", "--readFilesIn", folder / "reads.fa", "--alignIntronMax"),
        *("5000", "--outFileNamePrefix", f"{folder}/{prefix}", *options),
    )


@pytest.fixture(scope="module")
def known():
    return introns(TEST_DATA / "test.gff3.gz")


@pytest.fixture(scope="module")
def star(tmp_path_factory, held_out):
    """The folder of a STAR run on unstranded reads across every known junction."""
    folder, rng, reads = tmp_path_factory.mktemp("star"), random.Random(0), []
    for transcript in ingest(GENOME, TEST_DATA / "test.gff3.gz"):
        exons = [held_out[transcript.contig][s:e] for s, e in transcript.exons]
        for n in range(1, len(exons)):
            before, after = "".join(exons[:n]), "".join(exons[n:])
            for anchor in rng.sample(range(30, 70), COPIES):
                read = before[-anchor:] + after[: READ - anchor]
                reads.append(rng.choice([read, reverse_complement(read)]))
    write(folder / "reads.fa", "".join(f">{n}\n{r}\n" for n, r in enumerate(reads)))
    (folder / "genome.fa").write_bytes(gzip.decompress(GENOME.read_bytes()))
    run(
        *("STAR", "--runMode", "genomeGenerate", "--genomeDir", folder / "index"),
        *("--genomeFastaFiles", folder / "genome.fa", "--genomeSAindexNbases", "8"),
        *("--outFileNamePrefix", f"{folder}/indexing."),
    )
    align(folder, "", "--outSAMtype", "BAM", "Unsorted")
    return folder


@pytest.mark.parametrize("name", ["SJ.out.tab", "Aligned.out.bam"])
def test_the_introns_of_the_transcripts_come_back(star, known, name):
    found = introns(star / name)
    assert len(found & known) > 0.95 * len(found | known)


def test_a_model_learnt_from_the_junctions_finds_other_sites(star, tmp_path):
    model, sites = tmp_path / "model.npz", tmp_path / "sites.bed"
    other = TEST_DATA / "train.fa.gz"
    train = f"train --genome {GENOME} --annotation {star}/SJ.out.tab -o {model}"
    assert main(train.split()) == 0
    assert main(f"predict --genome {other} --model {model} -o {sites}".split()) == 0
    real = {
        (t.contig, position)
        for t in ingest(other, TEST_DATA / "train.gff3.gz")
        for start, end in t.introns
        for position in (start, end - 2)
    }
    rows = map(str.split, sites.read_text().splitlines())
    called = {(contig, int(start)) for contig, start, *_ in rows}
    assert len(called & real) > 0.6 * max(len(called), len(real))


def test_the_second_pass_takes_the_filtered_junctions(star, known):
    kept = star / "kept.tab"
    options = f"--genome {GENOME} --model arabidopsis --junctions {star}/SJ.out.tab"
    assert main(f"filter {options} -o {kept}".split()) == 0
    align(star, "second.", "--sjdbFileChrStartEnd", kept, "--outSAMtype", "None")
    rows = map(str.split, (star / "second.SJ.out.tab").read_text().splitlines())
    # STAR's sixth column marks the junctions that it was given.
    given = {
        (row[0], int(row[1]) - 1, int(row[2]), "?+-"[int(row[3])])
        for row in rows
        if row[5] == "1"
    }
    assert len(given & known) > 0.95 * len(given | known)

"""Make the small inputs of the tool tests from test-data/test.*.

Run it with the package installed, whenever the content of stage files changes.
"""

import gzip
import random
import re
import shutil
from contextlib import chdir
from pathlib import Path

import numpy as np
import pysam
from Bio import SeqIO
from Bio.SeqFeature import SeqFeature, SimpleLocation

from splicecombo.cli.main import main as splicecombo
from splicecombo.formats.annotations.bed import read_transcripts

TEST_DATA = Path(__file__).parents[2] / "test-data"
CONTIG = "chr1_20700525"
ODD_NAME = 'it\'s"$(id)";`id`'
PIECE_LENGTH = 12_000
ANCHOR = 30
STAR_MOTIFS = {"GTAG": 1, "CTAC": 2, "GCAG": 3, "CTGC": 4, "ATAC": 5, "GTAT": 6}


def run(command):
    if splicecombo(command.split()):
        raise SystemExit(f"Failed: {command}")


def write_rows(name, rows):
    Path(name).write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))


def write_piece(record, transcripts):
    """Write the start of a sequence as GenBank, EMBL and awkwardly named FASTA."""
    piece = record[:PIECE_LENGTH]
    piece.annotations["molecule_type"] = "DNA"
    for transcript in transcripts:
        if transcript.exons[-1][1] < PIECE_LENGTH:
            strand = 1 if transcript.strand == "+" else -1
            exons = [SimpleLocation(*e, strand) for e in transcript.exons[::strand]]
            tags = {"transcript_id": [transcript.name]}
            piece.features.append(SeqFeature(sum(exons), "mRNA", qualifiers=tags))
    SeqIO.write(piece, "piece.gb", "genbank")
    SeqIO.write(piece, "piece.embl", "embl")
    fasta = f">{ODD_NAME} a 'note'\n{piece.seq}\n>plain\n{piece.seq[:3000]}\n"
    Path("odd_name.fa").write_text(fasta)


def write_alignments(record, introns):
    """Simulate n reads across the n-th intron."""
    header = {"HD": {"SO": "coordinate"}, "SQ": [{"SN": CONTIG, "LN": len(record)}]}
    with pysam.AlignmentFile("reads.bam", "wb", header=header) as bam:
        for reads, (start, end, strand) in enumerate(introns, 1):
            cigar = f"{ANCHOR}M{end - start}N{ANCHOR}M"
            for copy in range(reads):
                line = (
                    f"read{reads}.{copy} 0 {CONTIG} {start - ANCHOR + 1} 60 {cigar} "
                    f"* 0 0 * * NH:i:1 XS:A:{strand}"
                ).replace(" ", "\t")
                bam.write(pysam.AlignedSegment.fromstring(line, bam.header))


def write_star_table(genome, transcripts, misplaced):
    """List every intron with simulated counts, and move one's donor by 4 bases."""
    rng, rows = random.Random(0), []
    introns = {(t.contig, *span, t.strand) for t in transcripts for span in t.introns}
    for intron in sorted(introns):
        contig, start, end, strand = intron
        if intron == misplaced:
            start, end = (start + 4, end) if strand == "+" else (start, end - 4)
        bases = genome[contig].seq
        motif = STAR_MOTIFS.get(f"{bases[start : start + 2]}{bases[end - 2 : end]}", 0)
        counts = rng.randint(3, 99), 0, ANCHOR
        rows.append([contig, start + 1, end, "?+-".index(strand), motif, 0, *counts])
    write_rows("SJ.out.tab", rows)


def write_sites(introns):
    """Write a perfect prediction for one sequence, and a site for each of 2 shards."""
    sites = {(s, d, "donor" if d == "+" else "acceptor") for s, _, d in introns}
    sites |= {(e, d, "acceptor" if d == "+" else "donor") for _, e, d in introns}
    heading = "contig", "offset", "strand", "type", "probability"
    write_rows("sites.tsv", [heading, *((CONTIG, *s, 0.9) for s in sorted(sites))])
    write_rows("regions.bed", [(CONTIG, 0, PIECE_LENGTH)])
    for number, contig in enumerate(("chr1_1953307", CONTIG), 1):
        write_rows(f"shard_{number}.bed", [(contig, 100, 102, "donor", 900, "+")])
    run("shard --genome test.fa.gz --shards 2 -o shards")
    Path("shards/index.tsv").rename("index.tsv")
    shutil.rmtree("shards")


def write_donor_windows(genome, transcripts):
    """Write 200 true and 400 false 40-nt windows from the plus strand."""
    true = {(t.contig, s) for t in transcripts if t.strand == "+" for s, _ in t.introns}
    every = {
        (name, match.start())
        for name, record in genome.items()
        for match in re.finditer("(?<=.{20})GT(?=.{18})", str(record.seq))
    }
    rng, text = random.Random(0), ""
    for label, pool, count in ("true", true & every, 200), ("false", every - true, 400):
        for name, at in rng.sample(sorted(pool), count):
            text += (
                f">{name}:{at} label={label}\n{genome[name].seq[at - 20 : at + 20]}\n"
            )
    Path("donors.fa.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


def write_stage_files():
    windows = "--true donors.fa.gz --false donors.fa.gz --type donor"
    run(f"extract {windows} --method paper -o windows.npz")
    run("pca windows.npz --components 4 -o pca.npz")
    run("cbr pca.npz -o cbr.npz")
    # refine needs a model of both site types, from a genome.
    genome = "--genome test.fa.gz --transcripts known.bed"
    other = "--strand minus --flanks 20 20 --type donor --false-ratio 1"
    run(f"extract {genome} {other} --method paper -o other_windows.npz")
    run(f"extract {genome} --method wam --false-ratio 2 -o svm.npz")
    for stage in "pca", "cbr", "svm":
        Path("svm.npz").rename("previous.npz")
        run(f"{stage} previous.npz -o svm.npz")
    Path("previous.npz").unlink()
    for name in "windows.npz", "other_windows.npz", "pca.npz", "cbr.npz":
        with np.load(name) as archive:
            arrays = dict(archive)
        np.savez_compressed(name, **arrays)


def main():
    run("ingest --genome test.fa.gz --annotation test.gff3.gz -o known.bed")
    with gzip.open("test.fa.gz", "rt") as stream:
        genome = SeqIO.to_dict(SeqIO.parse(stream, "fasta"))
    transcripts = read_transcripts(Path("known.bed"))
    chosen = [transcript for transcript in transcripts if transcript.contig == CONTIG]
    introns = sorted({(*span, t.strand) for t in chosen for span in t.introns})
    write_piece(genome[CONTIG], chosen)
    write_alignments(genome[CONTIG], introns[:20])
    write_star_table(genome, transcripts, misplaced=(CONTIG, *introns[0]))
    write_sites(introns)
    write_donor_windows(genome, transcripts)
    write_stage_files()


if __name__ == "__main__":
    with chdir(TEST_DATA):
        main()

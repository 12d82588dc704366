"""Cut the train and test genomes of test-data/ from Arabidopsis chromosome 1.

Usage: python tests/galaxy/cut_genomes.py GENOME.fna.gz ANNOTATION.gff.gz
with the files of NCBI's assembly GCF_000001735.4.
"""

import gzip
import sys
import textwrap
from bisect import bisect
from pathlib import Path

from Bio import SeqIO

from splicecombo.core.regions import merge_spans

TEST_DATA = Path(__file__).parents[2] / "test-data"
CHROMOSOME = "NC_003070.9"
REGIONS = {
    "train": [(1_000_000, 1_500_000), (2_500_000, 3_000_000), (4_800_000, 5_300_000)],
    "test": [
        (1_950_000, 2_100_000),
        (3_400_000, 3_520_000),
        (7_150_000, 7_230_000),
        (20_700_000, 20_750_000),
    ],
}


def read_features(path):
    """Return the columns of the chromosome's genes and of their parts."""
    with gzip.open(path, "rt") as stream:
        rows = [line.rstrip("\n").split("\t") for line in stream]
    unwanted = ("region", "sequence_feature")
    return [row for row in rows if row[0] == CHROMOSOME and row[2] not in unwanted]


def intergenic_points(features):
    """Return the middle of each gap of over 400 bases between genes."""
    genes = merge_spans((int(row[3]) - 200, int(row[4]) + 200) for row in features)
    return [(genes[i][1] + genes[i + 1][0]) // 2 for i in range(len(genes) - 1)]


def lean_line(row, name, start):
    """Move a feature to its piece, keeping only the attributes that link features."""
    wanted = ("Parent=",) if row[2] in ("exon", "CDS") else ("ID=", "Parent=")
    links = ";".join(part for part in row[8].split(";") if part.startswith(wanted))
    span = [str(int(position) - start) for position in row[3:5]]
    return "\t".join([name, *row[1:3], *span, *row[5:8], links]) + "\n"


def main(genome, annotation):
    with gzip.open(genome, "rt") as stream:
        records = SeqIO.parse(stream, "fasta")
        bases = str(next(r for r in records if r.id == CHROMOSOME).seq).upper()
    features = read_features(annotation)
    points = intergenic_points(features)
    for part, regions in REGIONS.items():
        fasta, gff = [], ["##gff-version 3\n"]
        for region in regions:
            start, end = (points[bisect(points, edge)] for edge in region)
            name = f"chr1_{start}"
            fasta += [f">{name}", *textwrap.wrap(bases[start:end], 1000)]
            inside = (row for row in features if start < int(row[3]) <= end)
            gff += [lean_line(row, name, start) for row in inside]
        for ending, text in ("fa", "\n".join(fasta) + "\n"), ("gff3", "".join(gff)):
            packed = gzip.compress(text.encode(), mtime=0)
            (TEST_DATA / f"{part}.{ending}.gz").write_bytes(packed)


if __name__ == "__main__":
    main(*sys.argv[1:])

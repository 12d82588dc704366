"""Measure `splicecombo variants`; docs/variants.md holds the results.

    python benchmarks/variants.py accuracy FOLDER [--model M]
    python benchmarks/variants.py speed GENOME ANNOTATION [--copies N] [--model M]

FOLDER has NAME.{fa,gff3,vcf,truth.tsv}.gz for each set. A truth table has the columns
id, label, class and distance, then each peer's stored scores.

`speed` repeats the first sequence of GENOME, twelve copies to a chromosome, with its
genes and a random variant every 600 nt, as in one person's genome.
"""

import argparse
import csv
import gzip
import tempfile
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score
from timing import ours

from splicecombo import score_variants
from splicecombo.core.dna import decode
from splicecombo.evidence.ingest import ingest
from splicecombo.formats.genomes.reader import read_genome

CUTOFFS = (0.2, 0.5, 0.8)
SPACING = 600
COPIES_A_CHROMOSOME = 12
INDEL_SHARE = 0.14


def accuracy(folder: Path, model: str) -> None:
    for path in sorted(folder.glob("*.truth.tsv.gz")):
        name = path.name.partition(".")[0]
        with gzip.open(path, "rt") as file:
            truth = list(csv.DictReader(file, delimiter="\t"))
        genome, vcf, genes = (folder / f"{name}.{e}.gz" for e in ("fa", "vcf", "gff3"))
        methods = {}
        for method, annotation in (("SpliceCombo", genes), ("no annotation", None)):
            best = dict.fromkeys((row["id"] for row in truth), 0.0)
            for row in score_variants(genome, vcf, model, annotation):
                best[row["id"]] = max(best[row["id"]], row["score"] or 0)
            methods[method] = np.array([best[row["id"]] for row in truth])
        for peer in list(truth[0])[4:]:
            stored = (row[peer].replace("NA", "") or 0 for row in truth)
            methods[peer] = np.array(list(map(float, stored)))
        labels = np.array([row["label"] == "1" for row in truth])
        print(f"\n{name}: {len(labels)} variants, {labels.sum()} positive")
        report(methods, labels, np.array([row["class"] for row in truth]))


def report(methods: dict, labels: np.ndarray, classes: np.ndarray) -> None:
    """Print average precision overall and by class, then recall and precision."""
    groups = {"all": np.ones_like(labels)} | {
        c: classes == c for c in sorted({*classes})
    }
    groups = {c: rows for c, rows in groups.items() if 0 < labels[rows].mean() < 1}
    titles = [f"{c} ({labels[rows].sum()})" for c, rows in groups.items()]
    print("", *titles, *(f"at {cutoff}" for cutoff in CUTOFFS), sep="\t")
    for method, scores in methods.items():
        cells = [
            f"{average_precision_score(labels[rows], scores[rows]):.3f}"
            for rows in groups.values()
        ]
        for called in (scores >= cutoff for cutoff in CUTOFFS):
            precision = labels[called].sum() / max(called.sum(), 1)
            cells.append(f"{called[labels].mean():.2f} / {precision:.2f}")
        print(method, *cells, sep="\t")


def speed(genome: Path, annotation: Path, copies: int, model: str, only: bool) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        bases, count = write_inputs(genome, annotation, copies, folder)
        print(f"{count:,} variants on {bases:,} bases")
        command = [
            "variants",
            "--model",
            model,
            "--threads",
            1,
            "--vcf",
            folder / "vcf",
        ]
        command += ["--genome", folder / "fa", "-o", folder / "out.vcf.gz"]
        runs = {"annotation": ["--annotation", folder / "gtf"], "both strands": []}
        for label, options in list(runs.items())[: 1 if only else 2]:
            cost = ours(*command, *options)
            print(f"{label}: {cost}; {count / cost.cpu:,.0f} variants a CPU-second")


def write_inputs(
    genome: Path, annotation: Path, copies: int, folder: Path
) -> tuple[int, int]:
    contig = next(read_genome(genome))
    transcripts = [t for t in ingest(genome, annotation) if t.contig == contig.name]
    sequence, rng = decode(contig.codes), np.random.default_rng(0)
    alleles = []
    for at in np.sort(rng.integers(len(sequence) - 9, size=len(sequence) // SPACING)):
        ref, size = sequence[at], int(rng.integers(1, 8))
        alt = "ACGT".replace(ref, "")[rng.integers(3)]
        if rng.random() < INDEL_SHARE:
            deletion = sequence[at : at + 1 + size], ref
            ref, alt = deletion if rng.random() < 0.5 else (ref, ref + alt * size)
        alleles.append((int(at) + 1, ref, alt))
    with (
        (folder / "fa").open("w") as fasta,
        (folder / "gtf").open("w") as gtf,
        (folder / "vcf").open("w") as vcf,
    ):
        vcf.write("##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO")
        vcf.write("\tFORMAT\tsample\n")
        for copy in range(copies):
            number, place = divmod(copy, COPIES_A_CHROMOSOME)
            name, start = f"chr{number + 1}", place * len(sequence)
            fasta.write(("" if place else f">{name}\n") + sequence + "\n")
            gtf.writelines(
                f"{name}\t.\texon\t{start + s + 1}\t{start + e}\t.\t{t.strand}\t.\t"
                f'gene_id "{t.gene}.{copy}"; transcript_id "{t.name}.{copy}";\n'
                for t in transcripts
                for s, e in t.exons
            )
            vcf.writelines(
                f"{name}\t{start + pos}\t.\t{ref}\t{alt}\t50\tPASS\tDP=30\tGT\t0/1\n"
                for pos, ref, alt in alleles
            )
    return copies * len(sequence), copies * len(alleles)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    first, second = commands.add_parser("accuracy"), commands.add_parser("speed")
    first.add_argument("folder", type=Path)
    second.add_argument("genome", type=Path)
    second.add_argument("annotation", type=Path)
    second.add_argument("--copies", type=int, default=12)
    second.add_argument("--annotated-only", action="store_true")
    for command in (first, second):
        command.add_argument("--model", default="human")
    args = parser.parse_args()
    if args.command == "accuracy":
        accuracy(args.folder, args.model)
    else:
        speed(
            args.genome, args.annotation, args.copies, args.model, args.annotated_only
        )


if __name__ == "__main__":
    main()

"""Measure introns, filter and sites, and print the tables of docs/introns.md.

    python benchmarks/introns.py DATA WORK [PART ...]

The models are the train-only ones that accuracy.py keeps in WORK.
"""

import argparse
import gzip
import tempfile
from pathlib import Path

import numpy as np
from accuracy import SPECIES, Species, row
from junction_sets import Junction, annotated, chimeras, decoys, skipping
from sklearn.metrics import roc_auc_score

import splicecombo
from splicecombo.core.dna import decode, reverse_complement
from splicecombo.evidence.ingest import ingest
from splicecombo.formats.genomes.reader import read_genome

FLANK = 100
# Each species' junctions, their genome and genes, and where its model's training ends.
ALIGNED = {
    "arabidopsis": (
        "arabidopsis.varus.gff.gz",
        "as-published/arabidopsis.ncbi.fna.gz",
        "as-published/arabidopsis.ncbi.gff.gz",
        22_000_000,
    ),
    "human": (
        "human_chr19.SJ.out.tab.gz",
        "genomes/human_chr19.fa.gz",
        "genomes/human_chr19.gff3.gz",
        0,
    ),
}


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def introns(all_species: list[Species], _: Path, folder: Path) -> None:
    heading(
        "Species",
        "Introns",
        "Average precision",
        "Precision at 0.5",
        "Recall at 0.5",
        "Calibration gap",
        "Average precision without a chain",
    )
    for species in all_species:
        model, figures = species.model(), []
        for each in (model, model._replace(context=None)):
            found = splicecombo.find_introns(species.test[0], each, min_probability=0)
            found.write(path := folder / "introns.tsv")
            figures.append(splicecombo.evaluate(*species.test, path).metrics["intron"])
        names = "average_precision", "precision", "sensitivity", "calibration_gap"
        shown = [*map(figures[0].get, names), figures[1]["average_precision"]]
        count = f"{figures[0]['true_introns']:,}"
        row(species.name, count, *(f"{value:.3f}" for value in shown))


def aligned(all_species: list[Species], data: Path, _: Path) -> None:
    heading(
        "Junctions",
        "Annotated",
        "Others",
        "auROC by reads",
        "By `pair_score`",
        "By `probability`",
        "Annotated kept",
        "Others kept",
    )
    for species in (each for each in all_species if each.name in ALIGNED):
        junctions, genome, genes, start = ALIGNED[species.name]
        model = species.model()
        if species.train != species.first_train:  # it has learnt from chromosome 19
            model = species.model("without-chr19", species.first_train)
        table = splicecombo.filter_junctions(
            data / genome, data / "junctions" / junctions, model
        )
        table = table.select(table["start"] >= start)
        known = {j[:3] for j in annotated(ingest(data / genome, data / genes))}
        true = np.array([(r["contig"], r["start"], r["end"]) in known for r in table])
        scores = map(table.columns.get, ("reads", "pair_score", "probability"))
        kept = table["status"] == "kept"
        row(
            species.name,
            *(f"{rows.sum():,}" for rows in (true, ~true)),
            *(f"{roc_auc_score(true, score):.3f}" for score in scores),
            *(f"{kept[rows].mean():.1%}" for rows in (true, ~true)),
        )


def write_star(path: Path, junctions: list[Junction], reads: int) -> Path:
    rows = (
        f"{contig}\t{start + 1}\t{end}\t{'.+-'.index(strand)}\t0\t0\t{reads}\t0\t20\n"
        for contig, start, end, strand in junctions
    )
    with gzip.open(path, "wt", 1) as stream:
        stream.writelines(rows)
    return path


def made_up(all_species: list[Species], _: Path, folder: Path) -> None:
    heading(
        "Kept, of",
        "Annotated, 1 read",
        "Skipped exons, 10 reads",
        "Random pairs, 1 read",
        "Chimeras of 20 to 100 kb, 1 read",
        "Chimeras of 100 kb to 5 Mb, 1 read",
        "Of those, `ok` in `audit`",
    )
    for species in all_species:
        genome, known = species.test[0], ingest(*species.test)
        lengths = np.array([end - start for _, start, end, _ in annotated(known)])
        sets = (
            (annotated(known), 1),
            (skipping(known), 10),
            (decoys(next(read_genome(genome)), lengths), 1),
            (chimeras(known, 1000, 20_000, 100_000), 1),
            (chimeras(known, 1000, 100_000, 5_000_000), 1),
        )
        shares, model = [], species.model()
        for junctions, reads in sets:
            path = write_star(folder / "SJ.out.tab.gz", junctions, reads)
            status = splicecombo.filter_junctions(genome, path, model)["status"]
            shares.append(np.mean(status == "kept"))
        status = splicecombo.audit(genome, path, model, min_reads=0)["status"]
        row(species.name, *(f"{x:.1%}" for x in (*shares, np.mean(status == "ok"))))


def exons(all_species: list[Species], _: Path, folder: Path) -> None:
    heading(
        "Species",
        "Exons",
        "Both sites listed",
        "Both ranked first",
        "Rows an exon",
        "Both called by `predict`",
    )
    for species in all_species:
        genome, pasted = dict(read_genome(species.test[0])), {}
        for transcript in ingest(*species.test):
            for start, end in transcript.exons[1:-1]:
                codes = genome[transcript.contig][start - FLANK : end + FLANK]
                if len(codes) == end - start + 2 * FLANK:
                    codes = (
                        reverse_complement(codes) if transcript.strand == "-" else codes
                    )
                    pasted[f"{transcript.contig}:{start}-{end}"] = decode(codes)

        def share(sites: dict, rows: np.ndarray, pasted: dict = pasted) -> str:
            columns = (
                sites[name][rows].tolist() for name in ("contig", "offset", "type")
            )
            found = set(zip(*columns, strict=True))
            both = (
                {(name, FLANK, "acceptor"), (name, len(bases) - FLANK, "donor")}
                <= found
                for name, bases in pasted.items()
            )
            return f"{sum(both) / len(pasted):.1%}"

        sites = splicecombo.rank_sites(pasted, species.model())
        batches = [b.columns() for b in splicecombo.predict(pasted, species.model())]
        called = {k: np.concatenate([b[k] for b in batches]) for k in batches[0]}
        row(
            species.name,
            f"{len(pasted):,}",
            share(sites.columns, sites["rank"] > 0),
            share(sites.columns, sites["rank"] == 1),
            f"{len(sites) / len(pasted):.1f}",
            share(called, called["strand"] == "+"),
        )


def main() -> None:
    parts = {part.__name__: part for part in (introns, aligned, made_up, exons)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    args = parser.parse_args()
    args.work.mkdir(exist_ok=True)
    all_species = [Species(args.data, args.work, name) for name in SPECIES]
    with tempfile.TemporaryDirectory() as folder:
        for name in args.parts or parts:
            parts[name](all_species, args.data, Path(folder))


if __name__ == "__main__":
    main()

"""Time the commands that read a whole genome beside predict, on one thread.

    python benchmarks/command_speed.py DATA [--models FOLDER]

Each genome is copies of a test region, in plain FASTA. FOLDER holds the models that
accuracy.py leaves; without it, the built-in ones are used.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from accuracy import row
from junction_sets import annotated, decoys
from timing import ours

from splicecombo.core.dna import decode
from splicecombo.evidence.ingest import ingest
from splicecombo.formats.annotations.bed import write_transcripts
from splicecombo.formats.genomes.reader import read_genome

JUNCTIONS = 1_000_000
# Species, copies, and the length of the contigs that each is cut into.
GENOMES = {
    "Human, 84 Mb": ("human", 4, None),
    "Arabidopsis, 84 Mb": ("arabidopsis", 10, None),
    "Arabidopsis, 100,000 contigs": ("arabidopsis", 10, 842),
}


def write_inputs(stem: Path, copies: int, size: int | None, folder: Path) -> None:
    """Write a genome, its genes, and its introns among random junctions."""
    files = Path(f"{stem}.fa.gz"), Path(f"{stem}.gff3.gz")
    (contig,), known = read_genome(files[0]), ingest(*files)
    text, size = decode(contig.codes), size or len(contig.codes)
    with (folder / "genome.fa").open("w") as fasta:
        for copy in range(copies):
            for start in range(0, len(text), size):
                fasta.write(f">c{copy}_{start // size}\n{text[start : start + size]}\n")
    parts = []
    for transcript in known:
        for piece in range(
            transcript.exons[0][0] // size, transcript.exons[-1][1] // size + 1
        ):
            spans = ((a - piece * size, b - piece * size) for a, b in transcript.exons)
            exons = tuple(
                (max(a, 0), min(b, size)) for a, b in spans if b > 0 and a < size
            )
            if exons:
                parts.append((piece, transcript._replace(exons=exons, cds=None)))
    write_transcripts(
        folder / "genes.bed",
        (
            t._replace(contig=f"c{c}_{piece}")
            for c in range(copies)
            for piece, t in parts
        ),
    )
    true = annotated(known)
    lengths = np.resize([end - start for _, start, end, _ in true], JUNCTIONS // copies)
    listed = sorted(true + decoys(contig, lengths[len(true) :]))
    with (folder / "SJ.out.tab").open("w") as star:
        for copy in range(copies):
            star.writelines(
                f"c{copy}_{start // size}\t{start % size + 1}\t"
                f"{start % size + end - start}\t{'.+-'.index(strand)}\t1\t0\t2\t0\t20\n"
                for _, start, end, strand in listed
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--models", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def cost(species: str, command: str, *options: object) -> object:
            model = args.models / f"{species}.default.npz" if args.models else species
            scan = "--genome", folder / "genome.fa", "--model", model, "--threads", 1
            return ours(command, *scan, *options, "-o", folder / "out.tsv")

        for title, (species, *layout) in GENOMES.items():
            write_inputs(args.data / f"genomes/{species}.test", *layout, folder)
            junctions = "--junctions", folder / "SJ.out.tab"
            genome = "--genome", folder / "genome.fa"
            genes = "--annotation", folder / "genes.bed"
            times = {"predict": cost(species, "predict")}
            calls = (folder / "out.tsv").rename(folder / "calls.tsv")
            times["every site"] = cost(species, "predict", "--min-probability", 0)
            scored = "--predictions", folder / "out.tsv", "-o", folder / "report"
            picture = "--region", "c1_0:1-15000", "-o", folder / "plot.png"
            times |= {
                "evaluate": ours("evaluate", *genome, *genes, *scored),
                "plot": ours("plot", *genome, *genes, "--model", species, *picture),
                "introns": cost(species, "introns"),
                "audit": cost(species, "audit", *genes),
                "filter": cost(species, "filter", *junctions, "--scores", folder / "s"),
                "explain": cost(species, "explain", "--sites", calls),
            }
            for command, time in times.items():
                row(title, command, time)


if __name__ == "__main__":
    main()

"""Time ingest, evaluate, audit, plot and each output format, on small and large input.

    python benchmarks/file_speed.py DATA [--model human]

Small is test-data/test.*. Large is DATA/genomes/human.train.* and, for ingest, 16
copies of DATA/as-published/arabidopsis.ncbi.* (3 million lines; 2.5 GB of scratch).
"""

import argparse
import gzip
import tempfile
from collections.abc import Iterator
from pathlib import Path

from timing import ours

COPIES = 16
ENDINGS = ("bed", "gff3", "tsv", "spsc", "hints", "bw", "bed.gz")


def tiled(source: Path, target: Path) -> Path:
    """Write copies of a file about Arabidopsis chromosome 1, each under a new name."""
    with target.open("wb") as output:
        for copy in range(COPIES):
            with gzip.open(source) as lines:
                output.writelines(
                    line.replace(b"NC_003070.9", b"c%d" % copy) for line in lines
                )
    return target


def jobs(stem: Path, model: str, folder: Path) -> Iterator[tuple[str, list]]:
    genome, genes = Path(f"{stem}.fa.gz"), Path(f"{stem}.gff3.gz")
    with gzip.open(genome, "rt") as lines:
        contig = next(lines)[1:].split()[0]
    scan = ["--genome", genome, "--model", model]
    pair = ["--genome", genome, "--annotation", genes]
    yield "ingest", ["ingest", *pair, "-o", folder / "known.bed"]
    yield (
        "predict, default",
        ["predict", *scan, "--threads", 1, "-o", folder / "calls.bed"],
    )
    for ending in ENDINGS:
        options = [
            "--threads",
            1,
            "--min-probability",
            0,
            "-o",
            folder / f"all.{ending}",
        ]
        yield f"predict, every site, .{ending}", ["predict", *scan, *options]
    for ending in ENDINGS[:3]:
        options = ["--predictions", folder / f"all.{ending}", "-o", folder / "report"]
        yield f"evaluate, every site, .{ending}", ["evaluate", *pair, *options]
    both = [*scan, "--annotation", genes]
    yield "audit", ["audit", *both, "--threads", 1, "-o", folder / "audit.tsv"]
    region = f"{contig}:100001-150000"
    yield "plot, 50 kb", ["plot", *both, "--region", region, "-o", folder / "plot.png"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="human")
    args = parser.parse_args()
    stems = (
        Path(__file__).parents[1] / "test-data/test",
        args.data / "genomes/human.train",
    )
    print("| Command | Small | Large |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        plans = (
            jobs(s, args.model, Path(f))
            for s, f in zip(stems, (small, large), strict=True)
        )
        for (name, quick), (_, slow) in zip(*plans, strict=True):
            print(f"| {name} | {ours(*quick)} | {ours(*slow)} |", flush=True)
        ncbi = args.data / "as-published/arabidopsis.ncbi"
        genome = tiled(Path(f"{ncbi}.fna.gz"), Path(large, "tiled.fa"))
        genes = tiled(Path(f"{ncbi}.gff.gz"), Path(large, "tiled.gff"))
        command = [
            "ingest",
            "--genome",
            genome,
            "--annotation",
            genes,
            "-o",
            Path(large, "tiled.bed"),
        ]
        print(f"| ingest, 3 million lines | | {ours(*command)} |")


if __name__ == "__main__":
    main()

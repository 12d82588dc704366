"""Time whole commands beside the peers, in one run, and print docs/speed.md's tables.

    python benchmarks/speed.py DATA WORK [PART ...] [--genesplicer PROGRAM HUMAN_MODEL]
        [--minisplice PROGRAM]

Part `large` needs 3 GB in WORK.
"""

import argparse
import gzip
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from timeit import repeat

import numpy as np
from timing import Cost, cost, ours

import splicecombo
from splicecombo.core.dna import decode, encode
from splicecombo.evidence.ingest import ingest
from splicecombo.formats.annotations.bed import write_transcripts
from splicecombo.formats.genomes.reader import read_genome

SPECIES = ("human", "arabidopsis", "fly")
DEMO = Path(__file__).parents[1] / "test-data"
REPEATS = 3
SCAN_BASES = 100_000_000
"""Smaller genomes are repeated to this size, so that start-up does not decide."""


class Bench:
    """The parts of the benchmark."""

    def __init__(self, args: argparse.Namespace) -> None:
        self.args, self.work = args, args.work
        self.human = self.unpacked("human.train.fa")
        self.scan(DEMO / "test.fa.gz")  # fills numba's cache

    def unpacked(self, name: str) -> Path:
        if not (path := self.work / name).exists():
            with (
                gzip.open(self.args.data / "genomes" / f"{name}.gz") as source,
                path.open("wb") as target,
            ):
                shutil.copyfileobj(source, target)
        return path

    def scan(
        self,
        genome: Path,
        model: str = "human",
        threads: int = 1,
        repeats: int = REPEATS,
        **environment: str,
    ) -> Cost:
        """Return the quickest of a few runs of predict."""
        options = "--model", model, "--threads", threads, "-o", self.work / "sites.bed"
        runs = (
            ours("predict", "--genome", genome, *options, **environment)
            for _ in range(repeats)
        )
        return min(runs, key=lambda run: run.wall)

    def fasta(self, name: str, sequences: Iterator[str] | list[str]) -> Path:
        with (path := self.work / name).open("w") as stream:
            stream.writelines(f">s{k}\n{text}\n" for k, text in enumerate(sequences))
        return path

    def text(self, name: str) -> str:
        genome = self.unpacked(f"{name}.train.fa")
        return "".join(decode(codes) for _, codes in read_genome(genome))

    def predict(self) -> None:
        for name in (*SPECIES, "pombe"):
            text = self.text(name)
            small = self.fasta("small.fa", [text[2_000_000:2_010_000]])
            start_up = self.scan(small, name).cpu
            copies = [text] * -(-SCAN_BASES // len(text))
            genome, bases = self.fasta("copies.fa", copies), len(text) * len(copies)
            one, two = (self.scan(genome, name, threads) for threads in (1, 2))
            print(
                f"{name}, {bases / 1e6:.0f} Mb: {one}; {bases / 1e6 / one.cpu:.1f} Mb "
                f"a CPU-s; {one.wall / two.wall:.2f}x from two threads"
            )
            if self.args.genesplicer:
                peer = self.genesplicer("".join(copies))
                print(
                    f"  GeneSplicer: {peer:.2f} CPU-s, {peer / one.cpu:.2f}x ours, or "
                    f"{peer / (one.cpu - start_up):.2f}x without our {start_up:.2f}"
                )

    def genesplicer(self, text: str) -> float:
        """Give it its best case: one line that fits its buffer, and no start-up."""
        (program, model), size = self.args.genesplicer, 990_000

        def run(part: str) -> float:
            return cost(program, self.fasta("part.fa", [part]), model).cpu

        start_up = min(run(text[5 * size :][:2000]) for _ in range(REPEATS))
        return sum(
            run(text[k : k + size]) - start_up for k in range(0, len(text), size)
        )

    def train(self) -> None:
        total = peer = 0.0
        for name in SPECIES:
            genome, genes = (
                self.unpacked(f"{name}.train.{kind}") for kind in ("fa", "gff3")
            )
            files = "--genome", genome, "--annotation", genes
            run = ours("train", *files, "--threads", 1, "-o", self.work / "model.npz")
            total += run.cpu
            print(f"train {name}: {run}")
            if program := self.args.minisplice:
                bed, cases = self.work / "genes.bed", self.work / "cases.txt"
                write_transcripts(bed, ingest(genome, genes))
                seconds = cost(program, "gentrain", bed, genome, output=cases).cpu
                seconds += cost(
                    program, "train", "-t1", "-o", self.work / "net", cases
                ).cpu
                peer += seconds
                print(f"minisplice {name}: {seconds:.0f} CPU-s")
        print(f"in all {total:.0f} CPU-s; minisplice takes {peer / total:.1f}x that")

    def shapes(self) -> None:
        text = self.text("human")[:SCAN_BASES]
        small = self.fasta("small.fa", [text[5_000_000:5_010_000]])
        print("--help:", min(ours("--help") for _ in range(REPEATS)))
        print("10 kb, warm:", self.scan(small))
        with tempfile.TemporaryDirectory() as cache:
            print("10 kb, cold:", self.scan(small, repeats=1, NUMBA_CACHE_DIR=cache))
        print("API, ms a call:", *(self.api_call(small, k) for k in (True, False)))
        pieces = (text[k : k + 1000] for k in range(0, len(text), 1000))
        print("100 Mb in one:", self.scan(self.fasta("shape.fa", [text])))
        print("100 Mb in 1 kb contigs:", self.scan(self.fasta("shape.fa", pieces)))
        for unit in ("GTAG", "TTTTCTCCCTGCAGGTGGAGAAGCAGGTAAGT"):
            for size in (5, 10):
                genome = self.fasta("shape.fa", [unit * (size * 10**6 // len(unit))])
                print(f"{size} Mb of {unit}:", self.scan(genome, repeats=1))

    def api_call(self, genome: Path, by_name: bool) -> str:
        model = "human" if by_name else splicecombo.load_model("human")
        exon = decode(next(read_genome(genome)).codes[:300])
        times = repeat(lambda: list(splicecombo.predict(exon, model)), number=100)
        return f"{10 * min(times):.1f}"

    def commands(self) -> None:
        """Time the other commands, and the Python API, on a small and a large input."""
        for stem in (DEMO / "train", self.args.data / "genomes" / "human.test"):
            genome, file = ("--genome", f"{stem}.fa.gz"), self.work.joinpath
            known, one = ("--transcripts", file("known.bed")), ("--threads", 1)
            model = "--model", file("refine")
            ours("ingest", *genome, "--annotation", f"{stem}.gff3.gz", "-o", known[1])
            for command, *options in (
                ("extract", *genome, *known, *one),
                ("pca", file("extract"), *one),
                ("cbr", file("pca"), *one),
                ("svm", file("cbr"), *one),
                ("refine", file("svm"), *genome, *known, *one),
                ("predict", *genome, *model, *one),
                ("explain", *genome, *model, "--sites", file("predict"), *one),
                ("info", file("refine")),
            ):
                print(
                    f"{stem.name} {command}:",
                    ours(command, *options, "-o", file(command)),
                )
            script = "import splicecombo as s, sys; list(s.predict(*sys.argv[1:]))"
            print(
                f"{stem.name} API predict:",
                cost(sys.executable, "-c", script, genome[1], model[1]),
            )

    def large(self) -> None:
        """Build 3 Gb from copies of the human regions, with a 250 Mb chromosome."""
        contigs = {name: decode(codes) for name, codes in read_genome(self.human)}
        genes = ingest(self.human, self.unpacked("human.train.gff3"))
        first, second = contigs
        layouts = [[first, first, first, second]] + [[first, second]] * 25
        moved = []
        for number, layout in enumerate(layouts):
            shift = 0
            for name in layout:
                moved += [
                    t._replace(
                        contig=f"s{number}",
                        exons=tuple((a + shift, b + shift) for a, b in t.exons),
                        cds=t.cds and (t.cds[0] + shift, t.cds[1] + shift),
                    )
                    for t in genes
                    if t.contig == name
                ]
                shift += len(contigs[name])
        write_transcripts(known := self.work / "large.bed", moved)
        genome = self.fasta(
            "large.fa", ("".join(map(contigs.get, layout)) for layout in layouts)
        )
        os.sync()  # or writing it out would take a core from the runs
        print(f"{genome.stat().st_size / 1e9:.2f} Gb")
        for threads in (1, 2):
            print(
                f"predict, {threads} thread(s):",
                self.scan(genome, threads=threads, repeats=1),
            )
        options = "--genome", genome, "--threads", 2, "-o", self.work / "result"
        print("introns, 2 threads:", ours("introns", "--model", "human", *options))
        print("train, 2 threads:", ours("train", "--annotation", known, *options))
        genome.unlink()

    def bare(self) -> None:
        """Learn from 1 Gb alone: Arabidopsis, with a tenth of each copy changed."""
        codes, random = encode(self.text("arabidopsis")), np.random.default_rng(0)

        def copy() -> str:
            changed = random.random(len(codes)) < 0.1
            return decode(np.where(changed, random.permutation(codes), codes))

        genome = self.fasta("large.fa", (copy() for _ in range(10**9 // len(codes))))
        options = "--genome", genome, "--threads", 2, "-o", self.work / "result"
        print("train, 2 threads:", ours("train", *options))
        genome.unlink()


if __name__ == "__main__":
    parts = ["predict", "train", "shapes", "commands", "large", "bare"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("parts", nargs="*", default=parts, help=", ".join(parts))
    parser.add_argument("--genesplicer", nargs=2, metavar=("PROGRAM", "HUMAN_MODEL"))
    parser.add_argument("--minisplice", metavar="PROGRAM")
    args = parser.parse_args()
    args.work.mkdir(exist_ok=True)
    bench = Bench(args)
    for part in args.parts:
        getattr(bench, part)()

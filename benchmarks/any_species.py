"""Measure learning without labels, from partial ones, and the choice of a model.

    python benchmarks/any_species.py DATA WORK [PART ...]

It prints the tables of docs/new-species.md.
"""

import argparse
import random
import time
from collections import Counter
from pathlib import Path

from accuracy import Species, pair, row

import splicecombo
from splicecombo.core.dna import UNKNOWN, Contig
from splicecombo.core.regions import merge_spans, within
from splicecombo.evidence.ingest import ingest
from splicecombo.formats.annotations.bed import write_transcripts
from splicecombo.formats.genomes.reader import read_genome
from splicecombo.scan.fit import Glance, built_in_models

COMPACT = ("pombe", "plasmodium", "worm", "arabidopsis", "fly")
SHARES = (0.1, 0.4, 0.7)
MEGABASE = 1_000_000


def report(species: Species, label: str, annotation: Path | None, *cells: str) -> None:
    started = time.process_time()
    model = splicecombo.train(species.train[0], annotation)
    seconds = f"{time.process_time() - started:.0f}"
    model.save(species.work / f"{species.name}.{label}.npz")
    metrics, covered = species.measure(model), model.card.get("completeness", 0)
    figures = pair(metrics), pair(metrics, "calibration_gap")
    row(species.name, *cells, f"{covered:.0%}", *figures, seconds)


def no_labels(data: Path, work: Path, names: list[str]) -> None:
    for name in names or COMPACT:
        report(Species(data, work, name), "no-labels", None)


def partial_labels(data: Path, work: Path, names: list[str]) -> None:
    """Keep a random share of the genes, as gene models or as junctions."""
    for species in (Species(data, work, n) for n in names or ("arabidopsis", "fly")):
        transcripts = ingest(*species.train)
        for share in SHARES:
            known = some_genes(transcripts, share)
            write_transcripts(models := work / "some.bed", known)
            introns = {(t.contig, *i, t.strand) for t in known for i in t.introns}
            (junctions := work / "SJ.out.tab").write_text(
                "".join(
                    f"{contig}\t{a + 1}\t{b}\t{1 + (strand == '-')}\t0\t0\t9\t0\t30\n"
                    for contig, a, b, strand in sorted(introns)
                )
            )
            for kind, file in (("genes", models), ("junctions", junctions)):
                report(species, f"{share}-{kind}", file, f"{share:.0%}, {kind}")


def some_genes(transcripts: list, share: float) -> list:
    """A gene is a run of overlapping transcripts on one strand."""
    draw, kept = random.Random(0), []
    for key in sorted({(t.contig, t.strand) for t in transcripts}):
        own = [t for t in transcripts if (t.contig, t.strand) == key]
        genes = merge_spans((t.exons[0][0], t.exons[-1][1]) for t in own)
        chosen = [gene for gene in genes if draw.random() < share]
        inside = within(chosen, [t.exons[0][0] for t in own])
        kept += [t for t, keep in zip(own, inside, strict=True) if keep]
    return kept


def choices(data: Path, work: Path, names: list[str]) -> None:
    """For each megabase, which model fits; and which would without the species' own.

    A question mark is on a last resort.
    """
    for name in names or (*COMPACT, "human"):
        others = [model for model in built_in_models() if model.name != name]
        own, foreign = Counter(), Counter()
        for file in sorted(data.glob(f"genomes/{name}[._]*fa.gz")):
            for contig in read_genome(file):
                codes = contig.codes[contig.codes != UNKNOWN]
                for start in range(0, len(codes) - MEGABASE + 1, MEGABASE):
                    glance = Glance([Contig("", codes[start : start + MEGABASE])])
                    chosen = glance.best(built_in_models())
                    last = chosen or glance.last_resort(built_in_models())
                    own[getattr(last, "name", "none") + "?" * (not chosen)] += 1
                    foreign[getattr(glance.best(others), "name", "none")] += 1
        row(name, dict(own), dict(foreign))


PARTS = {part.__name__: part for part in (no_labels, partial_labels, choices)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("parts", nargs="*", default=PARTS, help=", ".join(PARTS))
    parser.add_argument("--species", nargs="+", default=[])
    args = parser.parse_args()
    args.work.mkdir(exist_ok=True)
    for part in args.parts:
        print(f"\n{part}")
        PARTS[part](args.data, args.work, args.species)

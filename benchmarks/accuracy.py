"""Measure accuracy on the test regions, and print the tables of docs/accuracy.md.

    python benchmarks/accuracy.py DATA WORK [PART ...] [--species NAME ...]

DATA/genomes holds NAME.{train,test}.{fa,gff3}.gz and human_chr19.{fa,gff3}.gz.
Train-only models are kept in WORK, so that others can use them again.
"""

import argparse
import random
import tempfile
from itertools import accumulate
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score

import splicecombo
from splicecombo.core.sites import SITE_TYPES
from splicecombo.evidence.ingest import ingest
from splicecombo.formats.annotations.bed import write_transcripts
from splicecombo.formats.genomes.reader import read_genome
from splicecombo.model.settings import Settings
from splicecombo.scan.genome import scan_genome
from splicecombo.scan.windows import window_probabilities
from splicecombo.training.extract import extract_windows
from splicecombo.training.labels import label_genome

SPECIES = ("arabidopsis", "fly", "human")
ABLATIONS = {
    "No CBR weights": {"learn_weights": False},
    "No case clusters": {"cluster": False},
    "No PCA": {"rotate": False},
    "Another seed": {"seed": 1},
}
INTRONS = (100, 300, 1000, 3000)
FRAGMENTS = (20_000, 5000, 1500, 600)
GAP = 400


class Species:
    """One species' files, and the models trained on them."""

    def __init__(self, data: Path, work: Path, name: str) -> None:
        self.name, self.work = name, work
        self.train, self.test = (
            [data / "genomes" / f"{name}.{part}.{kind}.gz" for kind in ("fa", "gff3")]
            for part in ("train", "test")
        )
        self.first_train = self.train
        if name == "human":
            self.train = [work / path.name for path in self.first_train]
            for first, both in zip(self.first_train, self.train, strict=True):
                more = first.with_name(first.name.replace(".train", "_chr19"))
                both.write_bytes(first.read_bytes() + more.read_bytes())

    def model(
        self, label: str = "default", files: list[Path] | None = None, **options
    ) -> splicecombo.Model:
        path = self.work / f"{self.name}.{label.lower().replace(' ', '-')}.npz"
        if not path.exists():
            splicecombo.train(*files or self.train, **options).save(path)
        return splicecombo.load_model(path)

    def measure(self, model: splicecombo.Model, contigs=None, **options) -> dict:
        contigs = contigs or read_genome(self.test[0])
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "sites.tsv"
            sites = scan_genome(model, contigs, min_probability=0, **options)
            splicecombo.write_sites(path, sites, model)
            return splicecombo.evaluate(*self.test, path).metrics


def pair(metrics: dict, name: str = "average_precision") -> str:
    values = (metrics[site_type][name] for site_type in SITE_TYPES)
    return " / ".join(
        "-" if v is None else f"{v:.3f}".removeprefix("0") for v in values
    )


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def headline(species: list[Species]) -> None:
    results = [s.measure(s.model()) for s in species]
    for name in (
        "average_precision",
        "top_k",
        "precision",
        "sensitivity",
        "calibration_gap",
    ):
        row(name, *(pair(metrics, name) for metrics in results))
    for group in ("gc_donor", "at_donor", "ac_acceptor"):
        found = (metrics[group] for metrics in results)
        row(group, *(f"{m['average_precision']} of {m['true_sites']}" for m in found))
    local = [s.measure(s.model(), context=False) for s in species]
    for name in ("average_precision", "calibration_gap"):
        row(f"{name}, no context", *(pair(metrics, name) for metrics in local))


def ablation(species: list[Species]) -> None:
    for label, options in ABLATIONS.items():
        row(label, *(pair(s.measure(s.model(label, **options))) for s in species))


def learning_curve(species: list[Species]) -> None:
    """Train on transcripts drawn at random; the rest of the genome is unannotated."""
    for introns in INTRONS:
        cells = []
        for s in species:
            spliced = [t for t in ingest(*s.first_train) if t.introns]
            random.Random(0).shuffle(spliced)
            seen = accumulate(
                ({(t.contig, i) for i in t.introns} for t in spliced), set.union
            )
            count = next(k for k, found in enumerate(seen, 1) if len(found) >= introns)
            write_transcripts(
                known := s.work / f"{s.name}.{introns}.bed", spliced[:count]
            )
            cells.append(
                pair(s.measure(s.model(str(introns), [s.first_train[0], known])))
            )
        row(introns, *cells)


def without_chr19(species: list[Species]) -> None:
    for s in species:
        if s.train != s.first_train:
            row(s.name, pair(s.measure(s.model("without-chr19", s.first_train))))


def short_input(species: list[Species]) -> None:
    """Score true test sites, and 100 times as many false ones, with 100-nt flanks."""
    for s in species:
        sample = extract_windows(
            s.test[0],
            label_genome(
                s.test[0], ingest(*s.test), Settings(flanks=(100, 100), false_ratio=100)
            ),
        )
        narrow = s.model("flanks-100", sampling={"flanks": (100, 100)}, context=False)
        cells = []
        for model in (s.model(), narrow):
            metrics = {
                site_type: {
                    "average_precision": average_precision_score(
                        w.labels,
                        window_probabilities(model, w),
                        sample_weight=w.weights,
                    )
                }
                for site_type, w in sample.windows.items()
            }
            cells.append(pair(metrics))
        row(s.name, *cells)


def fragments(species: list[Species]) -> None:
    """Break the test regions with gaps; recall counts the share of bases left."""
    for size in FRAGMENTS:
        cells = []
        for s in species:
            contigs = list(read_genome(s.test[0]))
            for contig in contigs:
                contig.codes[np.arange(len(contig.codes)) % (size + GAP) >= size] = 4
            metrics, left = s.measure(s.model(), contigs), size / (size + GAP)
            for site_type in SITE_TYPES:
                metrics[site_type]["average_precision"] /= left
            cells.append(f"{pair(metrics)} ({pair(metrics, 'calibration_gap')})")
        row(size, *cells)


PARTS = {
    f.__name__: f
    for f in (headline, short_input, fragments, learning_curve, without_chr19, ablation)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("parts", nargs="*", default=PARTS, help=", ".join(PARTS))
    parser.add_argument("--species", nargs="+", default=SPECIES)
    args = parser.parse_args()
    args.work.mkdir(exist_ok=True)
    for part in args.parts:
        print(f"\n{part}: {', '.join(args.species)}")
        PARTS[part]([Species(args.data, args.work, name) for name in args.species])

"""Rebuild the built-in models.

    python benchmarks/build_models.py DATA WORK

Each learns from its species' train and test regions together. The accuracy on its card
is that of the train-only model, which accuracy.py keeps in WORK.
"""

import argparse
import tempfile
from pathlib import Path

from accuracy import Species, pair

import splicecombo

MODELS = Path(__file__).parents[1] / "splicecombo" / "models"
ABOUT = {
    "arabidopsis": {
        "Species": "Arabidopsis thaliana, chromosome 1",
        "Credit": "Assembly TAIR10.1; genes by TAIR and Araport, through NCBI RefSeq "
        "(GCF_000001735.4).",
    },
    "fly": {
        "Species": "Drosophila melanogaster, chromosome arm 2R",
        "Credit": "Assembly dm3 by the BDGP and FlyBase; RefSeq genes through UCSC.",
    },
    "human": {
        "Species": "Homo sapiens, chromosome 20 and the first 70 Mb of X",
        "Credit": "Assembly GRCh37 by the Genome Reference Consortium; RefSeq genes "
        "through UCSC.",
    },
}
LIMITS = (
    "Learnt from a small part of one genome. It gives the chance that a site is "
    "annotated there, so rare isoforms and noncoding genes score low. GT, GC and AG "
    "sites only. Not validated on other species, or for the effects of variants."
)


def build(species: Species) -> None:
    accuracy = (
        f"Average precision {pair(species.measure(species.model()))} (donor / "
        "acceptor) on the last region trained on, from a model made without it."
    )
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder) / name for name in ("genome.fa.gz", "genes.gff3.gz")]
        for file, *parts in zip(files, species.train, species.test, strict=True):
            file.write_bytes(b"".join(part.read_bytes() for part in parts))
        model = splicecombo.train(*files)
    model.notes["about"] = ABOUT[species.name] | {
        "Accuracy": accuracy,
        "Limits": LIMITS,
    }
    model.save(MODELS / f"{species.name}.npz")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    args = parser.parse_args()
    args.work.mkdir(exist_ok=True)
    for name in ABOUT:
        build(Species(args.data, args.work, name))

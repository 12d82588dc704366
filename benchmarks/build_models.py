"""Rebuild the built-in models.

    python benchmarks/build_models.py DATA WORK [NAME ...]

Each learns from all of its species' regions. The accuracy on its card is that of a
model made without the test region, which accuracy.py keeps in WORK.
"""

import argparse
import re
import tempfile
from itertools import groupby
from pathlib import Path

import numpy as np
from accuracy import Species, pair

import splicecombo
from splicecombo.core.regions import merge_spans
from splicecombo.model.built_in import FOLDER

ABOUT = {
    "arabidopsis": (
        "Arabidopsis thaliana, chromosome 1",
        "Assembly TAIR10.1; genes by TAIR and Araport, through NCBI RefSeq "
        "(GCF_000001735.4).",
    ),
    "fly": (
        "Drosophila melanogaster, chromosome arm 2R",
        "Assembly dm3 by the BDGP and FlyBase; RefSeq genes through UCSC.",
    ),
    "human": (
        "Homo sapiens, chromosomes 19 and 20 and the first 70 Mb of X",
        "Assemblies GRCh38 (19) and GRCh37 (20, X) by the Genome Reference "
        "Consortium; RefSeq genes through UCSC.",
    ),
    "plasmodium": (
        "Plasmodium falciparum 3D7, all 14 chromosomes; coding exons only",
        "Assembly by the Sanger Institute; genes by GeneDB.",
    ),
    "pombe": (
        "Schizosaccharomyces pombe, all three chromosomes",
        "Assembly ASM294v3 and genes by PomBase, through NCBI (GCF_000002945.2).",
    ),
    "worm": (
        "Caenorhabditis elegans, chromosome III; coding genes only",
        "Assembly ce10 by WormBase, through UCSC; genes from WormBase WS245.",
    ),
}
LIMITS = (
    "Learnt from one genome, or a part of it. It gives the chance that a site is "
    "annotated there, so rare isoforms and noncoding genes score low. Not validated on "
    "other species."
)


def place(name: str) -> tuple[str, int]:
    """Return the chromosome and the start of a region such as chr1_22M."""
    if part := re.fullmatch(r"(.+)_([\d.]+)M", name):
        return part[1], round(float(part[2]) * 1e6)
    return name, 0


def on_chromosomes(model: splicecombo.Model) -> splicecombo.Model:
    """Give the training regions and the cases their real coordinates."""
    scope, sites = model.settings.scope, {}
    moved = sorted(
        (name, start + shift, end + shift)
        for region, start, end in scope.spans
        for name, shift in [place(region)]
    )
    spans = [
        [name, *span]
        for name, parts in groupby(moved, lambda part: part[0])
        for span in merge_spans(part[1:] for part in parts)
    ]
    for site_type, part in model.sites.items():
        names, shifts = zip(*map(place, part.cases.names), strict=True)
        offset = part.cases.offset + np.array(shifts)[part.cases.source]
        cases = part.cases._replace(names=list(names), offset=offset)
        sites[site_type] = part._replace(cases=cases)
    settings = model.settings._replace(scope=scope._replace(spans=spans))
    return model._replace(settings=settings, sites=sites)


def build(data: Path, work: Path, name: str) -> None:
    species = Species(data, work, name)
    accuracy = (
        f"Average precision {pair(species.measure(species.model()))} (donor / "
        "acceptor) on a test region, from a model made without it."
    )
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder) / f"all.{kind}.gz" for kind in ("fa", "gff3")]
        for file in files:
            parts = sorted(data.glob(f"genomes/{name}[._]*{file.name[3:]}"))
            file.write_bytes(b"".join(part.read_bytes() for part in parts))
        model = on_chromosomes(splicecombo.train(*files))
    facts = (*ABOUT[name], accuracy, LIMITS)
    keys = "Species", "Credit", "Accuracy", "Limits"
    model.notes["about"] = dict(zip(keys, facts, strict=True))
    model.save(FOLDER / f"{name}.npz")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("names", nargs="*", default=ABOUT)
    args = parser.parse_args()
    args.work.mkdir(exist_ok=True)
    for name in args.names:
        build(args.data, args.work, name)

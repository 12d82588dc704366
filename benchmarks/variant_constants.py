"""Cross-validate the choice of the variant score's constants, by gene.

    python benchmarks/variant_constants.py FOLDER

Settings are drawn at random from wide ranges. Each third of the genes is scored with
the setting that is best on the others, by mean average precision over the sets.
FOLDER is as for variants.py; each of its sequences holds one gene, or a part of one.
"""

import argparse
import csv
import gzip
import os
import shutil
import tempfile
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score

from splicecombo import score_variants

SETS = "clinical", "deep_intronic", "mfass"
DRAWS, FOLDS = 30, 3
RANGES = {
    "usage.OWN": (0.5, 1.3),
    "usage.PARTNER": (0.4, 1.2),
    "usage.INTERCEPT": (-7, -2),
    "usage.HANDICAP": (2, 7),
    "usage.ANNOTATED_PARTNER": (0.2, 3),
    "effects.SURE_USAGE": (0.4, 1),
    "strength.LOCAL_SHARE": (0.2, 0.9),
    "strength.EXON_WORDS": (-0.7, 0),
    "strength.INTRON_WORDS": (0, 0.8),
}


def score(folder: Path, values: np.ndarray) -> list[np.ndarray]:
    """Return each set's scores, labels and folds. Kernels keep the first constants."""
    for name, value in zip(RANGES, values.tolist(), strict=True):
        module, constant = name.split(".")
        setattr(import_module(f"splicecombo.variants.{module}"), constant, value)
    results = []
    for name in SETS:
        genome, vcf, genes = (folder / f"{name}.{e}.gz" for e in ("fa", "vcf", "gff3"))
        with gzip.open(folder / f"{name}.truth.tsv.gz", "rt") as file:
            rows = csv.DictReader(file, delimiter="\t")
            labels = {row["id"]: int(row["label"]) for row in rows}
        best, contigs = dict.fromkeys(labels, 0.0), dict.fromkeys(labels, "")
        for row in score_variants(genome, vcf, "human", genes):
            best[row["id"]] = max(best[row["id"]], row["score"] or 0)
            contigs[row["id"]] = row["contig"]
        folds = np.unique(list(contigs.values()), return_inverse=True)[1] % FOLDS
        results.append(np.array([list(best.values()), list(labels.values()), folds]))
    return results


def precision(table: np.ndarray, without: int = -1) -> float:
    scores, labels, _ = table[:, table[2] != without]
    return average_precision_score(labels, scores)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder, runs = parser.parse_args().folder, []
    low, high = np.transpose(list(RANGES.values()))
    with tempfile.TemporaryDirectory() as cache:
        os.environ["NUMBA_CACHE_DIR"] = cache
        for values in np.random.default_rng(0).uniform(low, high, (DRAWS, len(low))):
            with get_context("spawn").Pool(1) as pool:
                runs.append(pool.apply(score, (folder, values)))
            for compiled in Path(cache).glob("variants_*"):
                shutil.rmtree(compiled)
    chosen = [
        max(runs, key=lambda run: sum(precision(table, fold) for table in run))
        for fold in range(FOLDS)
    ]
    for k, name in enumerate(SETS):
        parts = [run[k][:, run[k][2] == fold] for fold, run in enumerate(chosen)]
        spread = np.percentile([precision(run[k]) for run in runs], [0, 50, 100])
        print(f"{name}: {precision(np.hstack(parts)):.3f}; draws {spread.round(3)}")

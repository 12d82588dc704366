"""Try two further uses of the cases, for docs/accuracy.md.

    python benchmarks/case_reasoning.py DATA WORK

The SVM is fitted on three folds of the human training windows, and ranks the fourth.
"""

import argparse
from pathlib import Path

import numpy as np
from accuracy import Species, pair, row
from sklearn.base import clone
from sklearn.cluster import KMeans
from sklearn.metrics import average_precision_score
from sklearn.neighbors import KNeighborsRegressor

from splicecombo.core.windows import FOLDS
from splicecombo.evidence.ingest import ingest
from splicecombo.model.settings import Settings
from splicecombo.stages.pipeline import case_costs
from splicecombo.training.extract import extract_windows
from splicecombo.training.labels import label_genome
from splicecombo.training.stage_file import Part
from splicecombo.training.steps import run_cbr, run_pca

NEAREST = 30


def variants(part: Part) -> dict[str, float]:
    windows, cases = part.windows, part.stages.cbr.transform(part.features)
    true, folds = windows.labels, windows.loci % FOLDS
    costs, held = case_costs(true, windows.weights), folds == 0

    def svm(features: np.ndarray, rows: np.ndarray) -> np.ndarray:
        fitted = clone(part.stages.classifier)
        fitted.fit(features[rows], true[rows], sample_weight=costs[rows])
        return fitted.decision_function(features)

    vote = np.empty(len(true))
    for fold in range(FOLDS):
        rows = ~held & (folds != fold)
        voter = KNeighborsRegressor(NEAREST).fit(cases[rows], true[rows])
        vote[folds == fold] = voter.predict(cases[folds == fold])

    # Undo the rotation, to find the G+C of each segment.
    original = np.linalg.lstsq(part.stages.pca.projection_.T, part.features.T)[0]
    composition = part.stages.encoder.local_features().rows["composition"]
    rich = KMeans(2, random_state=0).fit_predict(original[composition][::4].T) == 1
    scores = {
        "The SVM": svm(cases, ~held),
        "With a vote": svm(np.c_[cases, (vote - vote.mean()) / vote.std()], ~held),
        "By G+C": np.where(rich, svm(cases, ~held & rich), svm(cases, ~held & ~rich)),
    }
    weights = windows.weights[held]
    return {
        name: average_precision_score(true[held], score[held], sample_weight=weights)
        for name, score in scores.items()
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    args = parser.parse_args()
    args.work.mkdir(exist_ok=True)
    files = Species(args.data, args.work, "human").train
    labels = label_genome(files[0], ingest(*files), Settings())
    parts = run_cbr(run_pca(extract_windows(files[0], labels))).parts
    found = {site_type: variants(part) for site_type, part in parts.items()}
    for name in found["donor"]:
        row(name, pair(found, name))

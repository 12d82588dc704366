"""Fit the weights of the pair score, on training regions alone.

    python benchmarks/junction_weights.py DATA WORK

Each species' model learns from one part of its train regions, and is kept in WORK. The
weights are fitted on the rest: on Arabidopsis's RNA-seq junctions there, and for all
three species on annotated introns, skipped exons, chimeras and random pairs.
"""

import argparse
from pathlib import Path

import numpy as np
from junction_sets import Junction, annotated, chimeras, decoys, skipping
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.metrics import roc_auc_score

import splicecombo
from splicecombo.analysis.pair_score import CUTOFF, Terms, score_pairs, support
from splicecombo.evidence.ingest import ingest
from splicecombo.formats.annotations.junction_file import read_junctions
from splicecombo.formats.genomes.reader import read_genome
from splicecombo.scan.junctions import scan_junctions

# The regions to learn from; then the contig to fit on, and where on it to start.
SPLITS = {
    "arabidopsis": ("chr1_00M", "chr1_10M", 0),
    "fly": ("chr2R_00M", "chr2R_08M", 0),
    "human": ("chrX_00M,chr20_00M:1-15000000", "chr20_00M", 15_000_000),
}
SHIFT, END = 10_000_000, 22_000_000


def aligned(data: Path) -> tuple[list[Junction], np.ndarray]:
    rows = read_junctions(data / "junctions" / "arabidopsis.varus.gff.gz")
    own = (rows.start > SHIFT) & (rows.end < END)
    columns = rows.start[own] - SHIFT, rows.end[own] - SHIFT, rows.strand[own]
    listed = zip(*(column.tolist() for column in columns), strict=True)
    return [("chr1_10M", *row) for row in listed], rows.reads[own]


def cases(data: Path, work: Path, species: str) -> dict[str, np.ndarray]:
    """Return each set's rows: the terms, that for the reads, a label and a weight."""
    learnt, name, start = SPLITS[species]
    files = [data / "genomes" / f"{species}.train.{e}.gz" for e in ("fa", "gff3")]
    if not (path := work / f"{species}.val.npz").exists():
        splicecombo.train(*files, regions=learnt).save(path)
    model = splicecombo.load_model(path)
    contig = next(each for each in read_genome(files[0]) if each.name == name)
    known = [t for t in ingest([contig], files[1]) if t.exons[0][0] >= start]
    true, random = annotated(known), np.random.default_rng(0)
    real, reads = aligned(data)
    if species == "arabidopsis":
        labels = np.array(list(map(set(true).__contains__, real)))
        sets = {"aligned": (real, reads, labels, len(real))}
    else:
        sets = {}
    # Made-up true junctions get the reads of a shallow library.
    for kind, some, mass in (("annotated", true, 1000), ("skip", skipping(known), 50)):
        sets[kind] = some, 1 + random.choice(reads[reads > 3], len(some)) // 7, 1, mass
    for span in ((20_000, 100_000), (100_000, 1_000_000)):
        sets[f"chimeras from {span[0]:,}"] = chimeras(known, 500, *span), 1, 0, 200
    lengths = random.choice([end - start for _, start, end, _ in true], 500)
    sets["random"] = decoys(contig, lengths), 1, 0, 500

    _, *spans, strand = zip(*(j for s in sets.values() for j in s[0]), strict=True)
    evidence = scan_junctions(model, [contig], lambda _: 0, np.array(spans))
    pairs = score_pairs(model, evidence, np.array(spans), np.array(strand) == "-")
    sizes = np.cumsum([len(some) for some, *_ in sets.values()])
    return {
        f"{species}, {kind}": np.column_stack(
            np.broadcast_arrays(*terms, support(count), label, mass / len(some))
        )
        for (kind, (some, count, label, mass)), terms in zip(
            sets.items(), np.split(np.array(pairs.terms), sizes[:-1], 1), strict=True
        )
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    args = parser.parse_args()
    args.work.mkdir(exist_ok=True)
    sets = {k: v for s in SPLITS for k, v in cases(args.data, args.work, s).items()}
    rows = np.concatenate(list(sets.values()))

    def log_odds(weights: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return rows[:, :-3] @ weights[:-1] + weights[-1] + rows[:, -3]

    def loss(weights: np.ndarray) -> float:
        found = log_odds(weights, rows)
        return np.average(np.logaddexp(0, found) - rows[:, -2] * found, 0, rows[:, -1])

    names = *Terms._fields, "intercept"
    weights = minimize(loss, np.zeros(len(names)), tol=1e-7).x
    for name, weight in zip(names, weights, strict=True):
        print(f"{name}\t{weight:.2f}")
    for name, own in sets.items():
        score, label = expit(log_odds(weights, own)), own[:, -2]
        kept = (f"{np.mean(score[label == k] >= CUTOFF):.1%}" for k in np.unique(label))
        print(f"{name}: keeps {' and '.join(kept)}", end="")
        print(f"; auROC {roc_auc_score(label, score):.4f}" if np.ptp(label) else "")


if __name__ == "__main__":
    main()

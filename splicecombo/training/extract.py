"""Cut labelled windows from a genome."""

import logging
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from splicecombo.core.dna import Contig
from splicecombo.core.genetic_code import STANDARD
from splicecombo.core.sites import SITE_TYPES
from splicecombo.core.strand import Strand
from splicecombo.core.windows import FOLDS, Windows
from splicecombo.core.words import NO_WORD, WORD
from splicecombo.formats.genomes.reader import read_genome
from splicecombo.local.gate_fit import GATE_BLOCKS
from splicecombo.stages.local_encoder import LocalEncoder
from splicecombo.stages.methods import DEFAULT_METHOD, METHODS
from splicecombo.training.codons import count_codon_pairs
from splicecombo.training.labels import Labels
from splicecombo.training.window_sampling import MAX_TRUE, Plan, sample_windows
from splicecombo.training.windows_file import WindowSet

log = logging.getLogger(__name__)

PRESET_FALSE_RATIO = 10.0
_FEWEST_FALSE = 30_000
_MOST_FALSE = (120_000, 240_000)
_HARD_SHARE = 0.01
"""Of all candidates: a large genome has more kinds of false site to learn from."""
_HARD_RATIO = 16
_PILOT_FALSE = 40_000
_PILOT_FLANK = 96
_MIN_CODONS = 5_000


def extract_windows(
    genome: Path,
    labels: Labels,
    site_type: str | None = None,
    threads: int = 1,
) -> WindowSet:
    """Return the true sites and a weighted sample of the false ones.

    With a `false_ratio`, and for the papers' methods, the sample is uniform and has GT
    and AG sites only. Otherwise a pilot model steers it toward hard cases.
    """
    settings, ratio = labels.settings, labels.settings.false_ratio
    types = SITE_TYPES if site_type is None else (site_type,)
    flanks: Any = settings.flanks
    shapes = {t: flanks or METHODS[settings.method].flanks[t] for t in types}
    if ratio is None and settings.method != DEFAULT_METHOD:
        settings = settings._replace(false_ratio=(ratio := PRESET_FALSE_RATIO))
    sample = partial(sample_windows, seed=settings.seed, threads=threads)
    if ratio is not None:
        most = {t: round(ratio * min(labels.count(t), MAX_TRUE)) + 1 for t in types}
        plans = {t: Plan(shapes[t], most[t], False) for t in types}
        return WindowSet(
            sample(read_genome(genome), plans, labels, ratio=ratio), settings
        )

    plans, codon_counts = _plan_hard_sample(genome, shapes, labels, threads)
    windows = sample(read_genome(genome), plans, labels)
    return WindowSet(windows, settings, codon_counts)


def log_windows(windows: Mapping[str, Windows]) -> None:
    """Summarise the stage."""
    for site_type, part in windows.items():
        counts = []
        for name, rows in (("true", part.labels), ("false", ~part.labels)):
            total = round(part.weights[rows].sum())
            sampled = f" (of about {total:,})" if total > rows.sum() else ""
            counts.append(f"{rows.sum():,} {name}{sampled}")
        gc = int(part.is_gc[part.labels].sum())
        log.info(
            f"{site_type.title()} windows of {part.codes.shape[1]} nt: "
            + ", ".join(counts)
            + (f"; {gc:,} true ones are GC" if gc else "")
        )


def _plan_hard_sample(
    genome: Path,
    shapes: Mapping[str, tuple[int, int]],
    labels: Labels,
    threads: int,
) -> tuple[dict[str, Plan], np.ndarray | None]:
    """Fit pilot gates on a uniform sample, counting codon pairs on the same pass."""
    seed, code = labels.settings.seed, labels.settings.genetic_code or STANDARD
    narrow = {
        site_type: Plan(
            (min(up, _PILOT_FLANK), min(down, _PILOT_FLANK)), _PILOT_FALSE, True
        )
        for site_type, (up, down) in shapes.items()
    }
    pairs = np.zeros((FOLDS, NO_WORD + 1))
    contigs = map(partial(_counting, labels, code, pairs), read_genome(genome))
    pilot = sample_windows(contigs, narrow, labels, seed=seed, threads=threads)
    codon_counts = None
    if pairs.sum(1).min() >= _MIN_CODONS / FOLDS:
        codon_counts = np.array([pairs, _background(pilot.values())])
    plans = {}
    for site_type, part in pilot.items():
        encoder = LocalEncoder(
            part.junction,
            site_type,
            seed,
            codon_counts,
            code,
            GATE_BLOCKS,
            network=False,
        )
        with threadpool_limits(1):
            gate = encoder.fit(part.codes, part.labels, part.weights, part.loci).gate()
        most = np.clip(_HARD_SHARE * part.weights.sum(), *_MOST_FALSE)
        count = int(np.clip(_HARD_RATIO * part.labels.sum(), _FEWEST_FALSE, most))
        plans[site_type] = Plan(shapes[site_type], count, True, gate.near)
    return plans, codon_counts


def _counting(labels: Labels, code: int, pairs: np.ndarray, contig: Contig) -> Contig:
    count_codon_pairs(contig, labels, code, pairs)
    return contig


def _background(samples: Iterable[Windows]) -> np.ndarray:
    """Count, by fold, the words round a uniform sample of false sites."""
    counts = np.zeros((FOLDS, NO_WORD + 1))
    for windows in samples:
        for fold in range(FOLDS):
            codes = windows.codes[~windows.labels & (windows.loci % FOLDS == fold)]
            words = (
                Strand.of_windows(codes, 0)[0].words[: codes.size].reshape(codes.shape)
            )
            counts[fold] += np.bincount(
                words[:, : 1 - WORD].ravel(), minlength=NO_WORD + 1
            )
    return counts

"""Measure how complete the labels are, and fill in the sites that they miss.

If a share c of the real sites is labelled, a site that is real with probability p is
labelled with probability c * p (Elkan and Noto 2008). The surest sites are all real,
so the share of them that is labelled is c.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit
from sklearn.isotonic import IsotonicRegression

from splicecombo.core.regions import Regions
from splicecombo.core.sites import ACCEPTOR, DONOR
from splicecombo.formats.genomes.reader import read_genome
from splicecombo.model.model import Model
from splicecombo.scan.genome import scan_genome
from splicecombo.training.labels import Key, Labels, Offsets

COMPLETE = 0.92
"""Labels that cover this share of the sites are taken as they are."""
_FLOOR = 0.001
_LIKELY = 0.75
"""The likely sites are the best ones, down to this share of the labelled."""
_SURE = 0.99
"""The share of the surest sites that complete annotations hold."""
_SHARPENING = 2.0
_SPOT_CHECKS, _SPOT = 8, 4_000_000


class Calls(NamedTuple):
    """A model's plausible sites in the labels' scope, in runs of one key."""

    keys: list[Key]
    bounds: np.ndarray
    offset: np.ndarray
    probability: np.ndarray
    strength: np.ndarray
    labelled: np.ndarray

    def completeness(self) -> float:
        """Return the share of the real sites that is labelled.

        The surest sites are the likely ones with the strongest signals. The chain's
        own favourites would not do: it has learnt a little of which genes are known.
        """
        likely = self._likely()
        surest = likely[np.argsort(-self.strength[likely])[: -(-len(likely) // 3)]]
        return min(
            float(self.labelled[surest].sum()) / max(len(surest), 1) / _SURE, 1.0
        )

    def _likely(self) -> np.ndarray:
        order = np.argsort(-self.probability, kind="stable")
        hits = np.cumsum(self.labelled[order])
        return order[: np.searchsorted(hits, _LIKELY * self.labelled.sum()) + 1]

    def chances_if_unlabelled(self) -> np.ndarray:
        """Return the probability that each site is real, given that it has no label."""
        pooled = np.log(self.probability).round(4)
        labelled = IsotonicRegression().fit_transform(pooled, self.labelled)
        # Too high a share would mark down every sure site, and too low a one only mark
        # up the few doubtful ones. So this errs low, by counting all the likely sites.
        share = self.labelled[self._likely()].mean() / _SURE
        real = np.minimum(labelled / max(share, 1e-9), _SURE)
        return np.maximum(real - labelled, 0) / (1 - np.minimum(labelled, _SURE))

    def draw(self, chances: np.ndarray, seed: int) -> Offsets:
        """Call each site true at random, by chances that are sharpened a little.

        A model that learnt from a plain cut-off would be too sure of itself, and one
        that learnt from plain draws, which follow no gene, not sure enough.
        """
        noise = np.random.default_rng(seed).logistic(size=len(chances))
        drawn = chances > expit(noise / _SHARPENING)
        runs = zip(self.keys, pairwise(self.bounds), strict=True)
        return {key: self.offset[a:b][drawn[a:b]] for key, (a, b) in runs}


def call_sites(
    model: Model, genome: Path, labels: Labels, spans: Iterable[list], threads: int
) -> Calls:
    """Scan spans of the genome, and look each plausible site up in the labels.

    A model that learnt from them must have its fold scorers, or it would rank the
    labelled sites above others that are as real.
    """
    wanted = defaultdict(list)
    for name, start, end in spans:
        wanted[name].append((start, end))
    found = scan_genome(
        model,
        read_genome(genome),
        min_probability=_FLOOR,
        regions=Regions(wanted),
        threads=threads,
        folds=labels.folds,
    )
    keys, runs = [], [tuple(np.empty(0, kind) for kind in (int, float, float, bool))]
    for sites in found:
        sites = sites.select(np.isin(sites.reverse, labels.strands))
        group = 4 * sites.contig.astype(np.int64) + 2 * sites.is_donor + sites.reverse
        order = np.argsort(group, kind="stable")
        groups, firsts = np.unique(group[order], return_index=True)
        for number, rows in zip(
            groups.tolist(), np.split(order, firsts)[1:], strict=True
        ):
            key = (
                sites.names[number >> 2],
                DONOR if number & 2 else ACCEPTOR,
                bool(number & 1),
            )
            labelled = np.isin(sites.offset[rows], labels.true.get(key, ()))
            keys.append(key)
            columns: Any = sites.offset, sites.probability, sites.strength
            runs.append((*(column[rows] for column in columns), labelled))
    bounds = np.cumsum([len(run[0]) for run in runs])
    return Calls(keys, bounds, *map(np.concatenate, zip(*runs, strict=True)))


def spot_checks(spans: list[list]) -> list[list]:
    """Return a few evenly spread parts of the spans, or all of them if that is few."""
    total = sum(end - start for _, start, end in spans)
    if total <= 2 * _SPOT_CHECKS * _SPOT:
        return spans
    spots, passed, period = [], 0, total // _SPOT_CHECKS
    for name, start, end in spans:
        for low in range(start - passed % period, end, period):
            if low + _SPOT > start:
                spots.append([name, max(low, start), min(low + _SPOT, end)])
        passed += end - start
    return spots

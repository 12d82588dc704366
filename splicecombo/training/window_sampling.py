"""One pass over a genome that samples true and false windows."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from splicecombo.core.dna import Contig
from splicecombo.core.errors import InputError
from splicecombo.core.labels import Label
from splicecombo.core.parallel import ordered_map
from splicecombo.core.progress import with_progress
from splicecombo.core.sampling import Columns, PrioritySample
from splicecombo.core.sites import GC
from splicecombo.core.strand import Strand
from splicecombo.core.windows import Windows
from splicecombo.core.words import Positions
from splicecombo.local.gate import Tier
from splicecombo.scan.batches import Batch, pack_batches
from splicecombo.training.labels import Labels, check_dinucleotides

MAX_TRUE = 50_000
"""More true sites of one type than this are sampled."""
MAX_BASES = 1 << 30
"""In the windows of one type."""
_HARDNESS = 0.8


class Plan(NamedTuple):
    """How to sample one site type."""

    flanks: tuple[int, int]
    false_count: int
    gc_donors: bool
    hardness: Tier | None = None


def sample_windows(
    contigs: Iterable[Contig],
    plans: Mapping[str, Plan],
    labels: Labels,
    *,
    seed: int,
    threads: int,
    ratio: float | None = None,
) -> dict[str, Windows]:
    """Make one pass over the genome."""
    for plan in plans.values():
        if (plan.false_count + MAX_TRUE) * sum(plan.flanks) > MAX_BASES:
            raise InputError(
                f"the windows would hold over {MAX_BASES:,} bases: "
                "lower --false-ratio or --flanks"
            )
    random = np.random.default_rng(seed)
    samples = {
        (site_type, mark): PrioritySample(size, random)
        for site_type, plan in plans.items()
        for mark, size in ((Label.TRUE, MAX_TRUE), (Label.FALSE, plan.false_count))
    }
    flank = max(max(plan.flanks) for plan in plans.values())
    batches = pack_batches(labels.pieces(contigs, flank + 1), flank)
    shown = with_progress(batches, "Sampling", "b", lambda batch: batch.bases)
    for offers in ordered_map(
        lambda b: list(_offers(labels, plans, b)), shown, threads
    ):
        for key, importance, describe in offers:
            samples[key].offer(importance, describe)

    windows = {}
    for site_type, plan in plans.items():
        seen = samples[site_type, Label.TRUE].seen * bool(
            samples[site_type, Label.FALSE].seen
        )
        check_dinucleotides(site_type, seen, labels.count(site_type))
        true = samples[site_type, Label.TRUE].draw()
        count = None if ratio is None else max(1, round(ratio * len(true[0])))
        false = samples[site_type, Label.FALSE].draw(count)
        if plan.hardness is None:  # every item had the same chance, so it is known
            false[0][:] = samples[site_type, Label.FALSE].seen / len(false[0])
        weights, codes, source, offset, reverse = map(
            np.concatenate, zip(true, false, strict=True)
        )
        windows[site_type] = Windows(
            site_type,
            plan.flanks[0],
            codes,
            np.arange(len(codes)) < len(true[0]),
            weights,
            labels.locus(source, offset),
            tuple(labels.number),
            source,
            offset,
            reverse,
        )
    return windows


def _offers(
    labels: Labels, plans: Mapping[str, Plan], batch: Batch
) -> Iterator[tuple[tuple[str, Label], np.ndarray, partial[Columns]]]:
    """Yield a batch's candidates by type and label, with their importance."""

    def describe(
        strand: Strand,
        reverse: bool,
        plan: Plan,
        positions: Positions,
        rows: np.ndarray,
    ) -> Columns:
        codes = strand.cut(positions[rows], plan.flanks)
        place = labels.place(batch, reverse, positions[rows])
        return [codes, *place, np.full(len(rows), reverse)]

    for reverse in labels.strands:
        strand = Strand.read(batch.codes, reverse)
        found = strand.find_candidates()
        for site_type, plan in plans.items():
            candidates = found[site_type]
            if not plan.gc_donors:
                candidates = candidates[strand.motifs(site_type, candidates) != GC]
            marks = labels.of_strand(batch, site_type, reverse)[candidates]
            for mark in (Label.TRUE, Label.FALSE):
                positions = candidates[marks == mark]
                importance = np.ones(len(positions), np.float32)
                if mark == Label.FALSE and plan.hardness is not None:
                    log_odds = plan.hardness.log_odds(strand.words, positions)
                    importance = np.exp(
                        _HARDNESS * np.clip(log_odds, -14, 0), dtype=np.float32
                    )
                yield (
                    (site_type, mark),
                    importance,
                    partial(describe, strand, reverse, plan, positions),
                )

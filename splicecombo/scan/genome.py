"""Scan a genome: stream its contigs through the model, in order."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from splicecombo.chain.links import Linked
from splicecombo.context.features import Chained
from splicecombo.core.dna import Contig
from splicecombo.core.forms import sigmoid
from splicecombo.core.parallel import ordered_map
from splicecombo.core.progress import with_progress
from splicecombo.core.regions import Regions
from splicecombo.core.sites import Sites
from splicecombo.core.strand import Strand
from splicecombo.core.words import Positions
from splicecombo.local.scorer import Candidates
from splicecombo.model.model import Model
from splicecombo.scan.batches import (
    CHUNK_SIZE,
    Batch,
    Piece,
    cut_pieces,
    pack_batches,
)
from splicecombo.scan.strand import pass_gates, score_and_link, site_strengths

Folds = Callable[[Batch, bool, Positions], np.ndarray]
"""Gives the folds of positions on a strand, for a model that has fold scorers."""
_LEAST_MINOR = 1e-4
"""Weaker AT-AC sites are not listed, like other candidates that fail the gate."""


class Scored(NamedTuple):
    """One strand of a batch: the candidates that pass the gate, and their chain."""

    sites: Candidates
    linked: Linked | None
    chained: Chained | None
    strand: Strand


def scan_genome(
    model: Model,
    contigs: Iterable[Contig],
    *,
    min_probability: float | None = None,
    regions: Regions | None = None,
    threads: int = 1,
    context: bool = True,
    chunk_size: int = CHUNK_SIZE,
    folds: Folds | None = None,
) -> Iterator[Sites]:
    """Yield the sites of whole contigs, a few contigs at a time, in input order.

    Candidates that fail the gate are never listed. A site's probability depends on its
    own contig alone, and not on `regions`, `threads` or `chunk_size`.
    """
    cutoff = model.cutoff if min_probability is None else min_probability
    if not context:
        model = model._replace(context=None)
    batches = genome_batches(model, contigs, regions, chunk_size)
    scan = partial(_scan_batch, model, cutoff, folds)
    scanned = ordered_map(scan, batches, threads)
    parts: list[Sites] = []
    for sites in scanned:
        if parts and sites.names[0] != parts[-1].names[-1]:
            yield _join(parts, regions)
            parts = []
        parts.append(sites)
    if parts:
        yield _join(parts, regions)


def genome_batches(
    model: Model,
    contigs: Iterable[Contig],
    regions: Regions | None,
    chunk_size: int = CHUNK_SIZE,
) -> Iterator[Batch]:
    """Yield the batches that a scan of these regions needs."""

    def wanted(contig: Contig) -> list[Piece]:
        pieces = cut_pieces(contig)
        if regions is None:
            return pieces
        starts, ends = np.array(regions.spans_of(contig.name)).T
        # A site is placed by its dinucleotide, which may start before its junction.
        return [p for p in pieces if np.any((starts < p.high) & (ends + 2 > p.low))]

    selected = contigs if regions is None else regions.select(contigs)
    batches = pack_batches(map(wanted, selected), model.flank, chunk_size)
    return with_progress(batches, "Scanning", "b", lambda batch: batch.bases)


def score_batch(model: Model, batch: Batch, folds: Folds | None = None) -> list[Scored]:
    """Score a batch; return the forward and then the reverse strand."""
    context = model.context
    shape = None if context is None else context.shape

    def score(reverse: bool) -> Scored:
        strand, stretches = Strand.read(batch.codes, reverse), batch.stretches(reverse)
        passed = pass_gates(model, strand, strand.find_candidates())
        fold_of = None if folds is None else partial(folds, batch, reverse)
        sites, linked = score_and_link(model, strand, passed, shape, stretches, fold_of)
        return Scored(sites, linked, None, strand)

    strands = [score(False), score(True)]
    if context is None:
        return strands
    links = [strand.linked for strand in strands if strand.linked is not None]
    for side, (chained, features) in enumerate(
        context.describe(links, len(batch.codes))
    ):
        context.apply(links[side], features, strands[side].sites.log_odds)
        strands[side] = strands[side]._replace(chained=chained)
    return strands


def _scan_batch(
    model: Model, cutoff: float, folds: Folds | None, batch: Batch
) -> Sites:
    """Return a batch's sites in no order, with a name for each piece."""
    listed = []

    def add(reverse: bool, position: np.ndarray, *columns: np.ndarray) -> None:
        piece, offset, owned = batch.locate(position, reverse)
        place: list[np.ndarray] = [piece.astype(np.int32), offset]
        place.append(np.full(len(position), reverse))
        listed.append([field[owned] for field in (*place, *columns)])

    for reverse, (scored, _, _, strand) in zip(
        (False, True), score_batch(model, batch, folds), strict=True
    ):
        probability = sigmoid(scored.log_odds)
        rows = np.flatnonzero(probability >= cutoff)
        found = [
            column[rows] for column in (scored.position, scored.motif, probability)
        ]
        add(reverse, *found, site_strengths(model, strand, scored, rows))
        if model.context is not None and model.context.minor is not None:
            minor = model.context.minor.find(strand, batch.stretches(reverse), scored)
            rows = np.flatnonzero(minor.probability >= max(cutoff, _LEAST_MINOR))
            unknown = np.full(len(rows), np.nan, np.float32)
            add(reverse, *(column[rows] for column in minor), unknown)
    contig, offset, sides, motif, probability, strength = map(
        np.concatenate, zip(*listed, strict=True)
    )
    return Sites(
        batch.names, contig, offset, sides, motif, probability, batch.lengths, strength
    )


def _join(parts: list[Sites], regions: Regions | None) -> Sites:
    """Merge the batches that hold some whole contigs, and sort their sites."""
    lengths = {
        k: v for part in parts for k, v in zip(part.names, part.lengths, strict=True)
    }
    number = {name: index for index, name in enumerate(lengths)}
    contig = [np.array([number[n] for n in p.names], np.int32)[p.contig] for p in parts]
    fields = zip(
        *((p.offset, p.reverse, p.motif, p.probability, p.strength) for p in parts),
        strict=True,
    )
    index, offset, reverse, motif, probability, strength = map(
        np.concatenate, (contig, *fields)
    )
    names, sizes = tuple(lengths), tuple(lengths.values())
    sites = Sites(names, index, offset, reverse, motif, probability, sizes, strength)
    order = (sites.contig.astype(np.int64) << 34) + (sites.start << 1) + sites.reverse
    sites = sites.select(np.argsort(order, kind="stable"))
    if regions is None:
        return sites
    starts = np.split(
        sites.start, np.searchsorted(sites.contig, range(1, len(lengths)))
    )
    return sites.select(np.concatenate(list(map(regions.covers, lengths, starts))))

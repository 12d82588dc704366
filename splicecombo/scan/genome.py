"""Scan a genome: stream its contigs through the model, in order."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from splicecombo.chain.links import Linked, link_sites
from splicecombo.context.features import Chained
from splicecombo.context.stage import apply_context, describe_context
from splicecombo.core.dna import Contig
from splicecombo.core.parallel import ordered_map
from splicecombo.core.progress import with_progress
from splicecombo.core.regions import Regions
from splicecombo.core.sites import DONOR, Sites
from splicecombo.core.words import Positions
from splicecombo.model.model import Model
from splicecombo.model.scorers import sigmoid
from splicecombo.scan.batches import (
    CHUNK_SIZE,
    Batch,
    Piece,
    cut_pieces,
    find_stretches,
    pack_batches,
)
from splicecombo.scan.strand import Strand, pass_gates, score_strand


class Scored(NamedTuple):
    """The candidates of one strand that pass the gate: donors, then acceptors."""

    position: Positions
    motif: np.ndarray
    local_log_odds: np.ndarray
    log_odds: np.ndarray
    chain: tuple[Linked, Chained] | None = None


def scan_genome(
    model: Model,
    contigs: Iterable[Contig],
    *,
    min_probability: float | None = None,
    regions: Regions | None = None,
    threads: int = 1,
    context: bool = True,
    chunk_size: int = CHUNK_SIZE,
) -> Iterator[Sites]:
    """Yield the sites of whole contigs, a few contigs at a time, in input order.

    Candidates that fail the gate are never listed. A site's probability depends on its
    own contig alone, and not on `regions`, `threads` or `chunk_size`.
    """
    cutoff = model.cutoff if min_probability is None else min_probability
    if not context:
        model = model._replace(context=None)
    batches = genome_batches(model, contigs, regions, chunk_size)
    scan = partial(_scan_batch, model, cutoff)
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
    batches = pack_batches(map(wanted, selected), model_flank(model), chunk_size)
    return with_progress(batches, "Scanning", "b", lambda batch: batch.bases)


def model_flank(model: Model) -> int:
    """Return how far from a junction the model's local stage reads."""
    return max(max(part.upstream, part.downstream) for part in model.sites.values())


def score_batch(model: Model, batch: Batch) -> list[Scored]:
    """Score a batch; return the forward and then the reverse strand."""
    context, length = model.context, len(batch.codes)
    if context is not None:
        stretches = find_stretches(batch.codes)
    strands: list[Scored] = []
    links: list[Linked] = []
    # The reverse strand copies the bases, so it goes while little else is held.
    for reverse in (True, False):
        strand = Strand.read(batch.codes, reverse)
        passed = pass_gates(strand, strand.find_candidates(), model.sites)
        found = score_strand(strand, passed, model.sites)
        local = found.log_odds
        strands.insert(0, Scored(found.position, found.motif, local, local.copy()))
        if context is not None:
            own = length - stretches[::-1, ::-1] if reverse else stretches
            linked = link_sites(strand, own, found, model.sites[DONOR], context.floor)
            links.insert(0, linked)
        del strand, passed, found  # so that the other strand reuses their memory
    if context is not None:
        described = describe_context(links, context.chain, length)
        for side, (linked, (chained, features)) in enumerate(
            zip(links, described, strict=True)
        ):
            apply_context(linked, features, context, strands[side].log_odds)
            strands[side] = strands[side]._replace(chain=(linked, chained))
    return strands


def _scan_batch(model: Model, cutoff: float, batch: Batch) -> Sites:
    """Return a batch's sites in no order, with a name for each piece."""
    listed = []
    for reverse, scored in zip((False, True), score_batch(model, batch), strict=True):
        probability = sigmoid(scored.log_odds)
        rows = np.flatnonzero(probability >= cutoff)
        piece, offset, owned = batch.locate(scored.position[rows], reverse)
        sides = np.full(len(rows), reverse)
        fields = (
            piece.astype(np.int32),
            offset,
            sides,
            scored.motif[rows],
            probability[rows],
        )
        listed.append([field[owned] for field in fields])
    contig, offset, sides, motif, probability = map(
        np.concatenate, zip(*listed, strict=True)
    )
    return Sites(batch.names, contig, offset, sides, motif, probability, batch.lengths)


def _join(parts: list[Sites], regions: Regions | None) -> Sites:
    """Merge the batches that hold some whole contigs, and sort their sites."""
    lengths = {
        k: v for part in parts for k, v in zip(part.names, part.lengths, strict=True)
    }
    number = {name: index for index, name in enumerate(lengths)}
    contig = [np.array([number[n] for n in p.names], np.int32)[p.contig] for p in parts]
    fields = zip(
        *((p.offset, p.reverse, p.motif, p.probability) for p in parts), strict=True
    )
    index, offset, reverse, motif, probability = map(np.concatenate, (contig, *fields))
    names, sizes = tuple(lengths), tuple(lengths.values())
    sites = Sites(names, index, offset, reverse, motif, probability, sizes)
    order = (sites.contig.astype(np.int64) << 34) + (sites.start << 1) + sites.reverse
    sites = sites.select(np.argsort(order, kind="stable"))
    if regions is None:
        return sites
    starts = np.split(
        sites.start, np.searchsorted(sites.contig, range(1, len(lengths)))
    )
    return sites.select(np.concatenate(list(map(regions.covers, lengths, starts))))

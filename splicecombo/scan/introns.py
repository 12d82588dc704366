"""Scan a genome for whole introns."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import numpy as np

from splicecombo.chain.introns import Pairs, chain_pairs, neighbour_pairs
from splicecombo.context.minor import MinorIntrons
from splicecombo.core.dna import Contig
from splicecombo.core.errors import InputError
from splicecombo.core.forms import sigmoid
from splicecombo.core.introns import Introns, join_introns, motif_codes
from splicecombo.core.parallel import ordered_map
from splicecombo.core.regions import Regions
from splicecombo.core.sites import DONOR, SITE_TYPES
from splicecombo.model.model import Model
from splicecombo.scan.batches import CHUNK_SIZE, Batch
from splicecombo.scan.genome import Scored, genome_batches, score_batch

FLOOR = 0.001
"""Less probable introns are never listed."""
SHORTEST = 15
"""No shorter spliceosomal intron is known."""
_MAX_GAIN = 4
"""The most that its sites can raise an intron, which bounds the search."""
_Found = tuple[np.ndarray, ...]
"""Starts and ends on a strand; the probabilities of intron, donor and acceptor."""


def require_both_types(model: Model) -> None:
    if len(model.sites) < len(SITE_TYPES):
        raise InputError("introns need a model of both donors and acceptors")


def scan_introns(
    model: Model,
    contigs: Iterable[Contig],
    min_probability: float,
    *,
    regions: Regions | None = None,
    threads: int = 1,
    chunk_size: int = CHUNK_SIZE,
) -> Iterator[Introns]:
    """Yield the introns of whole contigs, a few contigs at a time, in input order.

    With `regions`, both ends must lie inside. No other argument changes a probability.
    """
    require_both_types(model)

    def scan(batch: Batch) -> Introns:
        return batch_introns(model, batch, score_batch(model, batch), min_probability)

    finish = partial(_finish, regions)
    parts: list[Introns] = []
    batches = genome_batches(model, contigs, regions, chunk_size)
    for introns in ordered_map(scan, batches, threads):
        if parts and introns.names[0] != parts[-1].names[-1]:
            yield finish(parts)
            parts = []
        parts.append(introns)
    if parts:
        yield finish(parts)


def batch_introns(
    model: Model, batch: Batch, strands: list[Scored], cutoff: float
) -> Introns:
    """Return a batch's introns in no order, with a name for each piece.

    An intron belongs to the piece that holds its middle.
    """
    cutoff, listed = max(cutoff, FLOOR), []
    for reverse, scored in zip((False, True), strands, strict=True):
        stretches = batch.stretches(reverse)
        found = [_ordinary(model, scored, cutoff, stretches)]
        if model.context is not None and model.context.minor is not None:
            found.append(_minor(model.context.minor, scored, stretches))
        first, last, probability, *chances = map(
            np.concatenate, zip(*found, strict=True)
        )
        piece, _, owned = batch.locate((first + last) // 2, reverse)
        ends = len(batch.codes) - np.array([last, first]) if reverse else (first, last)
        bases = np.stack([first, first + 1, last - 2, last - 1], 1)
        probability = probability.astype(np.float32)
        fields = (
            piece.astype(np.int32),
            *(ends + batch.shift[piece]),
            np.full(len(piece), reverse),
            probability,
            motif_codes(scored.strand.codes[bases]),
            *(chance.astype(np.float32) for chance in chances),
        )
        kept = owned & (probability >= cutoff) & (last - first >= SHORTEST)
        # Without a base of each exon, no format could place it.
        kept &= (fields[1] > 0) & (fields[2] < np.array(batch.lengths)[piece])
        listed.append([field[kept] for field in fields])
    columns = map(np.concatenate, zip(*listed, strict=True))
    return Introns(batch.names, batch.lengths, *columns)


def _ordinary(
    model: Model, scored: Scored, cutoff: float, stretches: np.ndarray
) -> _Found:
    position, chance = scored.sites.position, sigmoid(scored.sites.log_odds)
    found: tuple[Sequence[np.ndarray], ...] = (
        _chained(model, scored, chance, cutoff),
        _unchained(model, scored, chance, cutoff, stretches),
    )
    donor, acceptor, joint = map(np.append, *found)
    return position[donor], position[acceptor], joint, chance[donor], chance[acceptor]


def _minor(minor: MinorIntrons, scored: Scored, stretches: np.ndarray) -> _Found:
    """Return the AT-AC introns; a site's probability is the sum of its introns'."""
    *ends, joint = minor.pairs(scored.strand, stretches, scored.sites)
    sites = (np.unique(end, return_inverse=True)[1] for end in ends)
    return *ends, joint, *(np.bincount(site, joint)[site] for site in sites)


def _chained(model: Model, scored: Scored, chance: np.ndarray, cutoff: float) -> Pairs:
    """Return the chain's introns, moved as the second SVM moved their sites.

    P(donor) P(acceptor | donor) and its mirror image, with the calibrated sites and the
    chain's choice of partner, are two estimates of one number: this is their mean.
    """
    if model.context is None or scored.linked is None or scored.chained is None:
        return Pairs(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0))
    paths, row = scored.chained.paths, scored.linked.row
    least = max(cutoff / _MAX_GAIN, FLOOR)
    *ends, joint = chain_pairs(
        scored.linked.sites.graph, paths, model.context.shape, least
    )
    donor, acceptor = row[ends[0]], row[ends[1]]
    used = paths.posterior.probability
    gain = np.sqrt(chance[donor] / used[ends[0]] * chance[acceptor] / used[ends[1]])
    weaker = np.minimum(chance[donor], chance[acceptor])
    return Pairs(
        donor, acceptor, np.minimum(joint * np.minimum(gain, _MAX_GAIN), weaker)
    )


def _unchained(
    model: Model,
    scored: Scored,
    chance: np.ndarray,
    cutoff: float,
    stretches: np.ndarray,
) -> Pairs:
    """Return the introns of stretches that are too short for a chain, or lack one."""
    sites = scored.sites
    rows = np.flatnonzero(chance >= FLOOR)
    stretch = np.searchsorted(stretches[1], sites.position[rows])
    if model.context is not None:
        short = stretches[1] - stretches[0] < model.context.shape.shortest_stretch
        rows, stretch = rows[short[stretch]], stretch[short[stretch]]
    order = np.argsort(sites.position[rows], kind="stable")
    rows, stretch = rows[order].astype(np.int32), stretch[order]
    is_donor = rows < sites.rows[DONOR].stop
    donor, acceptor, joint = neighbour_pairs(
        sites.position[rows], is_donor, chance[rows], stretch, cutoff
    )
    return Pairs._make((rows[donor], rows[acceptor], joint))


def _finish(regions: Regions | None, parts: list[Introns]) -> Introns:
    introns = join_introns(parts)
    if regions is None:
        return introns
    cuts = np.searchsorted(introns.contig, range(1, len(introns.names)))
    ends = np.split(np.stack([introns.start, introns.end - 1], 1), cuts)
    inside = np.concatenate(list(map(regions.covers, introns.names, ends)))
    return introns.select(inside[:, 0] & inside[:, 1])

"""Scan a genome for what its sequence says of given junctions."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicecombo.core.dna import UNKNOWN, Codes, Contig
from splicecombo.core.forms import sigmoid
from splicecombo.core.parallel import ordered_map
from splicecombo.core.progress import with_progress
from splicecombo.core.sites import ACCEPTOR, DONOR, SITE_TYPES
from splicecombo.local.scorer import LocalScorer
from splicecombo.model.model import Model
from splicecombo.scan.batches import Batch, Piece, cut_pieces, pack_batches
from splicecombo.scan.genome import Scored, score_batch
from splicecombo.scan.introns import batch_introns, require_both_types
from splicecombo.scan.strand import score_strand

Keys = NDArray[np.int64]
"""Places in a genome: a contig's number times `CONTIG`, plus an offset."""
CONTIG = 1 << 36
LEFT, RIGHT = 0, 1
LEAST_INTRON = 0.01
_LIKELY = 0.05
_DINUCLEOTIDES = {DONOR: ((2, 3), (2, 1)), ACCEPTOR: ((0, 2),)}


class Likely(NamedTuple):
    """The genome's likely sites, in order."""

    key: Keys
    reverse: NDArray[np.bool_]
    is_donor: NDArray[np.bool_]
    probability: NDArray[np.float32]
    ends_gene: NDArray[np.float32]
    """The probability that it is a gene's first donor or last acceptor."""


class Evidence(NamedTuple):
    """What a scan found of each junction, for either strand that it may be on."""

    bases: Codes
    """Shape (junction, 4): its first two and last two, on the forward strand."""
    log_odds: NDArray[np.float32]
    """Shape (strand, side, junction); NaN where the bases are no site's."""
    intron: NDArray[np.float32]
    """Shape (strand, junction): its probability, or 0 if under `LEAST_INTRON`."""
    likely: Likely
    lengths: dict[int, int]
    """Of the contigs that were found, by number."""


def scan_junctions(
    model: Model,
    contigs: Iterable[Contig],
    number_of: Callable[[str], int | None],
    spans: Keys,
    threads: int = 1,
) -> Evidence:
    """Score both ends of each junction, whether or not they pass the gate.

    `spans` has shape (side, junction). `number_of` is asked once about each contig,
    and gives None for one without junctions.
    """
    require_both_types(model)
    (left, lefts), (right, rights) = (np.unique(s, return_inverse=True) for s in spans)
    numbers: dict[str, int] = {}
    lengths: dict[int, int] = {}

    def pieces(contig: Contig) -> list[Piece]:
        if (number := number_of(contig.name)) is None:
            return []
        numbers[contig.name], lengths[number] = number, len(contig.codes)
        return cut_pieces(contig)

    def scan(batch: Batch) -> _Part | None:
        origins = np.array([numbers[name] for name in batch.names]) * CONTIG
        return _scan_batch(model, batch, origins, (left, right))

    bases = [np.full((len(ends), 2), UNKNOWN, np.uint8) for ends in (left, right)]
    scores = [np.full((2, len(ends)), np.nan, np.float32) for ends in (left, right)]
    likely, pairs = [Likely(*(np.empty(0, t) for t in "q??ff"))], []
    batches = pack_batches(map(pieces, contigs), model.flank)
    shown = with_progress(batches, "Scanning", "b", lambda batch: batch.bases)
    for part in filter(None, ordered_map(scan, shown, threads)):
        for side, (rows, read, scored) in enumerate(part.ends):
            bases[side][rows], scores[side][:, rows] = read, scored
        likely.append(part.likely)
        pairs.append(part.pairs)
    sites = Likely(*map(np.concatenate, zip(*likely, strict=True)))
    order = np.argsort(sites.key, kind="stable")
    return Evidence(
        np.hstack([bases[LEFT][lefts], bases[RIGHT][rights]]),
        np.stack([scores[LEFT][:, lefts], scores[RIGHT][:, rights]], 1),
        _look_up(pairs, lefts * len(right) + rights),
        Likely._make(column[order] for column in sites),
        lengths,
    )


def find(keys: np.ndarray, wanted: np.ndarray) -> NDArray[np.intp]:
    """Return where each wanted value is among sorted keys, or -1."""
    place = np.searchsorted(keys, wanted)
    found = place < len(keys)
    found[found] = keys[place[found]] == wanted[found]
    return np.where(found, place, -1)


class _Part(NamedTuple):
    ends: list[tuple[np.ndarray, Codes, np.ndarray]]
    """For each side: which of its distinct ends, their bases, and their log-odds."""
    likely: Likely
    pairs: tuple[Keys, np.ndarray]
    """Introns, as twice their pair of ends plus their strand, with probabilities."""


def _scan_batch(
    model: Model, batch: Batch, origins: Keys, ends: tuple[Keys, Keys]
) -> _Part | None:
    asked = [_inside(batch, origins, keys) for keys in ends]
    if not any(len(rows) for rows, _ in asked):
        return None
    strands, sides = score_batch(model, batch), []
    for side, (rows, position) in enumerate(asked):
        scores = np.empty((2, len(rows)), np.float32)
        for reverse, scored in enumerate(strands):
            own = len(batch.codes) - position if reverse else position
            scores[reverse] = _score(model, scored, SITE_TYPES[side ^ reverse], own)
        bases = batch.codes[position[:, None] + np.arange(2) - 2 * side]
        sides.append((rows, bases, scores))
    introns = batch_introns(model, batch, strands, LEAST_INTRON)
    left = find(ends[LEFT], origins[introns.contig] + introns.start)
    right = find(ends[RIGHT], origins[introns.contig] + introns.end)
    pair, asked_for = left * len(ends[RIGHT]) + right, (left >= 0) & (right >= 0)
    pairs = (2 * pair + introns.reverse)[asked_for], introns.probability[asked_for]
    likely = zip(*_likely(batch, origins, strands), strict=True)
    return _Part(sides, Likely(*map(np.concatenate, likely)), pairs)


def _inside(batch: Batch, origins: Keys, keys: Keys) -> tuple[np.ndarray, np.ndarray]:
    """Return the keys that a batch answers for, and their positions on it."""
    low, high = np.searchsorted(keys, [origins + batch.low, origins + batch.high])
    piece = np.repeat(np.arange(len(low)), high - low)
    rows = np.arange(len(piece)) + (high - np.cumsum(high - low))[piece]
    return rows, (keys[rows] - (origins + batch.shift)[piece]).astype(np.int32)


def _score(
    model: Model, scored: Scored, site_type: str, position: np.ndarray
) -> np.ndarray:
    """Return positions' log-odds on a strand; the gate's own, if it stops them."""
    sites, strand = scored.sites, scored.strand
    own = sites.rows[site_type]
    row = find(sites.position[own], position)
    scores = np.full(len(position), np.nan, np.float32)
    scores[row >= 0] = sites.log_odds[own][row[row >= 0]]
    first = position - 2 * (site_type == ACCEPTOR)
    bases = strand.codes[first], strand.codes[first + 1]
    is_site = [(bases[0] == a) & (bases[1] == b) for a, b in _DINUCLEOTIDES[site_type]]
    gated, scorer = (row < 0) & np.any(is_site, 0), model.sites[site_type].scorer
    if isinstance(scorer, LocalScorer):
        tiers = scorer.gate.signal, scorer.gate.near
        scores[gated] = np.minimum(
            *(tier.log_odds(strand.words, position[gated]) for tier in tiers)
        )
    elif gated.any():
        found = score_strand(model, strand, {site_type: position[gated]})[0]
        scores[gated] = found.local_log_odds
    return scores


def _likely(batch: Batch, origins: Keys, strands: list[Scored]) -> Iterator[Likely]:
    for reverse, (sites, linked, chained, _) in zip(
        (False, True), strands, strict=True
    ):
        chance = sigmoid(sites.log_odds)
        caps = np.zeros(len(chance), np.float32)
        if linked is not None and chained is not None:
            caps[linked.row] = chained.paths.counts.cap.sum(0)
        rows = np.flatnonzero(chance >= _LIKELY)
        piece, offset, owned = batch.locate(sites.position[rows], reverse)
        rows = rows[owned]
        yield Likely(
            (origins[piece] + offset)[owned],
            np.full(len(rows), reverse),
            rows < sites.rows[DONOR].stop,
            chance[rows],
            caps[rows],
        )


def _look_up(pairs: list[tuple[Keys, np.ndarray]], wanted: Keys) -> np.ndarray:
    keys = np.concatenate([[-1], *(keys for keys, _ in pairs)])
    chance = np.concatenate([[0], *(chance for _, chance in pairs)], dtype=np.float32)
    order = np.argsort(keys)
    rows = find(keys[order], 2 * wanted + np.arange(2)[:, None])
    return chance[order][np.maximum(rows, 0)]

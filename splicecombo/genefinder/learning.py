"""Learn the gene finder from a genome alone, by parsing it and refitting in turn."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from splicecombo.core.genetic_code import stop_codons
from splicecombo.core.jit import kernel
from splicecombo.core.parallel import ordered_map
from splicecombo.core.progress import with_progress
from splicecombo.core.sites import ACCEPTOR, AG, DONOR, GT, SITE_TYPES
from splicecombo.core.strand import Strand
from splicecombo.core.words import (
    NO_WORD,
    UNIT,
    WORD,
    Positions,
    Words,
    count_words,
    segment_sums,
)
from splicecombo.genefinder.open_frames import open_frames
from splicecombo.genefinder.parameters import (
    SEGMENTS,
    first_signal,
    fit_signal,
    fit_weights,
)
from splicecombo.genefinder.repeats import hide_repeats
from splicecombo.genefinder.verdict import check_introns, frame_information
from splicecombo.genefinder.viterbi import START, Exons, Weights, parse

BySite = dict[str, np.ndarray]

_SEED_FRAME, _SEED_SHARE = 500, 0.25
_SHORTEST_GENE, _WEAKEST_GENE = 300, 5.0
_WEAKEST_SIGNAL = -6.0
_SUPPORT = 2.0
"""Signals are learnt only from introns whose two exons have this coding score. Others
would let a wrong signal find more of its own kind."""
_PLAIN_ROUNDS = 3
"""In these, only the consensus and the codons are refitted."""
_MAX_ROUNDS = 10
_SETTLED = 0.97


class GeneFinder(NamedTuple):
    weights: Weights
    signals: BySite
    """A table for each of a site type's `SEGMENTS`."""

    def genes(self, sequence: tuple[Strand, Words]) -> Exons:
        """Return a strand's exons, given also its words without the repeats.

        Short genes, and those that lie in repeats, are left out.
        """
        strand, unique = sequence
        known, sites = np.count_nonzero(strand.words != NO_WORD), []
        for site_type, positions in _candidates(strand).items():
            scores = self.signal(site_type, strand.words, positions)
            kept, rarity = scores > _WEAKEST_SIGNAL, (known + 1) / (len(scores) + 1)
            sites.append((positions[kept], scores[kept] + np.log(rarity)))
        exons = parse(strand.words, unique, sites[0], sites[1], self.weights)
        gene = np.cumsum(exons.kind % 2 == START) - 1
        sound = np.bincount(gene, exons.end - exons.start) >= _SHORTEST_GENE
        sound &= np.bincount(gene, exons.coding) >= _WEAKEST_GENE
        return Exons(*(column[sound[gene]] for column in exons))

    def signal(self, site_type: str, words: Words, positions: Positions) -> np.ndarray:
        """Return the log-odds of sites against other candidates."""
        tables = self.signals[site_type]
        return segment_sums(words, positions, SEGMENTS[site_type], tables).sum(0) / UNIT


def learn_genes(
    strands: Sequence[Strand], genetic_code: int, threads: int
) -> list[Exons]:
    """Start from the longest open frames, and stop when the introns no longer change.

    Returns each strand's exons, or raises Unlearnable.
    """
    unique = hide_repeats([strand.words for strand in strands])
    everywhere = np.zeros(NO_WORD + 1)
    for strand in strands:
        everywhere += np.bincount(strand.words, minlength=NO_WORD + 1)
    some = ({t: p[::8] for t, p in _candidates(s).items()} for s in strands)
    false = _count_signals(strands, some)
    parses = _longest_frames(strands, genetic_code)
    signals = {site_type: first_signal(site_type) for site_type in SITE_TYPES}
    introns: set[tuple[int, ...]] = set()
    for turn in with_progress(range(_MAX_ROUNDS), "Finding genes", "rounds"):
        is_plain, coding = turn < _PLAIN_ROUNDS, np.zeros((3, NO_WORD + 1))
        for words, exons in zip(unique, parses, strict=True):
            _count_coding(words, exons, coding)
        if turn:
            true = _count_signals(strands, map(_intron_ends, parses))
            signals = {
                t: fit_signal(t, true[t], false[t], is_plain) for t in SITE_TYPES
            }
        lengths = _lengths([] if is_plain else parses)
        finder = GeneFinder(
            fit_weights(coding, everywhere, *lengths, genetic_code), signals
        )
        pairs = zip(strands, unique, strict=True)
        parses = list(ordered_map(finder.genes, pairs, threads))
        before, introns = introns, _introns(parses)
        if not is_plain and len(introns & before) >= _SETTLED * len(introns):
            break
    supported = [
        sum(
            finder.signal(t, strand.words, ends)
            for t, ends in _intron_ends(exons).items()
        )
        for strand, exons in zip(strands, parses, strict=True)
    ]
    check_introns(
        len(introns), np.hstack(supported), frame_information(coding, genetic_code)
    )
    return parses


def _candidates(strand: Strand) -> BySite:
    """Return GT and AG alone: given GC too, false donors take over in repeats."""
    found, motifs = strand.find_candidates(), {DONOR: GT, ACCEPTOR: AG}
    return {t: found[t][strand.motifs(t, found[t]) == motifs[t]] for t in SITE_TYPES}


def _intron_ends(exons: Exons, support: float = _SUPPORT) -> BySite:
    weaker = np.minimum(exons.coding[:-1], exons.coding[1:])
    rows = np.flatnonzero((exons.kind[:-1] < 2) & (weaker >= support))
    return {DONOR: exons.end[rows], ACCEPTOR: exons.start[rows + 1]}


def _introns(parses: list[Exons]) -> set[tuple[int, ...]]:
    return {
        (number, *intron)
        for number, exons in enumerate(parses)
        for intron in np.transpose([*_intron_ends(exons, -np.inf).values()]).tolist()
    }


def _longest_frames(strands: Sequence[Strand], genetic_code: int) -> list[Exons]:
    stops = stop_codons(genetic_code)
    frames = [open_frames(strand.words, stops, _SEED_FRAME) for strand in strands]
    lengths = np.sort(np.diff(np.concatenate(frames)).ravel())
    shortest = lengths[int((1 - _SEED_SHARE) * len(lengths)) :].min(initial=2**30)
    return [
        Exons(start, end, np.full_like(start, 2), start % 3, np.zeros(len(end)))
        for start, end in (f[np.diff(f)[:, 0] >= shortest].T.copy() for f in frames)
    ]


def _lengths(parses: list[Exons]) -> tuple[list[np.ndarray], np.ndarray]:
    """Return the lengths of each kind of exon, and those of introns."""
    if not parses:
        return [np.empty(0)] * 4, np.empty(0)
    exons = Exons(*map(np.concatenate, zip(*parses, strict=True)))
    ends, lengths = _intron_ends(exons), exons.end - exons.start
    kinds = [lengths[(exons.kind == kind) & (exons.coding > 0)] for kind in range(4)]
    return kinds, ends[ACCEPTOR] - ends[DONOR]


def _count_signals(strands: Sequence[Strand], sites: Iterable[BySite]) -> BySite:
    counts = {t: np.zeros((len(SEGMENTS[t]), NO_WORD + 1)) for t in SITE_TYPES}
    for strand, found in zip(strands, sites, strict=True):
        for site_type, positions in found.items():
            ones, segments = np.ones(len(positions)), SEGMENTS[site_type].tolist()
            for row, (first, size, step) in zip(
                counts[site_type], segments, strict=True
            ):
                last = first + (size - 1) * step
                count_words(strand.words, positions, ones, first, last, row)
    return counts


@kernel
def _count_coding(words: Words, exons: Exons, counts: np.ndarray) -> None:
    """Count the words inside exons, by their last base's place in its codon."""
    for k in range(len(exons.start)):
        for last in range(exons.start[k] + WORD - 1, exons.end[k] - 3):
            counts[(last - exons.frame[k]) % 3, words[last - WORD + 1]] += 1

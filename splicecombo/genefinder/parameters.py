"""The gene finder's parameters: a generic start, and estimates from parsed genes."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from splicecombo.core.genetic_code import stop_codons
from splicecombo.core.sites import ACCEPTOR, DONOR
from splicecombo.core.words import BASES, NO_WORD, UNIT, WORD, Segments
from splicecombo.genefinder.viterbi import POOL_LENGTHS, Weights
from splicecombo.local.tables import log_odds_table, markov_log_probabilities

SHORTEST_INTRON = 20
SEGMENTS: dict[str, Segments] = {
    DONOR: np.array([(0, 1, 6), (-6, 1, 3), (3, 4, 3)], np.int32),
    ACCEPTOR: np.array(
        [(-6, 1, 6), (-4, 1, 2), (-12, 1, 6), (-21, 2, 3), (-27, 2, 3), (-42, 5, 3)],
        np.int32,
    ),
}
"""As in the Markov block: the intron's end, the exon's, then further into the intron,
where an acceptor has its pyrimidines and its branch point."""
_CONSENSUS = {
    DONOR: {2: (1.7, 0.4, 1.3, 0.6), 3: (2, 0.7, 0.6, 0.7), 4: (0.6, 0.5, 2.3, 0.6)},
    ACCEPTOR: {3: (0.4, 1.9, 0.1, 1.6)},
}
"""The odds of A, C, G and T along the first segment: a weak GTRAG and YAG."""
_EXON_TABLE, _INTRON_TABLE = 8192, 400
_TYPICAL_EXONS, _TYPICAL_INTRON = (300, 200, 1000, 400), 150
_KIND_SHARES = np.array([0.7, 0.75, 0.3, 0.25])
_TRUST = 0.7
"""Codons and flanks count for this much: their words are far from independent."""
_PRIOR_COUNT = 20
_CODING_SMOOTHING, _SIGNAL_SMOOTHING = 100.0, 300.0
_GENE_START, _SHADOW = -4.0, -7.0
_STOP_BONUS = 4.0
"""A stop codon's odds against any three bases, and its frame's against any length."""
_OPPOSITE = (3 - BASES) @ 4 ** np.arange(WORD)


def first_signal(site_type: str) -> np.ndarray:
    """Return tables for what the splice sites of all eukaryotes share."""
    tables = np.zeros((len(SEGMENTS[site_type]), NO_WORD + 1))
    for place, odds in _CONSENSUS[site_type].items():
        tables[0, :NO_WORD] += np.log(odds)[BASES[:, place]]
    return np.round(tables * UNIT).astype(np.int16)


def fit_signal(
    site_type: str, true: np.ndarray, false: np.ndarray, consensus_only: bool
) -> np.ndarray:
    """Return tables, given each segment's words at sites and at all candidates."""
    rows = zip(true, false, SEGMENTS[site_type][:, 2], strict=True)
    tables = np.array([log_odds_table(a, b, n, _SIGNAL_SMOOTHING) for a, b, n in rows])
    tables[2:] = 0 if consensus_only else tables[2:] * _TRUST
    return tables


def fit_weights(
    coding: np.ndarray,
    everywhere: np.ndarray,
    exons: list[np.ndarray],
    introns: np.ndarray,
    genetic_code: int,
) -> Weights:
    """Estimate from the words of coding and of all sequence, and from lengths.

    `coding` has a row for each place in a codon; `exons` has an array for each kind.
    """
    own = coding[:, :NO_WORD]
    other = own[::-1][:, _OPPOSITE]
    # Where nearly all is coding, as in a bacterium, a share of it stays in.
    noncoding = np.maximum(
        everywhere[:NO_WORD] - (own + other).sum(0), everywhere[:NO_WORD] / 10
    )
    *genes, background = markov_log_probabilities(
        np.r_[own, other, [noncoding]], 1, _CODING_SMOOTHING
    )
    table, stops = np.array(genes - background), stop_codons(genetic_code)
    table[2, np.tile(stops, 64)] = 0
    table *= _TRUST

    seen = np.array([len(lengths) for lengths in exons]) + _PRIOR_COUNT * _KIND_SHARES
    shares = seen / np.tile(seen[:2] + seen[2:], 2)
    exon = np.array(
        [
            np.log(share * _density(lengths, typical, 0.25)[:_EXON_TABLE])
            for lengths, typical, share in zip(
                exons, _TYPICAL_EXONS, shares, strict=True
            )
        ]
    )
    exon[2:] += _STOP_BONUS
    exon[:, :3] = -np.inf
    density = _density(introns, _TYPICAL_INTRON, 0.04)
    intron = np.log(density[:_INTRON_TABLE])
    intron[:SHORTEST_INTRON] = -np.inf
    edges = _INTRON_TABLE, _INTRON_TABLE + 3 * int(POOL_LENGTHS[0])
    pools = np.log(np.add.reduceat(density, edges) / POOL_LENGTHS)
    return Weights(
        np.r_[table.T, np.zeros((1, len(table)))].copy(),
        stops,
        exon,
        intron,
        pools,
        _GENE_START,
        _SHADOW,
    )


def _density(lengths: np.ndarray, typical: float, width: float) -> np.ndarray:
    """Return the chance of each length, smoothed by `width` on a log scale."""
    every = np.arange(1, 100_000)
    step, places = width / 4, np.log(every)
    bins = int(places[-1] / step) + 2
    counts = np.bincount(
        np.round(np.log(np.clip(lengths, 1, every[-1])) / step).astype(int),
        minlength=bins,
    )
    smooth = gaussian_filter1d(counts.astype(float), 4)
    seen = np.interp(places / step, range(bins), smooth) / (step * every)
    prior = typical / (every + typical) ** 2
    return np.r_[1e-9, (seen + _PRIOR_COUNT * prior) / (len(lengths) + _PRIOR_COUNT)]

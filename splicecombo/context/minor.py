"""AT-AC introns of the minor spliceosome.

They are too rare to learn signals from, but theirs are long and alike in plants and
animals (Sharp and Burge 1997), so the motifs are fixed. A species gives how often the
donor motif is real. Each pair is then weighed by its signals, its length, and the
ordinary sites that would close the exons on both sides.
"""

from typing import NamedTuple

import numpy as np

from splicecombo.core.dna import encode
from splicecombo.core.forms import sigmoid
from splicecombo.core.records import require
from splicecombo.core.sites import AC, ACCEPTOR, AT, DONOR
from splicecombo.core.strand import Strand
from splicecombo.core.words import WORD, Positions
from splicecombo.local.scorer import Candidates

_A, _C, _G, _T = range(4)
_DIGITS = 4 ** np.arange(WORD)[::-1]
_DONOR = np.uint16(encode("ATATCC") @ _DIGITS)
_CORE = np.uint16(encode("ACTTAA") @ _DIGITS)
_CORE_BITS = np.uint16(np.array([0, 3, 3, 3, 1, 0]) @ _DIGITS)
"""These bits of a word say whether it is NCTTRN."""


def _odds(*shares: tuple[float, ...]) -> np.ndarray:
    """Return each base's odds at each place; an unknown base has even ones."""
    return np.c_[4 * np.array(shares), np.ones(len(shares))]


_DONOR_TAIL = _odds(
    (0.02, 0.05, 0.03, 0.9), (0.07, 0.11, 0.07, 0.75), (0.17, 0.1, 0.13, 0.6)
)
"""After ATATCCT."""
_BRANCH = _odds(
    (0.12, 0.15, 0.1, 0.63),
    (0.1, 0.2, 0.07, 0.63),
    (0.04, 0.78, 0.02, 0.16),
    (0, 1, 0, 0),
    (0, 0, 0, 1),
    (0, 0, 0, 1),
    (0.55, 0, 0.45, 0),
    (0.91, 0.01, 0.07, 0.01),
    (0.01, 0.83, 0.01, 0.15),
)
"""TTCCTTRAC, whose last A is the branch point."""
_WEAKEST_BRANCH = 100
_SPACINGS = np.arange(8, 18)
"""Bases from the end of the branch motif to the end of the intron."""
_SPACING_SHARES = np.array([6, 17, 22, 18, 14, 9, 6, 4, 2, 2]) / 100
_ACCEPTOR = 16 * _odds((0.17, 0.45, 0.03, 0.35))
"""The base before the AC, and the AC itself."""
_LENGTHS = (50, 20_000)
_EXONS = (10, 400)
_LONE_EXON = 0.1
"""The share of exons with no likely site at their other end, such as first ones."""
_PASSED_OVER = 0.2
"""What each likely site inside an intron leaves of its odds."""


class MinorSites(NamedTuple):
    position: Positions
    motif: np.ndarray
    probability: np.ndarray


class MinorIntrons(NamedTuple):
    """What a species' known introns say of its AT-AC ones."""

    prior_odds: float
    """That an ATATCCT starts an intron."""
    log_length: tuple[float, ...]
    """The mean and the standard deviation."""
    density: float
    """True donors a base of one strand."""

    def find(
        self, strand: Strand, stretches: np.ndarray, sites: Candidates
    ) -> MinorSites:
        """Return a strand's possible AT donors and AC acceptors, given its others."""
        start, end, chance = self.pairs(strand, stretches, sites)
        keys, site = np.unique(np.r_[2 * start, 2 * end + 1], return_inverse=True)
        return MinorSites(
            keys >> 1,
            np.where(keys & 1, AC, AT).astype(np.uint8),
            np.bincount(site, np.tile(chance, 2)).astype(np.float32),
        )

    def pairs(
        self, strand: Strand, stretches: np.ndarray, sites: Candidates
    ) -> tuple[Positions, Positions, np.ndarray]:
        """Return the start, the end and the probability of each possible intron."""
        donors = find_minor_donors(strand)
        acceptors, signals = _find_acceptors(strand)
        bounds = stretches[:, np.searchsorted(stretches[1], donors)]
        first = np.searchsorted(acceptors, donors + _LENGTHS[0])
        limit = np.minimum(donors + _LENGTHS[1], bounds[1])
        last = np.searchsorted(acceptors, limit, side="right")
        counts = np.maximum(last - first, 0)
        left = np.arange(len(donors)).repeat(counts)
        right = np.arange(len(left)) + (first - counts.cumsum() + counts)[left]
        start, end = donors[left], acceptors[right]

        mean, spread = self.log_length
        odds = np.exp(-(((np.log(end - start) - mean) / spread) ** 2) / 2)
        odds *= self.prior_odds / ((end - start) * spread * np.sqrt(2 * np.pi))
        odds *= _read(_DONOR_TAIL, strand, start + WORD + 1) * signals[right]
        odds *= self._gene_odds(sites, start, end, bounds[:, left])
        # Pairs that share an end rule each other out.
        rivals = np.bincount(left, odds)[left] + np.bincount(right, odds)[right] - odds
        return start, end, odds / (1 + rivals)

    def check(self) -> None:
        numbers = self.prior_odds, self.density, *self.log_length
        require(len(self.log_length) == 2 and min(numbers) > 0, "AT-AC introns")

    def _gene_odds(
        self, sites: Candidates, start: Positions, end: Positions, bounds: np.ndarray
    ) -> np.ndarray:
        """Return how well introns fit among the ordinary sites of their stretches."""
        odds, usual = np.ones(len(start)), min(self.density * _EXONS[1], 1)
        for site_type, low, high in (
            (ACCEPTOR, start - _EXONS[1], start - _EXONS[0]),
            (DONOR, end + _EXONS[0], end + _EXONS[1]),
        ):
            rows = sites.rows[site_type]
            position, final = sites.position[rows], sites.log_odds[rows]
            # The chain knows no AT-AC intron, so it may doubt the exons beside one.
            best = np.append(np.maximum(final, sites.local_log_odds[rows]), -np.inf)
            spans = np.searchsorted(position, np.clip([low, high], *bounds).T)
            partner = sigmoid(np.maximum.reduceat(best, spans.ravel())[::2])
            partner *= spans[:, 0] < spans[:, 1]
            odds *= _LONE_EXON + (1 - _LONE_EXON) * partner / usual
            passed = np.diff(np.searchsorted(position[final > 0], np.c_[start, end]))
            odds *= _PASSED_OVER ** passed[:, 0]
        return odds


def find_minor_donors(strand: Strand) -> Positions:
    """Return the position of each ATATCCT."""
    found = np.flatnonzero(strand.words == _DONOR).astype(np.int32)
    return found[strand.codes[found + WORD] == _T]


def _find_acceptors(strand: Strand) -> tuple[Positions, np.ndarray]:
    """Return each AC that follows a branch motif, and the odds of those signals."""
    starts = np.flatnonzero(strand.words & _CORE_BITS == _CORE) - 2
    branch = _read(_BRANCH, strand, starts)
    strong = branch > _WEAKEST_BRANCH
    ends = starts[strong, None] + len(_BRANCH) + _SPACINGS
    # A batch's padding may be shorter than the spacing.
    before, last = (strand.codes.take(ends - k, mode="clip") for k in (2, 1))
    is_ac = (before == _A) & (last == _C)
    acceptors, site = np.unique(ends[is_ac], return_inverse=True)
    odds = np.bincount(site, np.outer(branch[strong], _SPACING_SHARES)[is_ac])
    return acceptors.astype(np.int32), odds * _read(_ACCEPTOR, strand, acceptors - 3)


def _read(table: np.ndarray, strand: Strand, starts: np.ndarray) -> np.ndarray:
    odds = np.ones(len(starts))
    for place, by_base in enumerate(table):
        odds *= by_base.take(strand.codes.take(starts + place))
    return odds

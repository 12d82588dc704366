"""Open reading frames on both sides of a site.

A site's phase is the number of bases of the split codon that lie before the junction.
A coding table scores the second codon of a word, given the first.
"""

from typing import NamedTuple

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from splicecombo.core.forms import Features, signed_root
from splicecombo.core.genetic_code import ATG, stop_codons
from splicecombo.core.jit import kernel
from splicecombo.core.records import require
from splicecombo.core.sites import DONOR
from splicecombo.core.strand import Flanks
from splicecombo.core.windows import FOLDS
from splicecombo.core.words import NO_WORD, UNIT, WORD, Positions, Words
from splicecombo.local.blocks.base import Sample, left_out
from splicecombo.local.tables import log_odds_table

STOP = -(2**15)
"""The coding table's entry for a word that ends in a stop codon."""

UPSTREAM, DOWNSTREAM = range(2)
RUN, TOTAL, PEAK, START, START_RUN = range(5)
_REACH = 198
_SMOOTHING = 50.0
_EM_CODONS = 22
_EM_ROUNDS = 8
_NONCODING_ODDS = 0.5


class Frames(NamedTuple):
    """Each side's best frames, then the exon's likeliest phase."""

    exon_side: int
    """0 where the exon lies upstream (donors), 1 where it lies downstream."""
    room: np.ndarray
    """How far frames are followed, upstream and downstream."""
    coding: NDArray[np.int16]

    @classmethod
    def fit(cls, sample: Sample) -> list["Frames"]:
        side = int(sample.site_type != DONOR)
        room = np.minimum(_room_in(sample.flanks), _REACH)
        if sample.codon_counts is None:
            background = sample.background()
            counts = _learn_pairs(sample, side, room[side], background), background
        else:
            counts = tuple(sample.codon_counts)
        pairs, words = map(left_out, counts)
        return [
            cls(side, room, t) for t in coding_table(pairs, words, sample.genetic_code)
        ]

    @property
    def size(self) -> int:
        return 9

    def fill(self, words: Words, positions: Positions, rows: Features) -> None:
        room = self.room.astype(np.int32)[:, None].repeat(len(positions), 1)
        walks = walk_frames(words, positions, self.coding, room)
        _describe_frames(walks, self.exon_side, rows)

    def summarise(self, rows: Features) -> Features:
        return rows

    def check(self, flanks: Flanks) -> None:
        require(self.exon_side in (0, 1) and self.room.shape == (2,), "frames")
        require(np.all((self.room >= 0) & (self.room <= _room_in(flanks))), "frames")
        require(self.coding.shape == (NO_WORD + 1,), "coding table")


def coding_table(
    in_frame: np.ndarray, background: np.ndarray, genetic_code: int
) -> NDArray[np.int16]:
    """Return the table for `walk_frames`, from counts of codon pairs and any words."""
    table, stops = (
        log_odds_table(in_frame, background, 3, _SMOOTHING),
        stop_codons(genetic_code),
    )
    table[..., :NO_WORD][..., stops.repeat(64)] = 0
    table[..., :NO_WORD][..., np.tile(stops, 64)] = STOP
    return table


def _room_in(flanks: Flanks) -> tuple[int, int]:
    return max(flanks[0] - 3, 0), flanks[1] * (flanks[0] >= 3)


def _learn_pairs(
    sample: Sample, exon_side: int, room: int, background: np.ndarray
) -> np.ndarray:
    """Count the codon pairs beside true sites, by fold, without knowing their phase.

    Expectation-maximisation shares each exon among three frames and no frame. At first
    only the lack of stop codons tells the frames apart.
    """
    positions, folds = sample.positions[sample.true], sample.folds[sample.true]
    codons = np.clip((room - 5) // 3, 0, _EM_CODONS)
    away = np.arange(3)[:, None] + 3 * np.arange(codons)
    frames = sample.words[
        positions[:, None, None] + (away if exon_side else -WORD - away)
    ]
    cells = (frames + (NO_WORD + 1) * folds[:, None, None]).ravel()
    counts = background
    for _ in range(_EM_ROUNDS):
        table = coding_table(counts.sum(0), background.sum(0), sample.genetic_code)
        scores = np.where(table == STOP, -50, table / UNIT)[frames].sum(2)
        odds = np.exp(np.minimum(scores, 50))
        shares = odds / (odds.sum(1, keepdims=True) + _NONCODING_ODDS)
        weights = shares.repeat(frames.shape[2])
        counts = np.bincount(cells, weights, FOLDS * (NO_WORD + 1)).reshape(FOLDS, -1)
    return counts


def walk_frames(
    words: Words,
    positions: Positions,
    table: NDArray[np.int16],
    room: np.ndarray,
    starts: bool = False,
) -> NDArray[np.float32]:
    """Walk away from each site, codon by codon, until a stop codon or `room` ends.

    `room` has shape (side, site), in bases. The result has shape (measure, side,
    phase, site): the codons passed, their coding score and its running maximum; then,
    with `starts`, the score and the codons up to the best-scoring ATG, or zeros.
    """
    walks = np.empty((5 if starts else 3, 2, 3, len(positions)), np.float32)
    _walk(words, positions, table, np.ascontiguousarray(room, np.int32), walks)
    return walks


@kernel
def _walk(
    words: Words,
    positions: Positions,
    table: NDArray[np.int16],
    room: NDArray[np.int32],
    walks: NDArray[np.float32],
) -> None:
    starts = len(walks) > START
    for site in range(len(positions)):
        for side in range(2):
            step = 6 * side - 3
            for phase in range(3):
                split = (3 - phase) % 3 if side == DOWNSTREAM else phase
                at = positions[site] + (split - 3 if side else -split - 6)
                codons = (room[side, site] - split) // 3
                run = total = peak = start = start_run = 0
                while run < codons:
                    word = words[uint64(at)]
                    if table[word] == STOP:
                        break
                    total += table[word]
                    run += 1
                    at += step
                    peak = max(peak, total)
                    if starts and word & 63 == ATG and (total > start or not start_run):
                        start, start_run = total, run
                walks[RUN, side, phase, site] = run
                walks[TOTAL, side, phase, site] = total / UNIT
                walks[PEAK, side, phase, site] = peak / UNIT
                if starts:
                    walks[START, side, phase, site] = start / UNIT
                    walks[START_RUN, side, phase, site] = start_run


@kernel
def _describe_frames(walks: Features, exon: int, features: Features) -> None:
    for site in range(features.shape[1]):
        for side in range(2):
            for row, measure in enumerate((PEAK, RUN)):
                a, b, c = walks[measure, side, :, site]
                features[2 * row + side, site] = np.sqrt(max(a, b, c))
        a, b, c = walks[PEAK, exon, :, site]
        first = (a >= b) & (a >= c)
        second = (not first) & (b >= c)
        phase = np.uint64(2 - 2 * first - second)
        # A frame that runs on through the junction marks a false site inside an exon.
        features[4, site] = np.sqrt(walks[PEAK, 1 - exon, phase, site])
        features[5, site] = np.sqrt(walks[RUN, exon, phase, site])
        features[6, site] = signed_root(walks[TOTAL, exon, phase, site])
        features[7, site], features[8, site] = first, second

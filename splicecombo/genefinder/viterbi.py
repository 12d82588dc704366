"""The likeliest parse of a strand into coding genes, as a hidden semi-Markov model.

The gene chain cannot do this job. It weighs paths through sites that a trained model
has picked, so it has no place for a gene without introns, or for a gene on the other
strand; with untrained signals it would cut both up with false introns.

Scores are log-odds against noncoding sequence. In frame f, codons start at the
positions that leave f when divided by 3.
"""

from typing import NamedTuple

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from splicecombo.core.genetic_code import ATG
from splicecombo.core.jit import kernel
from splicecombo.core.words import NO_WORD, WORD, Positions, Words

Floats = NDArray[np.float64]

START, ACCEPTOR, DONOR, STOP = range(4)
"""The ends of exons. An exon's kind is its first end plus 2 if it ends in a stop."""
POOL_LENGTHS = (500.0, 5000.0)
"""Mean excess lengths of the introns that are too long for the table."""
_BEAM = 16.0
_RING = 256
_NEVER = -1e30


class Weights(NamedTuple):
    """All that a parse is scored by, but for the splice signals."""

    coding: Floats
    """Shape (word, 6): its last base at each place in a codon, on this strand and
    then on the other."""
    stops: NDArray[np.bool_]
    exon: Floats
    """Shape (kind, length); the last length stands for all longer ones."""
    intron: Floats
    """By length."""
    pools: Floats
    start: float
    shadow: float
    """Of entering coding sequence on the other strand."""


class Exons(NamedTuple):
    """In order along a strand."""

    start: NDArray[np.int32]
    end: NDArray[np.int32]
    kind: NDArray[np.int32]
    frame: NDArray[np.int32]
    coding: Floats
    """The log-odds of its codons."""


def parse(
    words: Words,
    unique: Words,
    donors: tuple[Positions, Floats],
    acceptors: tuple[Positions, Floats],
    weights: Weights,
) -> Exons:
    """Decode a strand, given the positions and the scores of its possible sites.

    `Exons.coding` counts only `unique`, its words without the repeats.
    """
    path = _decode(words, *donors, *acceptors, weights)[::-1]
    (start, first, frame), (end, last, _) = path[::2].T, path[1::2].T
    exons = Exons(start, end, first + 2 * (last == STOP), frame, np.zeros(len(end)))
    _score_exons(unique, weights.coding, exons)
    return exons


@kernel
def _score_exons(words: Words, coding: Floats, exons: Exons) -> None:
    for k in range(len(exons.start)):
        for last in range(exons.start[k], exons.end[k]):
            exons.coding[k] += coding[
                words[last - WORD + 1], (last - exons.frame[k]) % 3
            ]


@kernel
def _decode(
    words: Words,
    donors: Positions,
    donor_scores: Floats,
    acceptors: Positions,
    acceptor_scores: Floats,
    weights: Weights,
) -> NDArray[np.int32]:
    """Return the position, type and frame of each end of an exon, last first."""
    coding, stops, exon, intron, pools, start, shadow = weights
    # A node is a possible end of an exon: position, type, frame, and the node before.
    size = 3 * (len(donors) + len(acceptors)) + len(words) // 2
    nodes, value = np.empty((size, 4), np.int32), np.empty(size)
    # The open exons of each frame, then the open short introns of each phase.
    ring, low, high = (
        np.empty((6, _RING), np.int32),
        np.zeros(6, np.int64),
        np.zeros(6, np.int64),
    )
    pooled, pooled_node = (
        np.full((3, len(pools)), _NEVER),
        np.zeros((3, len(pools)), np.int32),
    )
    total, shade, leader = np.zeros(3), np.full(3, _NEVER), np.full(3, _NEVER)
    between, last, count, donor, acceptor = 0.0, -1, 0, 0, 0

    def add(at: int, kind: int, frame: int, before: int, score: float, row: int) -> int:
        nodes[count, 0], nodes[count, 1] = at, kind
        nodes[count, 2], nodes[count, 3], value[count] = frame, before, score
        if row >= 0:
            ring[row, high[row] & _RING - 1] = count
            high[row] += 1
            low[row] = max(low[row], high[row] - _RING)
        return count + 1

    def best_exon(frame: int, end: int, kind: int) -> tuple[float, int]:
        best, source = _NEVER, -1
        for slot in range(low[frame], high[frame]):
            node = ring[frame, slot & _RING - 1]
            length = min(end - nodes[node, 0], exon.shape[1] - 1)
            score = value[node] + exon[nodes[node, 1] + kind, length]
            if score > best:
                best, source = score, node
        return best + total[frame], source

    def best_intron(phase: int, end: int) -> tuple[float, int]:
        best, source, row = _NEVER, -1, 3 + phase
        for slot in range(low[row], high[row]):
            node = ring[row, slot & _RING - 1]
            length = end - nodes[node, 0]
            if length < len(intron):
                if value[node] + intron[length] > best:
                    best, source = value[node] + intron[length], node
                continue
            low[row] = slot + 1
            for k in range(len(pools)):
                score = value[node] + (nodes[node, 0] + len(intron)) / POOL_LENGTHS[k]
                if score > pooled[phase, k]:
                    pooled[phase, k], pooled_node[phase, k] = score, node
        for k in range(len(pools)):
            score = pooled[phase, k] + pools[k] - end / POOL_LENGTHS[k]
            if score > best:
                best, source = score, pooled_node[phase, k]
        return best, source

    for at in range(WORD, len(words)):
        word, ended = words[uint64(at - WORD)], at % 3
        if word == NO_WORD:  # no gene crosses unknown bases
            low[:], pooled[:], leader[:], shade[:] = high, _NEVER, _NEVER, _NEVER
            continue
        scores = coding[word]
        for place in range(3):
            frame = (at + 2 - place) % 3
            total[frame] += scores[place]
            shade[frame] = max(shade[frame], between + shadow) + scores[3 + place]
        between = max(between, shade[0], shade[1], shade[2])
        if stops[word & 63]:
            score, source = best_exon(ended, at, 2)
            if score > between:
                between, last = score, count
                count = add(at, STOP, ended, source, score, -1)
            low[ended], leader[ended] = high[ended], _NEVER
        elif word & 63 == ATG:
            score = between + start - total[ended]
            if score > leader[ended] - _BEAM:
                count = add(at - 3, START, ended, last, score, ended)
                leader[ended] = max(leader[ended], score)

        while donor < len(donors) and donors[donor] <= at:
            for frame in range(3 * (donors[donor] == at)):
                score, source = best_exon(frame, at, 0)
                score += donor_scores[donor]
                if score > between - _BEAM / 2:
                    count = add(at, DONOR, frame, source, score, 3 + (at - frame) % 3)
            donor += 1
        while acceptor < len(acceptors) and acceptors[acceptor] <= at:
            for phase in range(3 * (acceptors[acceptor] == at)):
                score, source = best_intron(phase, at)
                frame = (at - phase) % 3
                score += acceptor_scores[acceptor]
                if score > max(between, leader[frame] + total[frame]) - _BEAM:
                    score -= total[frame]
                    count = add(at, ACCEPTOR, frame, source, score, frame)
                    leader[frame] = max(leader[frame], score)
            acceptor += 1

    path = []
    while last >= 0:
        path.append(last)
        last = nodes[last, 3]
    return nodes[np.array(path, np.int64), :3]

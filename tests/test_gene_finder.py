"""The gene finder's decoder against a plain search, and its parts on known sequence."""

from functools import cache

import numpy as np
import pytest

from splicecombo.core.dna import UNKNOWN, encode
from splicecombo.core.genetic_code import stop_codons
from splicecombo.core.words import NO_WORD, read_words
from splicecombo.genefinder.open_frames import open_frames
from splicecombo.genefinder.repeats import hide_repeats
from splicecombo.genefinder.viterbi import POOL_LENGTHS, Weights, parse

STOPS = ("TAA", "TAG", "TGA")


@pytest.mark.parametrize("seed", range(12))
def test_the_parse_is_the_best_of_all(seed):
    random = np.random.default_rng(seed)
    text = "".join(random.choice([*"ACGT" * 3, "ATG", "GT", "AG", "TAA"], 130))
    words = read_words(encode("CCCCCC" + text + "C" * 12))
    text, end = "CCCCCC" + text, len(text) + 6
    donors, acceptors = (
        {
            at: random.normal(0.3, 0.4)
            for at in range(9, end)
            if text[at + k :][:2] == motif
        }
        for motif, k in (("GT", 0), ("AG", -2))
    )
    exon, intron = random.normal(-0.3, 0.3, (4, 60)), random.normal(-0.3, 0.3, 30)
    exon[:, :3] = intron[:5] = -np.inf
    coding, pools = random.normal(0, 0.1, (NO_WORD + 1, 6)), np.array([-0.5, -0.55])
    weights = Weights(coding, stop_codons(1), exon, intron, pools, -0.5, -1e9)

    def exon_score(start, stop, kind, frame):
        """Codons that end in the exon count, and so end it if they are stops."""
        first = start + 3 * (kind % 2 == 0)
        ends = [at for at in range(first + 1, stop + 1) if at % 3 == frame]
        stopped = [at for at in ends if text[at - 3 : at] in STOPS]
        if stopped != [stop] * (kind >= 2):
            return -np.inf
        bases = sum(coding[words[i - 5], (i - frame) % 3] for i in range(first, stop))
        return bases + exon[kind, min(stop - start, 59)]

    def intron_score(donor, acceptor):
        length = acceptor - donor
        long = max(pools - (length - 30) / np.array(POOL_LENGTHS))
        return (
            donors[donor]
            + acceptors[acceptor]
            + (intron[length] if length < 30 else long)
        )

    @cache
    def between(at):
        """The best score from a place where a start codon may end."""
        if at > end:
            return 0
        starts = text[at - 3 : at] == "ATG"
        return max(between(at + 1), inside(at - 3, 0, at % 3) - 0.5 if starts else 0)

    @cache
    def inside(start, kind, frame):
        options = [
            exon_score(start, stop, kind + 2, frame) + between(stop)
            for stop in range(start + 4 - kind, end + 1)
        ]
        for donor in (d for d in donors if d >= start + 3):
            if (score := exon_score(start, donor, kind, frame)) > -np.inf:
                options += [
                    score
                    + intron_score(donor, a)
                    + inside(a, 1, (frame + a - donor) % 3)
                    for a in acceptors
                    if a > donor
                ]
        return max(options, default=-np.inf)

    sites = (
        (np.array(list(found), np.int32), np.array(list(found.values())))
        for found in (donors, acceptors)
    )
    exons = parse(words, words, *sites, weights)
    rows = list(zip(*(column.tolist() for column in exons[:4]), strict=True))
    total = sum(exon_score(*row) - 0.5 * (row[2] % 2 == 0) for row in rows)
    total += sum(
        intron_score(r[1], rows[k + 1][0]) for k, r in enumerate(rows) if r[2] < 2
    )
    assert total == pytest.approx(between(9))


def test_open_frames_lie_between_stops_and_gaps():
    text = "TAA" + "GCT" * 20 + "TGA" + "GCC" * 30 + "N" * 6
    frames = open_frames(read_words(encode(text)), stop_codons(1), 57).tolist()
    assert [frame for frame in frames if frame[0] % 3 == 0] == [[3, 63], [66, 153]]


def test_only_what_recurs_is_hidden():
    random = np.random.default_rng(0)
    codes = random.integers(UNKNOWN, size=(8, 3000), dtype=np.uint8)
    codes[:, 1000:1300] = codes[0, 1000:1300]
    hidden = np.array(hide_repeats([read_words(row) for row in codes])) == NO_WORD
    assert hidden[:, 1001:1295].all()
    assert hidden[:, :950].mean() < 0.02

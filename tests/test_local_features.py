"""The compiled features against a plain reference that works on strings."""

import math
import re
from collections import Counter

import numpy as np
import pytest

from splicecombo.core.dna import encode
from splicecombo.core.forms import QuadraticForm
from splicecombo.core.strand import Strand
from splicecombo.core.words import UNIT, find_candidates, read_words
from splicecombo.local.features import LocalFeatures
from splicecombo.local.tables import markov_log_probabilities
from splicecombo.stages.local_encoder import LocalEncoder

STOPS = ("TAA", "TAG", "TGA")
REFERENCED = ("frames", "composition", "markov", "motifs")


def number(word):
    return (
        4096 if "N" in word else int(word.translate(str.maketrans("ACGT", "0123")), 4)
    )


def random_text(random, length):
    return "".join(
        random.choice(list("ACGTN"), length, p=[0.27, 0.22, 0.22, 0.28, 0.01])
    )


def walk(text, at, side, phase, room, coding):
    """Return the running coding scores of the codons passed before a stop."""
    if side == 0:
        starts = range(at - phase - 3, at - room - 1, -3)
    else:
        starts = range(at + (3 - phase) % 3, at + room - 2, 3)
    totals = [0]
    for start in starts:
        pair = text[start - 3 : start + 3]
        if "N" not in pair and pair[3:] in STOPS:
            break
        totals.append(totals[-1] + int(coding[number(pair)]) / UNIT)
    return totals


def reference(local, text, at):
    frames, composition, markov, motifs = (local.blocks[name] for name in REFERENCED)
    exon = frames.exon_side

    def words(segment):
        first, count, step = segment.tolist()
        return [text[at + first + k * step :][:6] for k in range(count)]

    walks = [
        [walk(text, at, side, p, frames.room[side], frames.coding) for p in range(3)]
        for side in range(2)
    ]
    best = max(range(3), key=lambda phase: max(walks[exon][phase]))
    total = walks[exon][best][-1]
    row = [math.sqrt(max(map(max, side))) for side in walks]
    row += [math.sqrt(max(map(len, side)) - 1) for side in walks]
    row += [
        math.sqrt(max(walks[1 - exon][best])),
        math.sqrt(len(walks[exon][best]) - 1),
    ]
    row += [math.copysign(math.sqrt(abs(total)), total), best == 0, best == 1]

    # AAAAAA has no G, C or CpG and six more A than T, so its entry reveals the means.
    lanes = (composition.table[:1] + 0x4000_4000_4000_4000).view(np.int16) - 0x4000
    mean = np.array([0, 0, -48, 0]) - lanes

    def makeup(word):
        n = word.count
        counts = n("G") + n("C"), n("CG"), n("T") - n("A"), n("G") - n("C")
        return (mean if "N" in word else 8 * np.array(counts)) - mean * [1, 0, 1, 1]

    parts = [sum(map(makeup, words(s)), np.zeros(4)) for s in composition.segments]
    for gc, cpg, *skews in (parts[0] + parts[5], *parts[1:5]):
        row += [gc, math.sqrt(cpg), *skews]
    for segment, table in zip(markov.segments, markov.tables, strict=True):
        row.append(sum(int(table[number(word)]) for word in words(segment)) / UNIT)
    if exon == 0:
        consensus = zip(
            (-3, -2, -1, 1, 2, 2, 3, 4, 5), ("AC", *"AGCAGAGT"), strict=True
        )
        row += [
            text[at + k] in b and "N" not in text[at + k :][:6] for k, b in consensus
        ]
    else:
        zones = motifs.segments[:4]
        row += [any("AG" in w and "N" not in w for w in words(z)) for z in zones]
    return row + ["N" in words(probe)[0] for probe in motifs.segments[-2:]]


@pytest.mark.parametrize("site_type", ["donor", "acceptor"])
def test_features_equal_the_plain_reference(trained, held_out, site_type):
    local = trained.sites[site_type].scorer.features
    local = LocalFeatures({name: local.blocks[name] for name in REFERENCED})
    random = np.random.default_rng(1)
    text = next(iter(held_out.values()))[:6000] + random_text(random, 3000)
    positions = np.sort(random.integers(400, len(text) - 400, 150)).astype(np.int32)
    computed = local.compute(read_words(encode(text)), positions)
    expected = [reference(local, text, at) for at in positions.tolist()]
    np.testing.assert_allclose(computed[:-1].T, expected, rtol=1e-4, atol=1e-4)


def test_a_window_has_the_features_of_its_place_in_the_genome(trained, held_out):
    local, codes = (
        trained.sites["acceptor"].scorer.features,
        encode(max(held_out.values())),
    )
    positions = np.arange(400, 5000, 37, dtype=np.int32)
    windows = np.array([codes[at - 400 : at + 400] for at in positions])
    strand, junctions = Strand.of_windows(windows, 400)
    np.testing.assert_array_equal(
        local.compute(strand.words, junctions),
        local.compute(read_words(codes), positions),
    )


@pytest.mark.parametrize("site_type", ["donor", "acceptor"])
@pytest.mark.parametrize(
    "flanks", [(2, 4), (3, 6), (9, 9), (27, 9), (70, 20), (150, 300)]
)
def test_features_never_read_a_neighbouring_window(site_type, flanks):
    random = np.random.default_rng(2)
    codes = random.integers(0, 4, (200, sum(flanks)), np.uint8)
    encoder = LocalEncoder(flanks[0], site_type).fit(codes, np.arange(200) % 2)
    order = random.permutation(200)
    np.testing.assert_array_equal(
        encoder.transform(codes)[order], encoder.transform(codes[order])
    )
    encoder.local_features().check(flanks)


def test_candidates_are_every_gt_gc_and_ag():
    text = random_text(np.random.default_rng(3), 3000) + "GTGTAGAG"
    donors, acceptors = find_candidates(encode(text))
    assert donors.tolist() == [m.start() for m in re.finditer("G[TC]", text)]
    assert acceptors.tolist() == [m.end() for m in re.finditer("AG", text)]


def test_markov_tables_equal_the_recursive_definition():
    text = random_text(np.random.default_rng(4), 5000).replace("N", "A")
    words = [text[k : k + 6] for k in range(len(text) - 5)]
    counts = np.bincount([number(word) for word in words], minlength=4097).astype(float)

    def probability(word, start, at):
        seen = Counter(w[at] for w in words if w[start:at] == word[start:at])
        prior, shorter = (
            (1, 0.25) if start == at else (7, probability(word, start + 1, at))
        )
        return (seen[word[at]] + prior * shorter) / (seen.total() + prior)

    table = markov_log_probabilities(counts, 3, 7.0)
    for word in ("ACGTAC", "TTTTTT", words[9]):
        expected = sum(math.log(probability(word, 0, at)) for at in (3, 4, 5))
        assert table[number(word)] == pytest.approx(expected)


def test_quadratic_kernel_equals_the_matrix_product():
    random = np.random.default_rng(5)
    features = random.normal(size=(13, 300)).astype(np.float32)
    centre, matrix = random.normal(size=13), np.triu(random.normal(size=(14, 14)))
    z = np.vstack([features - centre[:, None], np.ones(300)])
    form = QuadraticForm(centre.astype(np.float32), matrix.astype(np.float32))
    np.testing.assert_allclose(
        form.score(features), (z * (matrix @ z)).sum(0), atol=1e-3
    )

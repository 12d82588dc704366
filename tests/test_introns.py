"""Intron probabilities against a sum over every path, and the scan that lists them."""

import math
from collections import Counter
from itertools import combinations, pairwise, product

import numpy as np
import pytest
from test_chain import SHAPE, path_weight, random_chain, random_strand

import splicecombo
from splicecombo.chain.fit import join_strands
from splicecombo.chain.forward_backward import sum_paths
from splicecombo.chain.introns import chain_pairs, neighbour_pairs
from splicecombo.scan import batches


def as_dict(pairs):
    return {(d, a): p for d, a, p in zip(*(x.tolist() for x in pairs), strict=True)}


def pairs_of(sites, potentials, least, shape=SHAPE):
    paths = sum_paths(sites.graph, potentials.weights(sites, shape), shape, False)
    return as_dict(chain_pairs(sites.graph, paths, shape, least)), paths


def rows_of(genome, model, **options):
    table = splicecombo.find_introns(genome, model, **options).to_pandas()
    return {row[:4]: row[4] for row in table.itertuples(index=False, name=None)}


def reverse_complement(text):
    return text[::-1].translate(str.maketrans("ACGT", "TGCA"))


@pytest.mark.parametrize("seed", range(8))
def test_intron_probabilities_equal_the_sum_over_all_paths(seed):
    random = np.random.default_rng(seed)
    sites, potentials = random_strand(random, 6), random_chain(random)
    sites.graph.is_donor[[0, -1]] = True, False
    found, paths = pairs_of(sites, potentials, 1e-12)
    expected, total = Counter(), 0
    for states in product(range(-1, 4), repeat=6):
        path = [(site, state) for site, state in enumerate(states) if state >= 0]
        total += (weight := path_weight(sites.graph, paths.weights, path))
        for (donor, _), (acceptor, _) in pairwise(path):
            if sites.graph.is_donor[donor] and weight:
                expected[donor, acceptor] += weight
    assert found == pytest.approx({k: v / total for k, v in expected.items()}, rel=1e-5)


@pytest.mark.parametrize("look_back", [1, 40])
def test_introns_add_up_to_the_joins_that_training_counts(look_back):
    random, shape = np.random.default_rng(1), SHAPE._replace(look_back=look_back)
    sites = join_strands([random_strand(random, count) for count in (60, 1, 90)])
    potentials = random_chain(random)
    potentials.pool[1] = -np.inf  # No intron is open at a stretch's start.
    found, paths = pairs_of(sites, potentials, 1e-14, shape)
    counts = sum_paths(sites.graph, paths.weights, shape, True).counts
    joins = counts.intron.sum() + counts.pool[0].sum()
    assert sum(found.values()) == pytest.approx(joins, rel=1e-5)
    assert not any(donor <= 60 < acceptor for donor, acceptor in found)
    for least in (1e-4, 0.01, 0.2):
        likely = {pair: p for pair, p in found.items() if p >= least}
        assert pairs_of(sites, potentials, least, shape)[0] == pytest.approx(likely)


def test_without_a_chain_an_intron_needs_both_sites_and_none_between():
    random = np.random.default_rng(0)
    position = np.cumsum(random.integers(5, 90, 40)).astype(np.int32)
    is_donor, chance = random.random(40) < 0.5, 0.9 * random.random(40) ** 3
    stretch = np.arange(40) // 25
    expected = {
        (d, a): chance[d]
        * chance[a]
        * np.prod(1 - chance[d + 1 : a])
        * math.exp((position[d] - position[a]) / 25_000)
        for d, a in combinations(range(40), 2)
        if is_donor[d] > is_donor[a]
        and stretch[d] == stretch[a]
        and position[a] - position[d] >= 30
    }
    found = as_dict(neighbour_pairs(position, is_donor, chance, stretch, 0.001))
    assert found == pytest.approx({k: p for k, p in expected.items() if p >= 0.001})


def test_ends_are_the_sites_of_predict_and_bound_their_intron(trained, held_out):
    introns = splicecombo.find_introns(held_out, trained, min_probability=0)
    batches = splicecombo.predict(held_out, trained, min_probability=0)
    sites = {
        row[:4]: row[4]
        for batch in batches
        for row in batch.to_pandas().itertuples(index=False, name=None)
    }
    for row in introns.to_pandas().itertuples():
        bases, ends = held_out[row.contig][row.start : row.end], (row.start, row.end)
        if row.strand == "-":
            bases, ends = reverse_complement(bases), ends[::-1]
        assert row.motif == f"{bases[:2]}-{bases[-2:]}"
        donor = sites[row.contig, ends[0], row.strand, "donor"]
        acceptor = sites[row.contig, ends[1], row.strand, "acceptor"]
        assert (row.donor_probability, row.acceptor_probability) == (donor, acceptor)
        assert 0.001 <= row.probability <= min(donor, acceptor)


def test_options_select_rows_and_change_no_probability(trained, held_out):
    every = rows_of(held_out, trained, min_probability=0)
    default = rows_of(held_out, trained, threads=2)
    assert default == {key: p for key, p in every.items() if p >= 0.1}
    assert max(Counter(key[:2] for key in default).values()) > 1  # alternatives
    name = next(iter(held_out))
    inside = {k: p for k, p in default.items() if k[0] == name and k[2] <= 9000}
    assert rows_of(held_out, trained, regions=f"{name}:1-9000") == inside != {}


def test_cuts_and_strands_lose_and_repeat_no_intron(trained, held_out, monkeypatch):
    bases = next(iter(held_out.values()))
    whole = rows_of(bases, trained)
    monkeypatch.setattr(batches, "TILE", 7000)
    assert len(splicecombo.find_introns(bases, trained).to_pandas()) == len(whole)
    cut = rows_of(bases, trained)
    assert cut == pytest.approx(whole, abs=0.01)
    mirrored = {
        (name, len(bases) - end, len(bases) - start, "+-"[strand == "+"]): p
        for (name, start, end, strand), p in cut.items()
    }
    assert rows_of(reverse_complement(bases), trained) == pytest.approx(mirrored)


@pytest.mark.parametrize(("context", "least"), [(True, 0.85), (False, 0.7)])
def test_annotated_introns_come_first(trained, data, tmp_path, context, least):
    model = trained if context else trained._replace(context=None)
    genome, path = data / "test.fa.gz", tmp_path / "introns.tsv"
    splicecombo.find_introns(genome, model, min_probability=0).write(path)
    figures = splicecombo.evaluate(genome, data / "test.gff3.gz", path).metrics[
        "intron"
    ]
    assert figures["average_precision"] > least
    assert figures["calibration_gap"] < 0.05 or not context


def test_a_sequence_too_short_for_the_chain_still_has_its_intron(trained, held_out):
    found = rows_of(held_out["chr1_1953307"][3925:4319], trained)
    assert max(found, key=found.get) == ("sequence", 150, 244, "+")
    assert rows_of("ACGT", trained) == {}


def test_a_model_of_one_site_type_is_refused(trained):
    donors = trained._replace(sites={"donor": trained.sites["donor"]}, context=None)
    with pytest.raises(splicecombo.InputError, match="both donors and acceptors"):
        splicecombo.find_introns("ACGT", donors)

"""sites, a site's strength, and results for pandas and scikit-learn."""

import re
import subprocess
import sys

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import splicecombo
from splicecombo.cli.main import main
from splicecombo.core.dna import encode
from splicecombo.evidence.ingest import ingest
from splicecombo.stages.encoders import MarkovEncoder, OneHotBases
from splicecombo.stages.local_encoder import LocalEncoder

EXON = "TTCTCTTTTCCCTGCAGGATCCAAGGTAAGTATC"


def reverse_complement(text):
    return text[::-1].translate(str.maketrans("ACGT", "TGCA"))


def strengths(rows):
    return {(row["offset"], row["type"]): row["strength"] for row in rows}


@pytest.fixture(scope="module")
def exons(data, held_out):
    """Internal exons with 100 bases on each side, in the direction of transcription."""
    pasted = {}
    for t in ingest(data / "test.fa.gz", data / "test.gff3.gz"):
        for start, end in t.exons[1:-1]:
            bases = held_out[t.contig][start - 100 : end + 100]
            turned = bases if t.strand == "+" else reverse_complement(bases)
            pasted[f"{t.contig}:{start}-{end}"] = turned
    return pasted


def test_both_sites_of_an_exon_are_in_a_short_list(trained, exons):
    sites = splicecombo.rank_sites(exons, trained)
    found = {(row["contig"], row["offset"], row["type"]): row for row in sites}
    pairs = [
        (
            found.get((name, 100, "acceptor")),
            found.get((name, len(bases) - 100, "donor")),
        )
        for name, bases in exons.items()
    ]
    assert np.mean([all(pair) for pair in pairs]) > 0.92
    assert len(sites) < 9 * len(exons)
    # Percentiles of true sites are uniform.
    strength = [site["strength"] for pair in pairs for site in pair if site]
    assert np.percentile(strength, [25, 50, 75]) == pytest.approx([25, 50, 75], abs=8)


def test_every_candidate_is_ranked_and_spelt(trained, exons):
    bases = next(iter(exons.values()))
    sites = splicecombo.rank_sites(bases, trained, every=True).to_pandas()
    for kind, pattern, shift in (("donor", "(?=G[TC])", 0), ("acceptor", "AG", 2)):
        own = sites[(sites.type == kind) & sites.motif.isin(["GT", "GC", "AG"])]
        assert sorted(own.offset) == [
            m.start() + shift for m in re.finditer(pattern, bases)
        ]
        assert own["rank"].is_monotonic_increasing
    assert sites.score.is_monotonic_decreasing
    for site in sites.itertuples():
        before, after = site.bases.split("|")
        start = site.offset - len(before)
        assert (before + after).upper() == bases[start : site.offset + len(after)]
        assert (after if site.type == "donor" else before).islower()
    turned = splicecombo.rank_sites(
        reverse_complement(bases), trained, strand="-", every=True
    )
    assert sorted(len(bases) - turned["offset"]) == sorted(sites.offset)
    assert turned["score"].tolist() == sites.score.tolist()


def test_strength_is_the_same_in_a_genome_and_in_a_scrap(trained, held_out, tmp_path):
    bases = held_out["chr1_1953307"]
    splicecombo.write_sites(
        tmp_path / "a.tsv", splicecombo.predict(bases, trained), trained
    )
    heading, *rows = map(str.split, (tmp_path / "a.tsv").read_text().splitlines())
    assert heading[6] == "strength"
    for _, offset, _, kind, _, _, strength in [r for r in rows if r[2] == "+"][:20]:
        scrap = bases[int(offset) - 30 : int(offset) + 30]
        found = strengths(splicecombo.rank_sites(scrap, trained, every=True))
        assert found[30, kind] == pytest.approx(float(strength), abs=0.11)
    strong, weak = (
        strengths(splicecombo.rank_sites(nine, trained, every=True))[3, "donor"]
        for nine in ("CAGGTAAGT", "CCCGTCCCC")
    )
    assert weak < 1 and strong > 80


@pytest.mark.parametrize("text", [EXON, EXON.lower(), f" {EXON[:9]}\r\n{EXON[9:]}\n"])
def test_the_command_takes_bare_text_or_a_file_of_it(tmp_path, capsys, text):
    (tmp_path / "pasted").write_text(text)
    for source in (text, str(tmp_path / "pasted")):
        plot = "--plot", str(tmp_path / "a.svg")
        assert main(["sites", "--sequence", source, "--model", "human", *plot]) == 0
        rows = [line.split("\t") for line in capsys.readouterr().out.splitlines()]
        assert ["25", "TCCAAG|gtaagtatc"] in [[row[1], row[-1]] for row in rows]
        assert "TCCAAG|gtaagtatc" in (tmp_path / "a.svg").read_text()


def test_a_sequence_without_sites_gives_an_empty_table_and_a_picture(tmp_path):
    sites = splicecombo.rank_sites({"a": "AAAAAAAA", "n": "NNN"}, "fly")
    sites.draw(tmp_path / "a.png")
    sites.write(tmp_path / "a.tsv")
    assert (tmp_path / "a.tsv").read_text().split() == list(sites.to_pandas())


def test_pandas_is_imported_only_for_a_data_frame():
    script = f"""
import sys, splicecombo
sites = splicecombo.rank_sites({EXON!r}, "human")
list(splicecombo.find_introns({EXON!r}, "human"))
assert "pandas" not in sys.modules
assert set(sites.to_pandas().type) == {{"donor", "acceptor"}}
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.fixture(scope="module")
def windows():
    """Donor windows of which a fifth are true, and lean toward GTAAG."""
    random = np.random.default_rng(0)
    true = random.random(6000) < 0.2
    letters = random.choice(list("ACGT"), (len(true), 24))
    leaning = true[:, None] & (random.random((len(true), 3)) < 0.6)
    letters[:, 14:17] = np.where(leaning, list("AAG"), letters[:, 14:17])
    letters[:, 12:14] = list("GT")
    return list(map("".join, letters)), true


def test_predict_proba_is_near_the_bayes_posterior(windows):
    texts, true = windows
    classifier = splicecombo.SpliceSiteClassifier("wmm", junction=12).fit(texts, true)
    matches = np.array([sum(map(str.__eq__, text[14:17], "AAG")) for text in texts])
    odds = 0.25 * (0.7 / 0.25) ** matches * (0.1 / 0.25) ** (3 - matches)
    chances = classifier.predict_proba(texts)
    assert np.abs(chances[:, 1] - odds / (1 + odds)).mean() < 0.04
    np.testing.assert_allclose(chances.sum(1), 1)
    assert not hasattr(classifier.set_params(threshold="zero"), "predict_proba")


@pytest.mark.parametrize(
    "encoder", [OneHotBases(12), MarkovEncoder(), LocalEncoder(12)]
)
def test_encoders_take_strings_in_a_pipeline(windows, encoder):
    texts, true = (part[:800] for part in windows)
    codes = np.array(list(map(encode, texts)))
    by_text, by_code = (
        make_pipeline(encoder, LogisticRegression(max_iter=2000))
        .fit(X, true)
        .predict_proba(X)
        for X in (texts, codes)
    )
    np.testing.assert_array_equal(by_text, by_code)

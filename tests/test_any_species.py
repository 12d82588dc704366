"""Learning from a bare genome or partial labels, and choosing a model."""

from pathlib import Path

import numpy as np
import pytest
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord
from test_training import measure, run

import splicecombo
from splicecombo.core.dna import decode, encode
from splicecombo.core.words import NO_WORD, read_words
from splicecombo.evidence.ingest import ingest
from splicecombo.formats.annotations.bed import write_transcripts
from splicecombo.formats.genomes.reader import read_genome
from splicecombo.genefinder.verdict import Unlearnable, check_introns, frame_information
from splicecombo.model.settings import Settings
from splicecombo.scan import fit
from splicecombo.scan.sample import sample_genome
from splicecombo.training.completion import Calls, spot_checks
from splicecombo.training.labels import label_genome


@pytest.fixture(scope="module")
def transcripts(data):
    return ingest(data / "train.fa.gz", data / "train.gff3.gz")


@pytest.fixture
def unknown_species(monkeypatch):
    monkeypatch.setattr(fit, "BUILT_IN", ("fly", "human", "pombe"))


def fasta(path, sequences):
    path.write_text("".join(f">{k}\n{decode(v)}\n" for k, v in sequences.items()))
    return path


def coding_places(transcript):
    """The positions of a CDS's bases, in the order that they are read."""
    places = np.concatenate([np.arange(*exon) for exon in transcript.exons])
    places = places[(places >= transcript.cds[0]) & (places < transcript.cds[1])]
    return places if transcript.strand == "+" else places[::-1]


@pytest.mark.usefixtures("unknown_species")
def test_auto_learns_from_the_genome_where_no_model_fits(data, tmp_path, capsys):
    files = "--save-model", tmp_path / "model.npz", "-o", tmp_path / "sites.bed"
    assert run("predict", "--genome", data / "train.fa.gz", *files) == 0
    assert capsys.readouterr().err.startswith("Learnt a model from the genome alone")
    for figures in measure(tmp_path / "model.npz", data, tmp_path):
        assert figures["average_precision"] > 0.87
        assert figures["calibration_gap"] < 0.06


@pytest.fixture(params=["shuffled", "intronless"])
def without_introns(request, data, transcripts, tmp_path):
    random, genome = np.random.default_rng(0), dict(read_genome(data / "train.fa.gz"))
    parts = [random.permutation(codes) for codes in genome.values()]
    if request.param == "intronless":
        genes = {t.cds: t for t in transcripts if t.cds}.values()
        parts = [
            np.r_[
                genome[t.contig][np.sort(coding_places(t))],
                random.choice(parts[0], 150),
            ]
            for t in genes
        ]
    return fasta(tmp_path / "genome.fa", {"c": np.concatenate(parts)})


def test_a_genome_without_introns_or_a_like_model_is_refused(
    without_introns, tmp_path, capsys, monkeypatch
):
    monkeypatch.setattr(fit, "BUILT_IN", ("fly", "human", "worm"))
    for command in ("train", "predict"):
        assert run(command, "--genome", without_introns, "-o", tmp_path / "out") == 1
        assert "RNA-seq junctions" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [without_introns]


@pytest.mark.parametrize("without_introns", ["intronless"], indirect=True)
def test_a_genome_without_introns_gets_few_sites_from_a_like_model(without_introns):
    # With its introns, this sequence has over 4,000.
    sites = splicecombo.predict(without_introns, min_probability=0.9)
    assert sum(map(len, sites)) < 20


def test_false_genes_in_human_repeats_teach_no_model():
    # The gene finder settles on 200 false introns here, with fair signals and frames.
    assert splicecombo.train(Path(__file__).with_name("human.fa.gz")).name == "human"


def test_exons_without_codons_are_no_genes(data, transcripts):
    genome = dict(read_genome(data / "train.fa.gz"))
    forward = (t for t in transcripts if t.cds and t.strand == "+")
    coding = np.concatenate([genome[t.contig][coding_places(t)] for t in forward])
    information = []
    for codes in (coding, genome[transcripts[0].contig]):
        frames = (read_words(codes)[frame::3] for frame in range(3))
        counts = np.array([np.bincount(w, minlength=NO_WORD + 1) for w in frames])
        information.append(frame_information(counts, 1))
    signals = np.full(1000, 7.0)
    check_introns(1000, signals, information[0])
    with pytest.raises(Unlearnable, match="too sparse"):
        check_introns(1000, signals, information[1])


def test_too_little_of_a_known_species_gets_its_built_in_model(
    data, held_out, tmp_path
):
    path = fasta(
        tmp_path / "part.fa", {"c": encode(max(held_out.values(), key=len))[:80_000]}
    )
    assert (
        splicecombo.train(path).digest == splicecombo.load_model("arabidopsis").digest
    )


@pytest.mark.parametrize("every", [2, 30])
def test_partial_labels_give_right_probabilities(data, transcripts, tmp_path, every):
    known = [t for t in transcripts if t.exons[0][0] // 10_000 % every == 0]
    write_transcripts(tmp_path / "known.bed", known)
    model = splicecombo.train(data / "train.fa.gz", tmp_path / "known.bed")
    assert model.card["completeness"] == pytest.approx(1 / every, rel=0.3, abs=0.02)
    for figures in measure(model, data, tmp_path):
        assert figures["average_precision"] > 0.87
        assert figures["calibration_gap"] < 0.07
        assert figures["sensitivity"] > 0.7


def test_complete_labels_are_seen_to_be(trained):
    assert trained.card["completeness"] > 0.95


def test_unlabelled_sites_get_their_true_chances():
    random = np.random.default_rng(0)
    chance = np.clip(random.beta(0.1, 0.3, 200_000), 0.001, 0.99)
    real = random.random(len(chance)) < chance
    labelled = real & (random.random(len(chance)) < 0.4)
    calls = Calls([], np.zeros(1), chance, chance**2 / 2, chance, labelled)
    assert calls.completeness() == pytest.approx(0.4, abs=0.02)
    found = calls.chances_if_unlabelled()[~labelled]
    assert found.sum() == pytest.approx(real[~labelled].sum(), rel=0.12)


def test_spot_checks_are_spread_and_bounded():
    spots = spot_checks([[f"c{k}", 5, 30_000_005] for k in range(10)])
    assert sum(end - start for _, start, end in spots) == 32_000_000
    assert len({name for name, *_ in spots}) >= 8


def test_a_sample_is_the_genome_up_to_its_size(data):
    genome = dict(read_genome(data / "train.fa.gz"))
    sample = sample_genome(
        read_genome(data / "train.fa.gz"), None, 400_000, block=50_000
    )
    assert 400_000 <= sum(len(piece.codes) for piece in sample) < 450_000
    for piece in sample:
        assert (genome[piece.name][piece.low : piece.high] == piece.codes).all()


def test_the_ciliate_code_is_recognised_and_travels_in_the_model(
    data, transcripts, tmp_path
):
    genome = dict(read_genome(data / "train.fa.gz"))
    for t in (t for t in transcripts if t.cds):
        places = coding_places(t)
        codes, flip = genome[t.contig], 3 * (t.strand == "-")
        text = decode(codes[places] ^ flip)
        codons = [text[k : k + 3] for k in range(0, len(text), 3)]
        recoded = "".join({"CAA": "TAA", "CAG": "TAG"}.get(c, c) for c in codons[:-1])
        codes[places] = encode(recoded + "TGA")[: len(places)] ^ flip
    path = fasta(tmp_path / "ciliate.fa", genome)
    no_cds = [t._replace(cds=None) for t in transcripts]
    for file, code in ((path, 6), (data / "train.fa.gz", 1)):
        for known in (transcripts, no_cds):
            assert label_genome(file, known, Settings()).settings.genetic_code == code

    splicecombo.train(path).save(tmp_path / "model.npz")
    model = splicecombo.load_model(tmp_path / "model.npz")
    assert model.card["genetic_code"] == 6
    found = splicecombo.predict(path, model, min_probability=0)
    splicecombo.write_sites(tmp_path / "sites.tsv", found)
    result = splicecombo.evaluate(path, data / "train.gff3.gz", tmp_path / "sites.tsv")
    assert result.metrics["donor"]["average_precision"] > 0.85


def test_auto_takes_the_species_own_model_and_says_so(data, held_out, tmp_path, capsys):
    assert (
        run("predict", "--genome", data / "test.fa.gz", "-o", tmp_path / "a.bed") == 0
    )
    assert capsys.readouterr().err.startswith("Chose the built-in model arabidopsis")
    mirrored = (
        SeqRecord(Seq(text), name).reverse_complement(id=True)
        for name, text in held_out.items()
    )
    found = splicecombo.predict(mirrored)
    assert found.model.name == "arabidopsis"
    assert sum(len(sites.names) for sites in found) == len(held_out)


def test_auto_asks_for_the_species_of_a_short_sequence():
    with pytest.raises(splicecombo.InputError, match="too short to tell its species"):
        splicecombo.predict("ACGTAGCAGGTAAGT" * 100)


def test_shards_must_share_a_model(data, tmp_path, capsys):
    assert run("shard", "--genome", data / "train.fa.gz", "-o", tmp_path / "parts") == 0
    shard = tmp_path / "parts" / "shard_1.fa"
    assert run("predict", "--genome", shard, "-o", tmp_path / "sites.bed") == 1
    assert "must share one model" in capsys.readouterr().err


@pytest.mark.parametrize(("model", "fits"), [("human", False), ("arabidopsis", True)])
def test_a_bad_fit_is_the_first_line(data, tmp_path, capsys, model, fits):
    files = "--genome", data / "test.fa.gz", "-o", tmp_path / "sites.bed"
    assert run("predict", "--model", model, *files) == 0
    assert ("--model auto" not in capsys.readouterr().err.splitlines()[0]) == fits

"""Training: its labels, its samples, and the models that it gives."""

import gzip
import re
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit

import splicecombo
from splicecombo.cli.main import main
from splicecombo.core.dna import decode, reverse_complement
from splicecombo.core.sampling import PrioritySample
from splicecombo.evidence.ingest import ingest
from splicecombo.formats.annotations.bed import write_transcripts
from splicecombo.formats.genomes.reader import read_genome
from splicecombo.formats.genomes.regions import read_regions
from splicecombo.local.calibration import Calibration, fit_calibration
from splicecombo.model.settings import Settings
from splicecombo.training import extract
from splicecombo.training.labels import label_genome


def run(*arguments):
    return main([str(argument) for argument in arguments])


def extract_windows(genome, transcripts, site_type=None, regions=None, **sampling):
    settings = Settings.from_options(regions=regions, sampling=sampling)
    return extract.extract_windows(
        genome, label_genome(genome, transcripts, settings), site_type
    )


def annotated_sites(path):
    """Read (type, contig, offset, reverse) straight from a GFF3's exon lines."""
    exons = defaultdict(list)
    for line in gzip.decompress(path.read_bytes()).decode().splitlines():
        if len(f := line.split("\t")) == 9 and f[2] == "exon":
            exons[f[0], f[6] == "-", f[8].split("Parent=")[1]].append(
                (int(f[3]) - 1, int(f[4]))
            )
    return {
        (site_type, contig, offset, reverse)
        for (contig, reverse, _), spans in exons.items()
        for (_, start), (end, _) in pairwise(sorted(spans))
        if end - start >= 20
        for site_type, offset in zip(
            ("donor", "acceptor"), (start, end)[:: 1 - 2 * reverse], strict=True
        )
    }


def places(windows):
    names = [windows.names[k] for k in windows.source]
    return [
        (windows.site_type, *place)
        for place in zip(
            names, windows.offset.tolist(), windows.reverse.tolist(), strict=True
        )
    ]


def measure(model, data, folder, **options):
    sites = splicecombo.predict(
        data / "test.fa.gz", model, min_probability=0, **options
    )
    splicecombo.write_sites(folder / "sites.tsv", sites, model)
    result = splicecombo.evaluate(
        data / "test.fa.gz", data / "test.gff3.gz", folder / "sites.tsv"
    )
    return result.metrics["donor"], result.metrics["acceptor"]


@pytest.fixture(scope="module")
def transcripts(data):
    return ingest(data / "train.fa.gz", data / "train.gff3.gz")


def test_stages_give_the_same_model_as_train(trained, data, tmp_path):
    genome = "--genome", data / "train.fa.gz"
    known = "--transcripts", tmp_path / "known.bed"
    assert (
        run("ingest", *genome, "--annotation", data / "train.gff3.gz", "-o", known[1])
        == 0
    )
    assert (
        run("extract", *genome, *known, "--threads", 1, "-o", tmp_path / "extract") == 0
    )
    for before, stage in pairwise(("extract", "pca", "cbr", "svm", "refine")):
        inputs = (*genome, *known) if stage == "refine" else ()
        assert (
            run(
                stage,
                tmp_path / before,
                *inputs,
                "--threads",
                1,
                "-o",
                tmp_path / stage,
            )
            == 0
        )
    trained.save(tmp_path / "train")
    assert (tmp_path / "refine").read_bytes() == (tmp_path / "train").read_bytes()
    assert measure(tmp_path / "svm", data, tmp_path)[0]["average_precision"] > 0.8


def test_context_beats_the_local_model_and_the_card_tells_the_truth(
    trained, data, tmp_path
):
    full, local = (
        measure(trained, data, tmp_path),
        measure(trained, data, tmp_path, context=False),
    )
    for site_type, with_context, without in zip(
        trained.sites, full, local, strict=True
    ):
        assert with_context["average_precision"] > max(
            0.92, without["average_precision"] + 0.03
        )
        promised = trained.card["expected"][site_type]["cutoffs"]["0.5"]
        assert with_context["precision"] == pytest.approx(
            promised["precision"], abs=0.06
        )
        assert with_context["sensitivity"] == pytest.approx(
            promised["recall"], abs=0.06
        )


def test_windows_are_the_genome_with_the_labels_of_every_isoform(data, transcripts):
    truth = annotated_sites(data / "train.gff3.gz")
    genome = dict(read_genome(data / "train.fa.gz"))
    for windows in extract_windows(
        data / "train.fa.gz", transcripts, flanks=(30, 20)
    ).windows.values():
        assert [place in truth for place in places(windows)] == windows.labels.tolist()
        assert windows.labels.sum() > 0.99 * len(truth) / 2
        for (_, name, offset, reverse), codes in list(
            zip(places(windows), windows.codes, strict=True)
        )[::97]:
            strand = reverse_complement(genome[name]) if reverse else genome[name]
            at = len(strand) - offset if reverse else offset
            assert (
                decode(codes)
                == ("N" * 30 + decode(strand[: at + 20]) + "N" * 20)[at : at + 50]
            )


def test_weights_restore_the_number_of_candidates(data, transcripts):
    text = " ".join(decode(codes) for _, codes in read_genome(data / "train.fa.gz"))
    for ratio in (None, 3):
        cut = extract_windows(
            data / "train.fa.gz",
            transcripts,
            site_type="acceptor",
            flanks=(30, 30),
            false_ratio=ratio,
        )
        windows = cut.windows["acceptor"]
        assert windows.weights.sum() == pytest.approx(
            text.count("AG") + text.count("CT"), rel=0.05
        )
    assert (~windows.labels).sum() == 3 * windows.labels.sum()


def test_false_sites_come_only_from_annotated_sequence_in_scope(data, transcripts):
    first, second, _ = dict.fromkeys(t.contig for t in transcripts)
    partial = [t for t in transcripts if t.contig == first]
    regions = read_regions(f"{first}:100001-300000,{second}")
    cut = extract_windows(
        data / "train.fa.gz", partial, regions=regions, strand="minus", false_ratio=20
    )
    for windows in cut.windows.values():
        assert {(name, reverse) for _, name, _, reverse in places(windows)} == {
            (first, True)
        }
        assert 100_000 <= windows.offset.min() < windows.offset.max() <= 300_000


def test_a_few_scattered_genes_without_cds_give_a_sound_model(
    data, transcripts, tmp_path
):
    starts = sorted({(t.contig, t.exons[0][0] // 10_000) for t in transcripts})
    chosen = set(starts[::9])
    lines = [
        f"{t.contig}\t.\texon\t{start + 1}\t{end}\t.\t{t.strand}\t.\tParent={t.name}\n"
        for t in transcripts
        if (t.contig, t.exons[0][0] // 10_000) in chosen
        for start, end in t.exons
    ]
    (tmp_path / "few.gff3").write_text("".join(lines))
    model = splicecombo.train(data / "train.fa.gz", tmp_path / "few.gff3")
    assert model.card["completeness"] < 0.2
    for figures in measure(model, data, tmp_path):
        assert figures["average_precision"] > 0.75
        assert figures["sensitivity"] > 0.5


def test_refine_brings_a_model_of_ready_cut_windows_to_the_genome_ratio(data, tmp_path):
    genome, known = (
        ("--genome", data / "train.fa.gz"),
        ("--transcripts", tmp_path / "known.bed"),
    )
    cut, model = tmp_path / "cut.fa", tmp_path / "model"
    assert (
        run("ingest", *genome, "--annotation", data / "train.gff3.gz", "-o", known[1])
        == 0
    )
    assert (
        run(
            "extract",
            *genome,
            *known,
            "--flanks",
            40,
            40,
            "--false-ratio",
            2,
            "--export",
            cut,
            "-o",
            model,
        )
        == 0
    )
    cut.write_text(re.sub(r" weight=\S+", "", cut.read_text()))
    assert (
        run(
            "extract",
            "--true",
            cut,
            "--false",
            cut,
            "--type",
            "donor",
            "-o",
            tmp_path / "extract",
        )
        == 0
    )
    for before, stage in pairwise(("extract", "pca", "cbr", "svm")):
        assert run(stage, tmp_path / before, "-o", tmp_path / stage) == 0
    assert run("refine", tmp_path / "svm", *genome, *known, "-o", model) == 0
    assert measure(tmp_path / "svm", data, tmp_path)[0]["calibration_gap"] > 0.3
    assert measure(model, data, tmp_path)[0]["calibration_gap"] < 0.1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"sampling": {"strand": "+"}}, "strand must be one of"),
        ({"sampling": {"false_sites": "gene"}}, "false_sites must be one of"),
        ({"sampling": {"flanks": (5000, 10)}}, "flanks takes a whole number"),
        ({"sampling": {"flanks": 70}}, "flanks must be two"),
        ({"sampling": {"false_ratio": -1}}, "false_ratio takes a number"),
        ({"sampling": {"ratio": 1}}, "sampling has no option"),
        ({"seed": -1}, "seed takes"),
        ({"C": -1}, "C takes"),
        ({"beta": 2}, "beta takes"),
        ({"rotate": "no"}, "rotate takes"),
    ],
)
def test_bad_options_are_refused_before_any_file_is_read(options, cause):
    with pytest.raises(splicecombo.InputError, match=cause):
        splicecombo.train("absent.fa", "absent.gff3", **options)


def test_refine_refuses_transcripts_of_another_genome(
    data, transcripts, tmp_path, capsys
):
    shifted = [
        t._replace(exons=tuple((a + 7, b + 7) for a, b in t.exons), cds=None)
        for t in transcripts
    ]
    write_transcripts(tmp_path / "known.bed", shifted)
    files = "--genome", data / "train.fa.gz", "--transcripts", tmp_path / "known.bed"
    svm = Path(__file__).parent / "released" / "1" / "svm.npz"
    assert run("refine", svm, *files, "-o", tmp_path / "model.npz") == 1
    assert "of this genome?" in capsys.readouterr().err


def test_junctions_alone_train_a_model_with_context(data, transcripts, tmp_path):
    introns = {(t.contig, *i, t.strand) for t in transcripts for i in t.introns}
    (tmp_path / "SJ.out.tab").write_text(
        "".join(
            f"{contig}\t{start + 1}\t{end}\t{1 + (strand == '-')}\t0\t0\t9\t0\t30\n"
            for contig, start, end, strand in sorted(introns)
        )
    )
    model = splicecombo.train(data / "train.fa.gz", tmp_path / "SJ.out.tab")
    assert model.context is not None
    for figures in measure(model, data, tmp_path):
        assert figures["average_precision"] > 0.9
        assert figures["calibration_gap"] < 0.06


def test_sequences_too_short_for_the_chain_give_a_local_model(
    data, transcripts, tmp_path
):
    with (tmp_path / "gapped.fa").open("w") as stream:
        for name, codes in read_genome(data / "train.fa.gz"):
            codes[np.arange(len(codes)) % 205 < 10] = 4
            stream.write(f">{name}\n{decode(codes)}\n")
    model = splicecombo.train(tmp_path / "gapped.fa", data / "train.gff3.gz")
    assert model.context is None
    assert measure(model, data, tmp_path)[0]["average_precision"] > 0.8


def test_too_few_genes_are_refused(data, transcripts, tmp_path, capsys):
    files = "--genome", data / "train.fa.gz", "--annotation", data / "train.gff3.gz"
    region = f"{transcripts[0].contig}:1-15000"
    assert run("train", *files, "--regions", region, "-o", tmp_path / "model.npz") == 1
    assert "needs at least 50 true" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_priority_sample_is_unbiased():
    random = np.random.default_rng(0)
    values, estimates = random.random(3000), []
    for _ in range(300):
        sample = PrioritySample(100, random)
        for part in np.split(values, 6):
            sample.offer(part**2 + 0.05, lambda rows, part=part: [part[rows]])
        weights, drawn = sample.draw()
        assert len(drawn) == 100
        estimates.append(weights @ drawn)
    assert np.mean(estimates) == pytest.approx(values.sum(), rel=0.02)


def test_calibration_interpolates_between_its_knots():
    random = np.random.default_rng(0)
    knots, heights = np.sort(random.normal(size=(2, 10)))
    scores = np.r_[knots, 3 * random.normal(size=200)].astype(np.float32)
    is_gc = random.random(len(scores)) < 0.3
    np.testing.assert_allclose(
        Calibration(knots, heights, -2.0).apply(scores, is_gc),
        np.interp(scores, knots, heights) - 2 * is_gc,
        atol=1e-6,
    )


def test_calibration_recovers_known_probabilities_from_a_weighted_sample():
    random = np.random.default_rng(0)
    scores, is_gc = random.normal(-1, 1, 400_000), random.random(400_000) < 0.3
    truth = expit(np.where(scores < 0, 4, 2) * scores - 1 - 2 * is_gc)
    labels = random.random(len(scores)) < truth
    kept = labels | (random.random(len(scores)) < 0.1)
    fitted = fit_calibration(
        scores[kept], labels[kept], np.where(labels, 1, 10)[kept], is_gc[kept]
    )
    assert np.abs(expit(fitted.apply(scores, is_gc)) - truth)[scores > -1].mean() < 0.01
    assert fitted.gc_offset == pytest.approx(-2, abs=0.15)

"""Files of introns: each format, and evaluate, merge and plot on them."""

import gzip
import json

import numpy as np
import pysam
import pytest
from sklearn.metrics import average_precision_score
from test_consumers import run
from toy_genes import TEST_DATA, write

import splicecombo
from splicecombo.cli.main import main
from splicecombo.evidence.ingest import ingest
from splicecombo.formats.introns.choices import FORMATS

GENOME, GENES = TEST_DATA / "test.fa.gz", TEST_DATA / "test.gff3.gz"
FOUND = splicecombo.find_introns(GENOME, "arabidopsis", min_probability=0.1)


def command(*arguments):
    return main([str(argument) for argument in arguments])


def introns_of(transcripts):
    return {(t.contig, *span, t.strand) for t in transcripts for span in t.introns}


def rows_of(found):
    return list(found.to_pandas().itertuples(index=False, name=None))


def expected_row(format, name, start, end, strand, p, motif, donor, acceptor):
    feature = name, "SpliceCombo", "intron", start + 1, end
    thousandths = round(np.float32(p) * 1000)
    blocks = 2, "1,1", f"0,{end - start + 1}"
    colour = "0,114,178" if strand == "+" else "213,94,0"
    arc = "junction", thousandths, strand, start - 1, end + 1, colour, *blocks
    sites = f"{donor:.9f}", f"{acceptor:.9f}"
    return {
        "tsv": (name, start, end, strand, f"{p:.9f}", motif, *sites),
        "bed": (name, start - 1, end + 1, *arc),
        "gff3": (*feature, f"{p:.9f}", strand, ".", f"motif={motif}"),
        "augustus": (*feature, f"{p:.9f}", strand, ".", "src=S"),
        "genemark": (*feature, round(np.float32(p) * 100), strand, ".", "."),
        "star": (name, start + 1, end, strand),
        "hisat2": (name, start - 1, end, strand),
        "minimap2": (name, start, end, "intron", thousandths, strand),
    }[format]


@pytest.mark.parametrize("format", FORMATS)
def test_each_format_is_a_plain_rendering_that_ingest_and_tabix_read(tmp_path, format):
    FOUND.write(path := tmp_path / "introns.gz", format)
    rows = rows_of(FOUND)
    lines = gzip.decompress(path.read_bytes()).decode().splitlines()
    expected = ["\t".join(map(str, expected_row(format, *row))) for row in rows]
    assert [line for line in lines if line.startswith("chr")] == expected
    assert introns_of(ingest(GENOME, path, min_reads=0)) == {row[:4] for row in rows}
    with pysam.TabixFile(str(path)) as indexed:
        assert expected[9] in indexed.fetch(rows[9][0], rows[9][1], rows[9][1] + 1)


def test_genometools_and_bedtools_read_the_files(tmp_path):
    FOUND.write(gff3 := tmp_path / "a.gff3")
    assert "valid GFF3" in run("gt", "gff3validator", "-typecheck", "so", gff3)
    FOUND.write(bed := tmp_path / "a.bed")
    blocks = [
        line.split() for line in run("bedtools", "bed12tobed6", "-i", bed).splitlines()
    ]
    gaps = [
        (int(a[2]), int(b[1])) for a, b in zip(blocks[::2], blocks[1::2], strict=True)
    ]
    assert gaps == [row[1:3] for row in rows_of(FOUND)]


def test_augustus_uses_the_hints(tmp_path, held_out):
    genome = write(tmp_path / "g.fa", f">g\n{held_out['chr1_1953307'][1000:6000]}\n")
    splicecombo.find_introns(genome, "arabidopsis").write(hints := tmp_path / "a.hints")
    options = f"--hintsfile={hints}", f"--extrinsicCfgFile={hints}.cfg"
    genes = run(
        "augustus", "--species=arabidopsis", "--softmasking=0", *options, genome
    )
    assert "# CDS introns: 2/" in genes


@pytest.mark.parametrize("format", ["tsv", "gff3", "augustus", "bed", "minimap2"])
def test_evaluate_agrees_with_scikit_learn(tmp_path, format):
    found = splicecombo.find_introns(GENOME, "arabidopsis", min_probability=0)
    found.write(path := tmp_path / "introns", format)
    inputs = "--genome", GENOME, "--annotation", GENES, "--predictions", path
    assert command("evaluate", *inputs, "-o", tmp_path / "report") == 0
    figures = json.loads((tmp_path / "report/metrics.json").read_text())["intron"]
    true, rows = introns_of(ingest(GENOME, GENES)), rows_of(found)
    labels = np.array([row[:4] in true for row in rows])
    scores = np.array([row[4] for row in rows])
    precision = average_precision_score(labels, scores) * labels.sum() / len(true)
    rounded = format in ("bed", "minimap2")
    assert figures["average_precision"] == pytest.approx(
        precision, 0.005 * rounded + 1e-9
    )
    assert figures["tp"] == pytest.approx(labels[scores >= 0.5].sum(), abs=rounded)
    assert figures["true_introns"] == len(true)
    assert "specificity" not in figures


def test_evaluate_keeps_to_the_regions_that_were_scanned(tmp_path):
    name, path = "chr1_3402776", tmp_path / "introns.tsv"
    splicecombo.find_introns(GENOME, "arabidopsis", regions=f"{name}:1-50000").write(
        path
    )
    true = [
        i for i in introns_of(ingest(GENOME, GENES)) if i[0] == name and i[2] <= 50000
    ]
    table = splicecombo.evaluate(GENOME, GENES, path).to_pandas()
    assert table[["group", "true_introns"]].values.tolist() == [["intron", len(true)]]
    path.with_suffix(".tsv.scan.json").unlink()
    with pytest.raises(splicecombo.InputError, match="give --regions"):
        splicecombo.evaluate(GENOME, GENES, path)


def test_evaluate_refuses_introns_that_it_cannot_judge(tmp_path):
    FOUND.write(star := tmp_path / "star", "star")
    rows = (
        f"{c}\t{s + 1}\t{e}\t{strand}\t{p}\n"
        for c, s, e, strand, p, *_ in rows_of(FOUND)
    )
    for path, message in (
        (star, "has no score"),
        (write(tmp_path / "from_one.tsv", "".join(rows)), "positions shifted"),
        (TEST_DATA / "known.bed", "arguments swapped"),
    ):
        with pytest.raises(splicecombo.InputError, match=message):
            splicecombo.evaluate(GENOME, GENES, path)


@pytest.fixture(scope="module")
def shards(tmp_path_factory, held_out):
    """A genome whose middle shard has no introns, and its shards."""
    folder = tmp_path_factory.mktemp("shards")
    one, two, *_ = (bases[:20_000] for bases in held_out.values())
    genome = write(folder / "g.fa", f">z\n{one}\n>gap\n{'N' * 20_000}\n>a;b\n{two}\n")
    assert command("shard", "--genome", genome, "--shards", 3, "-o", folder / "s") == 0
    return genome, folder / "s/index.tsv", sorted(folder.glob("s/*.fa"), reverse=True)


@pytest.mark.parametrize("format", FORMATS)
def test_merged_shards_equal_one_run(tmp_path, shards, format):
    genome, index, parts = shards
    outputs = [tmp_path / name for name in ("whole", "1", "2", "3")]
    for source, output in zip([genome, *parts], outputs, strict=True):
        options = "--model", "arabidopsis", "--format", format, "-o", output
        assert command("introns", "--genome", source, *options) == 0
    assert command("merge", "--index", index, *outputs[1:], "-o", tmp_path / "m") == 0
    for ending in ("", ".cfg")[: 1 + (format == "augustus")]:
        whole = (tmp_path / f"whole{ending}").read_text()
        assert (tmp_path / f"m{ending}").read_text() == whole != ""


def test_merge_refuses_sites_among_introns(tmp_path, shards, capsys):
    _, index, parts = shards
    outputs = [tmp_path / f"{number}.gff3" for number in range(3)]
    for name, part, output in zip(
        ("predict", "introns", "introns"), parts, outputs, strict=True
    ):
        assert (
            command(name, "--genome", part, "--model", "arabidopsis", "-o", output) == 0
        )
    assert command("merge", "--index", index, *outputs, "-o", tmp_path / "m") == 1
    assert "mix sites and introns" in capsys.readouterr().err


def test_plot_draws_each_intron_as_high_as_its_probability(tmp_path, monkeypatch):
    figures = []
    monkeypatch.setattr(
        "matplotlib.figure.Figure.savefig",
        lambda figure, path, **_: (figures.append(figure), path.touch()),
    )
    options = "--model", "arabidopsis", "--region", "chr1_1953307:4101-5000"
    assert command("plot", "--genome", GENOME, *options, "-o", tmp_path / "a.png") == 0
    arcs = figures[0].axes[0].collections[-1].get_segments()
    drawn = {(round(arc[0, 0]), round(arc[-1, 0])): arc[:, 1].max() for arc in arcs}
    listed = {row[1:3]: row[4] for row in rows_of(FOUND) if row[0] == "chr1_1953307"}
    for span in ((4075, 4169), (4443, 4534)):
        assert drawn[span] == pytest.approx(listed[span])

import csv
from xml.etree import ElementTree

import numpy as np
import pytest
from toy_genes import (
    DIALECTS,
    SEQUENCE,
    TEST_DATA,
    all_sites,
    gff,
    write,
    write_genome,
)

from splicecombo.analysis import audit as audit_module
from splicecombo.analysis.audit import audit
from splicecombo.cli.main import main
from splicecombo.core.transcripts import Transcript
from splicecombo.evidence.ingest import ingest, intron_motif
from splicecombo.formats.annotations.bed import write_transcripts
from splicecombo.formats.genomes.reader import read_genome
from splicecombo.formats.genomes.regions import read_regions
from splicecombo.model.model import load_model
from splicecombo.plots import region as region_plot
from splicecombo.scan.junctions import Likely, scan_junctions

GENOME, GENES = TEST_DATA / "test.fa.gz", TEST_DATA / "test.gff3.gz"


def command(*arguments):
    return main([str(argument) for argument in arguments])


def intron(name, strand, start, end):
    return Transcript("chr1", name, strand, ((start - 9, start), (end, end + 9)))


def test_verdicts_on_chosen_probabilities(tmp_path, monkeypatch):
    bases = list("A" * 1000)
    pairs = {100: "GT", 106: "GT", 198: "AG", 300: "CT", 310: "CT", 398: "AC"}
    pairs |= {
        500: "GT",
        504: "GT",
        598: "AG",
        700: "TT",
        798: "AG",
        900: "AT",
        948: "AC",
    }
    for start, pair in pairs.items():
        bases[start : start + 2] = pair
    sequences = {"chr1": "".join(bases)}
    sites = all_sites(sequences)
    weak = {100: 0.0001, 300: 0.05, 500: 0.05}
    sites.probability[:] = [weak.get(start, 0.75) for start in sites.start]

    def scan(model, contigs, number_of, spans, threads):
        real = scan_junctions(model, contigs, number_of, spans)
        log_odds = np.full_like(real.log_odds, np.nan)
        for offset, reverse, is_donor, p in zip(*columns, strict=True):
            side = int(is_donor == reverse)
            log_odds[int(reverse), side, spans[side] == offset] = np.log(p / (1 - p))
        likely = Likely(*columns, np.zeros(len(sites)))
        return real._replace(log_odds=log_odds, likely=likely)

    sites = sites.select(np.argsort(sites.offset))
    columns = sites.offset, sites.reverse, sites.is_donor, sites.probability
    monkeypatch.setattr(audit_module, "scan_junctions", scan)
    known = [
        *(intron("weak", "+", 100, 200), intron("outdone", "-", 300, 400)),
        *(intron("minor", "+", 500, 600), intron("major", "+", 504, 600)),
        *(intron("odd", "+", 700, 800), intron("u12", "+", 900, 950)),
    ]
    model, genome = load_model("fly"), write_genome(tmp_path, **sequences)
    found = {
        row["transcripts"]: row for row in audit(model, read_genome(genome), known)
    }
    assert {name: row["reasons"] for name, row in found.items()} == {
        "weak": "weak_donor,better_donor",
        "outdone": "better_acceptor",
        "minor": None,
        "major": None,
        "odd": "noncanonical_donor",
        "u12": None,
    }
    fields = "position", "shift", "probability"
    assert [found["weak"][f"better_donor_{f}"] for f in fields] == [107, 6, 0.75]
    rival = [found["outdone"][f"better_acceptor_{f}"] for f in fields]
    assert rival == [311, -10, 0.75]
    regions = read_regions("1:1-350")
    near = audit(model, read_genome(genome), known, regions=regions, distance=6)
    assert near["reasons"].tolist() == ["weak_donor,better_donor", None]


def test_audit_restores_real_donors_that_were_moved(tmp_path):
    genome = dict(read_genome(GENOME))
    moved, true_ends = [], {}
    for t in ingest(GENOME, GENES):
        for start, end in t.introns[:1]:
            shifted = [
                (start + n, end) if t.strand == "+" else (start, end - n)
                for n in range(1, 25)
            ]
            spans = [
                s
                for s in shifted
                if intron_motif(genome[t.contig], s, t.strand) == "GT-AG"
            ]
            if spans:
                moved.append(
                    intron(t.name, t.strand, *spans[0])._replace(contig=t.contig)
                )
                true_ends[t.name] = start + 1 if t.strand == "+" else end
    write_transcripts(genes := tmp_path / "moved.bed", moved)
    options = (
        "--model",
        "arabidopsis",
        "--doubtful-only",
        "-o",
        tmp_path / "audit.tsv",
    )
    assert command("audit", "--genome", GENOME, "--annotation", genes, *options) == 0
    rows = csv.DictReader(
        (tmp_path / "audit.tsv").read_text().splitlines(), delimiter="\t"
    )
    restored = [
        name
        for row in rows
        for name in row["transcripts"].split(",")
        if row["better_donor_position"] == str(true_ends[name])
    ]
    assert len(restored) > 0.6 * len(true_ends) > 10


def test_sites_are_drawn_on_their_strand_and_filled_if_known(tmp_path, monkeypatch):
    figures = []
    monkeypatch.setattr(
        "matplotlib.figure.Figure.savefig",
        lambda f, p, **_: (figures.append(f), p.touch()),
    )
    sites = all_sites({"chr1": SEQUENCE})
    known = ingest(write_genome(tmp_path), DIALECTS / "ncbi.gff3")
    region_plot.draw_region(tmp_path / "a.png", sites, (0, 1000), known, 0.5)
    for axes, expected in zip(
        figures[0].axes, ([200, 300, 400, 500], [780, 850]), strict=False
    ):
        dots = [line for line in axes.lines if line.get_marker() == "o"]
        filled = np.concatenate([d.get_xdata() for d in dots if d.get_mfc() != "white"])
        assert sorted(filled) == expected


def test_the_plot_command_keeps_names_as_text(tmp_path):
    name = r"$\frac{$<b>"
    genes = write(
        tmp_path / "genes",
        gff(*(f"exon {s} + Parent={name}" for s in ("101 200", "301 400"))),
    )
    inputs = (
        "--genome",
        write_genome(tmp_path),
        "--annotation",
        genes,
        "--model",
        "fly",
    )
    assert (
        command("plot", *inputs, "--region", "1:50-5000", "-o", tmp_path / "a.svg") == 0
    )
    assert ElementTree.parse(tmp_path / "a.svg").getroot().tag.endswith("svg")
    assert "chr1:50-1,000" in (tmp_path / "a.svg").read_text()


@pytest.mark.parametrize(
    ("region", "message"),
    [
        ("chr9", "genome lacks"),
        ("chr1,chr2", "not one region"),
        ("chr1", "name a part"),
    ],
)
def test_bad_plot_regions_are_refused(tmp_path, monkeypatch, capsys, region, message):
    monkeypatch.setattr("splicecombo.analysis.region.MAX_WIDTH", 500)
    inputs = ("--genome", write_genome(tmp_path), "--model", "fly")
    assert command("plot", *inputs, "--region", region, "-o", tmp_path / "a.png") == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "a.png").exists()


def test_audit_keeps_contigs_apart_and_names_from_running_as_formulas(tmp_path):
    names = "=cmd", "chr1"
    genes = tmp_path / "genes.bed"
    known = [intron("@t", "+", 200, 300)._replace(contig=name) for name in names]
    write_transcripts(genes, known)
    genome = write_genome(tmp_path, **dict.fromkeys(names, SEQUENCE))
    inputs = "--genome", genome, "--annotation", genes, "--model", "fly"
    assert command("audit", *inputs, "-o", tmp_path / "a.tsv") == 0
    _, one, two = map(str.split, (tmp_path / "a.tsv").read_text().splitlines())
    assert (one[0], one[-2], one[3]) == ("'=cmd", "'@t", "+")
    assert one[1:] == two[1:]


def test_plot_reads_no_further_than_its_contig(tmp_path, monkeypatch):
    monkeypatch.setattr("splicecombo.scan.fit._GLANCE", len(SEQUENCE))
    genome = write_genome(tmp_path, chr1=SEQUENCE, chr2="not bases!")
    inputs = (
        "--genome",
        genome,
        "--annotation",
        DIALECTS / "ncbi.gff3",
        "--model",
        "fly",
    )
    assert command("plot", *inputs, "--region", "chr1:1-500", "-o", tmp_path / "a") == 0

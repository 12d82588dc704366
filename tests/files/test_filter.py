"""filter on each junction format, and the pair score that it shares with audit."""

import gzip
import random

import numpy as np
import pytest
from toy_genes import TEST_DATA, write

import splicecombo
from splicecombo.cli.main import main
from splicecombo.evidence.ingest import ingest

GENOME, GENES = TEST_DATA / "test.fa.gz", TEST_DATA / "test.gff3.gz"
NAME = "chr1_1953307"
REAL, CHIMERA = (NAME, 4075, 4169, "+"), (NAME, 4075, 80213, "+")
ROWS = {
    "star": "{0}\t{one}\t{2}\t1\t1\t0\t{reads}\t0\t30",
    "regtools": "{0}\t{left}\t{right}\tJUNC1\t{reads}\t+\t{left}\t{right}\t255,0,0\t2"
    "\t9,9\t0,{second}",
    "hints": "{0}\tb2h\tintron\t{one}\t{2}\t0\t+\t.\tmult={reads};src=E",
    "bed6": "{0}\t{1}\t{2}\tj\t{reads}\t+",
    "hisat2": "{0}\t{before}\t{2}\t+",
}


def line(junction, reads, format="star"):
    _, start, end, strand = junction
    text = ROWS[format].format(
        *junction,
        one=start + 1,
        before=start - 1,
        left=start - 9,
        right=end + 9,
        second=end - start + 9,
        reads=reads,
    )
    return text if strand == "+" else text.replace("\t1\t1\t0", "\t2\t2\t0")


def judged(folder, rows, model="arabidopsis", genome=GENOME, **options):
    path = write(folder / "SJ.out.tab", "".join(f"{line(*row)}\n" for row in rows))
    return splicecombo.filter_junctions(genome, path, model, **options)


def run_filter(junctions, *options):
    inputs = "--genome", GENOME, "--model", "arabidopsis", "--junctions", junctions
    return main(["filter", *map(str, (*inputs, *options))])


@pytest.fixture(scope="module")
def known():
    return [t for t in ingest(GENOME, GENES) if t.introns]


@pytest.mark.parametrize("format", ROWS)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_kept_rows_keep_their_bytes(tmp_path, format, ending):
    real, chimera = (line(j, 2, format) + ending for j in (REAL, CHIMERA))
    head = b"\xef\xbb\xbf# caf\xe9" + ending.encode() * 2
    content = head + (chimera + real + chimera + real.rstrip()).encode()
    path = write(tmp_path / "in.dat", gzip.compress(content))
    assert run_filter(path, "-o", tmp_path / "kept", "--scores", tmp_path / "s") == 0
    assert (tmp_path / "kept").read_bytes() == head + (real + real.rstrip()).encode()
    heading, *rows = map(str.split, (tmp_path / "s").read_text().splitlines())
    assert heading[:5] == ["contig", "start", "end", "strand", "probability"]
    assert [row[:4] for row in rows] == [list(map(str, j)) for j in (CHIMERA, REAL)] * 2
    assert [row[6] for row in rows] == ["joins_distant_sites", "strong_sequence"] * 2
    assert {row[7] for row in rows} == {"NA" if format == "hisat2" else "4"}


@pytest.mark.parametrize("source", ["reads.bam", "known.bed"])
def test_alignments_give_intron_bed_that_ingest_reads(tmp_path, source):
    path, kept = TEST_DATA / source, tmp_path / "kept.bed"
    assert run_filter(path, "--min-probability", 0, "-o", kept) == 0
    given, written = (
        {(t.contig, span) for t in ingest(GENOME, p, min_reads=0) for span in t.introns}
        for p in (path, kept)
    )
    assert given == written != set()


@pytest.mark.parametrize("context", [True, False])
def test_real_junctions_stay_and_made_up_ones_go(
    tmp_path, trained, known, held_out, context
):
    model = trained if context else trained._replace(context=None)
    real = {(t.contig, *span, t.strand) for t in known for span in t.introns}
    skips = {
        (t.contig, t.exons[0][1], t.exons[2][0], t.strand) for t in known if t.exons[2:]
    }
    chimeras = {
        (a.contig, a.introns[0][0], b.introns[0][1], a.strand)
        for a in known
        for b in known
        if (a.contig, a.strand) == (b.contig, b.strand)
        and b.exons[0][0] - a.exons[-1][1] > 40_000
    }
    bases, places = held_out[NAME], random.Random(0).sample(range(9, 90_000), 300)
    starts = [bases.index("GT", place) for place in places]
    decoys = {(NAME, start, bases.index("AG", start + 80) + 2, "+") for start in starts}
    for junctions, reads, low, high in (
        (real, 3, 0.98, 1),
        (skips, 20, 0.99, 1),
        (chimeras, 1, 0, 0.02),
        (decoys, 1, 0, 0.15),
    ):
        table = judged(tmp_path, [(j, reads) for j in junctions], model)
        assert low <= np.mean(table["status"] == "kept") <= high


def test_a_row_is_judged_alone_and_agrees_with_predict_and_audit(tmp_path, trained):
    table = splicecombo.filter_junctions(GENOME, TEST_DATA / "SJ.out.tab", trained)
    frame = table.to_pandas().set_index(["contig", "start", "end", "strand"])
    row = frame.loc[REAL]
    alone = judged(tmp_path, [(REAL, int(row.reads))], trained, threads=2)
    assert alone["probability"] == row.probability
    introns = splicecombo.find_introns(GENOME, trained).to_pandas()
    introns = introns[introns.motif != "AT-AC"]  # their ends are scored only as pairs
    both = introns.merge(frame, on=frame.index.names, suffixes=("", "_"))
    assert len(both) > 600
    assert (both.donor_probability == both.donor_probability_).all()
    assert (both.acceptor_probability == both.acceptor_probability_).all()
    audited = splicecombo.audit(GENOME, TEST_DATA / "SJ.out.tab", trained).to_pandas()
    audited.start -= 1
    both = audited.merge(frame, on=frame.index.names, suffixes=("", "_"))
    assert len(both) > 700
    assert (both.pair_score == both.pair_score_).all()


def test_audit_doubts_a_chimera_of_two_strong_sites(tmp_path):
    path = write(tmp_path / "j", f"{line(REAL, 9)}\n{line(CHIMERA, 9)}\n")
    table = splicecombo.audit(GENOME, path, "arabidopsis")
    assert table["reasons"].tolist() == [None, "joins_distant_sites"]
    assert table["acceptor_probability"].min() > 0.9


def test_every_row_gets_a_reason(tmp_path, held_out):
    bases, odd = held_out[NAME][:9000], (NAME, 4077, 4171, "+")
    genome = {NAME.upper(): bases[:4440] + "N" * 100 + bases[4540:]}
    rows = {
        "unknown_contig": (("other", 5, 90, "+"), 1),
        "outside_contig": ((NAME, 8000, 10**15, "+"), 50),
        "too_short": ((NAME, 4075, 4080, "+"), 50),
        "unknown_bases": ((NAME, 4443, 4534, "+"), 5),
        "noncanonical": (odd, 1),
        "supported_by_reads": ((NAME, 4078, 4171, "+"), 500),
        "weak_donor": ((NAME, bases.index("GT", 3000), 4169, "+"), 0),
        "strong_sequence": ((NAME, 4075, 4169, "-"), 0),
    }
    table = judged(tmp_path, rows.values(), genome=genome)
    assert table["reason"].tolist() == list(rows)
    assert [s == "kept" for s in table["status"]] == [1, 0, 0, 1, 0, 1, 0, 1]
    assert (table["contig"][-1], table["strand"][-1]) == (NAME.upper(), "+")


@pytest.mark.parametrize(
    ("shift", "name", "message"),
    [(1, NAME, "another assembly"), (0, "chrX", "shares no contig names")],
)
def test_junctions_of_another_genome_are_refused(
    tmp_path, capsys, known, shift, name, message
):
    spans = (span for t in known if t.contig == NAME for span in t.introns)
    rows = (line((name, start + shift, end + shift, "+"), 5) for start, end in spans)
    path = write(tmp_path / "j", "\n".join(rows))
    assert run_filter(path, "-o", tmp_path / "kept", "--scores", tmp_path / "s") == 1
    assert message in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [path]


def test_the_junctions_are_never_written_over(tmp_path):
    table = judged(tmp_path, [(CHIMERA, 1)])
    for save in (table.write, table.write_kept):
        with pytest.raises(splicecombo.InputError, match="both an input and an output"):
            save(tmp_path / "SJ.out.tab")

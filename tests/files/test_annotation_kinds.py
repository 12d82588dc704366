"""Annotations as gene finders and aligners write them, alone and mixed."""

import json
import logging
import random
from pathlib import Path

import pysam
import pytest
from Bio.Seq import Seq
from Bio.SeqFeature import Location, SeqFeature
from Bio.SeqRecord import SeqRecord
from toy_genes import (
    DIALECTS,
    INTRONS,
    SEQUENCE,
    gff,
    introns_of,
    random_bases,
    write,
    write_genome,
)

from splicecombo.cli.main import main
from splicecombo.core.errors import InputError
from splicecombo.evidence.ingest import ingest
from splicecombo.formats.annotations.bed import read_transcripts
from splicecombo.formats.annotations.gene_models import GeneModels
from splicecombo.formats.annotations.reader import read_annotation
from splicecombo.formats.genomes.reader import read_genome

REPORTED = Path(__file__).parent / "reported"
GENOME = REPORTED / "genome.fa"
CASES = json.loads((REPORTED / "expected.json").read_text())
A = ("exon 101 200 + Parent=a", "exon 301 400 + Parent=a", "exon 501 600 + Parent=a")
B = ("exon 701 780 - Parent=b", "exon 851 950 - Parent=b")
OF_A = {(200, 300, "+"), (400, 500, "+")}


def named(transcripts):
    return {f"{t.contig}:{s}-{e}{t.strand}" for t in transcripts for s, e in t.introns}


def expected(*names):
    return {intron for name in names for intron in CASES[name]["introns"].split()}


def table(*lines):
    return "".join("\t".join(line.split()) + "\n" for line in lines)


@pytest.fixture
def read(tmp_path):
    def ingest_texts(*texts, sequences=None, **options):
        paths = [write(tmp_path / f"{i}.dat", text) for i, text in enumerate(texts)]
        return ingest(write_genome(tmp_path, **sequences or {}), paths, **options)

    return ingest_texts


@pytest.mark.parametrize("name", CASES)
def test_reported_files_give_their_introns(name):
    assert named(ingest(REPORTED / CASES[name]["genome"], REPORTED / name)) == expected(
        name
    )


@pytest.mark.parametrize(
    "name", ["augustus_runs_joined.gff", "stringtie_samples_joined.gtf"]
)
def test_ids_that_restart_are_parted_without_transcript_rows(tmp_path, name):
    lines = (REPORTED / name).read_text().splitlines(keepends=True)
    path = write(
        tmp_path / name, "".join(x for x in lines if "\ttranscript\t" not in x)
    )
    assert named(ingest(GENOME, path)) == expected(name)


@pytest.mark.parametrize(
    "name",
    ["augustus_runs_joined.gff", "some_exons_without_parent.gff3", "exonerate.gff"],
)
def test_sorting_by_position_changes_nothing(tmp_path, name):
    rows = [
        x.split("\t") for x in (REPORTED / name).read_text().splitlines() if "\t" in x
    ]
    rows.sort(key=lambda row: (row[0], int(row[3]), row[2].lower()))
    path = write(tmp_path / name, "\n".join(map("\t".join, rows)))
    assert named(ingest(GENOME, path)) == expected(name)


@pytest.mark.parametrize("seed", range(8))
def test_any_files_give_the_union_whether_joined_or_apart(tmp_path, seed):
    """Each file is cut to a contig of its own, so none can hide another's loss."""
    names = [n for n in CASES if CASES[n]["genome"] == "genome.fa" and "most" not in n]
    names.remove("gff3_joined_with_fasta_tails.gff3")
    paths, wanted = [], set()
    for contig, name in zip(
        ("Chr1", "Chr2", "Chr10"), random.Random(seed).sample(names, 3), strict=True
    ):
        lines = (REPORTED / name).read_text().splitlines(keepends=True)
        kept = (x for x in lines if "\t" not in x or x.startswith(f"{contig}\t"))
        paths.append(write(tmp_path / name, "".join(kept)))
        wanted |= {i for i in expected(name) if i.startswith(f"{contig}:")}
    joined = write(tmp_path / "joined", b"".join(map(Path.read_bytes, paths)))
    assert named(ingest(GENOME, paths)) == named(ingest(GENOME, joined)) == wanted


def test_lists_with_different_conventions_can_be_joined(tmp_path):
    hisat2, star = (
        (REPORTED / name).read_text().splitlines(keepends=True)
        for name in ("hisat2_splice_sites.txt", "star_four_columns.tab")
    )
    path = write(tmp_path / "joined", "".join(hisat2[:15] + star[15:]))
    assert named(ingest(GENOME, path)) == expected("star_four_columns.tab")


def test_the_option_repeats_and_reads_add_up_over_files(tmp_path, capsys):
    genes = write(tmp_path / "genes", gff(*A))
    one, two = (write(tmp_path / n, table("chr1 781 850 2 2 0 2 0 30")) for n in "12")
    output = tmp_path / "known.bed"
    command = ["ingest", "--genome", write_genome(tmp_path), "-o", output]
    command += ["--annotation", genes, one, "--annotation", two]
    assert main(list(map(str, command))) == 0
    assert capsys.readouterr().err.startswith("Kept 1 transcripts and 1 junctions")
    transcripts = read_transcripts(output)
    assert introns_of(transcripts) == INTRONS
    assert [t.is_junction for t in transcripts] == [False, True]
    assert ingest(write_genome(tmp_path), output) == transcripts
    assert introns_of(ingest(write_genome(tmp_path), [genes, one, one])) == OF_A
    with pytest.raises(InputError, match=r"run splicecombo ingest first.*SJ\.out\.tab"):
        read_transcripts(one)


def test_one_wrong_file_among_sound_ones_is_named(read):
    with pytest.raises(InputError, match=r"1\.dat: only 0 of 1 introns"):
        read(gff(*A, *B), gff(*B).replace("780", "779"))


def test_junction_rows_keep_their_line_strand_and_count(tmp_path):
    text = "# title\n" + gff(*A[:1], "intron 201 300 + src=E", "intron 201 300 . src=P")
    text += table(
        "chr1 781 850 2 2 0 7 1 30",
        "chr1 390 520 JUNC1 2.000 ? 390 520 0 2 10,20 0,110",
        "chr1 199 300 +",
    )
    assert list(read_annotation(write(tmp_path / "rows", text), GeneModels())) == [
        (3, "chr1", 200, 300, "+", 1, True),
        (4, "chr1", 200, 300, ".", None, True),
        (5, "chr1", 780, 850, "-", 7, True),
        (6, "chr1", 400, 500, ".", 2, True),
        (7, "chr1", 199, 300, "+", None, False),
    ]


@pytest.mark.parametrize(
    ("text", "introns"),
    [
        # Scores of 0 throughout are no counts; among others, they are.
        (table("chr1 200 300 a 0 +", "chr1 400 500 b 0 +"), OF_A),
        (table("chr1 200 300 a 5 +", "chr1 400 500 b 0 +"), {(200, 300, "+")}),
        # The fifth of STAR's columns is a motif.
        (table("chr1 201 300 1 1", "chr1 781 850 2 2"), INTRONS - {(400, 500, "+")}),
        (
            gff("intron 201 300 + mult=3;src=E", "intron 401 500 + src=E"),
            {(200, 300, "+")},
        ),
        (
            gff(
                "Intron 201 300 + src=P",
                "CDS 11 40 + src=P;grp=x",
                "CDS 91 140 + src=P;grp=x",
            ),
            {(200, 300, "+")},
        ),
        (gff(*A, "intron 781 850 . mult=9;src=E"), INTRONS),
        # An exon that covers its CDS's introns; a CDS row that is missing.
        (gff("exon 101 600 + Parent=a", *(x.replace("exon", "CDS") for x in A)), OF_A),
        (gff(*A, "CDS 151 200 + Parent=a", "CDS 501 551 + Parent=a"), OF_A),
        # An aligner's strand is the read's.
        (
            gff(
                *(f"cDNA_match {s} + ID=m;Target=r 1 9" for s in ("701 780", "851 950"))
            ),
            INTRONS - OF_A,
        ),
        # Isoforms with nothing but a locus tag.
        (
            gff(
                *(
                    f"exon {s} + locus_tag=g"
                    for s in ("101 200", "301 450", "351 400", "501 600")
                )
            ),
            OF_A,
        ),
        # A CDS within an intron of another gene.
        (gff("mRNA 101 600 + ID=a", *A, "CDS 221 280 + ID=c"), OF_A),
        # Malformed rows that no intron depends on.
        (gff(*A, "gene 600 101 + ID=g", "mRNA x 600 + ID=a"), OF_A),
        (gff(*A, "exon 90 20 + Parent=z", "CDS 200 151 + Parent=a"), OF_A),
        (gff(*A) + "chr1\tx\tgene\t7\n-- completed\n", OF_A),
        # minimap2 by cg and by cs, beside an unmapped and a secondary row.
        (
            table(
                "r 302 0 302 - chr1 1000 100 600 9 9 60 "
                "cg:Z:50M2I50M100N90M10D100N100M",
                "s 180 0 180 + chr1 1000 700 950 9 9 60 "
                "cs:Z::70*ag+tt-acg=ACGTAC~ct70ac:100",
                "t 180 0 0 * * 0 0 0 0 0 0",
                "u 20 0 20 + chr1 1000 10 130 9 9 0 tp:A:S cg:Z:10M100N10M",
            ),
            INTRONS,
        ),
        # PSL with its header; the gap from 530 to 560 is a deletion.
        (
            "psLayout version 3\n\nmatch\tmis-\n"
            + "-" * 20
            + "\n"
            + table(
                "270 0 0 0 0 0 3 230 - r 270 0 270 chr1 1000 100 600 4 "
                "100,100,30,40, 0,100,200,230, 100,300,500,560,",
                "585 180 0 0 0 0 0 1 70 +- s 180 0 180 chr1 1000 700 950 2 "
                "100,80, 0,100, 50,220,",
            ),
            INTRONS,
        ),
    ],
)
def test_other_shapes(read, text, introns):
    assert introns_of(read(text)) == introns


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (table("r 300 0 300 + chr1 1000 100 600 9 9 60"), "PAF without a cg or cs"),
        (table("r 9 0 9 + chr1 1000 100 600 9 9 60 cg:Z:9M"), "do not add up"),
        (
            gff(*(x.replace("Parent=a", f"ID={i}") for i, x in enumerate(A))),
            "no Parent",
        ),
        (table("chr1 201 300 1 1 0 9 0 30", "chr1 4O1 500 1 1 0 9 0 30"), "line 2"),
        (table("chr1 201 300 1 1 0 9 0 30", "chr1 401"), "line 2"),
    ],
)
def test_what_cannot_be_read_is_named(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_miniprot_paf_and_gff_agree():
    paf, gff3 = (ingest(GENOME, REPORTED / f"miniprot.{end}") for end in ("paf", "gff"))
    assert named(paf) == named(gff3) == expected("snap.gff")
    genome = {c.name: "".join("ACGTN"[i] for i in c.codes) for c in read_genome(GENOME)}
    for t in paf:
        bases = Seq("".join(genome[t.contig][s:e] for s, e in t.exons))
        protein = (bases if t.strand == "+" else bases.reverse_complement()).translate()
        assert t.cds == (t.exons[0][0], t.exons[-1][1])
        assert protein.startswith("M")
        assert "*" not in protein


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [("lcl|chr1", "chr1"), ("AB1.2", "AB1"), ("c1", "c1 isolate 7"), ("c001", "c1")],
)
def test_near_names_match(read, ours, theirs):
    transcripts = read(gff(*A).replace("chr1", theirs), sequences={ours: SEQUENCE})
    assert [t.contig for t in transcripts] == [ours]


def test_a_near_name_must_fit_the_bases(read):
    other = gff(*B).replace("chr1", "chr1_random").replace("851", "861")
    assert introns_of(read(gff(*A) + other)) == OF_A


def test_names_left_over_on_both_sides_are_refused(read):
    sequences = {"chr1": SEQUENCE, "chr2": random_bases(1000, 1)}
    assert introns_of(read(gff(*A), sequences=sequences)) == OF_A
    with pytest.raises(InputError, match=r"only some contig names.*'II'.*'chr2'"):
        read(gff(*A) + gff(*B).replace("chr1", "II"), sequences=sequences)


def test_a_part_of_a_genome_may_hold_no_introns(tmp_path):
    genome = write_genome(tmp_path, chr1=SEQUENCE, chr2=SEQUENCE)
    first, second = read_genome(genome)
    assert introns_of(ingest([first], DIALECTS / "ncbi.gff3")) == INTRONS
    assert ingest([second], DIALECTS / "ncbi.gff3") == []


@pytest.mark.parametrize(
    ("rows", "cds"),
    [
        (("151 200 . + 2", "301 400 . + 0"), (152, 400)),
        (("701 780 . - 0", "851 950 . - 1"), (700, 949)),
        (("200 200 . + 2", "301 400 . + 1"), (301, 400)),
    ],
)
def test_a_cds_starts_on_its_first_whole_codon(read, rows, cds):
    (transcript,) = read(table(*(f"chr1 x CDS {row} Parent=a" for row in rows)))
    assert transcript.cds == cds


def genbank(*features, topology="linear"):
    notes = {"molecule_type": "DNA", "topology": topology}
    record = SeqRecord(Seq(SEQUENCE), "chr1", "chr1", annotations=notes)
    for place, qualifiers in features:
        location = Location.fromstring(place, 1000)
        record.features.append(SeqFeature(location, "CDS", qualifiers=qualifiers))
    return record.format("genbank")


def test_codon_start_and_rows_after_a_genbank_record(read):
    text = genbank(("join(<151..200,301..400,501..551)", {"codon_start": ["3"]}))
    transcripts = read(text + table("chr1 781 850 2 2 0 7 0 30"))
    assert introns_of(transcripts) == INTRONS
    assert transcripts[0].cds == (152, 551)


@pytest.mark.parametrize("topology", ["circular", "linear"])
@pytest.mark.parametrize(
    "place", ["join(901..1000,1..50)", "complement(join(901..1000,1..50))"]
)
def test_a_join_across_the_origin_is_no_intron(read, place, topology):
    text = genbank(
        (place, {}), ("join(151..200,301..400,501..551)", {}), topology=topology
    )
    assert introns_of(read(text)) == OF_A


@pytest.mark.parametrize("mode", ["wb", "wc"])
def test_a_fragment_counts_once_and_cram_needs_no_reference(
    tmp_path, monkeypatch, caplog, mode
):
    caplog.set_level(logging.INFO, "splicecombo")
    for variable in ("REF_PATH", "REF_CACHE"):
        monkeypatch.setenv(variable, str(tmp_path / "nothing" / "%s"))
    reference = write(tmp_path / "gone.fa", f">chr1\n{SEQUENCE}\n")
    header = pysam.AlignmentHeader.from_references(["chr1"], [1000])
    reads = [("a", 99), ("a", 147), ("b", 0), ("b", 2048), ("c", 1024), ("d", 99)]
    path, bases = tmp_path / "reads.dat", SEQUENCE[180:200] + SEQUENCE[300:320]
    with pysam.AlignmentFile(
        str(path), mode, header=header, reference_filename=str(reference)
    ) as out:
        for name, flag in reads:
            line = f"{name} {flag} chr1 181 60 20M100N20M = 181 0 {bases} *"
            out.write(pysam.AlignedSegment.fromstring("\t".join(line.split()), header))
    reference.unlink()
    genome = write_genome(tmp_path)
    assert introns_of(ingest(genome, path, min_reads=3)) == {(200, 300, "+")}
    assert "Skipped 1 spliced reads marked as duplicates" in caplog.text
    with pytest.raises(InputError, match="under 4 reads: 1"):
        ingest(genome, path, min_reads=4)
    end_marker = {"wb": 28, "wc": 38}[mode]
    with pytest.raises(InputError, match="truncated"):
        ingest(genome, write(path, path.read_bytes()[:-end_marker]))

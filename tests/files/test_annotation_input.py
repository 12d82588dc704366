import bz2
import contextlib
import gzip
import logging
import random
from itertools import pairwise

import gffutils
import pysam
import pytest
from Bio.Seq import Seq
from Bio.SeqFeature import Location, SeqFeature
from Bio.SeqRecord import SeqRecord
from toy_genes import (
    DIALECTS,
    INTRONS,
    SEQUENCE,
    TEST_DATA,
    gff,
    introns_of,
    random_bases,
    write,
    write_genome,
)

from splicecombo.cli.main import main
from splicecombo.core.errors import InputError
from splicecombo.evidence.ingest import ingest
from splicecombo.formats.annotations.bed import read_transcripts, write_transcripts
from splicecombo.formats.genomes.reader import read_genome
from splicecombo.formats.genomes.regions import read_regions
from splicecombo.formats.sites.readers import read_predictions

FIXTURES = sorted(DIALECTS.iterdir())
GENE_A = (
    "exon 101 200 + Parent=a",
    "exon 301 400 + Parent=a",
    "exon 501 600 + Parent=a",
)
SAVED_AS = {
    "clean": lambda data: data,
    "gzip": gzip.compress,
    "windows": lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n\r\n"),
    "title": lambda data: b"Known genes\n" + data,
    "quoted": lambda data: b"\n".join(
        b"\t".join(b'"%s"' % cell.replace(b'"', b'""') for cell in line.split(b"\t"))
        for line in data.splitlines()
        if b"\t" in line
    ),
    "spaces": lambda data: data.replace(b"\t", b"  "),
    "reversed": lambda data: b"\n".join(data.split(b"##FASTA")[0].splitlines()[::-1]),
}


def ingest_text(folder, text, **sequences):
    return ingest(write_genome(folder, **sequences), write(folder / "genes.dat", text))


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("path", FIXTURES, ids=lambda path: path.name)
def test_every_dialect_gives_the_same_introns(tmp_path, path, saved_as):
    transcripts = ingest_text(tmp_path, SAVED_AS[saved_as](path.read_bytes()))
    assert introns_of(transcripts) == INTRONS
    assert {transcript.contig for transcript in transcripts} == {"chr1"}


@pytest.mark.parametrize(
    "name",
    [
        "ncbi.gff3",
        "ensembl.gff3",
        "gencode.gtf",
        "jgi.gff",
        "augustus.gtf",
        "models.bed",
    ],
)
def test_the_cds_includes_its_stop_codon(tmp_path, name):
    assert ingest(write_genome(tmp_path), DIALECTS / name)[0].cds == (150, 551)


def test_real_introns_equal_those_of_gffutils(tmp_path):
    annotation = TEST_DATA / "test.gff3.gz"
    text = write(tmp_path / "genes.gff3", gzip.decompress(annotation.read_bytes()))
    exons = {}
    for feature in gffutils.DataIterator(str(text)):
        if feature.featuretype == "exon":
            for parent in feature.attributes["Parent"]:
                key = parent, feature.strand
                exons.setdefault(key, []).append((feature.start, feature.end))
    expected = {
        (left[1], right[0] - 1, strand)
        for (_, strand), spans in exons.items()
        for left, right in pairwise(sorted(spans))
        if right[0] - 1 - left[1] >= 20
    }
    transcripts = ingest(TEST_DATA / "test.fa.gz", annotation)
    assert introns_of(transcripts) == expected
    for name in ("known.bed", "known.bed.gz"):
        write_transcripts(tmp_path / name, transcripts)
        assert read_transcripts(tmp_path / name) == without_genes(transcripts)
        assert ingest(TEST_DATA / "test.fa.gz", tmp_path / name) == without_genes(
            transcripts
        )


@pytest.mark.parametrize(
    "lines",
    [
        # Exons on both strands, as in mod(mdg4).
        (*GENE_A, "exon 701 780 - Parent=a", "exon 851 950 - Parent=a"),
        # Trans-splicing with no strand: the gap from 600 to 700 is not an intron.
        [
            f"exon {span} ? Parent=a;exception=trans-splicing"
            for span in ("101 200", "301 400", "501 600", "701 780", "851 950")
        ],
        # One ID on two copies, and one GTF ID in two genes.
        (
            *(
                "mRNA 11 40 + ID=a",
                "exon 11 40 + Parent=a",
                "mRNA 101 600 + ID=a",
                *GENE_A,
            ),
            *(
                f'exon {s} - gene_id "b"; transcript_id "t";'
                for s in ("701 780", "851 950")
            ),
            'exon 601 640 - gene_id "c"; transcript_id "t";',
        ),
        # Two proteins straight under one gene; CDS parts joined by their ID alone.
        (
            *("CDS 151 200 + ID=p;Parent=g", "CDS 301 450 + ID=p;Parent=g"),
            *("CDS 351 400 + ID=q;Parent=g", "CDS 501 550 + ID=q;Parent=g"),
            *("CDS 701 780 - ID=r", "CDS 851 950 - ID=r"),
        ),
        # An exon that is listed only as CDS.
        (*GENE_A, "exon 851 950 - Parent=b", "CDS 701 780 - Parent=b"),
        # Repeated and overlapping exons, and exons past the contig's end.
        (
            *(*GENE_A, *GENE_A, "exon 320 380 + Parent=a"),
            *(
                f"exon {span} - Parent=b"
                for span in ("701 780", "851 1100", "1200 1300")
            ),
        ),
    ],
)
def test_partly_unusable_transcripts_keep_their_sound_introns(tmp_path, lines):
    assert introns_of(ingest_text(tmp_path, gff(*lines))) == INTRONS


def test_the_summary_counts_motifs_and_reasons(tmp_path, caplog):
    caplog.set_level(logging.INFO, "splicecombo")
    text = (DIALECTS / "liftoff.gff3").read_text()
    ingest_text(tmp_path, text + gff("exon 1 50 + Parent=z").replace("chr1", "chr9"))
    assert "GT-AG 2 (66.7%), GC-AG 1 (33.3%), AT-AC 0" in caplog.text
    assert "Skipped 1 transcripts on contigs that the genome lacks" in caplog.text
    assert "Mended 1 gaps under 20 nt" in caplog.text


def test_an_exact_contig_name_beats_a_loose_one(tmp_path):
    sequences = {"1": random_bases(1000, 5), "chr1": SEQUENCE}
    assert [t.contig for t in ingest_text(tmp_path, gff(*GENE_A), **sequences)] == [
        "chr1"
    ]


def test_read_support_filters_junctions_but_not_gene_models(tmp_path):
    genome = write_genome(tmp_path)
    for name in ("SJ.out.tab", "regtools.bed"):
        assert introns_of(ingest(genome, DIALECTS / name, min_reads=8)) == {
            (200, 300, "+")
        }
    assert introns_of(ingest(genome, DIALECTS / "models.bed", min_reads=8)) == INTRONS


@pytest.mark.parametrize("mode", ["w", "wb"])
def test_spliced_alignments(tmp_path, mode):
    header = pysam.AlignmentHeader.from_references(["chr1"], [1000])
    reads = [
        (0, 171, 60, "5S10M2D8M3I10M100N100M100N20M"),
        (16, 761, 60, "20=70N20M"),
        (0, 191, 0, "30M80N20M"),  # Multi-mapped.
        (256, 191, 60, "30M80N20M"),  # Secondary.
        (0, 198, 60, "3M298N50M"),  # Too short an overhang.
    ]
    with pysam.AlignmentFile(
        str(path := tmp_path / "reads.dat"), mode, header=header
    ) as out:
        for flag, start, quality, cigar in reads * 3:
            line = f"r\t{flag}\tchr1\t{start}\t{quality}\t{cigar}\t*\t0\t0\t*\t*"
            out.write(pysam.AlignedSegment.fromstring(line, header))
    genome = write_genome(tmp_path)
    assert introns_of(ingest(genome, path)) == INTRONS
    with pytest.raises(InputError, match="under 4 reads: 3"):
        ingest(genome, path, min_reads=4)
    with pytest.raises(InputError, match="truncated"):
        ingest(genome, write(path, path.read_bytes()[:-40]))


def flat_file(kind):
    record = SeqRecord(
        Seq(SEQUENCE), "AB1.2", "AB1", annotations={"molecule_type": "DNA"}
    )
    record.features = [
        SeqFeature(Location.fromstring(place, 1000), feature_type)
        for feature_type, place in [
            ("mRNA", "join(<101..200,301..400,501..>600)"),
            ("CDS", "join(151..200,301..400,501..551)"),
            ("CDS", "complement(join(701..780,851..950))"),
        ]
    ]
    return record.format(kind)


@pytest.mark.parametrize("kind", ["genbank", "embl"])
def test_flat_files_supply_sequence_and_genes(tmp_path, kind):
    path = write(tmp_path / "record.dat", gzip.compress(flat_file(kind).encode()))
    transcripts = ingest(path, path)
    assert introns_of(transcripts) == INTRONS
    assert [t.cds for t in transcripts] == [(150, 551), (700, 950)]
    assert transcripts[0].exons[0] == (100, 200)
    cut = write(tmp_path / "cut.dat", flat_file(kind)[:-300])
    with pytest.raises(InputError, match="truncated"):
        ingest(cut, cut)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("##gff-version 3\n", "no records"),
        (">chr1\nACGT\n", "swapped"),
        (gff("gene 1 100 + ID=g"), "no exon or CDS"),
        (gff(GENE_A[0]), "no introns"),
        (
            gff(*GENE_A).replace("chr1", "NC_1"),
            "shares no contig names.*'NC_1'.*'chr1'",
        ),
        (gff(*GENE_A).replace("01\t", "02\t"), "only 0 of 2 introns.*another assembly"),
        (gff(*GENE_A).replace("+", "-").replace("exon", "CDS"), "wrong way round"),
        (gff(*GENE_A).replace("301", "3O1"), "line 2: the start '3O1'"),
        (gff(*GENE_A).replace("301", "401"), "line 2: .*from 401 to 400"),
        (gff(*GENE_A).replace("+", "1"), "line 1: the strand '1'"),
        (gff(*GENE_A)[:-22], "line 3: has 4 columns"),
        (gff(*GENE_A).replace("\t", ","), "separated by tabs"),
        ("chr1\t300\t400\texon\t0\t+\n", "only 0 of 1 introns"),
        ("chr1\t0\t90\tt\t0\t+\t0\t0\t0\t2\t9,9\t0,50\n", "line 1: its blocks must"),
        (gzip.compress(gff(*GENE_A).encode())[:-9], "truncated"),
    ],
)
def test_bad_annotations_stop_with_their_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        ingest_text(tmp_path, text)


def test_the_command_writes_bed12_or_nothing(tmp_path, capsys):
    genome, output = str(write_genome(tmp_path)), tmp_path / "known.bed"
    genes = str(DIALECTS / "ncbi.gff3")
    assert (
        main(["ingest", "--genome", genes, "--annotation", genome, "-o", str(output)])
        == 1
    )
    assert "swapped" in capsys.readouterr().err
    assert not output.exists()
    assert (
        main(["ingest", "--genome", genome, "--annotation", genes, "-o", str(output)])
        == 0
    )
    first = output.read_text().splitlines()[0].replace("\t", " ")
    assert first == "chr1 100 600 rna-a 0 + 150 551 0 3 100,100,100, 0,200,400,"
    with pytest.raises(InputError, match="run splicecombo ingest first"):
        read_transcripts(DIALECTS / "ncbi.gff3")


def mutate(data, rng):
    pieces = [
        b"\t",
        b"\n",
        b"-",
        b"0",
        b"9" * 25,
        b";",
        b'"',
        b",",
        b">",
        b"\xff",
        b"\0",
        b"",
    ]
    data = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        at, other = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1)
        new = rng.choice(
            [*pieces, data[other : other + 12], b"%d" % rng.randrange(1200)]
        )
        data[at : at + rng.choice([0, 1, 1, 4, 30])] = new
    return bytes(data[: rng.randrange(len(data) + 1)] if rng.random() < 0.1 else data)


@pytest.mark.parametrize("seed", range(3))
def test_fuzzed_files_are_read_soundly_or_refused(tmp_path, seed):
    rng = random.Random(seed)
    genome = write_genome(tmp_path)
    samples = [path.read_bytes() for path in (*FIXTURES, genome)]
    samples += [flat_file(kind).encode() for kind in ("genbank", "embl")]
    samples += [gzip.compress(samples[1]), bz2.compress(samples[1])]
    samples += [b"chr1\t200\t+\tdonor\t0.5\n" * 3, b"chr1\t200\t202\tdonor\t5\t+\n" * 3]

    def check_transcripts(path):
        transcripts = ingest(genome, path)
        for transcript in transcripts:
            edges = [edge for exon in transcript.exons for edge in exon]
            assert edges == sorted(set(edges))
            assert 0 <= edges[0] < edges[-1] <= 1000
        write_transcripts(tmp_path / "again.bed", transcripts)
        assert read_transcripts(tmp_path / "again.bed") == without_genes(transcripts)

    def check_genome(path):
        assert all(contig.codes.max() <= 4 for contig in read_genome(path))

    accepted = 0
    for _ in range(300):
        path = write(tmp_path / "fuzzed", mutate(rng.choice(samples), rng))
        for reader in (check_transcripts, check_genome, read_predictions, read_regions):
            with contextlib.suppress(InputError):
                reader(path)
                accepted += 1
    assert accepted > 50


def without_genes(transcripts):
    """BED12 has no column for the gene."""
    return [transcript._replace(gene="") for transcript in transcripts]

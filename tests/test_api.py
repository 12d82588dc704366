"""`predict` and `write_sites` as Python users call them."""

import pytest
from Bio import SeqIO
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord

from splicecombo import InputError, load_model, predict, write_sites


@pytest.fixture(scope="module")
def model():
    return load_model("arabidopsis")


@pytest.fixture
def bases(held_out):
    return next(iter(held_out.values()))[:20_000]


@pytest.fixture
def genome(tmp_path, bases):
    (path := tmp_path / "genome.fa").write_text(f">a\n{bases}\n")
    return path


def offsets(batches):
    return [offset for sites in batches for offset in sites.offset.tolist()]


def test_every_form_of_a_sequence_gives_the_files_sites(model, bases, genome):
    record = SeqRecord(Seq(bases), "a")
    forms = [
        bases,
        bases.encode(),
        Seq(bases),
        record,
        f">a note\n{bases}",
        str(genome),
    ]
    expected = offsets(predict(genome, model))
    assert len(expected) > 10
    for form in [*forms, *({"a": f} for f in forms[:5]), [record], iter([record])]:
        assert offsets(predict(form, model)) == expected


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        ("MEEPQSDPSVEPPLSQETF", {}, "protein"),
        ({"a": "MEEPQSDPSVEPPLSQETF"}, {}, "protein"),
        ("ACGT", {"min_probability": 50}, "min_probability must be"),
        ("ACGT", {"min_probability": float("nan")}, "min_probability must be"),
        ("ACGT", {"threads": 0}, "threads must be"),
        ("ACGT", {"chunk_size": 0.5}, "chunk_size must be"),
    ],
)
def test_bad_arguments_are_refused(model, source, options, cause):
    with pytest.raises(InputError, match=cause):
        list(predict(source, model, **options))


def test_a_mistyped_file_name_is_not_taken_for_bases(model):
    with pytest.raises(FileNotFoundError):
        list(predict("data.dna", model))


@pytest.mark.parametrize("passed", [lambda r: r, list, lambda r: (s for s in r)])
def test_the_genome_is_not_overwritten(model, genome, passed):
    before = genome.read_bytes()
    with genome.open() as file:
        for source in genome, SeqIO.parse(file, "fasta"):
            with pytest.raises(InputError, match="both an input and an output"):
                write_sites(genome, passed(predict(source, model)), model)
    assert genome.read_bytes() == before


def test_a_result_is_written_twice_or_says_why_not(model, genome, bases, tmp_path):
    one, two, result = tmp_path / "1.bed", tmp_path / "2.bed", predict(genome, model)
    assert len(next(result))
    for path in one, two:
        write_sites(path, result, model)
    assert one.read_text() == two.read_text() != ""
    for once in iter(predict(genome, model)), predict(iter([bases]), model):
        write_sites(one, once, model)
        with pytest.raises(InputError, match="used up"):
            write_sites(tmp_path / "3.bed", once, model)
    assert not (tmp_path / "3.bed").exists()


@pytest.mark.parametrize(("name", "floor"), [("a.spsc", 0), ("a.hints", 0.01)])
def test_formats_that_need_weak_sites_get_them(model, genome, tmp_path, name, floor):
    def text(sites):
        write_sites(tmp_path / name, sites, model)
        return (tmp_path / name).read_text()

    expected = text(list(predict(genome, model, min_probability=floor)))
    assert text(predict(genome, model)) == expected
    assert len(text(predict(genome, model, min_probability=0.5))) < len(expected)
    with pytest.raises(InputError, match="needs weak sites"):
        text(list(predict(genome, model)))

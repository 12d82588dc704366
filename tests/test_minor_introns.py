"""AT-AC introns, planted in real genes."""

import gzip
from itertools import islice

import pytest
from Bio.Seq import reverse_complement

import splicecombo
from splicecombo.context.minor import MinorIntrons
from splicecombo.core.dna import decode
from splicecombo.core.sites import MOTIFS
from splicecombo.evidence.ingest import ingest
from splicecombo.formats.genomes.reader import read_genome

START, END = "ATATCCTTTT", "TTCCTTAACTCGATTTTAC"


def plant(data, part, folder, count):
    """Turn some forward introns into AT-AC ones; return the genome and those."""
    genome = data / f"{part}.fa.gz"
    transcripts = ingest(genome, data / f"{part}.gff3.gz")
    texts = {name: decode(codes) for name, codes in read_genome(genome)}
    long = (t for t in transcripts if t.strand == "+" and len(t.introns) > 4)
    inner = {(t.contig, *t.introns[2]) for t in long}
    chosen = list(islice((i for i in sorted(inner) if 70 < i[2] - i[1] < 300), count))
    for name, start, end in chosen:
        text = texts[name]
        middle = text[start + len(START) : end - len(END)]
        texts[name] = text[:start] + START + middle + END + text[end:]
    path = folder / f"{part}.fa.gz"
    fasta = "".join(f">{name}\n{text}\n" for name, text in texts.items())
    path.write_bytes(gzip.compress(fasta.encode(), 1))
    return path, texts, chosen


def minor_sites(texts, model, **options):
    return {
        (s.names[k], offset, reverse, MOTIFS[motif]): probability
        for s in splicecombo.predict(texts, model, **options)
        for k, offset, reverse, motif, probability in zip(
            s.contig, s.offset, s.reverse, s.motif, s.probability, strict=True
        )
        if MOTIFS[motif] in ("AT", "AC")
    }


@pytest.fixture(scope="module")
def model(trained):
    minor = MinorIntrons(0.005, (4.9, 0.7), 6e-4)
    return trained._replace(context=trained.context._replace(minor=minor))


@pytest.fixture(scope="module")
def planted(data, tmp_path_factory):
    return plant(data, "test", tmp_path_factory.mktemp("minor"), 8)


def test_planted_introns_are_called_and_ranked_apart(model, planted, data, tmp_path):
    genome, texts, introns = planted
    wanted = {(name, start, False, "AT") for name, start, _ in introns}
    wanted |= {(name, end, False, "AC") for name, _, end in introns}
    called = minor_sites(texts, model).keys()
    assert (
        len(wanted) == 16 and len(called & wanted) >= 14 and len(called - wanted) <= 2
    )

    sites = splicecombo.predict(genome, model, min_probability=0)
    splicecombo.write_sites(path := tmp_path / "sites.tsv", sites, model)
    metrics = splicecombo.evaluate(genome, data / "test.gff3.gz", path).metrics
    for group in ("at_donor", "ac_acceptor"):
        assert metrics[group]["true_sites"] >= 8
        assert metrics[group]["average_precision"] > 0.7


def test_planted_introns_are_listed_whole(model, planted):
    _, texts, introns = planted
    table = splicecombo.find_introns(texts, model, min_probability=0.5).to_pandas()
    table = table[table.motif == "AT-AC"]
    listed = set(zip(table.contig, table.start, table.end, strict=True))
    assert len(listed & set(introns)) >= 7 and len(listed - set(introns)) <= 1
    sites = minor_sites(texts, model)
    for row in table[table.strand == "+"].itertuples():
        assert row.donor_probability == sites[row.contig, row.start, False, "AT"]
        assert row.acceptor_probability == sites[row.contig, row.end, False, "AC"]


def test_both_strands_and_any_batches_agree(model, planted):
    texts = planted[1]
    flipped = {name: reverse_complement(text) for name, text in texts.items()}
    mirrored = minor_sites(flipped, model, min_probability=0, chunk_size=1)
    assert minor_sites(texts, model, min_probability=0) == {
        (name, len(texts[name]) - offset, not reverse, motif): probability
        for (name, offset, reverse, motif), probability in mirrored.items()
    }


def test_no_pair_spans_a_gap_or_two_sequences(model, planted):
    name, start, end = planted[2][0]
    text = planted[1][name]
    before, after = text[start - 200 : start + 20], text[end - 30 : end + 200]
    assert minor_sites({"a": before + "T" * 30 + after}, model)
    assert not minor_sites({"a": before + "N" * 30 + after}, model, min_probability=0)
    assert not minor_sites({"a": before, "b": after}, model, min_probability=0)


def test_a_model_has_them_only_if_its_genes_do(data, planted, tmp_path):
    genome, texts, introns = planted
    learnt = splicecombo.train(genome, data / "test.gff3.gz")
    learnt.save(tmp_path / "model.npz")
    called = minor_sites(texts, tmp_path / "model.npz")
    assert sum((name, start, False, "AT") in called for name, start, _ in introns) >= 7

    fasta = gzip.decompress(genome.read_bytes())
    (plain := tmp_path / "plain.fa").write_bytes(
        fasta.replace(b"ATATCCT", b"ATATGCT").replace(b"AGGATAT", b"AGCATAT")
    )
    without = splicecombo.train(plain, data / "test.gff3.gz")
    assert without.context.minor is None
    assert not minor_sites(texts, without, min_probability=0)

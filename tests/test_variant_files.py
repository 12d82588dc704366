"""`splicecombo variants`: what goes in, what comes out, and what is refused."""

import csv
import gzip
import os
import re
import subprocess
import sys
import tempfile

import pysam
import pysam.bcftools
import pytest
from variant_tools import DATA, HEADER, LENGTH, gene_gff, locus, random_alleles

import splicecombo
from splicecombo.cli.main import main
from splicecombo.formats.variants.scores import EFFECTS
from splicecombo.variants.edits import REASONS

OUR_KEYS = ("SC", "SC_USAGE", "SC_MAX", "SC_SKIP")
SAMPLES = (
    "##fileformat=VCFv4.2\n##contig=<ID=c>\n##source=caf\xe9\n##INFO=<ID=AF,Number=A,"
    'Type=Float,Description="x">\n##FORMAT=<ID=GT,Number=1,Type=String,Description="x">'
    "\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tone\ttwo\n"
)


@pytest.fixture
def variants(tmp_path, monkeypatch, capsys):
    """Run the command on a VCF's content; return its status and its messages."""
    monkeypatch.chdir(tmp_path)
    sequence, spans = locus()
    (tmp_path / "g.fa").write_text(f">chrc\n{sequence}\n>spare\nACGTNNNNACGT\n")
    (tmp_path / "g.gff3").write_text(gene_gff(spans, contig="chrc"))

    def run(content, *options, output="out.vcf", annotation=True):
        data = content.encode() if isinstance(content, str) else content
        (tmp_path / "in.dat").write_bytes(data)
        argv = "variants --genome g.fa --vcf in.dat --model arabidopsis --threads 1"
        argv += " --annotation g.gff3" * annotation
        status = main([*argv.split(), "-o", output, *options])
        return status, capsys.readouterr().err

    return run


def as_vcf(alleles, header=HEADER, rest=".\t.\t."):
    rows = (f"c\t{p}\tv{n}\t{r}\t{a}\t{rest}\n" for n, (p, r, a) in enumerate(alleles))
    return header + "".join(rows)


def read(path):
    with open(path, "rb") as file:  # noqa: PTH123
        return file.read()


def infos(path):
    """Return our fields of each record, as htslib reads them."""
    verbosity = pysam.set_verbosity(0)
    with pysam.VariantFile(path) as file:
        found = [{k: v for k, v in r.info.items() if k in OUR_KEYS} for r in file]
    pysam.set_verbosity(verbosity)
    return found


def broken_donor():
    return locus()[1][2][1] + 1, "G", "A"


def test_the_vcf_the_table_and_the_vep_form_agree(variants):
    content = as_vcf(random_alleles(5, 60))
    assert variants(content, "--table", "out.tsv", annotation=False)[0] == 0
    variants(content, "--format", "vep", output="vep.vcf.gz", annotation=False)
    rows = list(csv.DictReader(read("out.tsv").decode().splitlines(), delimiter="\t"))
    with pysam.TabixFile("vep.vcf.gz") as indexed:
        vep = [line.split("\t") for line in indexed.fetch("c")]
    assert len(rows) == len(vep) == 120
    for number, info in enumerate(infos("out.vcf")):
        pair = rows[2 * number :][:2]
        assert info["SC_MAX"] == pytest.approx([max(float(r["score"]) for r in pair)])
        for row, entry, usage in zip(pair, info["SC"], info["SC_USAGE"], strict=True):
            allele, symbol, *fields = entry.split("|")
            assert (allele, symbol, len(fields)) == (row["alt"], row["strand"], 8)
            line = ["c", row["pos"], ".", row["ref"], allele, ".", "."]
            assert [*line, f"SpliceAI={entry}"] in vep
            for k, name in enumerate(EFFECTS):
                assert float(fields[k]) == float(row[name])
                if float(row[name]):
                    assert int(row["pos"]) + int(fields[4 + k]) == int(
                        row[f"{name}_pos"]
                    )
                    values = list(map(float, usage.split("|")[2 + 2 * k :][:2]))
                    assert values == [float(row[f"{name}_{s}"]) for s in ("ref", "alt")]


def test_all_else_passes_through_and_old_scores_are_replaced(variants):
    rest = "1.50\tq10\tAF=0.123456789;SCORE=1;Undeclared\tGT\t0|1\t./."
    content = as_vcf(random_alleles(6, 20), SAMPLES, rest).encode("latin-1")
    assert variants(content)[0] == 0
    first = read("out.vcf")
    lines = [x for x in first.splitlines() if not x.startswith(b"##INFO=<ID=SC")]
    for old, new in zip(content.splitlines(), lines, strict=True):
        fields = new.split(b"\t")
        if not new.startswith(b"#"):
            assert b";SC" in fields[7].partition(b"Undeclared")[2]
            fields[7] = b"".join(fields[7].partition(b"Undeclared")[:2])
        assert b"\t".join(fields) == old
    variants(first)
    assert read("out.vcf") == first


def test_files_as_users_save_them_give_the_same_output(variants):
    clean = as_vcf(random_alleles(7, 20))
    variants(clean)
    expected = read("out.vcf")
    pysam.tabix_compress("in.dat", "packed")
    for content in (
        gzip.compress(clean.encode()),
        read("packed"),
        "\ufeff" + clean.replace("\n", "\r\n\r\n"),
        clean.partition("\n")[2].rstrip(),
    ):
        assert variants(content)[0] == 0
        assert read("out.vcf") == expected
    scores = [info.get("SC_MAX") for info in infos("out.vcf")]
    variants(as_vcf((p, r.lower(), a.lower()) for p, r, a in random_alleles(7, 20)))
    assert [info.get("SC_MAX") for info in infos("out.vcf")] == scores


def test_bcf_in_and_out(variants):
    pos, ref, _ = broken_donor()
    alleles = [*random_alleles(8, 10), (pos, ref, "*,A"), (pos, ref, ".")]
    rest = "3\tq10\tNew=x;AF=0.123456789\tGT\t0|1\t./."
    content = as_vcf(alleles, SAMPLES.replace("##contig=<ID=c>\n", ""), rest)
    variants(content, output="out.vcf.gz")
    expected = infos("out.vcf.gz")
    assert expected[-2]["SC_MAX"] == (None, 1)
    assert variants(content, output="one.bcf")[0] == 0
    for output in ("two.bcf", "three.vcf"):
        assert variants(read("one.bcf"), output=output)[0] == 0
        assert infos(output) == infos("one.bcf") == expected
    assert gzip.decompress(read("two.bcf")).startswith(b"BCF")
    with pysam.VariantFile("two.bcf") as file:
        record = next(file)
        assert record.info["AF"][0] == pytest.approx(0.123456789, abs=1e-8)
        assert (record.info["New"], record.samples["one"]["GT"]) == ("x", (0, 1))
    status, message = variants(read("one.bcf")[:-40], output="cut.vcf")
    assert (status, "truncated" in message) == (1, True)


def test_each_alt_of_a_record_scores_as_it_would_alone(variants):
    pos, ref, _ = broken_donor()
    alts = ["A", "<DEL>", "GTT", "C"]
    variants(as_vcf([(pos, ref, ",".join(alts)), *((pos, ref, alt) for alt in alts)]))
    joint, *single = infos("out.vcf")
    assert joint["SC"] == tuple(info["SC"][0] for info in single if "SC" in info)
    assert joint["SC_MAX"] == tuple(info.get("SC_MAX", [None])[0] for info in single)
    assert joint["SC_SKIP"] == (".", "symbolic", ".", ".")


def test_every_unscored_allele_has_a_counted_reason(variants, tmp_path):
    sequence, spans = locus()
    (tmp_path / "g.gff3").write_text(gene_gff(spans[1:], contig="chrc"))
    pos, ref, alt = broken_donor()
    cases = {
        "no_gene": f"c\t1\t.\t{sequence[:2]}\t{sequence[0]}",
        "no_contig": "elsewhere\t5\t.\tA\tC",
        "outside_contig": f"c\t{LENGTH + 1}\t.\tA\tC",
        "ref_mismatch": f"c\t{pos}\t.\tT\tC",
        "unknown_bases": "spare\t5\t.\tA\tC",
        "symbolic": f"c\t{pos}\t.\t{ref}\t{ref}]c:9]",
        "same_as_ref": f"c\t{pos}\t.\t{ref}\t{ref.lower()}",
        "too_long": f"c\t{pos}\t.\t{ref}\t{ref}{'AC' * 5001}",
    }
    rows = [*cases.values(), f"c\t{pos}\t.\t{ref}\t{alt}"]
    status, message = variants(HEADER + "".join(f"{row}\t.\t.\t.\n" for row in rows))
    assert (status, set(cases)) == (0, set(REASONS))
    assert infos("out.vcf")[:-1] == [{"SC_SKIP": (reason,)} for reason in cases]
    assert message.startswith("Scored 1 of 9 alleles; the highest score is 1.000")
    for reason, meaning in REASONS.items():
        assert f"Skipped 1 {meaning} ({reason})" in message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            as_vcf((p + 1, r, a) for p, r, a in random_alleles(9, 40)),
            "another assembly",
        ),
        (as_vcf([(LENGTH + 9, "A", "C")]), "another assembly"),
        (HEADER + "7\t5\t.\tA\tC\t.\t.\t.\n", "it has '7', and the genome has 'chrc'"),
        (HEADER + "c\t1,5\t.\tA\tC\t.\t.\t.\n", "line 3: the position '1,5'"),
        (HEADER + "c 5 . A C . . .\n", "line 3: has 1 tab-separated columns"),
        (SAMPLES + "c\t5\t.\tA\tC\t.\t.\t.\tGT\t0/1", "line 7: has 10 tab-separated"),
        (HEADER * 2, "line 3: a header line lies among the records"),
        ("c\t5\t.\tA\tC\t.\t.\t.\n", "no #CHROM line"),
        (">c\nACGT\n", "is FASTA, but VCF or BCF is needed"),
        ("", "is empty"),
        (gzip.compress(as_vcf(random_alleles(9, 40)).encode())[:-30], "truncated"),
    ],
    ids=lambda value: value if len(value) < 45 and "\n" not in str(value) else "",
)
def test_bad_input_gets_one_message_and_no_output(
    variants, tmp_path, monkeypatch, content, cause
):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    status, message = variants(content, "--table", "out.tsv", annotation=False)
    assert (status, message.count("\n")) == (1, 1)
    assert "in.dat" in message
    assert cause in message
    assert sorted(os.listdir()) == ["g.fa", "g.gff3", "in.dat"]  # noqa: PTH208


def test_a_vcf_without_records_and_odd_gene_names(variants, tmp_path):
    assert variants(HEADER, "--plot", "none.png")[1].startswith("Scored 0 of 0")
    assert infos("out.vcf") == []
    gff = gene_gff(locus()[1], contig="chrc").replace("Name=g", "Name=a|b %3B$c%2C")
    (tmp_path / "g.gff3").write_text(gff)
    variants(as_vcf([broken_donor()]), "--plot", "one.svg")
    assert b"SC=A|a%7Cb%20%3B$c%2C|" in read("out.vcf")
    assert b"G&gt;A (a|b ;$c,, + strand): score 1.000" in read("one.svg").replace(
        b"G>A", b"G&gt;A"
    )


def test_pipes_work(variants):
    content = as_vcf(random_alleles(10, 5))
    variants(content, annotation=False)
    argv = "-m splicecombo variants --genome g.fa --vcf - --model arabidopsis -o -"
    piped = subprocess.run(
        [sys.executable, *argv.split()], input=content.encode(), capture_output=True
    )
    assert piped.stdout == read("out.vcf")


def test_the_python_function(variants, tmp_path):
    pos, ref, alt = broken_donor()
    spelt = [f"c:{pos}:{ref}:{alt}", f"c-{pos}-{ref}-{alt}", ("c", pos, ref, alt)]
    scores = splicecombo.score_variants("g.fa", [*spelt, "x:1:A:C"], "fly", "g.gff3")
    first, *others, missing = scores
    assert others == [first, first]
    assert (first["effect"], missing["skipped"]) == ("donor_loss", "no_contig")
    assert (scores.scored, scores.skipped) == (3, {"no_contig": 1})
    with pytest.raises(splicecombo.InputError, match="both an input and an output"):
        scores.write("g.gff3")
    for wrong, options, cause in (
        (["c:5"], {}, "CONTIG:POS:REF:ALT"),
        (spelt, {"distance": -1}, "distance must be"),
        (spelt, {"mask": True}, "needs an annotation"),
    ):
        with pytest.raises(splicecombo.InputError, match=cause):
            splicecombo.score_variants("g.fa", wrong, "fly", **options)


def test_results_become_a_data_frame(variants):
    pytest.importorskip("pandas")
    listed = [("c", *broken_donor()), ("x", 1, "A", "C")]
    frame = splicecombo.score_variants("g.fa", listed, "fly", "g.gff3").to_pandas()
    assert frame["donor_loss_pos"][0] == broken_donor()[0] - 1
    assert frame["score"].isna().tolist() == [False, True]
    empty = splicecombo.score_variants("g.fa", [], "fly").to_pandas()
    assert (list(empty), len(empty)) == (list(frame), 0)


def test_the_documented_example_runs_and_bcftools_filters_it(
    tmp_path, monkeypatch, capsys
):
    (tmp_path / "test-data").symlink_to(DATA)
    monkeypatch.chdir(tmp_path)
    page = (DATA.parent / "docs" / "variants.md").read_text()
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    printed = capsys.readouterr().out
    assert printed.startswith("['broken_donor', 'broken_acceptor'")
    assert printed.endswith("{'symbolic': 1}\n")
    assert read("top.png").startswith(b"\x89PNG")
    kept = pysam.bcftools.view("-H", "-i", "SC_MAX>=0.5", "scored.vcf.gz")
    assert "broken_donor" in kept
    assert "exonic" not in kept

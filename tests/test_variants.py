"""The scores of variants, against an oracle and against their own symmetries."""

from pathlib import Path

import pytest
from variant_tools import (
    LENGTH,
    flip,
    gene_gff,
    junctions,
    locus,
    mirrored,
    random_alleles,
    usages,
)

from splicecombo import load_model, score_variants
from splicecombo.formats.variants.scores import EFFECTS
from splicecombo.variants import run
from splicecombo.variants.effects import SURE_USAGE

RELEASED = Path(__file__).parent / "released" / "1"
PRINTED = 0.0005 + 1e-9
NOTHING = (0.0, 0.0)


@pytest.fixture
def score(tmp_path):
    """Return the rows for (POS, REF, ALT) on the locus, or on another sequence."""

    def rows(alleles, sequence=None, gff=None, model="arabidopsis", **options):
        path = tmp_path / "genes.gff3"
        path.write_text(gff or "")
        genome = {"c": sequence or locus()[0]}
        variants = [("c", *allele) for allele in alleles]
        annotation = path if gff else None
        with score_variants(genome, variants, model, annotation, **options) as scores:
            return list(scores)

    return rows


def edited(sequence, pos, ref, alt):
    return sequence[: pos - 1] + alt + sequence[pos - 1 + len(ref) :]


def effects(row, places=True):
    parts = ("", "_ref", "_alt", "_pos")[: 3 + places]
    return [row[name + part] for name in EFFECTS for part in parts]


def differing(old, new):
    """Return the span of `old` beyond which the two agree, however they are aligned."""
    shorter = min(len(old), len(new))
    prefix = next((i for i in range(shorter) if old[i] != new[i]), shorter)
    suffix = next((i for i in range(shorter) if old[~i] != new[~i]), shorter)
    return min(prefix, shorter - suffix), len(old) - min(suffix, shorter - prefix)


def check_afresh(row, model, old, new, known, place, distance):
    """Check a row against the two whole sequences, as its own strand reads them."""
    (start, end), shift = differing(old, new), len(new) - len(old)
    if shift and any(start - 2 <= at <= end + 2 for _, at in known):
        return 0  # Where such a site goes is tested by example.
    lifted = {(kind, at + shift * (at > start)) for kind, at in known}
    before, after = usages(model, old, known), usages(model, new, lifted)
    checked = 0
    for name in EFFECTS:
        kind, sense = name.split("_")

        def expected(base, kind=kind, sense=sense):
            ref = before.get((kind, base), NOTHING)
            alt = after.get((kind, base + shift * (base >= end)), NOTHING)
            if sense == "gain" or alt[0] >= ref[0]:
                return (alt[0] - ref[0]) * (sense == "gain"), ref[0], alt[0]
            is_known = (kind, base + (kind == "donor")) in known
            in_use = 1 if is_known else min(ref[0] / SURE_USAGE, 1)
            return in_use * (1 - alt[1] / ref[1]), ref[0], alt[0]

        # A site in or beside an indel may pair with any of the sites there.
        unsure = range(start - 2, end + 2) if shift else ()
        window = range(start - distance, end + distance)
        best = max(expected(base)[0] for base in window if base not in unsure)
        assert row[name] >= best - PRINTED
        if not row[name]:
            continue
        base, values = (
            place(row[f"{name}_pos"]),
            (row[f"{name}_ref"], row[f"{name}_alt"]),
        )
        if base in unsure:
            bases = range(start - 2, end + shift + 2)
            there = [after.get((kind, b), NOTHING)[0] for b in bases]
            assert min(abs(values[1] - usage) for usage in [0, *there]) <= PRINTED
            ref = before.get((kind, base), NOTHING)[0]
            assert min(abs(values[0] - usage) for usage in (0, ref)) <= PRINTED
        else:
            assert base in window
            assert (row[name], *values) == pytest.approx(expected(base), abs=PRINTED)
        checked += 1
    return checked


@pytest.mark.parametrize(
    ("model", "annotated", "distance", "count"),
    [
        ("arabidopsis", True, 50, 80),
        ("arabidopsis", False, 50, 30),
        ("human", True, 700, 15),
        ("model.npz", True, 50, 15),
        ("paper.npz", False, 50, 6),
    ],
)
def test_values_equal_those_of_the_whole_edited_sequence(
    score, model, annotated, distance, count
):
    sequence, spans = locus()
    model = load_model(f"{RELEASED}/{model}" if "." in model else model)
    alleles = random_alleles(count + distance, count)
    gff, known = (gene_gff(spans), junctions(spans)) if annotated else (None, set())
    checked = 0
    for row in score(alleles, gff=gff, model=model, distance=distance):
        if row["skipped"] == "no_gene":
            continue
        old, new = sequence, edited(sequence, row["pos"], row["ref"], row["alt"])
        if row["strand"] == "+":
            view = old, new, known, lambda pos: pos - 1
        else:
            view = flip(old), flip(new), known, lambda pos: LENGTH - pos
        checked += check_afresh(row, model, *view, distance)
    assert checked >= count


@pytest.mark.parametrize("annotated", [True, False])
def test_a_reverse_complemented_genome_gives_the_same_scores(score, annotated):
    sequence, spans = locus()
    alleles = random_alleles(1, 400)
    turned = [(LENGTH - p - len(r) + 2, flip(r), flip(a)) for p, r, a in alleles]
    forward = score(alleles, gff=annotated and gene_gff(spans))
    gff = annotated and gene_gff(mirrored(spans), "-")
    reverse = score(turned, flip(sequence), gff)
    if not annotated:
        reverse[::2], reverse[1::2] = reverse[1::2], reverse[::2]
    for one, other in zip(forward, reverse, strict=True):
        assert effects(one, places=False) == effects(other, places=False)
        for name in filter(one.get, EFFECTS):
            assert one[f"{name}_pos"] == LENGTH + 1 - other[f"{name}_pos"]
    assert sum((row["score"] or 0) > 0.5 for row in forward) > 40


def test_undoing_a_substitution_swaps_its_values(score):
    sequence, spans = locus()
    swapped = 0
    for pos, ref, alt in random_alleles(2, 40):
        if len(ref) == len(alt):
            (there,) = score([(pos, ref, alt)], gff=gene_gff(spans))
            mutant = edited(sequence, pos, ref, alt)
            (back,) = score([(pos, alt, ref)], mutant, gene_gff(spans))
            for kind in ("donor", "acceptor"):
                lost, gained = (f"{kind}_loss", f"{kind}_gain")
                if there[lost] and there[f"{lost}_pos"] == back[f"{gained}_pos"]:
                    assert there[f"{lost}_ref"] == back[f"{gained}_alt"]
                    assert there[f"{lost}_alt"] == back[f"{gained}_ref"]
                    swapped += 1
    assert swapped > 8


def test_every_spelling_of_an_allele_scores_alike(score):
    sequence, spans = locus()
    alleles = random_alleles(3, 300)
    # Duplications and short deletions can often be written at several places.
    alleles += [
        allele
        for at in range(5, LENGTH - 10, 7)
        for unit in [sequence[at : at + 1 + at % 3]]
        for allele in ((at + 1, unit, unit * 2), (at, sequence[at - 1] + unit, "-"))
    ]
    alleles = [(p, r, a.replace("-", r[0])) for p, r, a in alleles]
    expected = list(map(effects, score(alleles, gff=gene_gff(spans))))
    for from_left, margin in ((True, 1), (False, 1), (True, 6)):
        respelt = []
        for allele in alleles:
            new = edited(sequence, *allele)
            start, end = differing(sequence, new)
            shift = len(new) - LENGTH
            if sequence[:start] + sequence[start:end][: end - start + shift] == new[
                : end + min(shift, 0)
            ] and (shift < 0 or new[start + shift :] == sequence[start:]):
                # A plain indel: put it at one end of its repeat.
                size = max(-shift, 0)
                start, end = (start, start + size) if from_left else (end - size, end)
            start, end = max(start - margin, 0), min(end + margin, LENGTH)
            respelt.append((start + 1, sequence[start:end], new[start : end + shift]))
            assert edited(sequence, *respelt[-1]) == new
        assert sum(a[0] != b[0] for a, b in zip(alleles, respelt, strict=True)) > 200
        assert list(map(effects, score(respelt, gff=gene_gff(spans)))) == expected


def test_scores_depend_on_neither_order_company_nor_threads(score, monkeypatch):
    alleles = random_alleles(4, 150)
    together = score(alleles)
    assert [row for one in alleles[:10] for row in score([one])] == together[:20]
    monkeypatch.setattr(run, "_BATCH_BASES", 9000)
    assert score(alleles, threads=3) == together


def test_a_broken_site_is_lost_at_its_exonic_base(score):
    sequence, spans = locus()
    (start, end), gff = spans[2], gene_gff(spans)
    donor, acceptor, deleted = score(
        [
            (end + 1, "G", "A"),
            (start, "G", "C"),
            (end - 3, sequence[end - 4 :][:12], "A"),
        ],
        gff=gff,
    )
    for row, name, pos in (
        (donor, "donor_loss", end),
        (acceptor, "acceptor_loss", start + 1),
        (deleted, "donor_loss", end),
    ):
        assert (row[name], row[f"{name}_pos"], row[f"{name}_alt"]) == (1, pos, 0)
        assert row[f"{name}_ref"] > 0.1
        assert (row["gene"], row["strand"], row["score"]) == ("g", "+", 1)


def test_an_indel_in_a_repeat_leaves_the_site_that_it_can_avoid(score):
    sequence, spans = locus()
    end = next(e for _, e in spans[1:-1] if sequence[e - 1] == "G")
    # In G|GT, deleting either G leaves the GT; only the exon's last base is gone.
    (row,) = score([(end, "GG", "G")], gff=gene_gff(spans))
    assert row["donor_loss_pos"] == end
    assert row["donor_loss_alt"] > 0
    assert row["donor_gain_pos"] not in (end - 1, end)


def test_a_site_within_an_insertion_is_gained_beside_it(score):
    sequence, spans = locus()
    start, end = spans[2]
    at = (start + end) // 2
    (row,) = score(
        [(at, sequence[at - 1], sequence[at - 1] + "CAGGTAAGTTTT")],
        gff=gene_gff(spans),
    )
    assert row["donor_gain"] > 0.2
    assert row["donor_gain_ref"] == 0
    assert abs(row["donor_gain_pos"] - at) <= 3


def test_an_annotated_at_ac_intron_can_be_lost(score):
    sequence, spans = locus()
    start, end = spans[2][1], spans[3][0]
    minor = f"{sequence[:start]}AT{sequence[start + 2 : end - 2]}AC{sequence[end:]}"
    rows = score([(start + 2, "T", "C"), (end, "C", "T")], minor, gene_gff(spans))
    assert (rows[0]["donor_loss"], rows[0]["donor_loss_pos"]) == (1, start)
    assert (rows[1]["acceptor_loss"], rows[1]["acceptor_loss_pos"]) == (1, end + 1)


def test_each_gene_has_its_own_sites_and_its_own_mask(score):
    sequence, spans = locus()
    gff = gene_gff(spans) + gene_gff([(0, LENGTH)], name="other")
    broken = [(spans[2][1] + 1, "G", "A")]
    assert [row["donor_loss"] > 0.1 for row in score(broken, gff=gff)] == [True, True]
    own, other = score(broken, gff=gff, mask=True)
    assert (own["gene"], own["donor_loss"]) == ("g", 1)
    assert (other["gene"], other["donor_loss"]) == ("other", 0)

    weak = edited(sequence, *broken[0])
    mended = [(broken[0][0], "A", "G")]
    own, other = score(mended, weak, gff, mask=True)
    assert own["donor_gain_pos"] != spans[2][1] == other["donor_gain_pos"]

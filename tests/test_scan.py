"""What a scan must not depend on, and how it treats ends, gaps and short input."""

import numpy as np
import pytest
from Bio.Seq import reverse_complement
from sklearn.metrics import roc_auc_score

import splicecombo
from splicecombo.cli.main import main
from splicecombo.core.dna import Contig, encode
from splicecombo.core.sites import MOTIFS
from splicecombo.evidence.ingest import ingest
from splicecombo.model.settings import Settings
from splicecombo.scan import batches
from splicecombo.scan.genome import genome_batches, score_batch
from splicecombo.scan.windows import window_probabilities
from splicecombo.training.extract import extract_windows
from splicecombo.training.labels import label_genome


def scan(sequences, model, **options):
    """Return {(contig, offset, reverse, motif): probability}, in output order."""
    found = {}
    for s in splicecombo.predict(sequences, model, min_probability=0, **options):
        names = [s.names[k] for k in s.contig]
        keys = zip(
            names, s.offset.tolist(), s.reverse.tolist(), s.motif.tolist(), strict=True
        )
        found.update(zip(keys, s.probability.tolist(), strict=True))
    return found


@pytest.fixture(scope="module")
def assembly(held_out):
    """Real sequence with gaps, odd letters, and contigs that are short or empty."""
    one, two, *_ = held_out.values()
    gapped = one[:20_000] + "N" * 100 + one[20_000:40_000] + "RYn" + one[40_000:70_001]
    short = {f"short{k}": two[k * 3000 :][: 40 * k * k] for k in range(10)}
    return {"gapped": gapped, **short, "unknown": "N" * 500, "whole": two}


@pytest.fixture
def small_tiles(monkeypatch):
    monkeypatch.setattr(batches, "TILE", 17_000)


@pytest.mark.parametrize("method", ["default", "paper"])
def test_threads_and_chunks_change_nothing(
    trained, data, assembly, small_tiles, method
):
    if method != "default":
        trained = splicecombo.train(
            data / "test.fa.gz",
            data / "test.gff3.gz",
            method=method,
            sampling={"flanks": (20, 20)},
        )
    single = list(scan(assembly, trained).items())
    assert len(single) > 5000
    for threads, chunk_size in ((3, 1), (2, 5000), (1, 10**8)):
        assert (
            list(
                scan(assembly, trained, threads=threads, chunk_size=chunk_size).items()
            )
            == single
        )


def test_a_contig_does_not_depend_on_its_neighbours(trained, assembly):
    alone = {}
    for name, text in assembly.items():
        alone |= scan({name: text}, trained) if text else {}
    assert alone == scan(assembly, trained)


def test_reverse_complement_gives_the_mirrored_sites(trained, assembly, small_tiles):
    mirrored = scan({k: reverse_complement(v) for k, v in assembly.items()}, trained)
    assert scan(assembly, trained) == {
        (name, len(assembly[name]) - offset, not reverse, motif): probability
        for (name, offset, reverse, motif), probability in mirrored.items()
    }


def test_raising_the_floor_afterwards_gives_the_same_chain(trained, assembly):
    contigs = [Contig(name, encode(text)) for name, text in assembly.items()]
    (batch,) = genome_batches(trained, contigs, None)

    def link(floor):
        shape = trained.context.shape._replace(floor=floor)
        model = trained._replace(context=trained.context._replace(shape=shape))
        return score_batch(model, batch)[0].linked

    wanted, found = link(-2.0), link(-9.0).above(-2.0)
    np.testing.assert_equal(found, wanted)
    assert len(wanted.sites.graph.bounds) > 3


def test_pieces_cover_every_junction_once_from_either_end(small_tiles):
    for length in (0, 16_999, 17_000, 34_001, 100_002, 123_457):
        pieces = batches.cut_pieces(Contig("c", np.zeros(length, np.uint8)))
        edges = [pieces[0].low, *(piece.high for piece in pieces)]
        assert [piece.low for piece in pieces] == edges[:-1]
        assert edges == [length + 1 - edge for edge in edges[::-1]]
        assert edges[0] == 0


def test_sites_are_sorted_and_lie_on_their_dinucleotide(trained, assembly):
    starts = []
    for name, offset, reverse, motif in scan(assembly, trained):
        start = offset - 2 * ((MOTIFS[motif] not in ("AG", "AC")) == reverse)
        bases = assembly[name][start : start + 2]
        assert (reverse_complement(bases) if reverse else bases) == MOTIFS[motif]
        starts.append((list(assembly).index(name), start))
    assert starts == sorted(starts)


def test_tiles_agree_with_an_untiled_scan(trained, held_out, monkeypatch):
    sequence = {"joined": "".join(held_out.values())}
    whole = scan(sequence, trained)
    monkeypatch.setattr(batches, "TILE", 60_000)
    assert scan(sequence, trained) == pytest.approx(whole, abs=0.01)


def test_regions_only_filter(trained, assembly, small_tiles):
    inside = {
        (name, offset, reverse, motif): probability
        for (name, offset, reverse, motif), probability in scan(
            assembly, trained
        ).items()
        if name == "whole" and 30_000 <= offset - 2 * ((motif != 2) == reverse) < 45_000
    }
    assert scan(assembly, trained, regions="whole:30001-45000") == inside


def test_a_donor_at_the_very_end_of_a_sequence_is_listed(trained):
    assert ("end", 3, False, 0) in scan({"end": "CAGGTAAGT"}, trained)


def test_short_input_gets_the_local_answer(trained, held_out):
    name, text = next(iter(held_out.items()))
    calls = [
        k[1:] for k, p in scan({name: text}, trained).items() if p > 0.95 and k[1] > 200
    ]
    pasted = {
        f"w{k}": text[offset - 95 : offset + 95] for k, (offset, *_) in enumerate(calls)
    }
    found = scan(pasted, trained)
    assert found == scan(pasted, trained, context=False)
    centres = [found.get((f"w{k}", 95, *call[1:]), 0) for k, call in enumerate(calls)]
    assert np.median(centres) > 0.7


def test_ready_cut_windows_score_as_in_the_genome(trained, held_out, tmp_path):
    name, text = next(iter(held_out.items()))
    local = scan({name: text}, trained, context=False)
    donors = {
        k[1]: p for k, p in local.items() if k[2:] == (False, 0) and 400 < k[1] < 9000
    }
    windows, model, table = (
        tmp_path / n for n in ("windows.fa", "model.npz", "scores.tsv")
    )
    windows.write_text(
        "".join(f">w{at}\n{text[at - 400 : at + 400]}\n" for at in donors)
    )
    trained.save(model)
    arguments = ["--windows", windows, "--type", "donor", "--model", model, "-o", table]
    assert main(["predict", *map(str, arguments)]) == 0
    rows = [line.split("\t") for line in table.read_text().splitlines()[1:]]
    assert {int(row[0][1:]): float(row[2]) for row in rows} == pytest.approx(
        donors, rel=1e-5
    )


@pytest.mark.parametrize(
    ("site_type", "flanks"),
    [("donor", (3, 6)), ("donor", (7, 8)), ("acceptor", (20, 3))],
)
def test_short_windows_rank_as_well_as_by_a_weight_matrix(
    trained, data, site_type, flanks
):
    def cut(part):
        files = data / f"{part}.fa.gz", data / f"{part}.gff3.gz"
        settings = Settings(flanks=flanks, false_ratio=20)
        return extract_windows(
            files[0], label_genome(files[0], ingest(*files), settings)
        ).windows[site_type]

    train, test = cut("train"), cut("test")
    true, false = (
        np.log((np.eye(5)[train.codes[rows]].sum(0) + 1) / rows.sum())
        for rows in (train.labels, ~train.labels)
    )
    by_matrix = (true - false)[np.arange(sum(flanks)), test.codes].sum(1)
    found = window_probabilities(trained, test)
    assert (
        roc_auc_score(test.labels, found) > roc_auc_score(test.labels, by_matrix) - 0.01
    )
    assert found @ test.weights == pytest.approx(test.labels @ test.weights, rel=0.5)

    test.codes[:, flanks[0] - 2 * (site_type == "acceptor")] = 3
    assert not window_probabilities(trained, test).any()


@pytest.mark.parametrize(
    "unit", ["GTAG", "TTTTTTTTGCAGGTAAGT", "GAAGATGCTGAGAAGGTT", "A"]
)
def test_repeats_give_probabilities(trained, unit):
    found = scan({"repeat": unit * (60_000 // len(unit)) + "CAGGTAAGT"}, trained)
    assert found
    assert all(0 <= probability <= 1 for probability in found.values())

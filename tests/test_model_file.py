"""Opening models: good ones whole, bad ones with one message."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

import splicecombo
from splicecombo import InputError, load_model
from splicecombo.cli.main import main
from splicecombo.core.records import record_tree
from splicecombo.model import archive
from splicecombo.model.model import BUILT_IN

RELEASED = Path(__file__).parent / "released"


def leaves(tree):
    for key, value in tree.items():
        yield from leaves(value) if isinstance(value, dict) else [(tree, key)]


def probabilities(model, text):
    batches = splicecombo.predict({"c": text}, model, min_probability=0)
    return np.concatenate([sites.probability for sites in batches])


@pytest.fixture(scope="module")
def text(held_out):
    return next(iter(held_out.values()))[:8000]


def test_a_model_opened_without_its_cases_gives_the_same_sites(text):
    whole, light = load_model("fly"), load_model("fly", cases=False)
    assert [part.cases for part in light.sites.values()] == [None, None]
    assert np.array_equal(probabilities(light, text), probabilities(whole, text))


@pytest.mark.parametrize("name", BUILT_IN)
def test_built_in_models_are_small_complete_and_credited(name, capsys):
    model = load_model(name)
    assert model.context is not None
    assert all(part.cases is not None for part in model.sites.values())
    assert (
        Path(splicecombo.__file__).parent / "models" / f"{name}.npz"
    ).stat().st_size <= 2e6
    assert main(["info", name]) == 0
    assert {"Credit:", "Limits:", "Accuracy:"} <= set(capsys.readouterr().out.split())


@pytest.mark.parametrize(
    "version", sorted(RELEASED.iterdir()), ids=lambda path: path.name
)
def test_files_of_released_formats_still_open(version, text, tmp_path):
    expected = np.loadtxt(version / "probabilities.txt")
    np.testing.assert_allclose(
        probabilities(version / "model.npz", text[:3000]), expected, rtol=1e-3
    )
    for stage, command in (("windows", "pca"), ("pca", "cbr"), ("cbr", "svm")):
        assert (
            main(
                [command, str(version / f"{stage}.npz"), "-o", str(tmp_path / command)]
            )
            == 0
        )
    assert len(probabilities(tmp_path / "svm", text))


def test_a_newer_format_is_refused(trained, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(archive, "FORMAT_VERSION", archive.FORMAT_VERSION + 1)
        trained.save(tmp_path / "model.npz")
    with pytest.raises(InputError, match="newer SpliceCombo"):
        load_model(tmp_path / "model.npz")


def test_the_wrong_stage_names_the_command_to_run(tmp_path, capsys):
    assert (
        main(["svm", str(RELEASED / "1" / "pca.npz"), "-o", str(tmp_path / "out")]) == 1
    )
    assert "run splicecombo cbr first" in capsys.readouterr().err


def test_an_oversized_model_is_refused_before_it_is_unpacked(trained, tmp_path):
    trained.save(path := tmp_path / "model.npz")
    with (
        zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as bundle,
        bundle.open("big.npy", "w") as member,
    ):
        for _ in range(520):
            member.write(bytes(1 << 20))
    with pytest.raises(InputError, match="would unpack to 5"):
        load_model(path)


def test_pickled_content_is_never_loaded(tmp_path):
    metadata = json.dumps({"format_version": 1, "kind": "model", "content": {}})
    members = {"metadata": np.frombuffer(metadata.encode(), np.uint8)}
    np.savez(tmp_path / "model.npz", card=np.array([{}], object), **members)
    with pytest.raises(InputError, match="damaged"):
        load_model(tmp_path / "model.npz")


def test_damaged_bytes_are_refused_or_harmless(text, tmp_path):
    random, path = np.random.default_rng(0), tmp_path / "model.npz"
    good = (RELEASED / "1" / "model.npz").read_bytes()
    expected, refused = probabilities(RELEASED / "1" / "model.npz", text), 0
    for trial in range(60):
        damaged = bytearray(good)
        # Half of the damage goes to the zip directory at the end.
        at = random.integers(len(good) - 8000 if trial % 2 else 0, len(good))
        damaged[at] ^= 1 << random.integers(8)
        path.write_bytes(damaged[:at] if trial % 5 == 0 else damaged)
        try:
            np.testing.assert_array_equal(probabilities(path, text), expected)
        except InputError:
            refused += 1
    assert refused > 30


def test_damaged_content_is_refused_or_gives_probabilities(text, tmp_path):
    random, path = np.random.default_rng(0), tmp_path / "model.npz"
    model, refused = load_model(RELEASED / "1" / "model.npz"), 0
    for _ in range(120):
        tree = record_tree(model)
        places = list(leaves({"sites": tree["sites"], "context": tree["context"]}))
        branch, key = places[random.integers(len(places))]
        changes = [None, "text", -1, 10**12, 1e300, float("nan"), np.zeros(0)]
        if isinstance(old := branch[key], np.ndarray):
            changes = [
                None,
                old[:-1],
                old.T[None],
                old.astype(np.bool_),
                old * 1000.0,
                ~old if old.dtype.kind != "f" else -old,
            ]
        branch[key] = changes[random.integers(len(changes))]
        archive.save_archive(path, "model", tree)
        try:
            found = probabilities(path, text)
            assert np.all((found >= 0) & (found <= 1))
        except InputError:
            refused += 1
    assert refused > 60

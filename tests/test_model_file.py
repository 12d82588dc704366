"""Opening models: good ones whole, bad ones with one message."""

import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
import released_sequence

import splicecombo
from splicecombo import InputError, load_model
from splicecombo.cli.main import main
from splicecombo.core.records import record_tree
from splicecombo.model import storage
from splicecombo.model.built_in import BUILT_IN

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


def test_a_model_is_saved_whole_however_it_was_opened(tmp_path):
    load_model(RELEASED / "1" / "model.npz", cases=False).save(tmp_path / "again.npz")
    again = load_model(tmp_path / "again.npz")
    assert all(len(part.cases.labels) for part in again.sites.values())
    assert again.digest == load_model(RELEASED / "1" / "model.npz").digest


def test_a_local_file_never_shadows_a_built_in_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    built_in = load_model("human").digest
    Path("human").write_text(">chr1\nACGT\n")
    assert load_model("human").digest == built_in
    shutil.copy(RELEASED / "1" / "model.npz", "human")
    with pytest.raises(InputError, match=r"the file is \./human"):
        load_model("human")
    assert load_model("./human").digest != built_in


@pytest.mark.parametrize("name", BUILT_IN)
def test_built_in_models_are_small_complete_and_credited(name, capfd):
    model = load_model(name)
    assert model.context is not None
    assert all(part.cases is not None for part in model.sites.values())
    assert (
        Path(splicecombo.__file__).parent / "models" / f"{name}.npz"
    ).stat().st_size <= 4e6
    assert main(["info", name]) == 0
    assert {"Credit:", "Limits:", "Accuracy:"} <= set(capfd.readouterr().out.split())


def assert_frozen(name, model, length=5000, **options):
    frozen = np.load(RELEASED / "1" / "sites.npz")
    text = released_sequence.frozen_sequence()[:length]
    *places, found = released_sequence.probabilities(model, text, **options)
    for field, column in zip(("offset", "reverse", "motif"), places, strict=True):
        np.testing.assert_array_equal(column, frozen[f"{name}_{field}"])
    np.testing.assert_allclose(found, frozen[f"{name}_probability"], rtol=2e-3)


def test_version_1_models_give_the_frozen_probabilities(tmp_path):
    load_model(RELEASED / "1" / "model.npz").save(upgraded := tmp_path / "model.npz")
    for model in (RELEASED / "1" / "model.npz", upgraded):
        assert_frozen("model", model, None, regions=released_sequence.REGION)
    for name in ("svm", "paper"):
        assert_frozen(name, RELEASED / "1" / f"{name}.npz")


@pytest.mark.parametrize(
    ("stage", "commands", "frozen"),
    [
        ("cbr", ["svm"], "svm"),
        ("pca", ["cbr", "svm"], "svm"),
        ("windows", ["pca --method paper", "cbr", "svm"], "paper"),
    ],
)
def test_version_1_stage_files_lead_to_the_frozen_probabilities(
    stage, commands, frozen, tmp_path
):
    file = RELEASED / "1" / f"{stage}.npz"
    for number, command in enumerate(commands):
        output = tmp_path / str(number)
        assert main([*command.split(), str(file), "-o", str(output)]) == 0
        file = output
    assert_frozen(frozen, file)


def test_a_version_1_card_is_whole():
    with np.load(RELEASED / "1" / "model.npz") as members:
        card = json.loads(members["metadata"].tobytes())["content"]["card"]
    assert load_model(RELEASED / "1" / "model.npz").card == card | {"genetic_code": 1}


def test_a_paper_model_with_a_nan_is_refused(tmp_path):
    model = load_model(RELEASED / "1" / "paper.npz")
    model.sites["donor"].scorer.stages["classifier"]["fitted"]["linear_"][0] = np.nan
    model.save(tmp_path / "model.npz")
    with pytest.raises(InputError, match="damaged"):
        load_model(tmp_path / "model.npz")


def test_a_newer_format_is_refused(trained, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(storage.Kind, "version", 99)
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


class Trap:
    """Unpickling it creates a file."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_pickled_content_is_never_loaded(tmp_path):
    sprung, path = tmp_path / "sprung", tmp_path / "model.npz"
    with np.load(RELEASED / "1" / "model.npz") as members:
        np.savez(path, **members, extra=np.array([Trap(sprung)], object))
    with pytest.raises(InputError, match="damaged"):
        load_model(path)
    assert not sprung.exists()
    with np.load(path, allow_pickle=True) as members:
        members["extra"]
    assert sprung.exists()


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
        storage.save_stored(path, "model", tree)
        try:
            found = probabilities(path, text)
            assert np.all((found >= 0) & (found <= 1))
        except InputError:
            refused += 1
    assert refused > 60

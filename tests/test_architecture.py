"""The layers and the example that the docs describe."""

import ast
import re
from pathlib import Path

import splicecombo
from splicecombo.local.blocks.registry import BLOCKS

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"


def test_imports_run_down_the_documented_layers():
    layers = re.findall(
        r"^\| `(\w+)(?:/|\.py)` \|",
        (DOCS / "architecture.md").read_text(),
        re.MULTILINE,
    )
    assert len(layers) >= 14

    def depth(name):
        return layers.index(name) if name in layers else len(layers)

    for path in (ROOT / "splicecombo").rglob("[a-z]*.py"):
        own = depth(path.relative_to(ROOT).parts[1].removesuffix(".py"))
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith(
                "splicecombo."
            ):
                assert depth(node.module.split(".")[1]) >= own, f"{path}: {node.module}"


def test_the_api_example_runs(trained, tmp_path, monkeypatch, capsys):
    (tmp_path / "test-data").symlink_to(ROOT / "test-data")
    monkeypatch.chdir(tmp_path)
    # The fixture is this very call, so there is no need to train again.
    monkeypatch.setattr("splicecombo.api.train", lambda *_, threads: trained)
    exec(re.search(r"```python\n(.*?)```", (DOCS / "api.md").read_text(), re.DOTALL)[1])
    precision, sites = capsys.readouterr().out.split("\n", 1)
    assert float(precision) > 0.9
    assert "GAGAAG|gtaagt" in sites


def test_the_documented_block_needs_only_a_line_in_the_list(
    data, tmp_path, monkeypatch
):
    page, names = (DOCS / "architecture.md").read_text(), {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    old = next(splicecombo.predict(data / "test.fa.gz", "fly")).probability
    monkeypatch.setitem(BLOCKS, "triplets", names["Triplets"])
    splicecombo.train(data / "test.fa.gz", data / "test.gff3.gz").save(tmp_path / "new")
    model = splicecombo.load_model(tmp_path / "new")
    assert "triplets" in model.sites["donor"].scorer.features.blocks
    assert model.context is not None
    assert len(next(splicecombo.predict(data / "test.fa.gz", model))) > 100
    assert (
        next(splicecombo.predict(data / "test.fa.gz", "fly")).probability == old
    ).all()


def test_links_between_pages_lead_somewhere():
    for page in (ROOT / "README.md", *DOCS.glob("*.md")):
        for target, anchor in re.findall(
            r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()
        ):
            file = page.parent / target if target else page
            assert file.exists(), f"{page.name}: {target}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE)
                slugs = [
                    re.sub(r"[^\w -]", "", h).lower().replace(" ", "-")
                    for h in headings
                ]
                assert anchor in slugs, f"{page.name}: {target}#{anchor}"

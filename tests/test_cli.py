"""The command line as a whole."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from splicecombo.cli.main import COMMANDS, build_parser, main

DOCS = "".join(
    path.read_text() for path in (Path(__file__).parents[1] / "docs").glob("*.md")
)


def modules_loaded_by(*arguments):
    script = (
        "import sys\nfrom splicecombo.cli.main import main\n"
        "try: assert main(sys.argv[1:]) == 0\nexcept SystemExit: pass\n"
        "print(*sys.modules)"
    )
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return set(
        subprocess.run(
            command, capture_output=True, text=True, check=True
        ).stdout.split()
    )


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples_and_the_docs_have_every_option(command, capsys):
    with pytest.raises(SystemExit):
        build_parser(command).parse_args([command, "--help"])
    text = capsys.readouterr().out
    assert f"  splicecombo {command} " in text.split("examples:")[1]
    options = set(
        re.findall(r"^  (?:-\w\S*(?: \S+)?, )?(--[\w-]+)", text, re.MULTILINE)
    )
    assert [option for option in options - {"--help"} if option not in DOCS] == []


@pytest.mark.parametrize("command", ["train", "predict"])
def test_help_loads_no_heavy_library(command):
    assert not modules_loaded_by(command, "--help") & {"numpy", "numba"}


def test_predict_loads_no_training_or_plotting_library(data, tmp_path):
    files = "--genome", data / "test.fa.gz", "-o", tmp_path / "sites.bed"
    loaded = modules_loaded_by("predict", "--model", "arabidopsis", *files)
    assert "numba" in loaded
    assert not loaded & {"sklearn", "matplotlib", "pysam", "Bio"}


def test_a_failure_keeps_the_old_output(data, tmp_path, capsys):
    output = tmp_path / "sites.bed"
    output.write_text("old")
    arguments = ["predict", "--genome", str(data / "test.fa.gz"), "-o", str(output)]
    assert main([*arguments, "--model", "mouse"]) == 1
    assert "arabidopsis, fly, human" in capsys.readouterr().err
    assert main([*arguments, "--model", "fly", "--regions", "chr9"]) == 1
    assert output.read_text() == "old"

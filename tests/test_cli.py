"""The command line as a whole."""

import json
import os
import re
import signal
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


PROGRAM = [sys.executable, "-m", "splicecombo"]
# A command that starts an output, and a thread that will not finish.
STUCK = """
import sys, time
from concurrent.futures import ThreadPoolExecutor
from splicecombo.cli import info, main
from splicecombo.formats.output import atomic_path

def run(args):
    with atomic_path(args.output), ThreadPoolExecutor() as pool:
        work = pool.submit(time.sleep, 600)
        print(flush=True)
        work.result()

info.run = run
sys.exit(main.run_program())
"""


@pytest.mark.parametrize("name", ["-", "/dev/stdout", "/dev/fd/1"])
def test_standard_output_shares_a_redirected_file(tmp_path, name):
    with (tmp_path / "log").open("wb", buffering=0) as log:
        log.write(b"before\n")
        subprocess.run([*PROGRAM, "info", "fly", "--json", "-o", name], stdout=log)
        log.write(b"after\n")
    first, *middle, last = (tmp_path / "log").read_text().splitlines()
    assert (first, last) == ("before", "after")
    assert json.loads("".join(middle))


@pytest.mark.parametrize("arguments", [("info", "fly"), ("--help",)])
def test_a_closed_pipe_is_quiet(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*PROGRAM, *arguments], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.stderr == b""


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_standard_output_gets_one_message():
    with Path("/dev/full").open("wb") as full:
        command = [*PROGRAM, "info", "fly"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert re.fullmatch(r".*No space left.*standard output.*\n", done.stderr)


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGTERM])
def test_a_signal_cleans_up_without_waiting_for_threads(tmp_path, number):
    with subprocess.Popen(
        [sys.executable, "-c", STUCK, "info", "fly", "-o", tmp_path / "out"],
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as process:
        try:
            process.stdout.readline()
            assert list(tmp_path.iterdir())
            process.send_signal(number)
            assert process.wait(60) == 130
        finally:
            process.kill()
    assert not list(tmp_path.iterdir())


def test_the_default_threads_follow_the_affinity(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {5}, raising=False)
    arguments = ["predict", "--model", "fly", "-o", "-"]
    assert build_parser("predict").parse_args(arguments).threads == 1


def test_the_spsc_summary_counts_the_rows(data, tmp_path, capsys):
    files = "--genome", str(data / "test.fa.gz"), "-o", str(tmp_path / "a.spsc")
    assert main(["predict", "--model", "arabidopsis", *files]) == 0
    donors, acceptors = map((tmp_path / "a.spsc").read_text().count, ("\tD", "\tA"))
    summary = f"Found {donors:,} donors and {acceptors:,} acceptors"
    assert capsys.readouterr().err.startswith(summary)

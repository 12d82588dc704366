import os
import re
import signal
import subprocess
import sys
import threading
from argparse import Namespace
from pathlib import Path

import pytest
from toy_genes import write

from splicecombo.cli.options import InputPath
from splicecombo.cli.site_options import checked_format
from splicecombo.core.errors import InputError
from splicecombo.formats.output import atomic_folder, atomic_path, check_outputs

# Writes a batch of sites and then meets the fate named on its command line.
WRITER = """
import io, os, resource, signal, sys, tempfile
from pathlib import Path
from toy_genes import PRIORS, all_sites, random_bases
from splicecombo.formats.sites.writers import write_sites

def batches():
    yield all_sites({"chr1": random_bases(30000)})
    if sys.argv[2].startswith("SIG"):
        os.kill(os.getpid(), getattr(signal, sys.argv[2]))

# Keep bigWig's spool in memory, so that it is the library that meets the limit.
tempfile.TemporaryFile = lambda dir: io.BytesIO()
signal.signal(signal.SIGINT, signal.default_int_handler)
if sys.argv[2].isdigit():
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[2]),) * 2)
try:
    write_sites(Path(sys.argv[1]), batches(), None, PRIORS)
except OSError as error:
    sys.exit(f"failed: {error}")
"""


def run_writer(path, fate, **streams):
    command = [sys.executable, "-B", "-c", WRITER, path, fate]
    return subprocess.run(
        command, cwd=Path(__file__).parent, stderr=subprocess.PIPE, text=True, **streams
    )


@pytest.mark.parametrize("name", ["sites.bed", "sites.bed.gz", "sites.bw"])
@pytest.mark.parametrize("share", [0.01, 0.5, 0.999])
def test_running_out_of_room_keeps_the_old_file(tmp_path, name, share):
    assert run_writer(tmp_path / name, "none").returncode == 0
    room = int(share * (tmp_path / name).stat().st_size)
    before = set(tmp_path.iterdir())
    path = write(tmp_path / name, "old")
    message = run_writer(path, str(room)).stderr.splitlines()[-1]
    assert re.match(f"failed: .*(too large|disk full).*{path}", message)
    assert path.read_text() == "old"
    assert set(tmp_path.iterdir()) == before


@pytest.mark.parametrize("fate", ["SIGINT", "SIGKILL"])
def test_a_signal_keeps_the_old_file(tmp_path, fate):
    path = write(tmp_path / "sites.bed", "old")
    assert run_writer(path, fate).returncode == -getattr(signal, fate)
    assert path.read_text() == "old"
    assert fate == "SIGKILL" or list(tmp_path.iterdir()) == [path]


def test_standard_output_is_appended_to(tmp_path):
    path = write(tmp_path / "log", "old\n")
    with path.open("a") as stream:
        assert run_writer("-", "none", stdout=stream).returncode == 0
    assert path.read_text().startswith("old\nchr1\t")


def test_links_and_permissions_are_kept(tmp_path):
    real = write(tmp_path / "real", "old")
    real.chmod(0o640)
    (link := tmp_path / "link").symlink_to(real)
    with atomic_path(link) as temporary:
        temporary.write_text("new")
    assert link.is_symlink()
    assert (real.read_text(), real.stat().st_mode & 0o777) == ("new", 0o640)


def test_a_pipe_stays_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    received = []
    reader = threading.Thread(
        target=lambda: received.append(pipe.read_text()), daemon=True
    )
    reader.start()
    with atomic_path(pipe) as temporary:
        temporary.write_text("new")
    reader.join()
    assert received == ["new"]
    assert pipe.is_fifo()


def test_a_report_folder_keeps_other_files_and_survives_failure(tmp_path):
    def report(text, fail=False):
        with atomic_folder(tmp_path / "report") as folder:
            write(folder / "table", text)
            if fail:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        report("first", fail=True)
    assert not list(tmp_path.iterdir())
    report("second")
    write(tmp_path / "report" / "notes", "mine")
    report("third")
    with pytest.raises(KeyboardInterrupt):
        report("fourth", fail=True)
    found = {file.name: file.read_text() for file in (tmp_path / "report").iterdir()}
    assert found == {"table": "third", "notes": "mine"}


def test_clashes_are_refused_early(tmp_path):
    source = write(tmp_path / "hints.cfg", "input")
    (tmp_path / "link").symlink_to(source)
    for outputs, message in [
        (["link"], "both an input and an output"),
        (["a", "a"], "two of the outputs"),
        (["missing/a"], "does not exist"),
    ]:
        with pytest.raises(InputError, match=message):
            check_outputs(
                [tmp_path / name for name in outputs], [Path("x" * 999), source]
            )
    args = Namespace(
        output=tmp_path / "hints", format="augustus", genome=InputPath(source)
    )
    with pytest.raises(InputError, match=r"hints\.cfg: is both"):
        checked_format(args)

"""The kernel cache is never stale, and never fatal."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import splicecombo

KERNEL = """
from splicecombo.core import constant
from splicecombo.core.jit import kernel

@kernel
def advance(n):
    return n + constant.STEP
"""


@pytest.fixture
def run(tmp_path):
    """Run a kernel that reads another module's constant, in a fresh process."""
    package = tmp_path / "splicecombo"
    (package / "core").mkdir(parents=True)
    shutil.copy(Path(splicecombo.__file__).parent / "core" / "jit.py", package / "core")
    (package / "__init__.py").touch()
    (package / "adder.py").write_text(KERNEL)

    def run(step, cache=tmp_path / "cache", before=""):
        (package / "core" / "constant.py").write_text(f"STEP = {step}")
        script = f"{before}\nfrom splicecombo.adder import advance\nprint(advance(1))"
        environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
        command = [sys.executable, "-B", "-c", script]
        return int(subprocess.check_output(command, cwd=tmp_path, env=environment))

    return run


def test_an_edit_to_another_module_reaches_a_cached_kernel(run):
    assert (run(1), run(5)) == (2, 6)


def test_a_damaged_cache_is_replaced(run, tmp_path):
    run(1)
    files = list((tmp_path / "cache").rglob("*.nb?"))
    for file in files:
        file.write_bytes(b"damaged")
    assert run(1) == 2
    assert files
    assert not any(f.read_bytes() == b"damaged" for f in files if f.suffix == ".nbi")


def test_a_full_cache_is_done_without(run):
    no_room = "import resource\nresource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))"
    assert run(1, before=no_room) == 2

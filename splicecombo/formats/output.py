"""Outputs that appear whole or not at all, and never in place of an input."""

import errno
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import Any, BinaryIO

from splicecombo.core.errors import InputError

BGZIP_ENDINGS = (".gz", ".bgz")
COMPRESSED_ENDINGS = (*BGZIP_ENDINGS, ".bz2", ".xz", ".zst")

_UNWRITTEN_ENDINGS = (".zip", ".7z", ".tar", ".tgz", ".lz4", ".lzma")
_STANDARD_STREAMS = {"-": 1, "/dev/stdout": 1, "/dev/stderr": 2}
_FORMULA = re.compile(r'[=@"]|[+-].')
_scratch_folders: set[str] = set()
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def is_stream(path: Path) -> bool:
    """Say whether a path is `-`, a pipe or a device, which cannot be replaced."""
    special = path.exists() and not (path.is_file() or path.is_dir())
    return special or _descriptor(path) is not None


def _descriptor(path: Path) -> int | None:
    """Return the number of the open file that a path such as `-` stands for."""
    numbered = re.fullmatch(r"/(?:dev|proc/self)/fd/(\d{1,9})", str(path))
    return int(numbered[1]) if numbered else _STANDARD_STREAMS.get(str(path))


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a temporary path, of the same name, that becomes `path` on success.

    A symbolic link is written through, and a replaced file keeps its permissions.
    A stream is sent the finished file.
    """
    if path.is_dir() and not is_stream(path):
        raise InputError("is a folder, but the output is a file", path)
    stream = is_stream(path)
    with _scratch(None if stream else path.resolve().parent, path) as folder:
        temporary = folder / path.name
        yield temporary
        if stream:
            _send(temporary, path)
        else:
            _put_in_place(temporary, path)


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """Yield an empty folder whose files move into `path` on success.

    Files that `path` already holds under other names stay as they are.
    """
    check_folder(path, [], [])
    target = path.resolve()
    with _scratch(target if target.exists() else target.parent, path) as folder:
        temporary = folder / "new"
        temporary.mkdir()
        yield temporary
        if not target.exists():
            temporary.rename(target)
            return
        files = sorted(temporary.iterdir())
        check_folder(path, [file.name for file in files], [])
        for file in files:
            _put_in_place(file, target / file.name)


@contextmanager
def open_output(path: Path) -> Iterator[BinaryIO]:
    """Open an atomic output for bytes, compressed as its ending says."""
    with atomic_path(path) as temporary, open_by_ending(temporary) as stream:
        yield stream


@contextmanager
def open_by_ending(path: Path) -> Iterator[BinaryIO]:
    """Open a file for bytes; `.gz` gives bgzip, which any gzip reader accepts."""
    ending = path.suffix.lower()
    if ending in _UNWRITTEN_ENDINGS:
        known = ", ".join(COMPRESSED_ENDINGS)
        raise InputError(f"{ending} is not written; choose from {known}", path.name)
    with path.open("wb") as file:
        packer: Any = nullcontext(file)
        if ending in BGZIP_ENDINGS:
            from Bio.bgzf import BgzfWriter

            # Level 2 is three times as fast as the default, for a sixth more bytes.
            packer = BgzfWriter(fileobj=file, compresslevel=2)
        elif ending in COMPRESSED_ENDINGS:
            from xopen import xopen

            packer = xopen(file, "wb", threads=0, format=ending[1:])
        with packer as stream:
            yield stream


def write_table(
    path: Path, rows: Iterable[Sequence[object]], spreadsheet: bool = False
) -> None:
    """Write tab-separated rows atomically; None is `NA` and floats have 6 digits.

    In a table for a `spreadsheet`, text that would be run as a formula gets a `'`.
    """
    with open_output(path) as stream:
        for row in rows:
            cells = (as_cell(value, spreadsheet) for value in row)
            stream.write(("\t".join(cells) + "\n").encode())


def as_cell(value: object, spreadsheet: bool) -> str:
    """Return a value as `write_table` writes it."""
    if value is None:
        return "NA"
    if spreadsheet and isinstance(value, str) and _FORMULA.match(value):
        return f"'{value}"
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def discard_partial_outputs() -> None:
    """Delete the temporary files, for a process that must end without unwinding."""
    for folder in list(_scratch_folders):
        shutil.rmtree(folder, ignore_errors=True)


def check_outputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Refuse, before the long work begins, outputs that cannot or must not be made."""
    # An input may be a built-in model's name or a list too long to be a file name.
    existing = [path for path in inputs if os.path.exists(path)]  # noqa: PTH110
    targets: set[Path] = set()
    for output in outputs:
        if is_stream(output):
            continue
        target = output.resolve()
        if target in targets:
            raise InputError("is named as two of the outputs", output)
        targets.add(target)
        if target.exists() and any(target.samefile(path) for path in existing):
            raise InputError("is both an input and an output", output)
        if not target.parent.is_dir():
            raise InputError(f"the folder {output.parent} does not exist", output)
        needed = [target] if target.is_dir() else [target, target.parent]
        if any(path.exists() and not os.access(path, os.W_OK) for path in needed):
            raise InputError("cannot be written: permission denied", output)


def check_files(outputs: Sequence[Path], inputs: Iterable[Path]) -> None:
    """Like `check_outputs`, for outputs that are known to be files."""
    check_outputs(outputs, inputs)
    for output in outputs:
        if output.is_dir():
            raise InputError("is a folder, but the output is a file", output)


def check_folder(folder: Path, names: Iterable[str], inputs: Iterable[Path]) -> None:
    """Like `check_outputs`, for a report folder and the files to be put in it."""
    if folder.is_dir():
        check_files([folder / name for name in names], inputs)
    elif folder.exists() or is_stream(folder):
        raise InputError("is not a folder, but the output is one", folder)
    else:
        check_outputs([folder], inputs)


@contextmanager
def _scratch(parent: Path | None, output: Path) -> Iterator[Path]:
    """Yield a hidden folder, and name the real output if writing there fails."""
    prefix = ".splicecombo-partial-"
    try:
        with tempfile.TemporaryDirectory(prefix=prefix, dir=parent) as folder:
            _scratch_folders.add(folder)
            yield Path(folder)
        _scratch_folders.discard(folder)
    except OSError as error:
        if error.errno in _NO_ROOM or prefix in str(error.filename):
            name = "standard output" if str(output) == "-" else str(output)
            raise OSError(error.errno, error.strerror, name) from error
        raise


def _send(file: Path, stream: Path) -> None:
    # Opened anew by name, a redirected file would get a position of its own, and
    # whatever the shell wrote next would overwrite ours.
    number = _descriptor(stream)
    with file.open("rb") as source, ExitStack() as opened:
        if number is None:
            sink: BinaryIO = opened.enter_context(stream.open("ab"))
        elif number == 1 and hasattr(sys.stdout, "buffer"):
            sys.stdout.flush()
            sink = sys.stdout.buffer
        else:
            sink = opened.enter_context(open(number, "wb", closefd=False))
        shutil.copyfileobj(source, sink)
        sink.flush()


def _put_in_place(file: Path, path: Path) -> None:
    target = path.resolve()
    if target.exists():
        shutil.copymode(target, file)
    file.replace(target)

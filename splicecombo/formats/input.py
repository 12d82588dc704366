"""Open the files that users bring, and tell what kind each is from its content."""

import io
import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, cast

from xopen import xopen

from splicecombo.core.errors import InputError

log = logging.getLogger(__name__)

Row = tuple[int, list[str]]
"""A line's number and its columns."""

# kind: (how its content starts, what to call it); the first that fits is taken.
_KINDS = {
    "alignments": (
        rb"BAM\x01|CRAM[\x01-\x04]|@(?:HD|SQ|PG|RG)\t",
        "a file of alignments",
    ),
    "2bit": (rb"C'A\x1a|\x1aA'C", "a 2bit genome"),
    "zip": (rb"PK\x03\x04", "a zip archive, such as a model or a spreadsheet"),
    "utf-16": (rb"\xff\xfe|\xfe\xff", "UTF-16 text (save it as UTF-8)"),
    "binary": (rb"[^\0]{0,1000}\0", "a binary file"),
    "empty": (rb"\Z", "empty"),
    "fasta": (rb"(?:[;#][^\n]*\n\s*)*>", "FASTA"),
    "fastq": (rb"@", "FASTQ"),
    "genbank": (rb"LOCUS\s|.{0,80}Genetic Sequence Data Bank", "GenBank"),
    "embl": (rb"ID   ", "EMBL"),
    "table": (rb"##gff|[^\t]*\t", "a table, such as an annotation"),
    "text": (rb"", "plain text"),
}
_NOT_DATA = ("#", '"#', "track ", "track\t", "browser ")
_VALUE = re.compile(r" *(?:-?\d[\d.,e+-]*|[+-]) *", re.IGNORECASE)
_QUOTED = re.compile(r'^"(.*)"$')
_MAX_TITLE_LINES = 5
_BGZIP_BLOCK = re.compile(rb"\x1f\x8b\x08\x04.{6}\x06\0BC\x02\0(..)", re.DOTALL)
_BGZIP_BYTES = 1 << 16


@contextmanager
def open_input(path: Path) -> Iterator[io.BufferedReader]:
    """Open a plain or compressed file or pipe, whatever its name, as bytes."""
    with (
        path.open("rb", buffering=0) as file,
        # A nameless stream, since xopen would trust the ending over the content.
        io.BufferedReader(_WholeBgzip(file), 1 << 16) as nameless,
        xopen(nameless, "rb", threads=0) as unpacked,
        io.BufferedReader(_NamedFailures(unpacked, path), 1 << 16) as stream,
    ):
        yield cast(io.BufferedReader, stream)


class _WholeBgzip(io.RawIOBase):
    """Fails at the end of a bgzip file that was cut between two blocks.

    What is left of such a file is sound gzip, but lacks the empty last block.
    """

    def __init__(self, file: io.RawIOBase) -> None:
        self._file, self._tail = file, b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if size := self._file.readinto(buffer) or 0:
            new = memoryview(buffer)[max(size - _BGZIP_BYTES, 0) : size]
            self._tail = (self._tail + new)[-_BGZIP_BYTES:]
        elif any(self._tail[-4:]) and any(
            block.start() + int.from_bytes(block[1], "little") + 1 == len(self._tail)
            for block in _BGZIP_BLOCK.finditer(self._tail)
        ):
            raise OSError("bgzip's end-of-file block is missing")
        return size


class _NamedFailures(io.RawIOBase):
    """Turns each decompressor's own kind of failure into one that names the file."""

    def __init__(self, stream: Any, path: Path) -> None:
        self._stream, self._path = stream, path

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            return self._stream.readinto(buffer)
        except Exception as error:
            cause = f"the file is truncated or damaged ({error})"
            raise InputError(cause, self._path) from error


def as_text(stream: io.BufferedReader) -> io.TextIOWrapper:
    """Decode a stream, with any line ending and with or without a byte-order mark."""
    return io.TextIOWrapper(stream, "utf-8-sig", errors="replace")


def kind_of(stream: io.BufferedReader) -> str:
    """Name the kind of file from its first bytes, without consuming them."""
    head = stream.peek(4096)[:4096].removeprefix(b"\xef\xbb\xbf").lstrip()
    return next(kind for kind, (start, _) in _KINDS.items() if re.match(start, head))


def wrong_kind(path: Path | None, kind: str, wanted: str) -> InputError:
    """Return the failure for a file of another kind than the one wanted."""
    if kind == "empty" and path and path.is_fifo():
        return InputError("the pipe is empty, or is needed twice; give a file", path)
    swapped = "; are the arguments swapped?" if kind in ("fasta", "table") else ""
    return InputError(f"is {_KINDS[kind][1]}, but {wanted} is needed{swapped}", path)


@contextmanager
def open_table(path: Path, wanted: str) -> Iterator[io.TextIOWrapper]:
    """Open a table as text; `wanted` describes it if the file is not one."""
    with open_input(path) as stream:
        kind = kind_of(stream)
        if kind not in ("table", "text", "empty"):
            raise wrong_kind(path, kind, wanted)
        with as_text(stream) as text:
            yield text


@contextmanager
def open_rows(path: Path, wanted: str) -> Iterator[Iterator[Row]]:
    """Open a table and split its lines."""
    with open_table(path, wanted) as text:
        yield split_rows(text)


def split_rows(lines: Iterable[str], first_line: int = 1) -> Iterator[Row]:
    """Split each line that holds data, up to any FASTA tail."""
    for number, line in enumerate(lines, first_line):
        if line.startswith(">"):
            return
        if fields := split_row(line):
            yield number, fields


def split_row(line: str) -> list[str]:
    """Split a line at tabs, or at spaces if it has none.

    Blank lines, comments and a genome browser's `track` lines have no columns. The
    quotes that R and spreadsheets put round a column are dropped, and so is the
    byte-order mark of a file that was joined to another.
    """
    line = line.strip().removeprefix("\ufeff")
    if not line or line.startswith(_NOT_DATA):
        return []
    fields = line.split("\t" if "\t" in line else None)
    if line[0] == '"' or line[-1] == '"':
        fields = [_QUOTED.sub(r"\1", field) for field in fields]
    return fields


def skip_titles(rows: Iterator[Row], path: Path) -> tuple[Row | None, Iterator[Row]]:
    """Pass over titles and column headings; return the first record and all records.

    A record has two numbers or strands among its second to fifth columns.
    """
    titles: list[Row] = []
    for row in rows:
        if sum(bool(_VALUE.fullmatch(column)) for column in row[1][1:5]) > 1:
            for line, _ in filter(_has_digits, titles):
                log.info("Skipped line %d of %s as a title", line, path.name)
            return row, chain([row], rows)
        titles.append(row)
        if len(titles) > _MAX_TITLE_LINES:
            break
    if any(map(_has_digits, titles)):
        cause = "no record was found; columns must be separated by tabs"
        raise InputError(cause, path, titles[0][0])
    return None, rows


def _has_digits(row: Row) -> bool:
    return any(map(str.isdigit, "".join(row[1])))


def whole_number(text: str, what: str, path: Path, line: int) -> int:
    """Parse a column that holds a position or a count."""
    if not text.strip().isdecimal() or len(text) > 18:
        raise InputError(f"the {what} {text[:40]!r} is not a whole number", path, line)
    return int(text)

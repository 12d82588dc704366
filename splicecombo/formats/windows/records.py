"""The text formats of ready-cut windows: HS3D, FASTA, tables and bare sequences."""

import csv
import io
import logging
import re
import zipfile
from collections.abc import Iterator
from itertools import chain, islice, repeat
from pathlib import Path
from typing import NamedTuple

from splicecombo.core.errors import InputError
from splicecombo.core.sites import ACCEPTOR, DONOR
from splicecombo.formats.input import as_text, kind_of, open_input, wrong_kind

log = logging.getLogger(__name__)

Lines = Iterator[tuple[int, str]]

_HS3D_RECORD = re.compile(r"([^\s(]+)\s*\(\s*(\d+)\s*,[^)]*\)\s*:\s*(\S+)\s*")
_HS3D_TITLE = re.compile(r"(Exon-Intron|Intron-Exon) (true|false) splice sites")
_HS3D_MEMBER = re.compile(r"\.seq(\.\d+)?$", re.IGNORECASE)
_HS3D_WIDTH = 140
_TABLE_HEADER = re.compile(r'(^|[\t,;])[" ]*sequence[" ]*([\t,;]|$)', re.IGNORECASE)
_LINES_TO_RECOGNISE = 8
_MAX_ZIP_BYTES = 1 << 30


class Record(NamedTuple):
    """One window as text."""

    line: int
    name: str
    sequence: str
    tags: dict[str, str]
    """What else the file says of it: any of type, label, locus and weight."""


def read_records(path: Path) -> Iterator[Record]:
    """Yield a file's windows, telling its format from the first lines."""
    lines = ((n, line) for n, line in enumerate(_read_lines(path), 1) if line.strip())
    head = list(islice(lines, _LINES_TO_RECOGNISE))
    texts = [line.strip() for _, line in head]
    if any(map(_HS3D_RECORD.fullmatch, texts)):
        parse = _parse_hs3d
    elif any(text.startswith(">") for text in texts):
        parse = _parse_fasta
    elif any(map(_TABLE_HEADER.search, texts)):
        parse = _parse_table
    else:
        parse = _parse_sequences
    return parse(chain(head, lines), path)


def _read_lines(path: Path) -> Iterator[str]:
    with open_input(path) as stream:
        kind = kind_of(stream)
        if kind == "zip":
            stream = io.BufferedReader(io.BytesIO(_unzip(path)))
        elif kind not in ("fasta", "table", "text", "empty"):
            raise wrong_kind(path, kind, "a text file of windows")
        with as_text(stream) as text:
            yield from text


def _unzip(path: Path) -> bytes:
    """Return a zip's only file, or its HS3D sequence file with any parts joined."""
    try:
        with zipfile.ZipFile(path) as archive:
            files = [m for m in archive.infolist() if not m.is_dir()]
            members = [m for m in files if _HS3D_MEMBER.search(m.filename)] or files
            if len({_HS3D_MEMBER.sub("", m.filename) for m in members}) != 1:
                raise InputError("is a zip, but not of one text file of windows", path)
            if sum(m.file_size for m in members) > _MAX_ZIP_BYTES:
                raise InputError("would unpack to over 1 GiB; unzip it first", path)
            members.sort(key=lambda member: member.filename)
            return b"".join(map(archive.read, members))
    except (zipfile.BadZipFile, RuntimeError) as error:
        raise InputError(f"cannot be unzipped ({error})", path) from error


def _parse_hs3d(lines: Lines, path: Path) -> Iterator[Record]:
    tags: dict[str, str] = {}
    started = False
    for number, line in lines:
        match = _HS3D_RECORD.fullmatch(line.lstrip())
        # The false sets are published in parts that were split in mid-line.
        if not line.endswith("\n") and (not match or len(match[3]) < _HS3D_WIDTH):
            log.info("%s: skipped the last line, which is cut short", path.name)
        elif match:
            started = True
            locus, serial, sequence = match.groups()
            yield Record(number, f"{locus}_{serial}", sequence, tags | {"locus": locus})
        elif started:
            raise InputError(
                "is not an HS3D record, LOCUS (n, a, b) : bases", path, number
            )
        elif title := _HS3D_TITLE.search(line):
            site_type = DONOR if title[1] == "Exon-Intron" else ACCEPTOR
            tags = {"type": site_type, "label": title[2]}


def _parse_fasta(lines: Lines, path: Path) -> Iterator[Record]:
    start, words = 0, [""]
    parts: list[str] = []
    for number, line in chain(lines, [(0, ">")]):
        line = line.strip()
        if line.startswith(">"):
            if start:
                tags = dict(word.split("=", 1) for word in words[1:] if "=" in word)
                yield Record(start, words[0], "".join(parts), tags)
            start, words, parts = number, line[1:].split() or [f"line_{number}"], []
        elif not line.startswith(("#", ";")):
            if not start:
                raise InputError("has text before the first FASTA header", path, number)
            parts += line.split()


def _parse_table(lines: Lines, path: Path) -> Iterator[Record]:
    header = next(line for _, line in lines if _TABLE_HEADER.search(line.strip()))
    delimiter = max("\t,;", key=header.count)

    def split(line: str) -> list[str]:
        # Tab-separated text has no quoting, so a name there may hold a lone quote.
        quoted = delimiter != "\t" and len(line) < csv.field_size_limit()
        cells = (
            next(csv.reader([line], delimiter=delimiter))
            if quoted
            else line.split(delimiter)
        )
        return [cell.strip().strip('"') for cell in cells]

    columns = split(header.lower().lstrip("#"))
    for number, line in lines:
        cells = split(line)
        if not any(cells):
            continue
        tags = dict(zip(columns, chain(cells, repeat("")), strict=False))
        if not tags.get("sequence"):
            raise InputError("has nothing in the sequence column", path, number)
        name = tags.pop("name", "") or f"line_{number}"
        yield Record(number, name, tags.pop("sequence"), tags)


def _parse_sequences(lines: Lines, path: Path) -> Iterator[Record]:
    for number, line in lines:
        if not line.startswith("#"):
            yield Record(number, f"line_{number}", line.strip(), {})

"""Read VCF and BCF as lines, and add INFO fields to them.

pysam reads and writes BCF. VCF text stays text, since htslib would reword its numbers
and refuse to write a record whose contig or tags the header does not declare.
"""

import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import pysam

from splicecombo.core.errors import InputError
from splicecombo.formats.input import kind_of, open_input, whole_number, wrong_kind

CHROM, POS, ID, REF, ALT, INFO = 0, 1, 2, 3, 4, 7
FILE_FORMAT = b"##fileformat=VCFv4.2"
COLUMNS = b"#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO"

Record = list[bytes]
"""The eight fixed columns, then the rest of the line, if any, in one piece."""
Infos = Callable[[list[bytes]], Mapping[str, list[str]]]
"""Is given each record's ALT alleles in turn, and returns its new INFO fields."""


class Source(NamedTuple):
    """A file of variants that can be read twice."""

    path: Path
    name: Path | None
    """What messages call it: `path` may be the copy of a pipe."""

    @property
    def is_bcf(self) -> bool:
        with open_input(self.path) as stream:
            return stream.peek(4).startswith(b"BCF\2")


def alts_of(record: Record) -> list[bytes]:
    return [] if record[ALT] == b"." else record[ALT].split(b",")


@contextmanager
def open_records(
    source: Source, samples: bool = True
) -> Iterator[tuple[list[bytes], Iterator[Record]]]:
    """Yield the header lines and the records. Without `samples`, BCF reads faster."""
    if source.is_bcf:
        with _htslib(source.path, source.name, drop_samples=not samples) as file:
            lines = chain(str(file.header).splitlines(), map(str, file))
            yield _parse(map(str.encode, lines), source.name)
        return
    with open_input(source.path) as stream:
        if (kind := kind_of(stream)) not in ("table", "text"):
            raise wrong_kind(source.name, kind, "VCF or BCF")
        yield _parse(stream, source.name)


def _parse(lines: Iterable[bytes], path: Any) -> tuple[list[bytes], Iterator[Record]]:
    numbered, header = enumerate(lines, 1), []
    for number, line in numbered:
        if line := line.removeprefix(b"\xef\xbb\xbf").strip():
            header.append(line)
            if line.startswith(b"#CHROM"):
                if not line.startswith(COLUMNS):
                    cause = "the #CHROM line needs VCF's 8 headings, separated by tabs"
                    raise InputError(cause, path, number)
                if not header[0].startswith(b"##fileformat"):
                    header.insert(0, FILE_FORMAT)
                return header, _records(numbered, line.count(b"\t") + 1, path)
            if not line.startswith(b"#"):
                break
    raise InputError("is not VCF or BCF: no #CHROM line comes before its rows", path)


def _records(
    numbered: Iterator[tuple[int, bytes]], width: int, path: Any
) -> Iterator[Record]:
    for number, line in numbered:
        record = line.rstrip(b"\r\n").split(b"\t", INFO + 1)
        columns = len(record) + record[-1].count(b"\t")
        if columns < width or not record[POS].isdigit() or len(record[POS]) > 18:
            if not line.strip():
                continue
            if line.startswith(b"#"):
                cause = "a header line lies among the records; were two files joined?"
                raise InputError(cause, path, number)
            if columns < width:
                cause = (
                    f"has {columns} tab-separated columns, but the header has {width}"
                )
                raise InputError(cause, path, number)
            text = record[POS].decode("ascii", "replace")
            whole_number(text, "position", path, number)
        yield record


def annotate_text(
    source: Source, declared: Mapping[str, str], infos: Infos
) -> Iterator[bytes]:
    """Yield the lines of a file with new INFO, in place of any under the same keys.

    `declared` has each key's header line.
    """
    keys = {key.encode() for key in declared}
    stale = tuple(b"##INFO=<ID=%b," % key for key in keys)
    mark = min(keys, key=len)
    with open_records(source) as (header, records):
        kept = [line for line in header[:-1] if not line.startswith(stale)]
        for line in (*kept, *map(str.encode, declared.values()), header[-1]):
            yield line + b"\n"
        for record in records:
            old = record[INFO]
            items = [] if old in (b".", b"") else [old]
            if mark in old:
                items = [i for i in old.split(b";") if i.split(b"=")[0] not in keys]
            for key, values in infos(alts_of(record)).items():
                items.append(f"{key}={','.join(values)}".encode())
            record[INFO] = b";".join(items) or b"."
            yield b"\t".join(record) + b"\n"


def annotate_bcf(
    source: Source, declared: Mapping[str, str], infos: Infos, path: Path
) -> None:
    """Like `annotate_text`, from BCF to BCF, which keeps every digit of a number."""
    with _htslib(source.path, source.name) as file:
        header = file.header
        for key, line in declared.items():
            if key not in header.info:
                header.add_line(line)
        with pysam.VariantFile(str(path), "wb", header=header) as output:
            for record in file:
                for key in filter(record.info.__contains__, declared):
                    del record.info[key]
                alts = [alt.encode() for alt in record.alts or ()]
                for key, values in infos(alts).items():
                    is_float = header.info[key].type == "Float"
                    record.info[key] = _floats(values) if is_float else values
                output.write(record)


def _floats(values: Sequence[str]) -> list[float | None]:
    return [None if value == "." else float(value) for value in values]


def text_to_bcf(text: Path, path: Path, name: Path | None) -> None:
    """Convert VCF, declaring the contigs and tags that its header leaves out."""
    with _htslib(text, name) as file:
        for _ in file:  # htslib adds to the header what it meets
            pass
        header = str(file.header).encode()
    declared = text.with_name(f"declared-{text.name}")
    with text.open("rb") as old, declared.open("wb") as new:
        while not old.readline().startswith(COLUMNS):
            pass
        new.write(header)
        shutil.copyfileobj(old, new)
    with (
        _htslib(declared, name) as file,
        pysam.VariantFile(str(path), "wb", header=file.header) as output,
    ):
        for record in file:
            output.write(record)


@contextmanager
def _htslib(path: Path, name: Path | None, **options: Any) -> Iterator[Any]:
    verbosity = pysam.set_verbosity(0)
    try:
        # Given a name, htslib would also take it for a URL, and look for an index.
        with path.open("rb") as raw, pysam.VariantFile(raw, **options) as file:
            yield file
    except InputError:
        raise
    except (ValueError, OSError, NotImplementedError) as error:
        if getattr(error, "errno", None) and getattr(error, "filename", None):
            raise
        cause = f"is truncated, or holds what BCF cannot ({error})"
        raise InputError(cause, name) from error
    finally:
        pysam.set_verbosity(verbosity)

"""Read predicted sites from TSV, BED or GFF3, ours or another tool's."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import NamedTuple, TextIO
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from splicecombo.core.errors import InputError
from splicecombo.core.sites import ACCEPTOR, DONOR
from splicecombo.formats.annotations.gff import is_gff
from splicecombo.formats.input import (
    Row,
    as_text,
    kind_of,
    open_input,
    skip_titles,
    split_rows,
    whole_number,
    wrong_kind,
)
from splicecombo.formats.sites.writers import GFF_TYPES

_IS_DONOR = dict.fromkeys((DONOR, "d", "D", "dss", GFF_TYPES[DONOR]), True)
_IS_DONOR |= dict.fromkeys((ACCEPTOR, "a", "A", "ass", GFF_TYPES[ACCEPTOR]), False)
_IS_REVERSE = {"+": False, "-": True}
_WANTED = "a table of predicted sites (TSV, BED or GFF3)"
_BLOCK_LETTERS = 1 << 20
_RECORD = np.dtype("i4, u4, u4, ?, ?, f8")
"""The fields of a `_Layout`, with contigs by number."""


class Predictions(NamedTuple):
    """Rows of sites, in file order on each contig; scores need not be probabilities."""

    offset: NDArray[np.int64]
    reverse: NDArray[np.bool_]
    is_donor: NDArray[np.bool_]
    score: NDArray[np.float64]


class _Layout(NamedTuple):
    """The columns in which a format keeps each field."""

    contig: int
    start: int
    end: int
    strand: int
    type: int
    score: int


_TSV = _Layout(0, 1, 1, 2, 3, 4)
_BED = _Layout(0, 1, 2, 5, 3, 4)
_GFF = _Layout(0, 3, 4, 6, 2, 5)


class SiteTable(NamedTuple):
    """A file's rows, grouped by contig."""

    contigs: dict[str, range]
    """The rows of each contig."""
    rows: Predictions
    is_spsc: bool = False


def read_predictions(path: Path) -> dict[str, Predictions]:
    """Read sites by contig."""
    contigs, rows, _ = read_site_table(path)
    return {
        name: Predictions._make(column[part.start : part.stop] for column in rows)
        for name, part in contigs.items()
    }


@contextmanager
def open_predictions(path: Path) -> Iterator[tuple[Row | None, TextIO]]:
    """Yield a table's first record, if it has one, and the lines after it."""
    with open_input(path) as stream:
        # A contig's name can make a table start like another kind of file.
        head = stream.peek(1).decode(errors="replace").partition("\n")[0].split("\t")
        if not is_site(head) and kind_of(stream) not in ("table", "text", "empty"):
            raise wrong_kind(path, kind_of(stream), _WANTED)
        with as_text(stream) as text:
            yield skip_titles(_split(text), path)[0], text


def read_site_table(path: Path) -> SiteTable:
    """Read sites, telling the format from the content."""
    with open_predictions(path) as (first, text):
        return parse_sites(first, text, path)


def parse_sites(first: Row | None, text: TextIO, path: Path) -> SiteTable:
    """Read an open table. BED's whole-number scores, to 1000, are divided by 1000."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    layout, kind, records = _TSV, "", np.empty(0, _RECORD)
    if first:
        layout = _layout_of(first[1])
        records = np.concatenate(list(_blocks(first, text, layout, numbers, path)))
        kind = first[1][layout.type].strip()
    contig, start, end, reverse, is_donor, score = (records[f"f{i}"] for i in range(6))
    is_whole = bool(np.all(score == np.rint(score)))
    if layout is _BED and is_whole and np.all((score >= 0) & (score <= 1000)):
        score /= 1000
    order = np.argsort(contig, kind="stable")
    edges = np.searchsorted(contig[order], np.arange(len(numbers) + 1)).tolist()
    # At an intron's left end the junction is left of the dinucleotide, else right.
    is_left = is_donor != reverse
    offset = np.where(is_left, start, end).astype(np.int64) - (
        is_left & (layout is _GFF)
    )
    # GFF3 escapes names, but AUGUSTUS's hints do not.
    names = map(unquote, numbers) if kind in GFF_TYPES.values() else numbers
    parts = zip(names, map(range, edges, edges[1:]), strict=True)
    return SiteTable(
        {name: part for name, part in parts if part},
        Predictions(*(column[order] for column in (offset, reverse, is_donor, score))),
        kind in ("D", "A") and is_whole and not np.isin(score, (0, 1)).all(),
    )


def is_site(fields: list[str]) -> bool:
    """Say whether columns have a site's type and strand where some format puts them."""
    return any(field in _IS_DONOR for field in fields[2:4]) and any(
        field.rstrip() in _IS_REVERSE for field in fields[2:7]
    )


def _split(lines: Iterable[str], first_line: int = 1) -> Iterator[Row]:
    """Like `split_rows`, but a site is a site on a contig such as `#1` or `track`."""
    for number, line in enumerate(lines, first_line):
        if is_site(fields := line.strip().split("\t")):
            yield number, fields
        elif line.startswith(">"):
            return
        else:
            yield from split_rows([line], number)


def _layout_of(fields: list[str]) -> _Layout:
    if len(fields) >= 8 and is_gff(fields):
        return _GFF
    return _BED if fields[2].strip()[:1].isdecimal() else _TSV


def _blocks(
    first: Row, text: TextIO, layout: _Layout, numbers: dict[str, int], path: Path
) -> Iterator[np.ndarray]:
    """Yield records: by NumPy's parser where lines are tidy, and else row by row."""
    yield _parse_rows([first], layout, numbers, path)
    line = first[0] + 1
    while lines := text.readlines(_BLOCK_LETTERS):
        try:
            yield _parse_tidy(lines, layout, numbers)
        except ValueError:
            yield _parse_rows(_split(lines, line), layout, numbers, path)
            if any(each[0] == ">" and not is_site(each.split("\t")) for each in lines):
                return
        line += len(lines)


def _parse_tidy(
    lines: list[str], layout: _Layout, numbers: dict[str, int]
) -> np.ndarray:
    """Parse lines just as we write them; raise ValueError for anything else."""
    if min(lines)[0] <= "#":
        raise ValueError("a blank, indented, quoted or comment line")
    converters: dict = {
        layout.contig: numbers.__getitem__,
        layout.strand: _IS_REVERSE.__getitem__,
        layout.type: _IS_DONOR.__getitem__,
    }
    records = np.loadtxt(
        lines,
        _RECORD,
        comments=None,
        delimiter="\t",
        converters=converters,
        usecols=layout,
        ndmin=1,
    )
    if not np.isfinite(records["f5"]).all():
        raise ValueError("a score that is not finite")
    return records


def _parse_rows(
    rows: Iterable[Row], layout: _Layout, numbers: dict[str, int], path: Path
) -> np.ndarray:
    records = []
    for line, fields in rows:
        if fields[1:2] == ["offset"]:  # The heading of a second file.
            continue
        if len(fields) <= max(layout):
            cause = f"has {len(fields)} columns, but needs {max(layout) + 1}"
            raise InputError(cause, path, line)
        contig, start, end, strand, kind, score = (fields[i].strip() for i in layout)
        if kind.lower() not in _IS_DONOR:
            cause = f"the type {kind!r} is neither donor nor acceptor, but {_WANTED}"
            raise InputError(
                f"{cause} is needed; are the arguments swapped?", path, line
            )
        if strand not in _IS_REVERSE:
            raise InputError(f"the strand {strand!r} is not + or -", path, line)
        # No contig is so long, so a position cut down to 32 bits is still off its end.
        span = (
            min(whole_number(x, "position", path, line), 2**32 - 1)
            for x in (start, end)
        )
        kinds = _IS_REVERSE[strand], _IS_DONOR[kind.lower()]
        records.append((numbers[contig], *span, *kinds, parse_score(score, path, line)))
    return np.array(records, _RECORD)


def parse_score(text: str, path: Path, line: int) -> float:
    try:
        if math.isfinite(score := float(text)):
            return score
    except ValueError:
        pass
    cause = f"the score {text!r} is not a number with a decimal point"
    raise InputError(cause, path, line)

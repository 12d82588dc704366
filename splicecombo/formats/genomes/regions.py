"""Read regions from a BED file or from a list such as `chr1,chr2:1-500000`."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from splicecombo.core.errors import InputError
from splicecombo.core.regions import WHOLE, Regions
from splicecombo.core.transcripts import Span
from splicecombo.formats.input import open_rows, whole_number

_POSITION = r"(\d{1,3}(?:,\d{3}){1,4}(?![^,\s.-])|\d{1,15})"
_ITEM = re.compile(rf"([^,\s]+?)(?::{_POSITION}(?:-|\.\.){_POSITION})?(?=[,\s]|$)")
_FILE_ENDINGS = (".bed", ".gz", ".txt", ".tsv")
_HEADINGS = {"start", "chromstart"}


def read_regions(argument: Path | str | None) -> Regions | None:
    """Read a file if the argument names one, or else parse it as a list.

    BED is zero-based and half-open. The list is one-based and inclusive, as in
    samtools, and a file may also hold one such item a line.
    """
    if argument is None:
        return None
    text = str(argument)
    # Unlike Path's methods, these allow a list too long to be a file name.
    is_file = os.path.exists(text) and not os.path.isdir(text)  # noqa: PTH110, PTH112
    if not is_file and text.lower().endswith(_FILE_ENDINGS):
        raise InputError("no such regions file", text)
    spans: dict[str, list[Span]] = {}
    items = {}
    for item, contig, span in _read_file(Path(text)) if is_file else _items(text):
        spans.setdefault(contig, []).append(span)
        items[item] = contig
    if not spans:
        raise InputError("no regions are listed", text if is_file else None)
    return Regions(spans, items)


def parse_regions(text: str) -> Iterator[tuple[str, Span]]:
    """Yield the contig and zero-based span of each item of a list."""
    return ((contig, span) for _, contig, span in _items(text))


def _items(text: str) -> Iterator[tuple[str, str, Span]]:
    for item in _ITEM.finditer(text):
        if item[2] is None:
            yield item[0], item[1], WHOLE
            continue
        first, last = (int(number.replace(",", "")) for number in item.groups()[1:])
        # bedtools getfasta names a contig's first bases chr1:0-500.
        if first > last or not last:
            raise InputError(f"the region {item[0]!r} needs 1 <= start <= end")
        yield item[0], item[1], (max(first - 1, 0), last)


def _read_file(path: Path) -> Iterator[tuple[str, str, Span]]:
    with open_rows(path, "a BED file of regions") as rows:
        for line, fields in rows:
            if len(fields) == 1:
                yield from _items(fields[0])
            elif len(fields) == 2:
                cause = "has 2 columns, but BED needs contig, start and end"
                raise InputError(cause, path, line)
            elif fields[1].strip().lower() not in _HEADINGS:
                start = whole_number(fields[1], "start", path, line)
                end = whole_number(fields[2], "end", path, line)
                if start >= end:
                    raise InputError(
                        "the region's end is not past its start", path, line
                    )
                yield fields[0].strip(), fields[0].strip(), (start, end)

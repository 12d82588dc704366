"""The table that says which shard holds each sequence, in the genome's order."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from splicecombo.core.errors import InputError
from splicecombo.formats.input import as_text, open_input, whole_number
from splicecombo.formats.output import write_table


class Entry(NamedTuple):
    """One sequence of a sharded genome."""

    shard: str
    contig: str
    length: int


def write_shard_index(path: Path, entries: Iterable[Entry]) -> None:
    write_table(path, [Entry._fields, *entries])


def read_shard_index(path: Path) -> list[Entry]:
    """Return the entries in order; raise InputError for any other file."""
    with open_input(path) as stream, as_text(stream) as text:
        if text.readline(100).split() != list(Entry._fields):
            raise InputError("is not the index.tsv that splicecombo shard writes", path)
        entries = []
        for line, fields in enumerate(map(str.split, text), 2):
            if len(fields) == len(Entry._fields):
                length = whole_number(fields[2], "length", path, line)
                entries.append(Entry(fields[0], fields[1], length))
            elif fields:
                raise InputError("needs a shard, a contig and a length", path, line)
    if not entries:
        raise InputError("lists no shards", path)
    return entries

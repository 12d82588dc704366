"""Join the sites predicted on shards into the file that a single run would write."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

import numpy as np

from splicecombo.core.errors import InputError
from splicecombo.core.sites import AG, GT, Sites
from splicecombo.formats.genomes.shard_index import Entry, read_shard_index
from splicecombo.formats.input import as_text, open_input
from splicecombo.formats.output import check_files
from splicecombo.formats.sites.choices import choose_format, side_files
from splicecombo.formats.sites.writers import HEADERS, write_rows

log = logging.getLogger(__name__)

_BIGWIG_MAGIC = b"\x26\xfc\x8f\x88"
# The text formats without a header differ in their number of columns.
_BY_WIDTH = {5: "spsc", 6: "bed", 9: "augustus"}
_BLOCK_SIZE = 1 << 20
_INTERVAL = np.dtype([("start", np.int64), ("end", np.int64), ("value", np.float32)])


class _Result(NamedTuple):
    """One shard's sites; an empty file may reveal neither its format nor its shard."""

    path: Path
    format: str | None
    first_contig: str | None


def merge_results(index: Path, paths: Sequence[Path], output: Path) -> None:
    """Join one result for each shard of `index`, given in any order.

    Raises InputError if a shard is missing or repeated, or if formats are mixed.
    """
    entries = read_shard_index(index)
    results = [_inspect(path) for path in paths]
    formats = sorted({result.format for result in results if result.format})
    if len(formats) > 1:
        raise InputError(f"the results mix the formats {' and '.join(formats)}")
    format = choose_format(output, formats[0] if formats else None)
    check_files([output, *side_files(output, format).values()], [index, *paths])
    empty = next((result.path for result in results if not result.format), None)
    if empty and (format == "bigwig" or HEADERS[format]):
        raise InputError(f"is empty, which a finished {format} file never is", empty)
    ordered = _in_genome_order(results, entries, index)
    if format == "bigwig":
        from splicecombo.formats.sites.bigwig import write_bigwig

        write_bigwig(output, _bigwig_sites(ordered, entries))
    else:
        longest = max(entry.length for entry in entries)
        blocks = (rows for path in ordered.values() for rows in _rows(path, format))
        write_rows(output, format, ((rows, longest) for rows in blocks))
    log.info("Merged the %s sites of %d shards", format, len(paths))


def _inspect(path: Path) -> _Result:
    with open_input(path) as stream:
        if stream.peek(4).startswith(_BIGWIG_MAGIC):
            with _open_bigwig(path) as track:
                return _Result(path, "bigwig", min(track.chroms()))
        text = as_text(stream)
        line = text.readline(_BLOCK_SIZE)
        format = next(
            (f for f, header in HEADERS.items() if line == header != ""), None
        )
        fields = (text.readline(_BLOCK_SIZE) if format else line).split()
    if not fields:
        return _Result(path, format, None)
    format = format or _BY_WIDTH.get(len(fields))
    if format is None or not _is_site(fields):
        raise InputError("is not a file of sites from splicecombo predict", path)
    return _Result(path, format, unquote(fields[0]) if format == "gff3" else fields[0])


def _is_site(fields: list[str]) -> bool:
    return not {"donor", "acceptor", "D", "A", "SpliceCombo"}.isdisjoint(fields[1:4])


def _in_genome_order(
    results: list[_Result], entries: list[Entry], index: Path
) -> dict[str, Path]:
    """Return the result of each shard that has any sites."""
    shard_of = {entry.contig: entry.shard for entry in entries}
    shards = dict.fromkeys(entry.shard for entry in entries)
    if len(results) != len(shards):
        cause = f"lists {len(shards)} shards, but {len(results)} results were given"
        raise InputError(cause, index)
    found: dict[str, Path] = {}
    for path, _, contig in results:
        if contig is None:
            continue
        if contig not in shard_of:
            raise InputError(f"has sites on {contig!r}, which {index} lacks", path)
        shard = shard_of[contig]
        if shard in found:
            raise InputError(
                f"is a second result of {shard}, after {found[shard]}", path
            )
        found[shard] = path
    return {shard: found[shard] for shard in shards if shard in found}


def _rows(path: Path, format: str) -> Iterator[bytes]:
    with open_input(path) as stream, as_text(stream) as text:
        text.read(len(HEADERS[format]))
        last = "\n"
        while block := text.read(_BLOCK_SIZE):
            yield block.encode()
            last = block[-1]
    if last != "\n":
        raise InputError("is truncated: its last line is not complete", path)


@contextmanager
def _open_bigwig(path: Path) -> Iterator[Any]:
    import pybigtools

    try:
        with path.open("rb") as file:
            yield pybigtools.open(file)
    except pybigtools.BBIReadError as error:
        raise InputError("is a truncated or damaged bigWig", path) from error


def _bigwig_sites(paths: dict[str, Path], entries: list[Entry]) -> Iterator[Sites]:
    """Yield, a contig at a time, sites from which `write_bigwig` gives these values."""
    for shard, members in groupby(entries, lambda entry: entry.shard):
        with _open_bigwig(paths[shard]) as track:
            listed = track.chroms()
            for _, contig, length in members:
                intervals = track.records(contig) if contig in listed else ()
                # A track without sites holds one zero at its first base.
                records = np.fromiter(
                    (record for record in intervals if record != (0, 1, 0)), _INTERVAL
                )
                reverse = np.signbit(records["value"])
                yield Sites(
                    names=(contig,),
                    contig=np.zeros(len(records), np.int32),
                    offset=records["start"],
                    reverse=reverse,
                    # These are the motifs whose dinucleotide starts at the junction.
                    motif=np.where(reverse, AG, GT).astype(np.uint8),
                    probability=np.abs(records["value"]),
                    lengths=(length,),
                )

"""Join what was predicted on shards into the file that a single run would write."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any, NamedTuple, TextIO
from urllib.parse import unquote

import numpy as np

from splicecombo.core.errors import InputError
from splicecombo.core.outcome import outcome
from splicecombo.core.regions import WHOLE
from splicecombo.core.sites import AG, GT, Sites
from splicecombo.core.transcripts import Span
from splicecombo.formats.genomes.shard_index import Entry, read_shard_index
from splicecombo.formats.input import as_text, open_input
from splicecombo.formats.introns import choices, writers
from splicecombo.formats.introns.readers import is_intron
from splicecombo.formats.output import check_files
from splicecombo.formats.sites import bigwig
from splicecombo.formats.sites.choices import SCAN_ENDING, choose_format, side_files
from splicecombo.formats.sites.provenance import COMMENT, Provenance, read_provenance
from splicecombo.formats.sites.readers import is_site
from splicecombo.formats.sites.writers import FRAMES, write_rows, write_sites

# The text formats without a header differ in their number of columns.
_BY_WIDTH = {5: "spsc", 6: "bed", 9: "augustus"}
# STAR's and HISAT2's lists look alike, and are joined alike.
_INTRONS_BY_WIDTH = {4: "hisat2", 6: "minimap2", 9: "genemark"}
_BLOCK_SIZE = 1 << 20
_LONGEST_ROW = 1 << 23
_INTERVAL = np.dtype([("start", np.int64), ("end", np.int64), ("value", np.float32)])


class _Result(NamedTuple):
    """One shard's rows; an empty file may reveal neither its format nor its shard."""

    path: Path
    format: str | None
    first_contig: str | None
    provenance: Provenance | None
    has_introns: bool = False


def merge_results(index: Path, paths: Sequence[Path], output: Path) -> None:
    """Join one result for each shard of `index`, given in any order.

    Raises InputError if a shard is missing or repeated, or if formats, models or
    their settings are mixed.
    """
    entries = read_shard_index(index)
    results = [_inspect(path) for path in paths if not path.name.endswith(SCAN_ENDING)]
    introns = any(result.has_introns for result in results)
    if any(r.first_contig and r.has_introns != introns for r in results):
        raise InputError("the results mix sites and introns")
    frames = writers.FRAMES if introns else FRAMES
    formats = sorted({result.format for result in results if result.format})
    if len(formats) > 1:
        raise InputError(f"the results mix the formats {' and '.join(formats)}")
    choose = choices.choose_format if introns else choose_format
    format = choose(output, formats[0] if formats else "star" if introns else None)
    check_files([output, *side_files(output, format).values()], [index, *paths])
    empty = next((result.path for result in results if not result.format), None)
    if empty and (format == "bigwig" or frames[format].header):
        raise InputError(f"is empty, which a finished {format} file never is", empty)
    ordered = _in_genome_order(results, entries, index)
    if provenance := _common_provenance(results):
        provenance = provenance._replace(
            regions=_scanned(results, entries), shard=False
        )
    if format == "bigwig":
        write_sites(output, _bigwig_sites(ordered, entries), format, {}, provenance)
    else:
        longest = max(entry.length for entry in entries)
        blocks = ((rows, longest) for path in ordered.values() for rows in _rows(path))
        write_rows(output, format, frames[format], blocks, provenance)
    source = f"all from {provenance}" if provenance else "not all of which name a model"
    what = "introns" if introns else f"{format} sites"
    outcome.info("Merged the %s of %d shards, %s", what, len(results), source)


def _inspect(path: Path) -> _Result:
    provenance = read_provenance(path)
    with open_input(path) as stream:
        if stream.peek(4).startswith(bigwig.MAGIC):
            with _open_bigwig(path) as track:
                return _Result(path, "bigwig", min(track.chroms()), provenance)
        format, line, introns = _read_heading(as_text(stream))
    if not (fields := line.split()):
        introns |= bool(provenance and choices.INTRON in provenance.site_types)
        return _Result(path, format, None, provenance, introns)
    introns = is_intron(fields)
    format = format or (_INTRONS_BY_WIDTH if introns else _BY_WIDTH).get(len(fields))
    if format is None or not (introns or is_site(fields)):
        cause = "is not a file of sites from splicecombo predict, or one of its introns"
        raise InputError(cause, path)
    contig = unquote(fields[0]) if format == "gff3" else fields[0]
    return _Result(path, format, contig, provenance, introns)


def _read_heading(text: TextIO) -> tuple[str | None, str, bool]:
    """Return a heading's format, the first row, and whether it heads introns."""
    line = text.readline(_LONGEST_ROW)
    of_sites, of_introns = (
        next(
            (name for name, frame in frames.items() if line == frame.header != ""), None
        )
        for frames in (FRAMES, writers.FRAMES)
    )
    format = of_sites or of_introns
    if format:
        line = text.readline(_LONGEST_ROW)
    if line.startswith(COMMENT):
        format, line = format or "augustus", text.readline(_LONGEST_ROW)
    return format, line, bool(of_introns and not of_sites)


def _common_provenance(results: list[_Result]) -> Provenance | None:
    """Return the scan that all results name; raise InputError if they name two."""
    named = [(r.path, r.provenance) for r in results if r.provenance]
    for (path, one), (other_path, other) in pairwise(named):
        if one.settings != other.settings:
            raise InputError(
                f"comes from {other}, but {path} comes from {one}; predict every shard "
                "in the same way",
                other_path,
            )
    return named[0][1] if len(named) == len(results) else None


def _scanned(
    results: list[_Result], entries: list[Entry]
) -> dict[str, list[Span]] | None:
    """Return what the shards' scans covered, or None if that is the whole genome."""
    records = [(r.first_contig, r.provenance and r.provenance.regions) for r in results]
    spans = {n: s for _, regions in records for n, s in (regions or {}).items()}
    if not spans:
        return None
    firsts = {contig for contig, regions in records if not regions}
    whole = {entry.shard for entry in entries if entry.contig in firsts}
    return spans | {entry.contig: [WHOLE] for entry in entries if entry.shard in whole}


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
    for path, _, contig, *_ in results:
        if contig is None:
            continue
        if contig not in shard_of:
            raise InputError(f"has rows on {contig!r}, which {index} lacks", path)
        shard = shard_of[contig]
        if shard in found:
            raise InputError(
                f"is a second result of {shard}, after {found[shard]}", path
            )
        found[shard] = path
    return {shard: found[shard] for shard in shards if shard in found}


def _rows(path: Path) -> Iterator[bytes]:
    with open_input(path) as stream, as_text(stream) as text:
        block, last = _read_heading(text)[1], "\n"
        while block:
            yield block.encode()
            block, last = text.read(_BLOCK_SIZE), block[-1]
    if last != "\n":
        raise InputError("is truncated: its last line is not complete", path)


@contextmanager
def _open_bigwig(path: Path) -> Iterator[Any]:
    pybigtools = bigwig.library()
    try:
        with path.open("rb") as file:
            yield pybigtools.open(file)
    except pybigtools.BBIReadError as error:
        raise InputError("is a truncated or damaged bigWig", path) from error


def _bigwig_sites(paths: dict[str, Path], entries: list[Entry]) -> Iterator[Sites]:
    """Yield, a contig at a time, sites that are written as these values."""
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

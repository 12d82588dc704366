"""Write scored sites in the formats that other tools read."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import numpy as np

from splicecombo.core.sites import ACCEPTOR, DONOR, MOTIF_TYPES, MOTIFS, Sites
from splicecombo.formats.columns import Column, integers, join, labels, probabilities
from splicecombo.formats.output import atomic_path, open_by_ending
from splicecombo.formats.sites import augustus
from splicecombo.formats.sites.choices import choose_format, side_files

Priors = Mapping[str, float]

GFF_TYPES = {
    DONOR: "five_prime_cis_splice_site",
    ACCEPTOR: "three_prime_cis_splice_site",
}
# minisplice's range, which the aligners' default penalties are set for.
_SPSC_SCORES = range(-5, 14)
_ROWS_AT_ONCE = 1 << 14


def write_sites(
    path: Path, batches: Iterable[Sites], format: str | None, priors: Priors
) -> None:
    """Write batches of whole contigs, sorted by the format's own position column.

    `format` None goes by the file's ending. A name that ends in `.gz` gives bgzip
    with a tabix index, and AUGUSTUS hints get their configuration in `<path>.cfg`.
    `priors`, the share of each type's candidates that are true, scales `spsc`.
    """
    format = choose_format(path, format)
    if format == "bigwig":
        from splicecombo.formats.sites.bigwig import write_bigwig

        return write_bigwig(path, batches)
    layout = _LAYOUTS[format]
    blocks = (
        (layout.rows(block, priors), int(block.offset.max()) + 2)
        for sites in batches
        for block in _sorted_blocks(sites, layout.position(sites))
    )
    write_rows(path, format, blocks)


def write_rows(path: Path, format: str, blocks: Iterable[tuple[bytes, int]]) -> None:
    """Write a text format's header, rows and side files, all or none.

    Each block is finished, sorted rows and an upper bound of their positions.
    """
    layout, beside = _LAYOUTS[format], side_files(path, format)
    # Side files move into place after the main file, so an index is never the older.
    with ExitStack() as side_outputs, atomic_path(path) as temporary:
        longest = 0
        with open_by_ending(temporary) as stream:
            stream.write(layout.header.encode())
            for rows, bound in blocks:
                stream.write(rows)
                longest = max(longest, bound)
        if ".cfg" in beside:
            config = side_outputs.enter_context(atomic_path(beside[".cfg"]))
            config.write_text(augustus.extrinsic_config())
        if ".tbi" in beside:
            from splicecombo.formats.bgzip import MAX_TBI_LENGTH, write_index

            ending = ".csi" if longest > MAX_TBI_LENGTH else ".tbi"
            index = side_outputs.enter_context(atomic_path(beside[ending]))
            write_index(temporary, index, layout.tabix)
    if ".tbi" in beside:
        # tabix would use an index of the other kind left from the file just replaced.
        beside[".tbi" if ending == ".csi" else ".csi"].unlink(missing_ok=True)


def _sorted_blocks(sites: Sites, position: np.ndarray) -> Iterator[Sites]:
    """Yield cache-sized blocks in order, each naming only the contigs that it spans."""
    order = np.argsort(sites.contig.astype(np.int64) << 32 | position, kind="stable")
    for first in range(0, len(order), _ROWS_AT_ONCE):
        block = sites.select(order[first : first + _ROWS_AT_ONCE])
        low, high = block.contig[0], block.contig[-1]
        yield replace(
            block, names=sites.names[low : high + 1], contig=block.contig - low
        )


def _strands(sites: Sites) -> Column:
    return labels("+-", sites.reverse)


def _gff_names(sites: Sites) -> Column:
    return labels([quote(n, safe=".:^*$@!+_?-|") for n in sites.names], sites.contig)


def _intron_end(sites: Sites) -> np.ndarray:
    """Return the one-based position of the intron's base next to each junction."""
    return sites.offset + (sites.is_donor != sites.reverse)


def _bed(sites: Sites, _: Priors) -> bytes:
    start = sites.start
    return join(
        *(labels(sites.names, sites.contig), "\t"),
        *(integers(start), "\t", integers(start + 2), "\t"),
        *(labels(MOTIF_TYPES, sites.motif), "\t"),
        *(integers(np.rint(sites.probability * 1000).astype(int)), "\t"),
        *(_strands(sites), "\n"),
    )


def _gff3(sites: Sites, _: Priors) -> bytes:
    start = sites.start
    attributes = [
        f"Name={t};motif={m}" for t, m in zip(MOTIF_TYPES, MOTIFS, strict=True)
    ]
    return join(
        *(_gff_names(sites), "\tSpliceCombo\t"),
        *(labels([GFF_TYPES[t] for t in MOTIF_TYPES], sites.motif), "\t"),
        *(integers(start + 1), "\t", integers(start + 2), "\t"),
        *(probabilities(sites.probability), "\t", _strands(sites), "\t.\t"),
        *(labels(attributes, sites.motif), "\n"),
    )


def _tsv(sites: Sites, _: Priors) -> bytes:
    return join(
        *(labels(sites.names, sites.contig), "\t", integers(sites.offset), "\t"),
        *(_strands(sites), "\t", labels(MOTIF_TYPES, sites.motif), "\t"),
        *(probabilities(sites.probability), "\t", labels(MOTIFS, sites.motif), "\n"),
    )


def _spsc(sites: Sites, priors: Priors) -> bytes:
    prior = np.where(sites.is_donor, priors[DONOR], priors[ACCEPTOR])
    score = np.rint(2 * np.log2(np.maximum(sites.probability / prior, 1e-9)))
    kept = score >= _SPSC_SCORES[0]
    if not kept.any():
        return b""
    sites, score = sites.select(kept), np.minimum(score[kept], _SPSC_SCORES[-1])
    return join(
        *(labels(sites.names, sites.contig), "\t", integers(sites.offset), "\t"),
        *(_strands(sites), "\t", labels("AD", sites.is_donor), "\t"),
        *(labels([str(n) for n in _SPSC_SCORES], score - _SPSC_SCORES[0]), "\n"),
    )


def _hints(sites: Sites, _: Priors) -> bytes:
    position = integers(_intron_end(sites))
    # AUGUSTUS compares names as they stand, so they are not escaped as in GFF3.
    return join(
        *(labels(sites.names, sites.contig), "\tSpliceCombo\t"),
        *(labels(("ass", "dss"), sites.is_donor), "\t", position, "\t", position, "\t"),
        *(probabilities(sites.probability), "\t", _strands(sites)),
        f"\t.\tsrc={augustus.SOURCE}\n",
    )


class _Layout(NamedTuple):
    header: str
    rows: Callable[[Sites, Priors], bytes]
    position: Callable[[Sites], np.ndarray]
    tabix: dict


_BY_OFFSET = {"seq_col": 0, "start_col": 1, "end_col": 1}
_LAYOUTS = {
    "bed": _Layout("", _bed, lambda sites: sites.start, {"preset": "bed"}),
    "gff3": _Layout(
        "##gff-version 3\n", _gff3, lambda sites: sites.start, {"preset": "gff"}
    ),
    "tsv": _Layout(
        "contig\toffset\tstrand\ttype\tprobability\tmotif\n",
        _tsv,
        lambda sites: sites.offset,
        _BY_OFFSET | {"line_skip": 1},
    ),
    "spsc": _Layout("", _spsc, lambda sites: sites.offset, _BY_OFFSET),
    "augustus": _Layout("", _hints, _intron_end, {"preset": "gff"}),
}
HEADERS = {format: layout.header for format, layout in _LAYOUTS.items()}
"""What each text format writes before its rows."""

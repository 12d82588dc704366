"""Write scored sites in the formats that other tools read."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeVar
from urllib.parse import quote

import numpy as np

from splicecombo.core.introns import Introns
from splicecombo.core.sites import (
    ACCEPTOR,
    DONOR,
    MOTIF_TYPES,
    MOTIFS,
    SITE_TYPES,
    Sites,
)
from splicecombo.formats.columns import Column, integers, join, labels, probabilities
from splicecombo.formats.output import atomic_path, open_by_ending
from splicecombo.formats.sites import augustus, bigwig
from splicecombo.formats.sites.choices import SCAN_ENDING, choose_format, side_files
from splicecombo.formats.sites.provenance import Provenance

Priors = Mapping[str, float]
Rows = TypeVar("Rows", Sites, Introns)

GFF_TYPES = {
    DONOR: "five_prime_cis_splice_site",
    ACCEPTOR: "three_prime_cis_splice_site",
}
# minisplice's range, which the aligners' default penalties are set for.
_SPSC_SCORES = range(-5, 14)
_STRENGTHS = [*(f"{tenths / 10:.1f}" for tenths in range(1001)), "NA"]
_ROWS_AT_ONCE = 1 << 14
_LETTERS_AT_ONCE = 1 << 21


class Frame(NamedTuple):
    """What a text format writes before its rows, and how tabix indexes them."""

    header: str
    tabix: dict


def write_sites(
    path: Path,
    batches: Iterable[Sites],
    format: str | None,
    priors: Priors,
    provenance: Provenance | None = None,
) -> Counter[str]:
    """Write batches of whole contigs, sorted by the format's own position column.

    `format` None goes by the file's ending. A name that ends in `.gz` gives bgzip
    with a tabix index, and AUGUSTUS hints get their configuration in `<path>.cfg`.
    `priors`, the share of each type's candidates that are true, scales `spsc`.
    Returns how many sites of each type, and how many `sequences`, were written.
    """
    format = choose_format(path, format)
    written: Counter[str] = Counter()

    def listed(sites: Sites) -> Sites:
        if format == "spsc":
            sites = sites.select(_spsc_scores(sites, priors) >= _SPSC_SCORES[0])
        elif format == "bigwig":
            sites = bigwig.likeliest(sites)
        donors = int(sites.is_donor.sum())
        written.update({DONOR: donors, ACCEPTOR: len(sites) - donors})
        written["sequences"] += len(sites.names)
        return sites

    if format == "bigwig":
        with _with_side_files(path, format, provenance) as (temporary, _):
            bigwig.write_bigwig(temporary, map(listed, batches))
    else:
        layout = _LAYOUTS[format]
        blocks = (
            (layout.rows(block, priors), int(block.offset.max()) + 2)
            for sites in map(listed, batches)
            for block in sorted_blocks(sites, layout.position(sites))
        )
        write_rows(path, format, FRAMES[format], blocks, provenance)
    return written


def write_rows(
    path: Path,
    format: str,
    frame: Frame,
    blocks: Iterable[tuple[bytes, int]],
    provenance: Provenance | None,
) -> None:
    """Write a text format's header, rows and side files, all or none.

    Each block is finished, sorted rows and an upper bound of their positions.
    """
    longest = 0
    with _with_side_files(path, format, provenance) as (temporary, side_file):
        with open_by_ending(temporary) as stream:
            stream.write(frame.header.encode())
            if provenance and format in ("gff3", "augustus"):
                stream.write(provenance.comment().encode())
            for rows, bound in blocks:
                stream.write(rows)
                longest = max(longest, bound)
        if ".tbi" in side_files(path, format):
            from splicecombo.formats.bgzip import MAX_TBI_LENGTH, write_index

            index = side_file(".csi" if longest > MAX_TBI_LENGTH else ".tbi")
            write_index(temporary, index, frame.tabix)


@contextmanager
def _with_side_files(
    path: Path, format: str, provenance: Provenance | None
) -> Iterator[tuple[Path, Callable[[str], Path]]]:
    """Yield a temporary output, and a maker of temporary side files by their ending."""
    unused = side_files(path, format)
    # Side files move into place after the main file, so an index is never the older.
    with ExitStack() as side_outputs, atomic_path(path) as temporary:

        def side_file(ending: str) -> Path:
            return side_outputs.enter_context(atomic_path(unused.pop(ending)))

        yield temporary, side_file
        if ".cfg" in unused:
            site_types = provenance.site_types if provenance else SITE_TYPES
            side_file(".cfg").write_text(augustus.extrinsic_config(site_types))
        if SCAN_ENDING in unused and provenance and provenance.is_partial:
            side_file(SCAN_ENDING).write_text(provenance.side_file(temporary))
    for stale in unused.values():  # They would describe the file just replaced.
        stale.unlink(missing_ok=True)


def sorted_blocks(sites: Rows, position: np.ndarray) -> Iterator[Rows]:
    """Yield cache-sized blocks in order, each naming only the contigs that it spans."""
    order = np.argsort(sites.contig.astype(np.int64) << 32 | position, kind="stable")
    widths = np.array([len(name) for name in sites.names])
    while len(order):
        rows = order[:_ROWS_AT_ONCE]
        # Each row is padded to the block's longest name.
        padded = np.maximum.accumulate(widths[sites.contig[rows]]) * np.arange(
            len(rows)
        )
        block = sites.select(rows[padded <= _LETTERS_AT_ONCE])
        used, contig = np.unique(block.contig, return_inverse=True)
        yield replace(
            block,
            names=tuple(sites.names[i] for i in used),
            contig=contig.astype(np.int32),
        )
        order = order[len(block) :]


def strands(sites: Sites | Introns) -> Column:
    return labels("+-", sites.reverse)


def gff_names(sites: Sites | Introns) -> Column:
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
        *(strands(sites), "\n"),
    )


def _gff3(sites: Sites, _: Priors) -> bytes:
    start = sites.start
    attributes = [
        f"Name={t};motif={m}" for t, m in zip(MOTIF_TYPES, MOTIFS, strict=True)
    ]
    return join(
        *(gff_names(sites), "\tSpliceCombo\t"),
        *(labels([GFF_TYPES[t] for t in MOTIF_TYPES], sites.motif), "\t"),
        *(integers(start + 1), "\t", integers(start + 2), "\t"),
        *(probabilities(sites.probability), "\t", strands(sites), "\t.\t"),
        *(labels(attributes, sites.motif), "\n"),
    )


def _tsv(sites: Sites, _: Priors) -> bytes:
    unknown = np.full(len(sites), np.nan)
    tenths = np.rint(10 * (unknown if sites.strength is None else sites.strength))
    return join(
        *(labels(sites.names, sites.contig), "\t", integers(sites.offset), "\t"),
        *(strands(sites), "\t", labels(MOTIF_TYPES, sites.motif), "\t"),
        *(probabilities(sites.probability), "\t", labels(MOTIFS, sites.motif), "\t"),
        *(labels(_STRENGTHS, np.where(np.isnan(tenths), -1, tenths)), "\n"),
    )


def _spsc_scores(sites: Sites, priors: Priors) -> np.ndarray:
    # A model of one site type has no prior, and no sites, of the other.
    prior = np.array([priors.get(t, np.nan) for t in MOTIF_TYPES])[sites.motif]
    score = np.rint(2 * np.log2(np.maximum(sites.probability / prior, 1e-9)))
    return np.minimum(score, _SPSC_SCORES[-1])


def _spsc(sites: Sites, priors: Priors) -> bytes:
    score = _spsc_scores(sites, priors)
    return join(
        *(labels(sites.names, sites.contig), "\t", integers(sites.offset), "\t"),
        *(strands(sites), "\t", labels("AD", sites.is_donor), "\t"),
        *(labels([str(n) for n in _SPSC_SCORES], score - _SPSC_SCORES[0]), "\n"),
    )


def _hints(sites: Sites, _: Priors) -> bytes:
    position = integers(_intron_end(sites))
    # AUGUSTUS compares names as they stand, so they are not escaped as in GFF3.
    return join(
        *(labels(sites.names, sites.contig), "\tSpliceCombo\t"),
        *(labels([augustus.HINT_TYPES[t] for t in MOTIF_TYPES], sites.motif), "\t"),
        *(position, "\t", position, "\t"),
        *(probabilities(sites.probability), "\t", strands(sites)),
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
        "contig\toffset\tstrand\ttype\tprobability\tmotif\tstrength\n",
        _tsv,
        lambda sites: sites.offset,
        _BY_OFFSET | {"line_skip": 1},
    ),
    "spsc": _Layout("", _spsc, lambda sites: sites.offset, _BY_OFFSET),
    "augustus": _Layout("", _hints, _intron_end, {"preset": "gff"}),
}
FRAMES = {name: Frame(each.header, each.tabix) for name, each in _LAYOUTS.items()}

"""Write scored introns in the formats that other tools read."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np

from splicecombo.core.introns import INTRON_MOTIFS, Introns
from splicecombo.formats.columns import Column, integers, join, labels, probabilities
from splicecombo.formats.sites import augustus
from splicecombo.formats.sites.provenance import Provenance
from splicecombo.formats.sites.writers import (
    Frame,
    gff_names,
    sorted_blocks,
    strands,
    write_rows,
)

_COLOURS = ("0,114,178", "213,94,0")


def write_introns(
    path: Path, batches: Iterable[Introns], format: str, provenance: Provenance | None
) -> Counter[str]:
    """Write sorted batches of whole contigs; count `introns` and `sequences`.

    A name that ends in `.gz` gives bgzip with a tabix index, and AUGUSTUS hints get
    their configuration in `<path>.cfg`.
    """
    written: Counter[str] = Counter()

    def blocks() -> Iterator[tuple[bytes, int]]:
        for introns in batches:
            written.update(introns=len(introns), sequences=len(introns.names))
            for block in sorted_blocks(introns, introns.start):
                yield _ROWS[format](block), int(block.end.max()) + 1

    write_rows(path, format, FRAMES[format], blocks(), provenance)
    return written


def _span(introns: Introns, left: int = 0, right: int = 0) -> tuple[Column | str, ...]:
    return (
        *(labels(introns.names, introns.contig), "\t"),
        *(integers(introns.start + left), "\t", integers(introns.end + right), "\t"),
    )


def _scaled(introns: Introns, top: int) -> Column:
    return integers(np.rint(introns.probability * top).astype(int))


def _tsv(introns: Introns) -> bytes:
    return join(
        *(*_span(introns), strands(introns), "\t"),
        *(probabilities(introns.probability), "\t"),
        *(labels(INTRON_MOTIFS, introns.motif), "\t"),
        *(probabilities(introns.donor_probability), "\t"),
        *(probabilities(introns.acceptor_probability), "\n"),
    )


def _bed12(introns: Introns) -> bytes:
    """As TopHat's junctions, with one base of each exon as the blocks."""
    return join(
        *(*_span(introns, -1, 1), "junction\t", _scaled(introns, 1000), "\t"),
        *(strands(introns), "\t", *_span(introns, -1, 1)[2:]),
        *(labels(_COLOURS, introns.reverse), "\t2\t1,1\t0,"),
        *(integers(introns.end - introns.start + 1), "\n"),
    )


def _feature(names: Column, introns: Introns, score: Column) -> list[Column | str]:
    return [
        *(names, "\tSpliceCombo\tintron\t", *_span(introns, 1)[2:]),
        *(score, "\t", strands(introns), "\t.\t"),
    ]


def _gff3(introns: Introns) -> bytes:
    start = _feature(gff_names(introns), introns, probabilities(introns.probability))
    return join(*start, "motif=", labels(INTRON_MOTIFS, introns.motif), "\n")


def _augustus(introns: Introns) -> bytes:
    names, score = labels(introns.names, introns.contig), introns.probability
    start = _feature(names, introns, probabilities(score))
    return join(*start, f"src={augustus.SOURCE}\n")


def _genemark(introns: Introns) -> bytes:
    """GeneMark-ET takes the score for a count of reads, so it is a percentage."""
    names = labels(introns.names, introns.contig)
    return join(*_feature(names, introns, _scaled(introns, 100)), ".\n")


def _minimap2(introns: Introns) -> bytes:
    score = _scaled(introns, 1000)
    return join(*_span(introns), "intron\t", score, "\t", strands(introns), "\n")


_ROWS: dict[str, Callable[[Introns], bytes]] = {
    "tsv": _tsv,
    "bed": _bed12,
    "gff3": _gff3,
    "augustus": _augustus,
    "genemark": _genemark,
    # STAR takes the intron's own ends from 1; HISAT2, the exons' nearest bases from 0.
    "star": lambda introns: join(*_span(introns, 1), strands(introns), "\n"),
    "hisat2": lambda introns: join(*_span(introns, -1), strands(introns), "\n"),
    "minimap2": _minimap2,
}
_BED, _GFF = {"preset": "bed"}, {"preset": "gff"}
_SPANS = {"seq_col": 0, "start_col": 1, "end_col": 2}
FRAMES = {
    "tsv": Frame(
        "contig\tstart\tend\tstrand\tprobability\tmotif\tdonor_probability\t"
        "acceptor_probability\n",
        _SPANS | {"zerobased": True, "line_skip": 1},
    ),
    # IGV reads a track line behind a #, and other programs pass over it.
    "bed": Frame("#track name=introns graphType=junctions\n", _BED),
    "gff3": Frame("##gff-version 3\n", _GFF),
    "augustus": Frame("", _GFF),
    "genemark": Frame("", _GFF),
    "star": Frame("", _SPANS),
    "hisat2": Frame("", _BED),
    "minimap2": Frame("", _BED),
}

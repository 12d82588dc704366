"""A file of junctions as arrays, and the same file with some rows left out."""

from collections import Counter
from io import TextIOWrapper
from itertools import chain, compress, islice, pairwise, repeat
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicecombo.core.errors import InputError
from splicecombo.formats.annotations.gene_models import GeneModels, JunctionRow
from splicecombo.formats.annotations.reader import read_annotation
from splicecombo.formats.input import open_input

_ROWS_AT_ONCE = 1 << 12
_TYPES = "i8", "i4", "i8", "i8", "U1", "f8", "?"


class JunctionFile(NamedTuple):
    """The fields of `JunctionRow`, in file order, with contigs by number."""

    names: list[str]
    line: NDArray[np.int64]
    contig: NDArray[np.int32]
    start: NDArray[np.int64]
    end: NDArray[np.int64]
    strand: NDArray[np.str_]
    reads: NDArray[np.float64]
    """NaN where the format counts none."""
    exact: NDArray[np.bool_]
    found: GeneModels

    @property
    def has_rows(self) -> bool:
        """False for alignments or transcripts, whose junctions were gathered."""
        return bool(self.line.all())


def read_junctions(path: Path) -> JunctionFile:
    """Read junction rows or, failing those, count the gaps of what is aligned."""
    if path.exists() and not path.is_file():
        raise InputError("must be a file, since it is read twice", path)
    found, gaps = GeneModels(), Counter[tuple[str, int, int, str]]()
    numbers: dict[str, int] = {}
    blocks = []

    def add(rows: list[JunctionRow]) -> None:
        line, contig, *rest = zip(*rows, strict=True)
        for name in dict.fromkeys(contig):
            numbers.setdefault(name, len(numbers))
        columns = line, list(map(numbers.__getitem__, contig)), *rest
        blocks.append(list(map(np.array, columns, _TYPES)))

    rows = read_annotation(path, found)
    while block := list(islice(rows, _ROWS_AT_ONCE)):
        if block[0].line:
            add(block)
        else:
            gaps.update(row[1:5] for row in block)
    if not blocks:
        for contig, _, strand, exons, *_ in found.models:
            gaps.update((contig, a[1], b[0], strand) for a, b in pairwise(exons))
        if not gaps:
            raise InputError("holds no junctions", path)
        add([JunctionRow(0, *gap, reads) for gap, reads in sorted(gaps.items())])
    columns = list(map(np.concatenate, zip(*blocks, strict=True)))
    order = np.argsort(columns[0], kind="stable")
    return JunctionFile._make([list(numbers), *(c[order] for c in columns), found])


def copy_lines(path: Path, dropped: np.ndarray, sink: BinaryIO) -> None:
    """Copy a file, unpacked, byte for byte but for the lines with these numbers."""
    kept = np.ones(dropped.max(initial=0), bool)
    kept[dropped - 1] = False
    with open_input(path) as stream:
        # Latin-1 keeps every byte, and lines end where the reader saw them end.
        text = TextIOWrapper(stream, "latin-1", newline="")
        lines = compress(text, chain(kept.tolist(), repeat(True)))
        while block := "".join(islice(lines, _ROWS_AT_ONCE)):
            sink.write(block.encode("latin-1"))

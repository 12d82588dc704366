"""Read the rows that list one junction each, and tell junction BED12 from genes."""

import re
from collections.abc import Iterator
from pathlib import Path

from splicecombo.core.errors import InputError
from splicecombo.core.transcripts import JUNCTION
from splicecombo.formats.annotations.bed import parse_bed12
from splicecombo.formats.annotations.gene_models import (
    STRANDS,
    UNSTRANDED,
    GeneModel,
    GeneModels,
    JunctionRow,
)
from splicecombo.formats.input import whole_number

_STAR_STRANDS = {"0": UNSTRANDED, "1": "+", "2": "-"} | STRANDS
_JUNCTION_NAME = re.compile(r"junc(tion)?(?![a-z])|portcullis", re.IGNORECASE)
_COUNT = re.compile(r" *(\d{1,18})(\.\d*)? *")
_RED = "255,0,0"
_MIN_UNNAMED_JUNCTIONS = 20


class JunctionReader:
    """Takes a file's rows of a contig and two positions, in order.

    A row's meaning may hang on the rest of the file; those wait for `finish`.
    """

    def __init__(self, path: Path, found: GeneModels) -> None:
        self._path, self._found = path, found
        self._unnamed: list[tuple[GeneModel, int, int, bool]] = []
        """BED12 that may be genes or junctions, with its line, score and redness."""
        self._unscored: list[tuple[int, JunctionRow]] = []
        self._scored: set[int] = set()
        """The widths of the rows whose scores count reads."""

    def add(self, line: int, fields: list[str]) -> JunctionRow | None:
        """Take a row; return it if it is known to be a junction."""
        width = len(fields)
        if width >= 7 and fields[5].strip().isdecimal():
            return self._star(line, fields)
        row = self._bed12(line, fields) if width >= 10 else self._list(line, fields)
        if row and row.reads == 0:
            self._unscored.append((width, row))
            return None
        if row and row.reads:
            self._scored.add(width)
        return row

    def finish(self) -> Iterator[JunctionRow]:
        """Add the gene models to what was found, and yield the other rows."""
        for width, row in self._unscored:
            yield row if width in self._scored else row._replace(reads=None)
        rows = self._unnamed
        # No real gene set of any size has two exons throughout.
        if (
            all(len(model.exons) == 2 for model, *_ in rows)
            and any(score for _, _, score, _ in rows)
            and (len(rows) >= _MIN_UNNAMED_JUNCTIONS or all(red for *_, red in rows))
        ):
            yield from (self._junction(*row[:3]) for row in rows)
        elif rows:
            self._found.formats.add("BED12")
            self._found.models += [model for model, *_ in rows]

    def _star(self, line: int, fields: list[str]) -> JunctionRow:
        """Read SJ.out.tab, counting uniquely mapped reads only."""
        strand = _STAR_STRANDS.get(fields[3].strip(), "")
        try:
            first, last, reads = int(fields[1]), int(fields[2]), int(fields[6])
        except ValueError:
            first = last = reads = 0
        if not (strand and 0 < first <= last < 10**18 and 0 <= reads < 10**18):
            cause = (
                "a row of STAR's SJ.out.tab needs 1 <= first base <= last base, a "
                "strand of 0, 1 or 2, and a count of reads"
            )
            raise InputError(cause, self._path, line)
        self._found.formats.add("STAR junctions")
        return JunctionRow(line, fields[0].strip(), first - 1, last, strand, reads)

    def _list(self, line: int, fields: list[str]) -> JunctionRow:
        """Read intron BED (strand in column 6), or a list with it in column 4."""
        start = whole_number(fields[1], "start", self._path, line)
        end = whole_number(fields[2], "end", self._path, line)
        if start >= end:
            raise InputError("the intron's end is not past its start", self._path, line)
        fourth, score, sixth = (f.strip() for f in [*fields[3:6], "", "", ""][:3])
        strand = STRANDS.get(sixth) or STRANDS.get(fourth, UNSTRANDED)
        # In the first columns of SJ.out.tab, the fifth is a motif and no count.
        count = _COUNT.fullmatch(score)
        counted = count and (sixth in STRANDS or not fourth.isdecimal())
        reads = int(count[1]) if count and counted else None
        self._found.formats.add("a list of introns")
        return JunctionRow(line, fields[0].strip(), start, end, strand, reads, False)

    def _bed12(self, line: int, fields: list[str]) -> JunctionRow | None:
        try:
            model = parse_bed12(fields, self._path, line)
        except InputError:
            if fields[9].strip() != "1" or "," in "".join(fields[10:11]).strip('", '):
                raise
            self._found.skipped["malformed rows that no intron depends on"] += 1
            return None
        count = _COUNT.fullmatch(fields[4])
        score, red = int(count[1]) if count else 0, fields[8].strip() == _RED
        if len(model.exons) == 2:
            (start, left), (right, end) = model.exons
            thick = model.coding[0][:2] if model.coding else None
            if model.name.startswith(JUNCTION) and not score:
                return self._junction(model, line, None)
            if (
                _JUNCTION_NAME.match(model.name)
                or thick == (left, right)
                or (red and score and thick == (start, end))
            ):
                return self._junction(model, line, score)
        self._unnamed.append((model, line, score, red))
        return None

    def _junction(self, model: GeneModel, line: int, reads: int | None) -> JunctionRow:
        self._found.formats.add("junction BED")
        (_, start), (end, _) = model.exons
        return JunctionRow(line, model.contig, start, end, model.strand, reads)

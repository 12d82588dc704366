"""Read known genes, junctions and alignments, in any mix of formats.

Each row of text is known by its own shape, so files may be joined end to end.
"""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from splicecombo.core.errors import InputError
from splicecombo.formats.annotations import alignments
from splicecombo.formats.annotations.gene_models import STRANDS, GeneModels, JunctionRow
from splicecombo.formats.annotations.gff import GffReader, is_gff, shapes_exons
from splicecombo.formats.annotations.junctions import JunctionReader
from splicecombo.formats.input import (
    as_text,
    kind_of,
    open_input,
    split_row,
    wrong_kind,
)

_WANTED = "an annotation (such as GFF3, GTF, BED, GenBank, SJ.out.tab or BAM)"
_ADVICE = "columns must be separated by tabs, and positions be plain whole numbers"
_NOT_A_ROW = ("#", ">", "LOCUS ", "ID   ")
_FLAT_KINDS = {"L": "genbank", "I": "embl"}
_NUMBER = re.compile(r"-?\d[\d.,e+]*")
_STRAYS_KEPT = 1000

_Lines = Iterator[tuple[int, str]]


def read_annotation(path: Path, found: GeneModels) -> Iterator[JunctionRow]:
    """Yield each junction row of a file, and add its gene models to `found`.

    Nothing is summed or filtered. Rows whose meaning hangs on the rest of the file
    come last, and those of BAM, CRAM and SAM have line 0.
    """
    with open_input(path) as stream:
        kind = kind_of(stream)
        if kind == "alignments":
            yield from alignments.read_alignments(path, found)
        elif kind in ("table", "text", "genbank", "embl"):
            with as_text(stream) as text:
                yield from _read_text(enumerate(text, 1), path, found)
        else:
            raise wrong_kind(path, kind, _WANTED)


def _read_text(lines: _Lines, path: Path, found: GeneModels) -> Iterator[JunctionRow]:
    gff, junctions = GffReader(path, found), JunctionReader(path, found)
    contigs: set[str] = set()
    strays: dict[str, tuple[int, list[str]]] = {}
    for number, line in lines:
        fields = line.strip().split("\t")
        # Most rows are tidy, and need no closer look.
        if len(fields) < 9 or line[0] in '#">\ufeff' or fields[-1][0] == '"':
            if line.startswith(_NOT_A_ROW):
                gff.epoch += 1
                number, line = _pass_block(number, line, lines, path, found)
            if not (fields := split_row(line)):
                continue
        row, width = None, len(fields)
        if width >= 8 and fields[6] in STRANDS:
            row = gff.add(number, fields)
        elif width >= 21 and alignments.is_psl(fields):
            alignments.add_psl(fields, path, number, found)
        elif width >= 12 and alignments.is_paf(fields):
            alignments.add_paf(fields, path, number, found)
        elif (
            width >= 3
            and fields[1].strip().isdecimal()
            and fields[2].strip().isdecimal()
        ):
            row = junctions.add(number, fields)
        elif width >= 8 and is_gff(fields):
            row = gff.add(number, fields)
        else:
            found.skipped["lines that are no record, such as titles"] += 1
            if len(strays) < _STRAYS_KEPT and _may_be_record(fields):
                strays.setdefault(fields[0], (number, fields))
            continue
        contigs.add(fields[0])
        if row:
            yield row
    for number, fields in strays.values():
        # Programs write titles and logs among their records, but under no contig name.
        numbers = sum(map(str.isdecimal, fields))
        if fields[0] in contigs or (
            numbers > 1 and not fields[0].endswith(":") and len(fields) > 5
        ):
            cause = f"has {len(fields)} columns, which fit no known format; {_ADVICE}"
            raise InputError(cause, path, number)
    if not contigs and not found.formats:
        cause = f"holds no records, but {_WANTED} is needed; {_ADVICE}"
        raise InputError(cause, path)
    yield from chain(gff.finish(), junctions.finish())


def _may_be_record(fields: list[str]) -> bool:
    """Say whether an intron may depend on a row that fits no format."""
    if len(fields) > 2 and is_gff(fields):
        return shapes_exons(fields[2])
    return any(_NUMBER.fullmatch(column.strip()) for column in fields[1:3])


def _pass_block(
    number: int, line: str, lines: _Lines, path: Path, found: GeneModels
) -> tuple[int, str]:
    """Consume a FASTA section or a flat-file record; return any row after it."""
    if line[0] == ">":
        rows = (x for x in lines if ("\t" in x[1] or " " in x[1]) and x[1][0] != ">")
        return next(rows, (number, ""))
    if line[0] == "#" or "\t" in line or not re.search(r"\d", line):
        return number, line
    from splicecombo.formats.annotations.flat_files import add_features

    record = [line]
    for _, line in lines:
        record.append(line)
        if line.startswith("//"):
            break
    add_features("".join(record), path, _FLAT_KINDS[record[0][0]], found)
    return number, ""

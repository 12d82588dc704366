"""Read predicted introns from TSV, BED or GFF, ours or another tool's."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np

from splicecombo.core.errors import InputError
from splicecombo.formats.annotations.bed import parse_bed12
from splicecombo.formats.annotations.gene_models import STRANDS
from splicecombo.formats.input import Row, whole_number
from splicecombo.formats.sites.readers import is_site, parse_score

Key = tuple[int, int, str]
"""A zero-based, half-open intron and its strand."""


class IntronTable(NamedTuple):
    """A file's scores by contig; of repeated rows, the last counts."""

    contigs: dict[str, dict[Key, float]]
    scores: np.ndarray


def is_intron(fields: list[str]) -> bool:
    """Say whether columns hold an intron's span and strand, in any format."""
    if len(fields) >= 8 and fields[2].lower() == "intron":
        return True
    return (
        not is_site(fields)
        and any(field.strip() in STRANDS for field in fields[3:6:2])
        and all(field.isdecimal() and len(field) < 19 for field in fields[1:3])
        and int(fields[2]) - int(fields[1]) > 2
    )


def parse_introns(rows: Iterable[Row], path: Path) -> IntronTable:
    """Read rows of introns. BED's whole-number scores, to 1000, are divided by 1000."""
    contigs: dict[str, dict[Key, float]] = {}
    is_bed = True
    for line, fields in rows:
        if fields[1:2] == ["start"]:  # The heading of a second file.
            continue
        contig, key, score = _parse(fields, path, line)
        contigs.setdefault(contig, {})[key] = parse_score(score, path, line)
        is_bed = is_bed and _is_bed(fields)
    scores = np.array([score for rows in contigs.values() for score in rows.values()])
    if is_bed and np.all(
        (scores == np.rint(scores)) & (scores >= 0) & (scores <= 1000)
    ):
        contigs = {
            name: {key: score / 1000 for key, score in rows.items()}
            for name, rows in contigs.items()
        }
        scores /= 1000
    return IntronTable(contigs, scores)


def _is_bed(fields: list[str]) -> bool:
    return len(fields) > 5 and fields[5].strip() in STRANDS and fields[1].isdecimal()


def _parse(fields: list[str], path: Path, line: int) -> tuple[str, Key, str]:
    if len(fields) < 5:
        cause = "has no score, which evaluate needs; write the introns as tsv"
        raise InputError(cause, path, line)
    contig, first = fields[0].strip(), 0
    if len(fields) >= 8 and fields[2].lower() == "intron":
        (left, right, score, strand), first = fields[3:7], 1
        # GFF3 escapes names, but AUGUSTUS's hints do not.
        contig = contig if "src=" in fields[-1] else unquote(contig)
    elif _is_bed(fields):
        left, right, _, score, strand = fields[1:6]
    else:
        left, right, strand, score = fields[1:5]
    start, end = (whole_number(x, "position", path, line) for x in (left, right))
    if len(fields) >= 12 and not first and _is_bed(fields):
        exons = parse_bed12(fields, path, line).exons
        if len(exons) != 2:
            cause = "is a gene model and not one intron; are the arguments swapped?"
            raise InputError(cause, path, line)
        (_, start), (end, _) = exons
    if strand.strip() not in STRANDS:
        raise InputError(f"the strand {strand!r} is not +, - or .", path, line)
    return contig, (start - first, end, STRANDS[strand.strip()]), score

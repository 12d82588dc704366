"""Read spliced alignments: BAM, CRAM and SAM of reads, and PAF and PSL of genes."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from splicecombo.core.errors import InputError
from splicecombo.core.regions import merge_spans
from splicecombo.core.transcripts import Span
from splicecombo.formats.annotations.bed import block_list
from splicecombo.formats.annotations.gene_models import (
    UNSTRANDED,
    GeneModel,
    GeneModels,
    JunctionRow,
)
from splicecombo.formats.input import whole_number

_MIN_OVERHANG = 8
# SAM's CIGAR operations and flags.
_ALIGNED, _DELETION, _SKIP = (0, 7, 8), 2, 3
_PAIRED, _UNMAPPED_OR_FAILED, _DUPLICATE = 0x1, 0x4 | 0x200, 0x400
_SECONDARY_OR_SUPPLEMENTARY = 0x100 | 0x800
# Name, flag, contig, position, quality, CIGAR and tags. Without the bases, htslib
# neither needs nor looks for a CRAM's reference.
_CRAM_FIELDS: list[Any] = [b"required_fields=0x83f", b"decode_md=0"]
_CRAM_EOF_BYTES = 38
_MATES_REMEMBERED = 1 << 18

_CIGAR = re.compile(r"(\d{1,18})(\D)")
_CS = re.compile(r":(\d{1,18})|[=-]([a-z]+)|(\*)|~[a-z]{2}(\d{1,18})", re.IGNORECASE)
# miniprot's U and V are introns with the bases of the codon that they split.
_SPLIT_CODON = {"N": (0, 0), "U": (1, 2), "V": (2, 1)}
_PSL_STRANDS = {"+", "-", "++", "+-", "-+", "--"}


def read_alignments(path: Path, found: GeneModels) -> Iterator[JunctionRow]:
    """Yield a row for each junction of each uniquely mapped fragment, sorted or not.

    Strands are left to the intron motif, which holds for any library type.
    """
    import pysam

    if not path.is_file():
        raise InputError("alignments must be in a file, not a pipe", path)
    found.formats.add("spliced reads")
    # Mates are further apart than this remembers only where reads abound.
    recent: set[tuple[str | None, Span]] = set()
    older = recent.copy()
    verbosity = pysam.set_verbosity(0)
    try:
        with pysam.AlignmentFile(
            str(path), check_sq=False, format_options=_CRAM_FIELDS
        ) as alignments:
            if alignments.is_cram:
                _check_cram_end(path)
            for read in alignments.fetch(until_eof=True):
                if "N" not in (read.cigarstring or ""):
                    continue
                flag = read.flag
                if flag & (_UNMAPPED_OR_FAILED | _SECONDARY_OR_SUPPLEMENTARY):
                    found.skipped["secondary, supplementary or failed alignments"] += 1
                elif flag & _DUPLICATE:
                    found.skipped["spliced reads marked as duplicates"] += 1
                elif (
                    read.get_tag("NH") != 1
                    if read.has_tag("NH")
                    else not read.mapping_quality
                ):
                    found.skipped["multi-mapped spliced reads"] += 1
                else:
                    contig = str(read.reference_name)
                    for intron in _introns(
                        read.reference_start, read.cigartuples or []
                    ):
                        if flag & _PAIRED:
                            key = (read.query_name, intron)
                            if key in recent or key in older:
                                continue
                            recent.add(key)
                        yield JunctionRow(0, contig, *intron, UNSTRANDED, 1)
                    if len(recent) > _MATES_REMEMBERED:
                        older, recent = recent, set()
    except (OSError, ValueError) as error:
        cause = f"the alignments are truncated or damaged ({error})"
        raise InputError(cause, path) from error
    finally:
        pysam.set_verbosity(verbosity)


def _check_cram_end(path: Path) -> None:
    """htslib only warns of a CRAM that was cut between two containers."""
    with path.open("rb") as file:
        file.seek(-_CRAM_EOF_BYTES, 2)
        if b"EOF" not in file.read():
            raise OSError("no end-of-file marker")


def _introns(position: int, cigar: list[tuple[int, int]]) -> Iterator[Span]:
    """Yield a read's introns that have enough aligned bases on each side."""
    after = sum(length for operation, length in cigar if operation in _ALIGNED)
    before = 0
    for operation, length in cigar:
        if operation in _ALIGNED:
            before, after = before + length, after - length
        elif operation == _SKIP and min(before, after) >= _MIN_OVERHANG:
            yield position, position + length
        if operation in (*_ALIGNED, _DELETION, _SKIP):
            position += length


def is_paf(fields: list[str]) -> bool:
    """Say whether a row of 12 columns or more is PAF."""
    return (
        fields[4] in ("+", "-", "*") and "".join(fields[1:4] + fields[6:9]).isdecimal()
    )


def add_paf(fields: list[str], path: Path, line: int, found: GeneModels) -> None:
    """Add the alignment of a transcript (minimap2) or a protein (miniprot)."""
    found.formats.add("PAF")
    tags = {tag[:2]: tag[5:] for tag in fields[12:]}
    if fields[4] == "*" or tags.get("tp") == "S":
        found.skipped["unmapped queries and secondary alignments"] += 1
        return
    if "cg" in tags:
        steps = [(int(n), step) for n, step in _CIGAR.findall(tags["cg"])]
    elif "cs" in tags:
        steps = [
            (int(same or intron or len(bases or star)), "N" if intron else "M")
            for same, bases, star, intron in _CS.findall(tags["cs"])
        ]
    else:
        cause = "is PAF without a cg or cs tag, so it shows no introns; align with -c"
        raise InputError(cause, path, line)
    start, end = (whole_number(fields[i], "position", path, line) for i in (7, 8))
    for unit in (1, 3):
        exons, in_frame = _walk(steps, unit)
        if exons[-1][1] == end - start > 0:
            break
    else:
        cause = "the PAF alignment's operations do not add up to its span"
        raise InputError(cause, path, line)
    # A protein's operations run along its own strand, a transcript's along the contig.
    backwards = unit == 3 and fields[4] == "-"

    def placed(low: int, high: int) -> Span:
        return (end - high, end - low) if backwards else (start + low, start + high)

    spans = merge_spans(placed(*exon) for exon in exons if exon[0] < exon[1])
    strand = fields[4] if unit == 3 else UNSTRANDED
    coding = [(*placed(0, in_frame), 0)] if unit == 3 and in_frame else []
    if spans:
        found.models.append(GeneModel(fields[5], fields[0], strand, spans, coding))


def _walk(steps: list[tuple[int, str]], unit: int) -> tuple[list[Span], int]:
    """Return the exons from 0, and how far they run without a frameshift.

    `unit` is the bases that a match takes: 3 for a protein.
    """
    exons, shifts = [], []
    start = position = 0
    for length, step in steps:
        if step in _SPLIT_CODON:
            before, after = _SPLIT_CODON[step]
            exons.append((start, position + before))
            position += length
            start = position - after
        elif step in "FG":
            shifts.append(position)
            position += length
        elif step in "MDX=":
            position += unit * length
    return [*exons, (start, position)], min(shifts, default=position)


def is_psl(fields: list[str]) -> bool:
    """Say whether a row of 21 columns or more is PSL, perhaps after UCSC's bin."""
    return fields[8] in _PSL_STRANDS or (len(fields) > 21 and fields[9] in _PSL_STRANDS)


def add_psl(fields: list[str], path: Path, line: int, found: GeneModels) -> None:
    """Add an alignment by BLAT or GMAP. PSL does not tell an intron from a deletion."""
    found.formats.add("PSL")
    fields = fields if fields[8] in _PSL_STRANDS else fields[1:]
    length, first, last = (
        whole_number(n, "position", path, line) for n in fields[14:17]
    )
    sizes, starts = (block_list(fields[i], path, line) for i in (18, 20))
    for unit in (1, 3):
        blocks = [(s, s + unit * n) for s, n in zip(starts, sizes, strict=False) if n]
        if fields[8][1:] == "-":
            blocks = [(length - high, length - low) for low, high in blocks]
        exons = merge_spans(blocks)
        if (
            len(starts) == len(sizes)
            and exons
            and (exons[0][0], exons[-1][1]) == (first, last)
        ):
            model = GeneModel(fields[13], fields[9], UNSTRANDED, exons, doubtful=True)
            found.models.append(model)
            return
    raise InputError("the PSL blocks do not run from its start to its end", path, line)

"""Read ready-cut windows, and export windows as text."""

import logging
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import numpy as np

from splicecombo.core.dna import Codes, decode, encode
from splicecombo.core.errors import InputError
from splicecombo.core.sites import SITE_TYPES
from splicecombo.core.windows import Windows
from splicecombo.formats.output import open_output, write_table
from splicecombo.formats.windows.layout import (
    count_motifs,
    dinucleotide_column,
    find_junction,
    motif_names,
)
from splicecombo.formats.windows.records import Record, read_records

log = logging.getLogger(__name__)

MIN_WIDTH, MAX_WIDTH = 4, 2000
_NOT_DNA = re.compile("[^ACGTUNRYSWKMBDHVacgtunryswkmbdhv]")
_LABELS = {"true": "true", "1": "true", "false": "false", "0": "false", "-1": "false"}
_TAGS = ("type", "label", "locus", "weight")


def read_labelled_windows(
    true: Path, false: Path, site_type: str, junction: int | None = None
) -> Windows:
    """Read true and false windows of one width; find the junction unless it is given.

    Records that their file marks as another type or label are skipped, so one exported
    file can serve as both arguments.
    """
    true_records = _read_checked(true, site_type, "true")
    false_records = _read_checked(false, site_type, "false")
    true_codes, false_codes = _codes(true_records), _codes(false_records)
    if true_codes.shape[1] != false_codes.shape[1]:
        cause = f"has windows of {false_codes.shape[1]} nt, but the true ones have "
        raise InputError(f"{cause}{true_codes.shape[1]}", false)
    false_texts = {row.tobytes() for row in false_codes}
    shared = sum(row.tobytes() in false_texts for row in true_codes)
    if shared == len(true_codes):
        raise InputError("holds every true window too: is it the right file?", false)
    if junction is None:
        junction = find_junction(true_codes, site_type, true)
    _check_junction(true_codes, site_type, junction, true)
    _check_junction(false_codes, site_type, junction, false)
    if shared:
        log.info("Kept %d true windows that also occur among the false", shared)
    codes = np.r_[true_codes, false_codes]
    labels = np.arange(len(codes)) < len(true_codes)
    return _assemble(true_records + false_records, codes, labels, site_type, junction)


def read_windows(path: Path, site_type: str, junction: int | None = None) -> Windows:
    """Read windows to be scored, in file order; their labels are all False."""
    records = _read_checked(path, site_type, None)
    codes = _codes(records)
    if junction is None:
        junction = find_junction(codes, site_type, path)
    _check_junction(codes, site_type, junction, path)
    return _assemble(records, codes, np.zeros(len(codes), bool), site_type, junction)


def export_windows(path: Path, windows: Iterable[Windows], format: str) -> None:
    """Write windows as `fasta` or `tsv`, in a form that the readers take back."""
    rows = (row for part in windows for row in _describe(part))
    if format == "tsv":
        write_table(path, chain([("name", *_TAGS, "sequence")], rows))
        return
    with open_output(path) as stream:
        for name, *values, sequence in rows:
            tags = [f"{k}={v}" for k, v in zip(_TAGS, values, strict=True) if v]
            stream.write(f">{name} {' '.join(tags)}\n{sequence}\n".encode())


def _describe(windows: Windows) -> Iterator[tuple[str, ...]]:
    names = ["_".join(name.split()) for name in windows.names]
    for row, codes in enumerate(windows.codes):
        strand = "-" if windows.reverse[row] else "+"
        yield (
            f"{names[windows.source[row]]}:{windows.offset[row]}({strand})",
            windows.site_type,
            "true" if windows.labels[row] else "false",
            str(windows.loci[row]) if windows.loci[row] >= 0 else "",
            f"{windows.weights[row]:.6g}",
            decode(codes),
        )


def _read_checked(path: Path, site_type: str, label: str | None) -> list[Record]:
    """Return the records of one type and label, which are DNA of one width."""
    records: list[Record] = []
    skipped: Counter[str] = Counter()
    for record in read_records(path):
        if reason := _unwanted(record, site_type, label, path):
            skipped[reason] += 1
        else:
            _check_record(record, records[0] if records else record, path)
            records.append(record)
    others = " and ".join(f"{n:,} marked {reason}" for reason, n in skipped.items())
    if not records:
        wanted = f"{label} {site_type}" if label else site_type
        cause = f"has no {wanted} windows" + (f", only {others}" if others else "")
        raise InputError(cause, path)
    if others:
        log.info("%s: skipped %s", path.name, others)
    return records


def _unwanted(record: Record, site_type: str, label: str | None, path: Path) -> str:
    """Return the type or label that rules a record out, or nothing."""
    marked_type = record.tags.get("type", "").lower()
    if marked_type in SITE_TYPES and marked_type != site_type:
        return marked_type
    if label is None or "label" not in record.tags:
        return ""
    marked = _LABELS.get(record.tags["label"].lower())
    if marked is None:
        cause = f"the label {record.tags['label']!r} is not true, false, 1, 0 or -1"
        raise InputError(cause, path, record.line)
    return marked if marked != label else ""


def _check_record(record: Record, first: Record, path: Path) -> None:
    width = len(record.sequence)
    if letter := _NOT_DNA.search(record.sequence):
        cause = (
            f"{letter[0]!r} is not a base; windows are HS3D, FASTA, one sequence "
            "a line, or a table with a column named sequence"
        )
    elif not MIN_WIDTH <= width <= MAX_WIDTH:
        cause = f"a window must have {MIN_WIDTH} to {MAX_WIDTH} bases, not {width}"
    elif width != len(first.sequence):
        cause = (
            f"this window has {width} bases, but the first has {len(first.sequence)}"
        )
    elif not 0 < _weight(record) < math.inf:
        cause = f"the weight {record.tags['weight']!r} is not a positive number"
    else:
        return
    raise InputError(cause, path, record.line)


def _weight(record: Record) -> float:
    try:
        return float(record.tags.get("weight", 1))
    except ValueError:
        return math.nan


def _codes(records: list[Record]) -> Codes:
    return encode("".join(r.sequence for r in records)).reshape(len(records), -1)


def _check_junction(codes: Codes, site_type: str, junction: int, path: Path) -> None:
    column = dinucleotide_column(site_type, junction)
    if not 0 <= column < codes.shape[1] - 1:
        cause = f"a junction at {junction} is outside its {codes.shape[1]}-nt windows"
        raise InputError(cause, path)
    found = int(count_motifs(codes[:, column : column + 2], site_type)[0])
    motif = f"{' or '.join(motif_names(site_type))} at bases {column + 1}-{column + 2}"
    if 2 * found < len(codes):
        cause = f"only {found} of {len(codes)} windows have {motif}"
        raise InputError(f"{cause}: check --type and --junction", path)
    if found < len(codes):
        log.info("%s: kept %d windows without %s", path.name, len(codes) - found, motif)


def _assemble(
    records: list[Record],
    codes: Codes,
    labels: np.ndarray,
    site_type: str,
    junction: int,
) -> Windows:
    count = len(records)
    loci = np.full(count, -1, np.int64)
    names = [record.tags.get("locus", "") for record in records]
    if all(names):
        loci[:] = np.unique(names, return_inverse=True)[1]
    elif any(names):
        log.info("Ignored the loci, since %d windows have none", names.count(""))
    return Windows(
        site_type=site_type,
        junction=junction,
        codes=codes,
        labels=labels,
        weights=np.array([_weight(record) for record in records]),
        loci=loci,
        names=tuple(record.name for record in records),
        source=np.arange(count, dtype=np.int32),
        offset=np.full(count, junction, np.int64),
        reverse=np.zeros(count, bool),
    )

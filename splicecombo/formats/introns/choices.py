"""The names, file endings and default cut-offs of the formats of introns."""

from pathlib import Path

from splicecombo.core.errors import InputError
from splicecombo.formats.sites.choices import format_by_ending

INTRON = "intron"
"""Stands among a scan's site types, in the record of a file of introns."""
FORMATS = {
    "tsv": (".tsv",),
    "bed": (".bed",),
    "gff3": (".gff3", ".gff"),
    "augustus": (".hints",),
    "genemark": (),
    "star": (),
    "hisat2": (),
    "minimap2": (),
}
DEFAULT_CUTOFF = 0.1
"""Under a half, or no two introns that share a site could both be listed."""
MIN_PROBABILITIES = {"genemark": 0.5}
"""GeneMark-ET trains on its hints, so they must be sound."""


def choose_format(path: Path, format: str | None) -> str:
    """Return `format` if given, else the one that the file's ending names, else TSV."""
    format = format or format_by_ending(path, FORMATS) or "tsv"
    if format not in FORMATS:
        raise InputError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")
    return format

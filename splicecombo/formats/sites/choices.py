"""The names, file endings and side files of the formats that sites are written in."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from splicecombo.core.errors import InputError
from splicecombo.formats.output import BGZIP_ENDINGS, COMPRESSED_ENDINGS, is_stream

FORMATS = {
    "bed": (".bed",),
    "gff3": (".gff3", ".gff"),
    "tsv": (".tsv", ".tab", ".tabular"),
    "spsc": (".spsc",),
    "augustus": (".hints",),
    "bigwig": (".bw", ".bigwig"),
}
SCAN_ENDING = ".scan.json"
# Aligners penalise every unlisted position, and AUGUSTUS weighs hints by their score,
# so both gain from sites well under a model's cut-off.
MIN_PROBABILITIES = {"spsc": 0.0, "augustus": 0.01}


def choose_format(path: Path, format: str | None) -> str:
    """Return `format` if given, else the one that the file's ending names, else BED."""
    if format is None:
        format = format_by_ending(path, FORMATS) or "bed"
    if format not in FORMATS:
        raise InputError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")
    if format == "bigwig" and is_compressed(path):
        raise InputError(f"bigWig is compressed already: drop the {path.suffix}", path)
    return format


def format_by_ending(path: Path, formats: Mapping[str, Sequence[str]]) -> str | None:
    ending = Path(path.stem if is_compressed(path) else path.name).suffix.lower()
    return next((name for name, endings in formats.items() if ending in endings), None)


def is_compressed(path: Path) -> bool:
    return path.suffix.lower() in COMPRESSED_ENDINGS


def side_files(path: Path, format: str) -> dict[str, Path]:
    """Return the files that may be written beside an output, by the added ending."""
    endings = [".tbi", ".csi"] if path.suffix.lower() in BGZIP_ENDINGS else []
    endings += [".cfg"] if format == "augustus" else []
    endings.append(SCAN_ENDING)
    return {} if is_stream(path) else {e: Path(f"{path}{e}") for e in endings}

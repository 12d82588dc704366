"""Read known genes or junctions, whatever their format."""

from collections.abc import Iterator
from pathlib import Path

from splicecombo.core.errors import InputError
from splicecombo.formats.annotations.gene_models import GeneModels
from splicecombo.formats.annotations.gff import is_gff, read_gff
from splicecombo.formats.annotations.junctions import (
    read_alignments,
    read_bed,
    read_star,
)
from splicecombo.formats.input import (
    Row,
    as_text,
    kind_of,
    open_input,
    skip_titles,
    split_rows,
    wrong_kind,
)

_WANTED = "an annotation (GFF3, GTF, BED12, GenBank, EMBL, SJ.out.tab or BAM)"


def read_annotation(path: Path, min_reads: int) -> GeneModels:
    """Tell the format from the content and read it; `min_reads` filters junctions."""
    with open_input(path) as stream:
        kind = kind_of(stream)
        if kind == "alignments":
            if not path.is_file():
                raise InputError("alignments must be in a file, not a pipe", path)
            return read_alignments(path, min_reads)
        if kind in ("genbank", "embl"):
            from splicecombo.formats.annotations.flat_files import read_features

            return read_features(stream, path, kind)
        if kind not in ("table", "text"):
            raise wrong_kind(path, kind, _WANTED)
        with as_text(stream) as text:
            return _read_table(split_rows(text), path, min_reads)


def _read_table(rows: Iterator[Row], path: Path, min_reads: int) -> GeneModels:
    first, rows = skip_titles(rows, path)
    if first is None:
        raise InputError(f"holds no records, but {_WANTED} is needed", path)
    fields = first[1]
    if is_gff(fields):
        return read_gff(rows, path)
    if 8 <= len(fields) < 12 and fields[5].strip() not in ("+", "-", ".", "?"):
        return read_star(rows, path, min_reads)
    return read_bed(rows, path, min_reads)

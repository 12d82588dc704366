"""Read and write transcripts as BED12, with the CDS as the thick part."""

from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

from splicecombo.core.errors import InputError
from splicecombo.core.transcripts import Transcript
from splicecombo.formats.annotations.gene_models import UNSTRANDED
from splicecombo.formats.input import open_rows, skip_titles, whole_number
from splicecombo.formats.output import open_output

_WANTED = "BED12 from splicecombo ingest"


def read_transcripts(path: Path) -> list[Transcript]:
    """Read what `write_transcripts` wrote, without checking it against a genome."""
    transcripts = []
    with open_rows(path, _WANTED) as rows:
        for line, fields in skip_titles(rows, path)[1]:
            if len(fields) < 12 or fields[5] not in ("+", "-"):
                cause = "is not stranded BED12: run splicecombo ingest first"
                raise InputError(cause, path, line)
            transcripts.append(parse_bed12(fields, path, line))
    if not transcripts:
        raise InputError(f"holds no transcripts, but {_WANTED} is needed", path)
    return transcripts


def write_transcripts(path: Path, transcripts: Iterable[Transcript]) -> None:
    """Write one line a transcript, in the order given."""
    with open_output(path) as stream:
        for contig, name, strand, exons, cds in transcripts:
            start, end = exons[0][0], exons[-1][1]
            thick = cds or (start, start)
            sizes = ",".join([str(right - left) for left, right in exons])
            starts = ",".join([str(left - start) for left, _ in exons])
            stream.write(
                f"{contig}\t{start}\t{end}\t{name}\t0\t{strand}\t{thick[0]}\t{thick[1]}"
                f"\t0\t{len(exons)}\t{sizes},\t{starts},\n".encode()
            )


def parse_bed12(fields: list[str], path: Path, line: int) -> Transcript:
    """Return the transcript on one line; a strand of `.` or `?` is `UNSTRANDED`."""
    if len(fields) < 12:
        cause = (
            f"has {len(fields)} columns, but transcripts and junctions in BED need 12"
        )
        raise InputError(cause, path, line)
    start, end, thick_start, thick_end, count = (
        whole_number(fields[column], f"value in column {column + 1}", path, line)
        for column in (1, 2, 6, 7, 9)
    )
    sizes, starts = (
        [whole_number(item, "block value", path, line) for item in text.split(",")]
        for text in (fields[10].strip('", '), fields[11].strip('", '))
    )
    if not count == len(sizes) == len(starts):
        cause = f"lists {len(sizes)} block sizes and {len(starts)} starts, not {count}"
        raise InputError(cause, path, line)
    exons = sorted(
        (start + s, start + s + n) for s, n in zip(starts, sizes, strict=True)
    )
    overlap = any(left[1] > right[0] for left, right in pairwise(exons))
    if overlap or 0 in sizes or (exons[0][0], exons[-1][1]) != (start, end):
        cause = "its blocks must run from its start to its end without overlapping"
        raise InputError(cause, path, line)
    strand = fields[5].strip().replace("?", UNSTRANDED)
    if strand not in ("+", "-", UNSTRANDED):
        raise InputError(f"the strand {fields[5]!r} is not + - . or ?", path, line)
    cds = (thick_start, thick_end) if thick_start < thick_end else None
    return Transcript(fields[0].strip(), fields[3], strand, tuple(exons), cds)

"""Read and write transcripts as BED12, with the CDS as the thick part."""

from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

from splicecombo.core.errors import InputError
from splicecombo.core.transcripts import Transcript
from splicecombo.formats.annotations.gene_models import STRANDS, GeneModel
from splicecombo.formats.input import open_rows, skip_titles, whole_number
from splicecombo.formats.output import open_output

_WANTED = "the BED12 that ingest makes of an annotation or junctions"
_WAY_OUT = (
    "is not the output of ingest: run splicecombo ingest first, which takes gene "
    "annotations and junction files such as SJ.out.tab, and give its result here"
)


def read_transcripts(path: Path) -> list[Transcript]:
    """Read what `write_transcripts` wrote, without checking it against a genome."""
    transcripts = []
    with open_rows(path, _WANTED) as rows:
        for line, fields in skip_titles(rows, path)[1]:
            if len(fields) < 12 or fields[5] not in ("+", "-"):
                raise InputError(_WAY_OUT, path, line)
            contig, name, strand, exons, coding, *_ = parse_bed12(fields, path, line)
            cds = coding[0][:2] if coding else None
            transcripts.append(Transcript(contig, name, strand, tuple(exons), cds))
    if not transcripts:
        raise InputError(f"holds no transcripts, but {_WANTED} is needed", path)
    return transcripts


def write_transcripts(path: Path, transcripts: Iterable[Transcript]) -> None:
    """Write one line a transcript, in the order given."""
    with open_output(path) as stream:
        for contig, name, strand, exons, cds, _ in transcripts:
            start, end = exons[0][0], exons[-1][1]
            thick = cds or (start, start)
            sizes = ",".join([str(right - left) for left, right in exons])
            starts = ",".join([str(left - start) for left, _ in exons])
            stream.write(
                f"{contig}\t{start}\t{end}\t{name}\t0\t{strand}\t{thick[0]}\t{thick[1]}"
                f"\t0\t{len(exons)}\t{sizes},\t{starts},\n".encode()
            )


def parse_bed12(fields: list[str], path: Path, line: int) -> GeneModel:
    """Return the gene model on one line."""
    if len(fields) < 12:
        cause = (
            f"has {len(fields)} columns, but transcripts and junctions in BED need 12"
        )
        raise InputError(cause, path, line)
    start, end, thick_start, thick_end, count = (
        whole_number(fields[column], f"value in column {column + 1}", path, line)
        for column in (1, 2, 6, 7, 9)
    )
    sizes, starts = (block_list(text, path, line) for text in fields[10:12])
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
    strand = STRANDS.get(fields[5].strip())
    if strand is None:
        raise InputError(f"the strand {fields[5]!r} is not + - . or ?", path, line)
    coding = [(thick_start, thick_end, 0)] if thick_start < thick_end else []
    return GeneModel(fields[0].strip(), fields[3], strand, exons, coding)


def block_list(text: str, path: Path, line: int) -> list[int]:
    """Parse the block sizes or starts of BED12 or PSL."""
    items = text.strip('", ').split(",")
    return [whole_number(item, "block value", path, line) for item in items]

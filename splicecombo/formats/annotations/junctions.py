"""Read RNA-seq junctions: STAR's SJ.out.tab, junction BED, and spliced alignments.

Reads are summed over repeated rows, so the files of several samples can be joined
end to end. Each junction with enough reads becomes a transcript of two blocks.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from splicecombo.core.errors import InputError
from splicecombo.core.transcripts import JUNCTION, Span, Transcript
from splicecombo.formats.annotations.bed import parse_bed12
from splicecombo.formats.annotations.gene_models import UNSTRANDED, GeneModels
from splicecombo.formats.input import Row, whole_number

Junction = tuple[str, int, int, str]
"""Contig, the intron's zero-based start and end, and strand."""

_BLOCK_LENGTH = 20
_MIN_OVERHANG = 8
_STAR_STRANDS = (UNSTRANDED, "+", "-")
_MIN_UNNAMED_JUNCTIONS = 20
# SAM's CIGAR operations and flags.
_ALIGNED, _DELETION, _SKIP = (0, 7, 8), 2, 3
_UNMAPPED_SECONDARY_OR_FAILED = 0x4 | 0x100 | 0x200


def read_star(rows: Iterable[Row], path: Path, min_reads: int) -> GeneModels:
    """Read SJ.out.tab, counting uniquely mapped reads only."""
    reads: Counter[Junction] = Counter()
    for line, fields in rows:
        if len(fields) < 9:
            cause = f"has {len(fields)} columns, but STAR's SJ.out.tab has 9"
            raise InputError(cause, path, line)
        first, last, strand, unique = (
            whole_number(fields[column], f"value in column {column + 1}", path, line)
            for column in (1, 2, 3, 6)
        )
        if strand > 2 or not 0 < first <= last:
            cause = "needs 1 <= first base <= last base, and a strand of 0, 1 or 2"
            raise InputError(cause, path, line)
        reads[fields[0].strip(), first - 1, last, _STAR_STRANDS[strand]] += unique
    return _supported(GeneModels("STAR junctions"), reads, min_reads)


def read_bed(rows: Iterable[Row], path: Path, min_reads: int) -> GeneModels:
    """Read BED12 as junctions if that is what it holds, or else as gene models.

    Junctions have two blocks each and a read count as their score. regtools and
    TopHat name them JUNC and colour them red; no real gene set of any size has two
    exons throughout.
    """
    transcripts, scores = [], []
    marked = True
    for line, fields in rows:
        transcripts.append(parse_bed12(fields, path, line))
        scores.append((fields[4], line))
        marked &= fields[3].upper().startswith("JUNC") or fields[8] == "255,0,0"
    if not (
        (marked or len(transcripts) >= _MIN_UNNAMED_JUNCTIONS)
        and all(len(transcript.exons) == 2 for transcript in transcripts)
        and any(score.strip(" 0.") for score, _ in scores)
    ):
        return GeneModels("BED12", transcripts)
    reads: Counter[Junction] = Counter()
    for transcript, (score, line) in zip(transcripts, scores, strict=True):
        junction = (transcript.contig, *transcript.introns[0], transcript.strand)
        reads[junction] += whole_number(score, "read count", path, line)
    return _supported(GeneModels("junction BED"), reads, min_reads)


def read_alignments(path: Path, min_reads: int) -> GeneModels:
    """Count the junctions of uniquely mapped reads in BAM or SAM, sorted or not.

    Strands are left to the intron motif, which holds for any library type.
    """
    import pysam

    models = GeneModels("spliced alignments")
    reads: Counter[Junction] = Counter()
    verbosity = pysam.set_verbosity(0)
    try:
        with pysam.AlignmentFile(str(path), check_sq=False) as alignments:
            for read in alignments.fetch(until_eof=True):
                if "N" not in (read.cigarstring or ""):
                    continue
                if read.flag & _UNMAPPED_SECONDARY_OR_FAILED:
                    models.skipped["secondary or failed spliced alignments"] += 1
                elif (
                    read.get_tag("NH") != 1
                    if read.has_tag("NH")
                    else not read.mapping_quality
                ):
                    models.skipped["multi-mapped spliced reads"] += 1
                else:
                    for intron in _introns(
                        read.reference_start, read.cigartuples or []
                    ):
                        reads[str(read.reference_name), *intron, UNSTRANDED] += 1
    except (OSError, ValueError) as error:
        raise InputError(
            f"the alignments are truncated or damaged ({error})", path
        ) from error
    finally:
        pysam.set_verbosity(verbosity)
    return _supported(models, reads, min_reads)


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


def _supported(
    models: GeneModels, reads: Counter[Junction], min_reads: int
) -> GeneModels:
    for (contig, start, end, strand), count in reads.items():
        if count < min_reads:
            models.skipped[f"junctions with under {min_reads} reads"] += 1
        elif start > 0:
            exons = ((max(start - _BLOCK_LENGTH, 0), start), (end, end + _BLOCK_LENGTH))
            name = f"{JUNCTION}{contig}:{start + 1}-{end}"
            models.transcripts.append(Transcript(contig, name, strand, exons))
        else:
            models.skipped["junctions with no exon before them"] += 1
    return models

"""Read sequences and gene models from GenBank and EMBL files, through Biopython."""

import io
import warnings
from collections.abc import Iterator
from pathlib import Path

from Bio import BiopythonParserWarning, SeqIO
from Bio.SeqFeature import SeqFeature
from Bio.SeqRecord import SeqRecord

from splicecombo.core.dna import Contig, encode
from splicecombo.core.errors import InputError
from splicecombo.core.regions import merge_spans
from splicecombo.core.transcripts import Transcript
from splicecombo.formats.annotations.gene_models import BY_INTRON, GeneModels
from splicecombo.formats.input import as_text

_RNA_TYPES = {"mRNA", "ncRNA", "misc_RNA", "precursor_RNA", "tRNA", "rRNA"}
_NAME_QUALIFIERS = ("transcript_id", "protein_id", "locus_tag", "gene")


def read_sequences(
    stream: io.BufferedReader, path: Path | None, kind: str
) -> Iterator[Contig]:
    """Yield each record's sequence; `kind` is `genbank` or `embl`."""
    for record in _records(stream, path, kind):
        if not record.seq or not record.seq.defined:
            raise InputError(f"record {record.id!r} holds no sequence", path)
        if "protein" in str(record.annotations.get("molecule_type")):
            raise InputError(f"record {record.id!r} is a protein, not DNA", path)
        yield Contig(str(record.id), encode(str(record.seq)))


def read_features(
    stream: io.BufferedReader, path: Path | None, kind: str
) -> GeneModels:
    """Make a transcript of each RNA feature, and of each CDS that fits in none."""
    models = GeneModels({"genbank": "GenBank", "embl": "EMBL"}[kind])
    for record in _records(stream, path, kind):
        rnas: list[Transcript] = []
        coding: list[Transcript] = []
        for number, feature in enumerate(record.features, 1):
            if feature.type == "CDS" or feature.type in _RNA_TYPES:
                parts = _transcripts(str(record.id), number, feature, models)
                (coding if feature.type == "CDS" else rnas).extend(parts)
        models.transcripts += _pair_up(rnas, coding)
    return models


def _records(
    stream: io.BufferedReader, path: Path | None, kind: str
) -> Iterator[SeqRecord]:
    with as_text(stream) as text:
        records = SeqIO.parse(text, kind)
        while True:
            with warnings.catch_warnings():
                # Gene finders write loose LOCUS lines, but a cut-off record is fatal.
                warnings.simplefilter("ignore", BiopythonParserWarning)
                warnings.filterwarnings(
                    "error", "Premature end|Expected sequence length"
                )
                try:
                    record = next(records, None)
                except (
                    ValueError,
                    AssertionError,
                    LookupError,
                    AttributeError,
                    BiopythonParserWarning,
                ) as error:
                    detail = " ".join(str(error).split())[:200]
                    cause = f"a record is truncated or damaged ({detail})"
                    raise InputError(cause, path) from error
            if record is None:
                return
            yield record


def _transcripts(
    contig: str, number: int, feature: SeqFeature, models: GeneModels
) -> Iterator[Transcript]:
    """Yield a feature's transcript, or one for each strand that it uses."""
    parts = [] if feature.location is None else feature.location.parts
    local = [
        part for part in parts if not part.ref and 0 <= part.start < part.end < 2**31
    ]
    if not local:
        models.skipped["features with no usable location"] += 1
        return
    names = (feature.qualifiers.get(key) for key in _NAME_QUALIFIERS)
    name = " ".join(next(filter(None, names), [f"{feature.type}{number}"])[0].split())
    strands = sorted({part.strand or 1 for part in local})
    # Parts out of order cross the origin of a circle, or are spliced in trans.
    starts = [part.start for part in local]
    broken = (
        len(local) < len(parts)
        or len(strands) > 1
        or "trans_splicing" in feature.qualifiers
        or starts not in (sorted(starts), sorted(starts, reverse=True))
    )
    for strand in strands:
        exons = merge_spans(
            (int(p.start), int(p.end)) for p in local if (p.strand or 1) == strand
        )
        cds = (exons[0][0], exons[-1][1]) if feature.type == "CDS" else None
        sign = BY_INTRON if broken else "+" if strand > 0 else "-"
        yield Transcript(contig, name, sign, tuple(exons), cds)


def _pair_up(rnas: list[Transcript], coding: list[Transcript]) -> list[Transcript]:
    """Give each CDS to a free RNA that has the same introns within it."""
    by_bin: dict[tuple[str, int], list[int]] = {}
    for index, rna in enumerate(rnas):
        for start, end in rna.exons:
            for bin_ in range(start >> 14, (end >> 14) + 1):
                by_bin.setdefault((rna.strand, bin_), []).append(index)
    alone = []
    for cds in coding:
        start, end = cds.exons[0][0], cds.exons[-1][1]
        for index in by_bin.get((cds.strand, start >> 14), []):
            exons = rnas[index].exons
            inside = [
                (max(s, start), min(e, end)) for s, e in exons if s < end and e > start
            ]
            if rnas[index].cds is None and tuple(inside) == cds.exons:
                rnas[index] = rnas[index]._replace(cds=cds.cds)
                break
        else:
            alone.append(cds)
    return rnas + alone

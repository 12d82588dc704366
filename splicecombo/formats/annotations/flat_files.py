"""Read sequences and gene models from GenBank and EMBL files, through Biopython."""

import io
import warnings
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import TextIO

from Bio import BiopythonParserWarning, SeqIO
from Bio.SeqFeature import SeqFeature
from Bio.SeqRecord import SeqRecord

from splicecombo.core.dna import Contig, encode
from splicecombo.core.errors import InputError
from splicecombo.core.regions import merge_spans
from splicecombo.formats.annotations.gene_models import GeneModel, GeneModels
from splicecombo.formats.input import as_text

_RNA_TYPES = {"mRNA", "ncRNA", "misc_RNA", "precursor_RNA", "tRNA", "rRNA"}
_NAME_QUALIFIERS = ("transcript_id", "protein_id", "locus_tag", "gene")


def read_sequences(
    stream: io.BufferedReader, path: Path | None, kind: str
) -> Iterator[Contig]:
    """Yield each record's sequence; `kind` is `genbank` or `embl`."""
    for record in _records(as_text(stream), path, kind):
        if not record.seq or not record.seq.defined:
            raise InputError(f"record {record.id!r} holds no sequence", path)
        if "protein" in str(record.annotations.get("molecule_type")):
            raise InputError(f"record {record.id!r} is a protein, not DNA", path)
        yield Contig(str(record.id), encode(str(record.seq)))


def add_features(text: str, path: Path, kind: str, found: GeneModels) -> None:
    """Make a transcript of each RNA feature, and of each CDS that fits in none."""
    found.formats.add({"genbank": "GenBank", "embl": "EMBL"}[kind])
    for record in _records(io.StringIO(text), path, kind):
        rnas: list[GeneModel] = []
        coding: list[GeneModel] = []
        for number, feature in enumerate(record.features, 1):
            if feature.type == "CDS" or feature.type in _RNA_TYPES:
                parts = _transcripts(record, number, feature, found)
                (coding if feature.type == "CDS" else rnas).extend(parts)
        found.models += _pair_up(rnas, coding)


def _records(text: TextIO, path: Path | None, kind: str) -> Iterator[SeqRecord]:
    with text:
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
    record: SeqRecord, number: int, feature: SeqFeature, found: GeneModels
) -> Iterator[GeneModel]:
    """Yield a transcript for each run of a feature's parts that follow one another."""
    parts = [] if feature.location is None else feature.location.parts
    local = [p for p in parts if not p.ref and 0 <= p.start < p.end < 2**31]
    if not local:
        found.skipped["features with no usable location"] += 1
        return
    names = (feature.qualifiers.get(key) for key in _NAME_QUALIFIERS)
    name = " ".join(next(filter(None, names), [f"{feature.type}{number}"])[0].split())
    genes = feature.qualifiers.get("gene") or feature.qualifiers.get("locus_tag", [""])
    gene = " ".join(genes[0].split())
    doubtful = len(local) < len(parts) or "trans_splicing" in feature.qualifiers
    # A step back crosses the origin of a circle, or is spliced in trans. But on a
    # linear record, steps back throughout are a writer's slip.
    back = [(b.start - a.start) * (a.strand or 1) < 0 for a, b in pairwise(local)]
    wraps = record.annotations.get("topology") == "circular" or (
        min(p.start for p in local) == 0 and max(p.end for p in local) == len(record)
    )
    if back and all(back) and not wraps:
        local, doubtful = local[::-1], True
    phase = {"2": 1, "3": 2}.get(feature.qualifiers.get("codon_start", [""])[0], 0)
    runs: list[tuple[int, list[tuple[int, int, int]]]] = []
    for part in local:
        start, end, strand = int(part.start), int(part.end), part.strand or 1
        if (
            not runs
            or runs[-1][0] != strand
            or (start - runs[-1][1][-1][0]) * strand < 0
        ):
            runs.append((strand, []))
        runs[-1][1].append((start, end, phase))
        phase = (phase - (end - start)) % 3
    for strand, run in runs:
        exons = merge_spans(part[:2] for part in run)
        coding = (
            sorted(run) if feature.type == "CDS" and len(local) == len(parts) else []
        )
        sign = "+" if strand > 0 else "-"
        yield GeneModel(
            str(record.id), name, sign, exons, coding, doubtful or len(runs) > 1, gene
        )


def _pair_up(rnas: list[GeneModel], coding: list[GeneModel]) -> list[GeneModel]:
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
            if not rnas[index].coding and inside == cds.exons:
                rnas[index] = rnas[index]._replace(coding=cds.coding)
                break
        else:
            alone.append(cds)
    return rnas + alone

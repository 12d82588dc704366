"""Read gene models from GFF3, GTF and GFF2.

Features are grouped by contig, strand and the parent that they name, whatever its
type and wherever its line is, so no hierarchy is built.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

from splicecombo.core.errors import InputError
from splicecombo.core.regions import merge_spans
from splicecombo.core.transcripts import Span, Transcript
from splicecombo.formats.annotations.gene_models import (
    BY_INTRON,
    UNSTRANDED,
    GeneModels,
)
from splicecombo.formats.input import Row, whole_number

EXON, CODING, UTR, INTRON, TRANSCRIPT = range(5)
_TYPES = {
    EXON: "exon coding_exon pseudogenic_exon noncoding_exon so:0000147",
    CODING: "cds start_codon stop_codon so:0000316 "
    "initial first internal terminal single",
    UTR: "utr five_prime_utr three_prime_utr 5utr 3utr 5'-utr 3'-utr 5'utr 3'utr",
    INTRON: "intron",
    TRANSCRIPT: "mrna transcript",
}
_ROLES = {name: role for role, names in _TYPES.items() for name in names.split()}
_STRANDS = {"+": "+", "-": "-", ".": UNSTRANDED, "?": UNSTRANDED}


def _tag(names: str) -> re.Pattern[str]:
    """Match `name=value`, `name value` or `name "value"` after a semicolon."""
    value = r'(?:""?([^";][^"]*)"|([^;"\s][^;"]*))'
    return re.compile(f"; *(?:{names})[ =]+{value}", re.IGNORECASE)


_PARENT = _tag("Parent")
_ID = _tag("ID")
_GENE_ID = _tag("gene_id")
_TRANSCRIPT_ID = _tag("transcript_id")
# What else holds a transcript together, best first: GFF2's group, JGI's name, the
# ID that the parts of a CDS share, the gene, and a bare word.
_OTHER_GROUPS = (
    _tag("Parent|Transcript|mRNA|CDS|Pseudogene|GenePrediction|Sequence"),
    re.compile(r'; *name +""?([^"]+)"()'),
    _ID,
    _GENE_ID,
    _tag("transcriptId|name|gene"),
    re.compile(r'^;(?!\.$)([^\s;="]+);?$()'),
)


class _Group:
    """The features of one transcript, as flat lists of starts and ends by role."""

    __slots__ = ("coding_ids", "edges", "in_trans", "source")

    def __init__(self, source: str, attributes: str) -> None:
        self.source = source
        self.edges: tuple[list[int], ...] = ([], [], [], [], [])
        self.coding_ids: list[str] = []
        self.in_trans = "trans-splicing" in attributes and "exception" in attributes

    def spans(self, role: int) -> list[Span]:
        edges = self.edges[role]
        return list(zip(edges[::2], edges[1::2], strict=True))


_Key = tuple[str, str, str, str]
"""Contig, strand, gene (GTF only, where transcript IDs may repeat) and transcript."""


def read_gff(rows: Iterable[Row], path: Path) -> GeneModels:
    """Build transcripts from exons or, failing those, from CDS and UTRs or introns."""
    models = GeneModels("GFF or GTF")
    groups = _group_features(rows, path, models)
    # WormBase's full files mix its curated genes with those of gene finders.
    wormbase = any(group.source == "WormBase" for group in groups.values())
    strands_used = Counter(
        (contig, gene, name)
        for (contig, _, gene, name), group in groups.items()
        if not group.edges[TRANSCRIPT] or group.edges[EXON] or group.edges[CODING]
    )
    for key in list(groups):
        group = groups.pop(key)
        contig, strand, gene, name = key
        if wormbase and not group.source.startswith("WormBase"):
            models.skipped["models from other sources than WormBase"] += 1
            continue
        mixed = strands_used[contig, gene, name] > 1
        for exons, coding in _isoforms(group):
            merged = merge_spans(exons)
            if len(merged) < len(exons) and _overlap(exons):
                models.mended["transcripts whose overlapping exons were joined"] += 1
            cds = (min(coding)[0], max(end for _, end in coding)) if coding else None
            # A name that is used again on the other strand is no sign of trouble if
            # a transcript line of its own covers this copy.
            suspect = group.in_trans or (mixed and not _covered(group, merged))
            models.transcripts.append(
                Transcript(
                    contig.strip(),
                    name,
                    BY_INTRON if suspect else strand,
                    tuple(merged),
                    cds,
                )
            )
    return models


def is_gff(fields: list[str]) -> bool:
    """Say whether a row has GFF's source and type where others have positions."""
    return _role(fields[2]) is not None or not any(
        column.strip()[:1].isdecimal() for column in fields[1:3]
    )


def _span(fields: list[str], path: Path, line: int) -> Span:
    """Return a feature's zero-based span."""
    try:
        start, end = int(fields[3]), int(fields[4])
    except ValueError:
        start = end = 0
    if not 0 < start <= end < 10**18:
        start = whole_number(fields[3], "start", path, line)
        end = whole_number(fields[4], "end", path, line)
        cause = f"the feature runs from {start} to {end}; GFF needs 1 <= start <= end"
        raise InputError(cause, path, line)
    return start - 1, end


def _group_features(
    rows: Iterable[Row], path: Path, models: GeneModels
) -> dict[_Key, _Group]:
    groups: dict[_Key, _Group] = {}
    for line, fields in rows:
        if len(fields) < 8:
            cause = f"has {len(fields)} columns, but GFF and GTF have 9"
            raise InputError(cause, path, line)
        role = _role(fields[2])
        if role is None:
            continue
        span = _span(fields, path, line)
        strand = _STRANDS.get(fields[6].strip())
        if strand is None:
            raise InputError(f"the strand {fields[6]!r} is not + - . or ?", path, line)
        # With a semicolon before the first tag too, the patterns search much faster.
        attributes = ";" + (fields[8] if len(fields) == 9 else " ".join(fields[8:]))
        gene, names = _owners(attributes, role)
        if not names and role != TRANSCRIPT:
            kind = "intron" if role == INTRON else "exon, CDS or UTR"
            models.skipped[f"{kind} features that belong to no transcript"] += 1
        for name in names:
            key = (fields[0], strand, gene, name)
            group = groups.get(key)
            if group is None:
                group = groups[key] = _Group(fields[1], attributes)
            group.edges[role].extend(span)
            if role == CODING and not group.edges[EXON]:
                group.coding_ids.append("" if gene else _value(_ID, attributes))
    return groups


@lru_cache(maxsize=1024)
def _role(feature_type: str) -> int | None:
    return _ROLES.get(feature_type.strip().lower())


def _value(pattern: re.Pattern[str], attributes: str) -> str:
    match = pattern.search(attributes)
    return (match[1] or match[2]).strip() if match else ""


def _owners(attributes: str, role: int) -> tuple[str, list[str]]:
    """Return the gene (in GTF) and the transcripts that a feature belongs to."""
    tag = _ID if role == TRANSCRIPT else _PARENT
    if "=" in attributes and (names := _value(tag, attributes)):
        if "," not in names:
            return "", [names]
        return "", [name for name in map(str.strip, names.split(",")) if name]
    if name := _value(_TRANSCRIPT_ID, attributes):
        return _value(_GENE_ID, attributes), [name]
    if role != INTRON:
        for pattern in _OTHER_GROUPS:
            if name := _value(pattern, attributes):
                return "", [name]
    return "", []


def _isoforms(group: _Group) -> Iterator[tuple[list[Span], list[Span]]]:
    """Yield the exons and coding parts of each transcript that goes by one name."""
    exons, coding = group.spans(EXON), group.spans(CODING)
    if not exons and len(set(group.coding_ids)) > 1:
        # Several proteins straight under one gene overlap, and differ in their IDs.
        proteins: dict[str, list[Span]] = {}
        for name, span in zip(group.coding_ids, coding, strict=True):
            proteins.setdefault(name, []).append(span)
        spliced = any(len(parts) > 1 for name, parts in proteins.items() if name)
        if spliced and _overlap([span for span in coding if span[1] - span[0] > 3]):
            yield from ((merge_spans(parts), parts) for parts in proteins.values())
            return
    if exons:
        # A file cut to a region may have lost an exon and kept its coding part.
        first, last = min(exons)[0], max(end for _, end in exons)
        exons += [span for span in coding if span[1] <= first or span[0] >= last]
    exons = exons or merge_spans(coding + group.spans(UTR)) or _between_introns(group)
    loci = (
        merge_spans(group.spans(TRANSCRIPT)) if len(group.edges[TRANSCRIPT]) > 2 else []
    )
    if len(loci) > 1:
        # One ID on copies of a gene: the space between them is not an intron.
        cuts = [0, *(start for start, _ in loci[1:]), 2**63]
        for low, high in pairwise(cuts):
            if inside := [span for span in exons if low <= span[0] < high]:
                yield inside, [span for span in coding if low <= span[0] < high]
    elif exons:
        yield exons, coding


def _between_introns(group: _Group) -> list[Span]:
    """Return what the introns leave of a transcript that lists nothing else."""
    if not group.edges[INTRON] or not group.edges[TRANSCRIPT]:
        return []
    first, last = group.spans(TRANSCRIPT)[0]
    edges = [
        first,
        *(x for span in merge_spans(group.spans(INTRON)) for x in span),
        last,
    ]
    return [(s, e) for s, e in zip(edges[::2], edges[1::2], strict=True) if s < e]


def _overlap(spans: list[Span]) -> bool:
    distinct = set(spans)
    return len(merge_spans(distinct, min_gap=0)) < len(distinct)


def _covered(group: _Group, exons: list[Span]) -> bool:
    return (exons[0][0], exons[-1][1]) in group.spans(TRANSCRIPT)

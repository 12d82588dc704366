"""Make transcripts of the GFF features that go by one name."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from struct import Struct

from splicecombo.core.regions import merge_spans
from splicecombo.core.transcripts import Span
from splicecombo.formats.annotations.gene_models import Coding

EXON, CODING, CODON, UTR, INTRON, MATCH_PART, MATCH, TRANSCRIPT, GENE = range(9)

Feature = tuple[int, int, int, int, int, int]
"""Start, end, role, phase, line and, for a CDS, the hash of its ID (0 for none)."""
_PACKING = Struct("6q")
pack = _PACKING.pack


class Group:
    """The features that name one parent."""

    __slots__ = (
        "aligned",
        "doubtful",
        "epoch",
        "has_exons",
        "packed",
        "seams",
        "source",
    )

    def __init__(self, source: str, attributes: str, epoch: int) -> None:
        self.source, self.epoch, self.has_exons = source, epoch, False
        self.packed = bytearray()
        """Millions of tuples would take much memory, and keep the collector busy."""
        self.seams: tuple[int, ...] = ()
        """The lines at which the name comes back after a break."""
        self.aligned = "Target=" in attributes or source.startswith("exonerate")
        self.doubtful = "trans-splicing" in attributes and "exception" in attributes

    @property
    def features(self) -> list[Feature]:
        return list(_PACKING.iter_unpack(self.packed))


def transcripts_of(
    group: Group, heads: list[Feature], on_both_strands: bool, mended: Counter[str]
) -> Iterator[tuple[Sequence[Span], Sequence[Coding], bool]]:
    """Yield the exons and coding parts of each transcript, and whether it is doubtful.

    `heads` are the transcript or gene rows of that name. A transcript that lies in
    one is sure; otherwise any sign that the name was used twice makes it doubtful.
    """
    if len(heads) > 1:
        heads = [head for head in heads if head[2] == TRANSCRIPT] or heads
    for features, head in _copies(group, heads):
        given = [(f[0], f[1]) for f in features if f[2] == EXON]
        others = [f for f in features if f[2] != EXON]
        roles = [feature[2] for feature in others]
        if not (given or CODING in roles or UTR in roles):
            role = MATCH_PART if MATCH_PART in roles else MATCH
            given = [f[:2] for f in others if f[2] == role] or _between(others, head)
            if not given:
                continue
        exons = merge_spans(given)
        if len(exons) < len(given) and _overlap(given):
            mended["transcripts whose overlapping exons were joined"] += 1
        utrs = [f[:2] for f in others if f[2] == UTR] if UTR in roles else []
        reused = on_both_strands or bool(group.seams) or roles.count(CODON) > 2
        for coding in _proteins(others, bool(given)):
            spans = [(start, end) for start, end, _ in coding] + utrs
            whole = _completed(exons, spans) if exons else merge_spans(spans)
            sure = head and head[0] <= whole[0][0] and whole[-1][1] <= head[1]
            yield tuple(whole), tuple(coding), group.doubtful or (reused and not sure)


def _copies(
    group: Group, heads: list[Feature]
) -> Iterator[tuple[list[Feature], Feature | None]]:
    """Part the genes that joined runs gave one name; yield each with its own row."""
    features = group.features
    if len(heads) > 1:
        # A program writes a transcript's row and then its parts.
        blocks = _split(features, 4, [head[4] for head in heads])
        if -1 not in blocks and all(
            heads[i][0] < feature[1] and feature[0] < heads[i][1]
            for i, block in blocks.items()
            for feature in block
            if feature[2] != UTR
        ):
            yield from ((block, heads[i]) for i, block in blocks.items())
            return
        # The file was sorted since, so only positions tell the copies apart.
        loci = merge_spans(head[:2] for head in heads)
        rows = {head[:2]: head for head in heads}
        for i, block in _split(features, 0, [low for low, _ in loci[1:]]).items():
            yield block, rows.get(loci[i + 1])
    elif group.seams and not heads and _repeats(features):
        copy: list[Feature] = []
        for run in _split(features, 4, list(group.seams)).values():
            if _repeats(copy + run) and copy:
                yield copy, None
                copy = []
            copy += run
        yield copy, None
    else:
        yield features, heads[0] if heads else None


def _split(
    features: list[Feature], item: int, cuts: list[int]
) -> dict[int, list[Feature]]:
    """Sort features by the last cut at or before their start or line (-1 for none)."""
    blocks = defaultdict(list)
    for feature in features:
        blocks[bisect(cuts, feature[item]) - 1].append(feature)
    return blocks


def _repeats(features: list[Feature]) -> bool:
    """Say whether two exons, or else two coding parts, cover the same base."""
    role = min(feature[2] for feature in features)
    spans = sorted(feature[:2] for feature in features if feature[2] == role)
    return any(left[1] > right[0] for left, right in pairwise(spans))


def _proteins(features: list[Feature], has_exons: bool) -> list[list[Coding]]:
    """Return the coding parts of each protein: one list, as a rule."""
    if not has_exons:
        # Several proteins straight under one gene overlap, and differ in their IDs.
        by_id = defaultdict(list)
        for start, end, role, phase, _, name in features:
            if role == CODING:
                by_id[name].append((start, end, phase))
        if (
            len(by_id) > 1
            and any(len(protein) > 1 for name, protein in by_id.items() if name)
            and _overlap([part[:2] for parts in by_id.values() for part in parts])
        ):
            return list(map(sorted, by_id.values()))
    return [sorted([(f[0], f[1], f[3]) for f in features if CODING <= f[2] <= CODON])]


def _completed(exons: list[Span], parts: list[Span]) -> list[Span]:
    """Add the coding and untranslated parts that no exon row covers."""
    first, last = exons[0][0], exons[-1][1]
    extra = []
    for start, end in set(parts).difference(exons):
        index = bisect(exons, (end, 0))
        if not index or exons[index - 1][1] <= start:
            extra.append((start, end))
            continue
        if start < first:
            extra.append((start, first))
        if end > last:
            extra.append((last, end))
    return merge_spans(exons + extra) if extra else exons


def _between(features: list[Feature], head: Feature | None) -> list[Span]:
    """Return what the introns leave of a transcript that lists nothing else."""
    introns = merge_spans(f[:2] for f in features if f[2] == INTRON)
    if not (head and introns):
        return []
    edges = [head[0], *(edge for intron in introns for edge in intron), head[1]]
    return [(s, e) for s, e in zip(edges[::2], edges[1::2], strict=True) if s < e]


def _overlap(spans: list[Span]) -> bool:
    distinct = set(spans)
    return len(merge_spans(distinct, min_gap=0)) < len(distinct)

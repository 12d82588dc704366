"""Read the rows of GFF3, GTF and GFF2, and find the transcript that each belongs to.

Features are grouped by contig, strand and the parent that they name, whatever its
type and wherever its line is, so no hierarchy is built.
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

from splicecombo.core.errors import InputError
from splicecombo.formats.annotations.gene_models import (
    STRANDS,
    UNSTRANDED,
    GeneModel,
    GeneModels,
    JunctionRow,
)
from splicecombo.formats.annotations.gff_groups import (
    CODING,
    CODON,
    EXON,
    GENE,
    INTRON,
    MATCH,
    MATCH_PART,
    TRANSCRIPT,
    UTR,
    Feature,
    Group,
    pack,
    transcripts_of,
)
from splicecombo.formats.input import whole_number

_TYPES = {
    EXON: r"(coding_|noncoding_|pseudogenic_)?exon|so:0000147",
    CODING: r"cds|so:0000316|e(init|term|sngl)|initial|first|internal|terminal|single",
    CODON: r"(start|stop)_codon",
    UTR: r"(five_prime_|three_prime_|[53]'?[-_]?)?utr[53]?",
    INTRON: r"intron|so:0000188",
    MATCH: r"(cdna|est|nucleotide_to_protein|protein|expressed_sequence)_match",
    MATCH_PART: r"match_part",
    TRANSCRIPT: r".*(rna|transcript|gene_segment)",
    GENE: r".*gene",
}
_PHASES = {"1": 1, "2": 2}
_MAX_LONE_EXONS = 0.05
_BIN_BITS = 16
_WORMBASE = ("WormBase", "Coding_transcript", "curated")
# WormBase's full files hold gene finders' models, retired genes and alignments too.
_BESIDE_WORMBASE = re.compile(
    "history|genefinder|twinscan|jigsaw|mgene|msplicer|genemarkhmm|rnaseq|bla[ts]", re.I
)


def _tag(names: str) -> re.Pattern[str]:
    """Match `name=value`, `name value` or `name "value"` after a semicolon."""
    value = r'(?:""?([^";][^"]*)"|([^;"\s][^;"]*))'
    return re.compile(f"; *(?:{names})[ =]+{value}", re.IGNORECASE)


_PARENT, _ID = _tag("Parent"), _tag("ID")
_GENE_ID, _TRANSCRIPT_ID = _tag("gene_id"), _tag("transcript_id")
_SYMBOL, _NAME = _tag("gene_name|gene_symbol|gene"), _tag("Name")
_HINT_SOURCE, _READS = _tag("src"), _tag("mult|read_count")
# Other ways to name a transcript: GFF2's group, JGI's name, and a bare word.
_GROUPS = (
    _tag("Parent|Transcript|mRNA|CDS|Pseudogene|GenePrediction|Sequence"),
    re.compile(r'; *name +""?([^"]+)"()'),
    re.compile(r'^;(?!\.;)([^\s;="]+);()'),
)
# What may still hold features together if they name no transcript and lie in none.
_SHARED = (_ID, _tag("transcriptId"), _GENE_ID, _tag("locus_tag"), _tag("name|gene"))

_Key = tuple[str, str, str, str]
"""Contig, strand, gene (GTF only, where transcript IDs may repeat) and transcript."""


def is_gff(fields: list[str]) -> bool:
    """Say whether a row has GFF's source and type where others have positions."""
    return _role(fields[2]) is not None or not any(
        column.strip()[:1].isdecimal() for column in fields[1:3]
    )


def shapes_exons(feature_type: str) -> bool:
    """Say whether an intron may depend on a feature of this type."""
    return _role(feature_type) in (EXON, CODING, UTR, MATCH, MATCH_PART)


class GffReader:
    """Takes a file's GFF rows in order, then gives their gene models."""

    def __init__(self, path: Path, found: GeneModels) -> None:
        self._path, self._found = path, found
        self.epoch = 0
        """Goes up wherever one program's run may end and another begin."""
        self._last: tuple[str, str, str, list[Group]] = ("\n", "", "", [])
        self._groups: dict[_Key, Group] = {}
        self._heads: dict[_Key, list[Feature]] = defaultdict(list)
        """Gene and transcript rows; their last item is the hash of their source."""
        self._symbols: dict[_Key, str] = {}
        """The gene that the rows of a gene or a transcript name."""
        self._parents: dict[_Key, str] = {}
        self._orphans: list[tuple[str, str, str, str, Feature]] = []
        self._introns: list[JunctionRow] = []
        self._faults: list[tuple[_Key, int, InputError]] = []

    def add(self, line: int, fields: list[str]) -> JunctionRow | None:
        """Take a row of 8 columns or more; return it if it is an intron hint."""
        role = _role(fields[2])
        if role is None:
            return None
        # With semicolons round every tag, the patterns search much faster.
        attributes = f";{fields[8] if len(fields) == 9 else ' '.join(fields[8:])};"
        contig = fields[0]
        try:
            # A start of 0, from cutting out a region, can only mean the first base.
            start, end = (int(fields[3]) or 1) - 1, int(fields[4])
            strand = STRANDS.get(fields[6]) or STRANDS[fields[6].strip()]
        except (ValueError, KeyError):
            start = end = 0
        if not 0 <= start < end < 10**18:
            fault = _fault(fields, self._path, line)
            _, gene, names = _owners(attributes, role)
            self._faults += [
                ((contig, "", gene, n), role, fault) for n in names or [""]
            ]
            return None
        if role >= TRANSCRIPT:
            self.epoch += 1
            _, gene, names = _owners(attributes, role)
            name = names[0] if names else f"{fields[2].strip()}{line}"
            head = (start, end, role, 0, line, hash(fields[1]))
            self._heads[contig, strand, gene, name].append(head)
            self._note_gene((contig, strand, gene, name), attributes, role)
            return None
        # Most rows name the same parent as the last, in the same words.
        words, on_contig, on_strand, groups = self._last
        if (
            words not in attributes
            or contig != on_contig
            or strand != on_strand
            or role == MATCH
        ):
            words, gene, names = _owners(attributes, role)
            keys = [(contig, strand, gene, name) for name in names]
            groups = [self._group(key, fields[1], attributes) for key in keys]
            self._last = words, contig, strand, groups
        phase = _PHASES.get(fields[7].strip(), 0) if role == CODING else 0
        for group in groups:
            if group.epoch != self.epoch:
                group.epoch = self.epoch
                group.seams += (line,)
            label = 0
            if role == EXON:
                group.has_exons = True
            elif role == CODING and not group.has_exons and "ID=" in attributes:
                label = hash(_value(_ID, attributes))
            group.packed += pack(start, end, role, phase, line, label)
        if groups:
            return None
        unstated = "P" if "ProtHint" in fields[1] else "E" * (";mult=" in attributes)
        hint = _value(_HINT_SOURCE, attributes) or unstated
        if role == INTRON:
            reads = _reads(hint, _value(_READS, attributes), fields[5].strip())
            row = JunctionRow(line, contig.strip(), start, end, strand, reads)
            if hint:
                self._found.formats.add("intron hints")
                return row
            self._introns.append(row)
        elif not hint:
            feature = (start, end, role, phase, line, hash(_value(_ID, attributes)))
            self._orphans.append((contig, strand, fields[1], attributes, feature))
        return None

    def finish(self) -> Iterator[JunctionRow]:
        """Add the gene models to what was found, and yield any introns that are left.

        Beside gene models, `match_part` rows and introns that are no hints are the
        evidence that the annotators weighed, and are not read.
        """
        found, groups = self._found, self._groups
        self._place_orphans()
        self._judge_faults()
        wormbase = any(group.source in _WORMBASE for group in groups.values())
        uses = Counter((contig, gene, name) for contig, _, gene, name in groups)
        genes: list[GeneModel] = []
        matches: list[GeneModel] = []
        evidence: list[GeneModel] = []
        for key in list(groups):
            group = groups.pop(key)
            contig, strand, gene, name = key
            if wormbase and (
                _BESIDE_WORMBASE.search(group.source)
                or (name.startswith("CDS:") and not group.source.startswith(_WORMBASE))
            ):
                found.skipped["gene finders' models beside those of WormBase"] += 1
                continue
            heads = self._heads.get(key) or self._heads.get((contig, strand, "", name))
            role = EXON if group.has_exons else min(f[2] for f in group.features)
            if role == INTRON and not heads:
                self._introns += [
                    JunctionRow(line, contig.strip(), start, end, strand, None)
                    for start, end, _, _, line, _ in group.features
                ]
                continue
            # RefSeq's alignments are those of the transcripts that it annotates.
            aside = role == MATCH_PART or (role == MATCH and group.source == "RefSeq")
            models = evidence if aside else matches if role == MATCH else genes
            symbol = self._gene_of(key)
            twice = uses[contig, gene, name] > 1
            for exons, coding, doubtful in transcripts_of(
                group, heads or [], twice, found.mended
            ):
                # An aligner may give the strand of the read, and not of the gene.
                sign = UNSTRANDED if group.aligned and not coding else strand
                models.append(
                    GeneModel(
                        contig.strip(), name, sign, exons, coding, doubtful, symbol
                    )
                )
        if genes or matches or evidence or self._introns:
            found.formats.add("GFF or GTF")
        found.models += genes + matches
        if not genes:
            found.models += evidence
            yield from self._introns
        elif unread := len(evidence) + len(self._introns):
            found.skipped["alignments and lone introns beside gene models"] += unread

    def _note_gene(self, key: _Key, attributes: str, role: int) -> None:
        symbol = _value(_SYMBOL, attributes)
        if role == GENE:
            symbol = symbol or _value(_NAME, attributes) or key[3]
        elif role == TRANSCRIPT and not symbol:
            self._parents[key] = _value(_PARENT, attributes).split(",")[0]
        if symbol:
            self._symbols[key] = symbol

    def _gene_of(self, key: _Key) -> str:
        """Return a transcript's gene by its symbol, or else by its ID."""
        contig, strand, gene, _ = key
        parent = self._parents.get(key, "")
        inherited = self._symbols.get((contig, strand, "", parent))
        symbol = self._symbols.get(key) or inherited or gene or parent
        return sys.intern(" ".join(unquote(symbol).split()))

    def _place_orphans(self) -> None:
        """Give a feature without a parent to the gene or transcript round it."""
        if not self._orphans:
            return
        bins = defaultdict(list)
        for key, heads in self._heads.items():
            for start, end, role, _, line, origin in heads:
                for bin_ in range(
                    start >> _BIN_BITS, (min(end, 2**31) >> _BIN_BITS) + 1
                ):
                    bins[*key[:2], origin, bin_].append((start, end, role, line, key))
        named = {
            key: [f[:2] for f in group.features if f[2] == EXON]
            for key, group in self._groups.items()
        }
        left = []
        for orphan in sorted(self._orphans, key=lambda orphan: orphan[4][2]):
            contig, strand, source, attributes, feature = orphan
            start, end, role, _, line, _ = feature
            # A transcript before a gene; the last before it, or else the first after.
            around = [
                (kind, at > line, abs(at - line), key)
                for low, high, kind, at, key in bins[
                    contig, strand, hash(source), start >> _BIN_BITS
                ]
                if low <= start and end <= high and role < INTRON
            ]
            owner = min(around)[3] if around else None
            exons = named.get(owner, []) if owner else []
            if owner and exons and role != EXON:
                # A CDS that fits none of the exons is a gene within the gene.
                exons = [f[:2] for f in self._groups[owner].features if f[2] == EXON]
                owner = (
                    owner if any(s <= start and end <= e for s, e in exons) else None
                )
            if owner is None:
                left.append((orphan, [_value(tag, attributes) for tag in _SHARED]))
            elif role == EXON and any(s < end and start < e for s, e in exons):
                self._found.skipped["exons that belong to no transcript"] += 1
            else:
                self._adopt(owner, source, attributes, feature)
        shared = Counter((o[0], *tag) for o, tags in left for tag in enumerate(tags))
        lone = []
        for (contig, strand, source, attributes, feature), tags in left:
            common = [t for i, t in enumerate(tags) if t and shared[contig, i, t] > 1]
            if common or feature[2] not in (EXON, CODON, UTR):
                name = next(filter(None, common + tags), f"line{feature[4]}")
                group = self._adopt(
                    (contig, strand, "", name), source, attributes, feature
                )
                if name != tags[0]:
                    group.doubtful = True
                    group.seams += (feature[4],) if feature[2] == EXON else ()
            elif feature[2] == EXON:
                lone.append(feature[4])
        total = sum(f[2] == EXON for g in self._groups.values() for f in g.features)
        if len(lone) > max(1, _MAX_LONE_EXONS * total):
            cause = (
                f"{len(lone):,} exons, such as this one, have no Parent or "
                "transcript_id and lie in no transcript, so their introns are unknown"
            )
            raise InputError(cause, self._path, lone[0])
        self._found.skipped["exons that belong to no transcript"] += len(lone)

    def _group(self, key: _Key, source: str, attributes: str) -> Group:
        if key not in self._groups:
            self.epoch += 1
            self._groups[key] = Group(source, attributes, self.epoch)
            if key not in self._symbols:
                self._note_gene(key, attributes, EXON)
        return self._groups[key]

    def _adopt(
        self, key: _Key, source: str, attributes: str, feature: Feature
    ) -> Group:
        group = self._group(key, source, attributes)
        group.packed += pack(*feature)
        return group

    def _judge_faults(self) -> None:
        """Skip a malformed row, unless it bounds an intron."""
        faults = Counter((key, role) for key, role, _ in self._faults)
        for key, role, fault in self._faults:
            contig, _, gene, name = key
            keys = [(contig, strand, gene, name) for strand in "+-."]
            groups = [self._groups[key] for key in keys if key in self._groups]
            roles = [feature[2] for group in groups for feature in group.features]
            if role in (EXON, MATCH, MATCH_PART):
                needed = not name or role in roles or faults[key, role] > 1
            elif role in (CODING, UTR):
                others = CODING in roles or UTR in roles or faults[key, role] > 1
                needed = EXON not in roles and (others or not name)
            else:
                needed = role == INTRON and not {EXON, CODING} & {*roles}
            if needed:
                raise fault
            self._found.skipped["malformed rows that no intron depends on"] += 1
            for group in groups if role == CODING else ():
                # Without one of its parts, the reading frame is lost.
                kept = [f for f in group.features if f[2] not in (CODING, CODON)]
                if kept:
                    group.packed = bytearray().join(pack(*f) for f in kept)


@lru_cache(maxsize=1024)
def _role(feature_type: str) -> int | None:
    name = feature_type.strip().lower()
    return next((r for r, types in _TYPES.items() if re.fullmatch(types, name)), None)


def _value(pattern: re.Pattern[str], attributes: str) -> str:
    match = pattern.search(attributes)
    return (match[1] or match[2]).strip() if match else ""


def _owners(attributes: str, role: int) -> tuple[str, str, list[str]]:
    """Return the gene (in GTF) and the transcripts that a feature belongs to.

    Before them come the words that settle this, or else a newline.
    """
    tag = _ID if role >= MATCH else _PARENT
    if "=" in attributes and (match := tag.search(attributes)):
        names = map(str.strip, (match[2] or match[1]).split(","))
        return match[0] + ";", "", [name for name in names if name]
    if match := _TRANSCRIPT_ID.search(attributes):
        words = attributes[: match.end() + 1]
        name = (match[1] or match[2]).strip()
        return (
            words if "gene_id" in words else "\n",
            _value(_GENE_ID, attributes),
            [name],
        )
    if role != INTRON:
        for pattern in _GROUPS[::-1] if role >= TRANSCRIPT else _GROUPS:
            if name := _value(pattern, attributes):
                return "\n", "", [name]
    return "\n", "", []


def _reads(hint: str, stated: str, score: str) -> int | None:
    """Return an intron row's reads; hints from proteins or curators have none."""
    if hint in ("P", "M", "C"):
        return None
    whole = re.fullmatch(r"(\d{1,18})(\.0*)?", stated or score)
    return (int(whole[1]) if whole else 0) or (1 if hint else None)


def _fault(fields: list[str], path: Path, line: int) -> InputError:
    try:
        start = whole_number(fields[3], "start", path, line)
        end = whole_number(fields[4], "end", path, line)
    except InputError as error:
        return error
    cause = f"the feature runs from {start} to {end}; GFF needs 1 <= start <= end"
    if start <= end > 0:
        cause = f"the strand {fields[6]!r} is not + - . or ?"
    return InputError(cause, path, line)

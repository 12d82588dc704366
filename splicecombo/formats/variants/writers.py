"""Write variant scores: into the VCF or BCF, as a table, or for VEP's plugin."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain, groupby, islice
from operator import itemgetter
from pathlib import Path
from struct import Struct
from urllib.parse import quote

from splicecombo.core.errors import InputError
from splicecombo.formats.bgzip import MAX_TBI_LENGTH, write_index
from splicecombo.formats.output import (
    BGZIP_ENDINGS,
    COMPRESSED_ENDINGS,
    is_stream,
    open_by_ending,
    write_table,
)
from splicecombo.formats.variants import vcf
from splicecombo.formats.variants.scores import EFFECTS, SCALE, Allele, Effect, Result
from splicecombo.formats.variants.store import Store

FORMATS = ("vcf", "bcf", "tsv", "vep")
HEADINGS = (
    *Allele._fields,
    *("gene", "strand", "score", "effect", "skipped"),
    *(name + part for name in EFFECTS for part in ("", "_pos", "_ref", "_alt")),
)

_TEN_FIELDS = "ALLELE|SYMBOL|DS_AG|DS_AL|DS_DG|DS_DL|DP_AG|DP_AL|DP_DG|DP_DL"
_USAGES = "ALLELE|SYMBOL|AG_REF|AG_ALT|AL_REF|AL_ALT|DG_REF|DG_ALT|DL_REF|DL_ALT"
_BLOCK_BYTES = 1 << 16
_ENDINGS = {".bcf": "bcf", ".tsv": "tsv", ".txt": "tsv", ".tab": "tsv"}
_DECIMALS = [f"{n / SCALE:.3f}" for n in range(SCALE + 1)]
_EFFECT = Struct(f"={len(Effect._fields)}i")
_RESERVED = re.compile(r"[%,;=|\s]")


def choose_format(path: Path, format: str | None) -> str:
    """Return the format that is asked for, or else the one that the name implies."""
    plain = path.with_suffix("") if path.suffix.lower() in COMPRESSED_ENDINGS else path
    if plain.suffix.lower() in (".png", ".pdf", ".svg"):
        raise InputError("names a picture, which is what --plot is for", path)
    if plain.suffix.lower() == ".csv":
        raise InputError("the table is separated by tabs; name it .tsv", path)
    format = format or _ENDINGS.get(plain.suffix.lower(), "vcf")
    if format not in FORMATS:
        raise InputError(f"the format {format!r} is none of {', '.join(FORMATS)}")
    if format == "bcf" and plain != path:
        raise InputError("BCF is compressed already; name it .bcf", path)
    return format


def index_of(path: Path, format: str, longest: int = 0) -> Path | None:
    """Return the index that goes with an output, if one does."""
    if format != "vep" or path.suffix.lower() not in BGZIP_ENDINGS or is_stream(path):
        return None
    return Path(f"{path}{'.csi' if longest > MAX_TBI_LENGTH else '.tbi'}")


def write_vcf(
    path: Path, source: vcf.Source, store: Store, made_by: str, as_bcf: bool
) -> None:
    """Copy the file with the scores in its INFO. `made_by` goes into the header."""
    declared = _declarations(made_by)
    alleles = (list(group) for _, group in groupby(store.results(), itemgetter(0)))

    def infos(alts: list[bytes]) -> Mapping[str, list[str]]:
        results = list(islice(alleles, len(alts)))
        if len(results) < len(alts):
            raise InputError("has changed since it was scored", source.name)
        return _info_fields(alts, results)

    if as_bcf and source.is_bcf:
        vcf.annotate_bcf(source, declared, infos, path)
        return
    text = path.with_name(f"{path.name}.vcf") if as_bcf else path
    _write_lines(text, vcf.annotate_text(source, declared, infos))
    if as_bcf:
        vcf.text_to_bcf(text, path, source.name)


def write_vep(path: Path, index: Path | None, store: Store, made_by: str) -> None:
    """Write a sorted line for each allele and gene, with only `SpliceAI=` in INFO."""
    about = f"{made_by}, not SpliceAI. Format: {_TEN_FIELDS}"
    header = [_declaration("SpliceAI", ".", "String", about)]
    header += [f"##contig=<ID={name}>" for name in store.contigs]
    lines = (
        f"{contig}\t{pos}\t.\t{ref.upper()}\t{alt.upper()}\t.\t.\tSpliceAI="
        f"{alt.upper()}|{_symbol(*result[1:3])}|{_as_text(result.effects)[0]}"
        for (contig, pos, _, ref, alt), result in store.rows(by_position=True)
        if not result.skipped
    )
    head = [vcf.FILE_FORMAT.decode(), *header, vcf.COLUMNS.decode()]
    _write_lines(path, (f"{line}\n".encode() for line in chain(head, lines)))
    if index:
        write_index(path, index, {"preset": "vcf"})


def write_tsv(path: Path, store: Store) -> None:
    write_table(path, chain([HEADINGS], table_rows(store)), spreadsheet=True)


def table_rows(store: Store) -> Iterator[list]:
    """Yield a value for each of `HEADINGS`, with None where there is none."""
    for allele, (_, gene, strand, skipped, effects) in store.rows():
        row: list = [*allele, gene or None, strand or None]
        if skipped:
            yield [*row, None, None, skipped] + [None] * (4 * len(EFFECTS))
            continue
        values: list = []
        for score, distance, ref, alt in _EFFECT.iter_unpack(effects):
            place = (allele.pos + distance, ref / SCALE, alt / SCALE)
            values += (score / SCALE, *place) if score else (0.0, None, None, None)
        top = max(scores := values[::4])
        yield [*row, top, EFFECTS[scores.index(top)] if top else None, None, *values]


def _write_lines(path: Path, lines: Iterable[bytes]) -> None:
    with open_by_ending(path) as stream:
        held = bytearray()
        for line in lines:
            held += line
            if len(held) >= _BLOCK_BYTES:
                stream.write(bytes(held))
                held.clear()
        stream.write(bytes(held))


def _declarations(made_by: str) -> dict[str, str]:
    fields = {
        "SC": (
            ".",
            "String",
            f"{made_by}: scores (DS) and positions (DP) of acceptor gain (AG) and loss "
            f"(AL), and of donor gain (DG) and loss (DL). Format: {_TEN_FIELDS}",
        ),
        "SC_USAGE": (".", "String", f"Usage of the sites in SC. Format: {_USAGES}"),
        "SC_MAX": ("A", "Float", "The allele's highest score in SC"),
        "SC_SKIP": ("A", "String", "Why the allele has no score in SC"),
    }
    return {key: _declaration(key, *parts) for key, parts in fields.items()}


def _declaration(key: str, number: str, kind: str, about: str) -> str:
    about = re.sub(r'["\\\s]', " ", about)
    return f'##INFO=<ID={key},Number={number},Type={kind},Description="{about}">'


def _info_fields(
    alts: list[bytes], results: list[list[Result]]
) -> dict[str, list[str]]:
    scores, usages, tops, reasons = [], [], [], []
    for alt, genes in zip(alts, results, strict=True):
        top, skipped = 0, genes[0].skipped
        for _, gene, strand, _, effects in () if skipped else genes:
            name = f"{alt.decode()}|{_symbol(gene, strand)}|"
            score, usage, highest = _as_text(effects)
            scores.append(name + score)
            usages.append(name + usage)
            top = max(top, highest)
        tops.append("." if skipped else _DECIMALS[top])
        reasons.append(skipped or ".")
    fields = {"SC": scores, "SC_USAGE": usages, "SC_MAX": tops} if scores else {}
    if reasons.count(".") < len(reasons):
        fields["SC_SKIP"] = reasons
    return fields


@lru_cache(maxsize=1024)
def _symbol(gene: str, strand: str) -> str:
    return _RESERVED.sub(lambda match: quote(match[0]), gene or strand)


@lru_cache(maxsize=1024)
def _as_text(effects: bytes) -> tuple[str, str, int]:
    """Return the last eight fields of SC and of SC_USAGE, and the highest score."""
    scores, distances, usages, top = [], [], [], 0
    for score, distance, ref, alt in _EFFECT.iter_unpack(effects):
        scores.append(_DECIMALS[score])
        distances.append(str(distance))
        usages.append(f"{_DECIMALS[ref]}|{_DECIMALS[alt]}" if score else ".|.")
        top = max(top, score)
    return "|".join(scores + distances), "|".join(usages), top

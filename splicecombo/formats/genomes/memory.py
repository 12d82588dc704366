"""Take sequences that are already in memory, under the same checks as a file."""

import io
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from splicecombo.core.dna import Contig, encode
from splicecombo.core.errors import InputError
from splicecombo.formats.genomes.reader import UNNAMED, checked, parse_genome


def as_contigs(source: Any) -> Iterator[Contig]:
    """Yield the sequences of text, a Seq, a SeqRecord, or a collection of those.

    Text, as str or bytes, is what a genome file would hold: bare bases, FASTA,
    GenBank or EMBL. A mapping's keys name its sequences; bare bases are otherwise
    named `sequence`. Raises InputError where `read_genome` would.
    """
    return checked(_contigs(source), None)


def _contigs(source: Any) -> Iterator[Contig]:
    from Bio.Seq import MutableSeq, Seq, UndefinedSequenceError
    from Bio.SeqRecord import SeqRecord

    if isinstance(source, Mapping):
        for name, value in source.items():
            yield _named(str(name), value)
    elif isinstance(source, SeqRecord):
        name = UNNAMED if source.id in (None, "", "<unknown id>") else str(source.id)
        if "protein" in str(source.annotations.get("molecule_type")):
            raise InputError(f"record {name!r} is a protein, not DNA")
        yield _named(name, source.seq or "")
    elif isinstance(source, str | bytes | bytearray | Seq | MutableSeq):
        try:
            text = source.encode() if isinstance(source, str) else bytes(source)
        except UndefinedSequenceError as error:
            raise InputError("a record has a length but no bases") from error
        if text.strip():
            yield from parse_genome(io.BufferedReader(io.BytesIO(text)), None)
    elif isinstance(source, Iterable):
        for item in source:
            yield from _contigs(item)
    else:
        raise InputError(f"a sequence cannot be of type {type(source).__name__}")


def _named(name: str, value: Any) -> Contig:
    if not name.split():
        raise InputError("a sequence has no name")
    try:
        found = list(_contigs(value))
    except InputError as error:
        raise InputError(f"{name!r}: {error}") from error
    if len(found) > 1:
        raise InputError(f"{name!r} holds {len(found)} sequences, but can name one")
    return Contig(name.split()[0], found[0].codes if found else encode(""))

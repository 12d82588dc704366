"""Stream a genome, whatever its format."""

import io
import logging
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from splicecombo.core.dna import Contig
from splicecombo.core.errors import InputError
from splicecombo.formats.genomes.fasta import blocks, read_bare, read_fasta
from splicecombo.formats.input import kind_of, open_input, wrong_kind

log = logging.getLogger(__name__)

UNNAMED = "sequence"
_WANTED = "a genome (FASTA, 2bit, GenBank, EMBL, or GFF3 with a ##FASTA section)"
_FEATURE_OR_COMMENT = re.compile(rb"(?m)^(?:#|[^>\t\n]*+\t *\S).*")


def read_genome(path: Path) -> Iterator[Contig]:
    """Yield each sequence of a file, holding one at a time.

    The file may be compressed. Records without bases are passed over. Raises
    InputError for another kind of file, a repeated name or no sequence at all.
    """
    with open_input(path) as stream:
        yield from checked(parse_genome(stream, path), path)


def parse_genome(stream: io.BufferedReader, path: Path | None) -> Iterator[Contig]:
    """Yield a stream's records, telling the format from the content."""
    kind = kind_of(stream)
    if kind == "fasta":
        return read_fasta(blocks(stream, path), path)
    if kind == "text":
        return read_bare(stream, path, UNNAMED)
    if kind == "table":
        return read_fasta(_fasta_sections(stream, path), path)
    if kind == "2bit":
        return _read_2bit(path)
    if kind in ("genbank", "embl"):
        from splicecombo.formats.annotations.flat_files import read_sequences

        return read_sequences(stream, path, kind)
    raise wrong_kind(path, kind, _WANTED)


def _fasta_sections(stream: io.BufferedReader, path: Path | None) -> Iterator[bytes]:
    """Yield a GFF3 file with its features and comments blanked out."""
    started = False
    while block := stream.read(1 << 22) + stream.readline():
        block = _FEATURE_OR_COMMENT.sub(b"", block)
        started = started or b">" in block
        yield block if started else b"\n" * block.count(b"\n")
    if not started:
        raise wrong_kind(path, "table", _WANTED)


def _read_2bit(path: Path | None) -> Iterator[Contig]:
    from Bio import SeqIO

    if path is None or not path.is_file():
        raise InputError("2bit must be in a file, not a pipe", path)
    with path.open("rb") as file:
        try:
            for record in SeqIO.parse(file, "twobit"):
                starts = range(0, len(record), 1 << 22)
                bases = (bytes(record.seq[i : i + (1 << 22)]) for i in starts)
                yield from read_fasta(bases, path, str(record.id))
        except InputError:
            raise
        except (ValueError, RuntimeError, OSError, AssertionError) as error:
            cause = f"the 2bit file is compressed, truncated or damaged ({error})"
            raise InputError(cause, path) from error


def checked(contigs: Iterable[Contig], path: Path | None) -> Iterator[Contig]:
    """Yield the records that have bases; refuse a repeated name, or no bases at all."""
    names: set[str] = set()
    empty = 0

    def has_bases(contig: Contig) -> bool:
        nonlocal empty
        if contig.name in names:
            raise InputError(
                f"duplicate sequence name {contig.name!r}; names end at the first "
                "space and must be unique",
                path,
            )
        names.add(contig.name)
        empty += not len(contig.codes)
        return len(contig.codes) > 0

    # Unlike a loop variable, filter keeps no hold on the contig that it yields.
    yield from filter(has_bases, contigs)
    if empty == len(names):
        raise InputError("the genome is empty: no record holds any bases", path)
    if empty:
        log.info("Skipped %d records without bases", empty)

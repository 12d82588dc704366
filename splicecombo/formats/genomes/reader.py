"""Stream a genome, whatever its format."""

import io
import logging
from collections.abc import Iterable, Iterator
from pathlib import Path

from splicecombo.core.dna import Contig
from splicecombo.core.errors import InputError
from splicecombo.formats.genomes.fasta import read_fasta
from splicecombo.formats.input import kind_of, open_input, wrong_kind

log = logging.getLogger(__name__)

UNNAMED = "sequence"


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
    if kind in ("fasta", "text"):
        return read_fasta(stream, path, UNNAMED if kind == "text" else "")
    if kind in ("genbank", "embl"):
        from splicecombo.formats.annotations.flat_files import read_sequences

        return read_sequences(stream, path, kind)
    raise wrong_kind(path, kind, "a genome (FASTA, GenBank or EMBL)")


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

"""Stream a genome, whatever its format."""

import logging
from collections.abc import Iterator
from pathlib import Path

from splicecombo.core.dna import Contig
from splicecombo.core.errors import InputError
from splicecombo.formats.genomes.fasta import read_fasta
from splicecombo.formats.input import kind_of, open_input, wrong_kind

log = logging.getLogger(__name__)


def read_genome(path: Path) -> Iterator[Contig]:
    """Yield each sequence of a FASTA, GenBank or EMBL file, holding one at a time.

    The file may be compressed. Records without bases are passed over. Raises
    InputError for another kind of file, a repeated name or no sequence at all.
    """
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

    with open_input(path) as stream:
        kind = kind_of(stream)
        if kind == "fasta":
            contigs = read_fasta(stream, path)
        elif kind in ("genbank", "embl"):
            from splicecombo.formats.annotations.flat_files import read_sequences

            contigs = read_sequences(stream, path, kind)
        else:
            wanted = "a genome (FASTA that starts with a '>' line, GenBank or EMBL)"
            raise wrong_kind(path, kind, wanted)
        yield from filter(has_bases, contigs)
    if empty == len(names):
        raise InputError("is empty: no record holds any bases", path)
    if empty:
        log.info("Skipped %d records without bases in %s", empty, path.name)

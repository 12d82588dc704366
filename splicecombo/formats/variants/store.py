"""Alleles and their results on disk, so that memory does not follow their number.

A VCF may come in any order, and a genome streams past in its own. SQLite sorts from
the one to the other and back.
"""

import errno
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from splicecombo.formats.variants.scores import Allele, Result
from splicecombo.formats.variants.vcf import CHROM, ID, POS, REF, Record, alts_of

_SCHEMA = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
PRAGMA cache_size = -32000;
CREATE TABLE alleles (number INTEGER PRIMARY KEY, contig, pos, id, ref, alt);
CREATE TABLE results (number, gene, strand, skipped, effects);
"""
_RESULT = "number, gene, strand, skipped, effects"
_IN_FILE_ORDER = "number, strand, gene, effects"


class Store:
    """The ALT alleles of one file, and their results."""

    def __init__(self, path: Path) -> None:
        self._database = sqlite3.connect(path, check_same_thread=False)
        self._database.executescript(_SCHEMA)
        self._contigs: dict[bytes, int] = {}
        self.contigs: list[str] = []
        """In the order of their first alleles."""
        self.without_alt = 0
        """How many records have no ALT."""

    def close(self) -> None:
        self._database.close()

    def add_alleles(self, records: Iterable[Record]) -> None:
        def rows() -> Iterator[tuple]:
            number = 0
            for record in records:
                contig = contigs.setdefault(record[CHROM], len(contigs))
                alts, pos = alts_of(record), int(record[POS])
                self.without_alt += not alts
                for alt in alts:
                    yield number, contig, pos, record[ID], record[REF], alt
                    number += 1

        contigs = self._contigs
        self._database.executemany("INSERT INTO alleles VALUES (?,?,?,?,?,?)", rows())
        self._database.execute("CREATE INDEX places ON alleles (contig, pos, ref, alt)")
        self.contigs = [_text(name) for name in contigs]

    def on_contig(self, contig: int) -> Iterable[tuple[int, int, bytes, bytes]]:
        """Return the number, POS, REF and ALT of a contig's alleles, by position."""
        return self._database.execute(
            "SELECT number, pos, ref, alt FROM alleles WHERE contig = ? ORDER BY pos",
            (contig,),
        )

    def allele(self, number: int) -> Allele:
        query = "SELECT contig, pos, id, ref, alt FROM alleles WHERE number = ?"
        return self._allele(*self._database.execute(query, (number,)).fetchone())

    def add_results(self, results: Iterable[tuple]) -> None:
        self._database.executemany("INSERT INTO results VALUES (?,?,?,?,?)", results)

    def results(self) -> Iterator[Result]:
        """Yield the results in the file's order; each allele has one or more."""
        query = f"SELECT {_RESULT} FROM results ORDER BY {_IN_FILE_ORDER}"
        return map(Result._make, self._database.execute(query))

    def rows(self, by_position: bool = False) -> Iterator[tuple[Allele, Result]]:
        """Yield each result with its allele."""
        order = "contig, pos, " * by_position + _IN_FILE_ORDER
        for row in self._database.execute(
            f"SELECT contig, pos, id, ref, alt, {_RESULT} "
            f"FROM results JOIN alleles USING (number) ORDER BY {order}"
        ):
            yield self._allele(*row[:5]), Result._make(row[5:])

    def _allele(self, contig: int, pos: int, *texts: bytes) -> Allele:
        return Allele(self.contigs[contig], pos, *map(_text, texts))


@contextmanager
def disk_failures(folder: Path) -> Iterator[None]:
    """Turn SQLite's report of a full or failing disk into the usual one."""
    try:
        yield
    except sqlite3.OperationalError as error:
        cause = f"{error}; set TMPDIR to a folder with more room"
        raise OSError(errno.EIO, cause, str(folder.parent)) from error


def _text(field: bytes) -> str:
    return field.decode(errors="replace")

"""Stream sequences from FASTA, a block of bytes at a time.

The iterators of pysam and Biopython hold three or more copies of a chromosome, and
cost a scan over a tenth of its time.
"""

import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from splicecombo.core.dna import CODE_TABLE, Contig
from splicecombo.core.errors import InputError

MAX_BASES = 2**31 - 2**20
"""The longest sequence: positions and their flanks must fit 32-bit integers."""

_BLOCK_BYTES = 1 << 18
_MAX_HEADER_BYTES = 1 << 20
_HEADER = re.compile(rb">[ \t]*(\S*)[^\r\n]*")
_PREAMBLE = re.compile(rb"[^>;#]*(?:[;#][^\n]*[^>;#]*)*")
_SPACE = b" \t\r\n"
# IUPAC letters, X for masked bases, and alignment gaps, which keep their positions.
_LETTERS = b"ACGTUNRYSWKMBDHVX-."
_INVALID = 255
_TABLE = bytes(
    code if letter in _LETTERS else _INVALID
    for letter, code in zip(bytes(range(256)).upper(), CODE_TABLE, strict=True)
)


def read_fasta(
    text: Iterable[bytes], path: Path | None, name: str = ""
) -> Iterator[Contig]:
    """Yield each record in order, named by the first word of its header.

    `name` is for any bases before the first header. Memory is about one byte a base
    of the current record, however long its lines are.
    """
    codes, line = bytearray(), 1
    for block in text:
        preamble = None if name else _PREAMBLE.match(block)
        position = preamble.end() if preamble else 0
        line += block.count(b"\n", 0, position)
        while True:
            mark = block.find(b">", position)
            letters = block[position : mark if mark >= 0 else None]
            codes += _encode(letters, name, path, line)
            line += letters.count(b"\n")
            if len(codes) > MAX_BASES:
                cause = f"sequence {name!r} is over the limit of {MAX_BASES:,} bases"
                raise InputError(f"{cause}; split it", path)
            if mark < 0:
                break
            if name:
                yield Contig(name, np.frombuffer(codes, np.uint8))
                codes = bytearray()
            header = _HEADER.match(block, mark)
            if not header or not header[1]:
                raise InputError("a sequence has no name after '>'", path, line)
            name, position = header[1].decode(errors="replace"), header.end()
    if name:
        yield Contig(name, np.frombuffer(codes, np.uint8))


def read_bare(
    stream: io.BufferedReader, path: Path | None, name: str
) -> Iterator[Contig]:
    """Yield the one sequence of a file that has no header."""
    if stream.peek(3).startswith(b"\xef\xbb\xbf"):
        stream.read(3)
    # A title such as `Human` or `chrX` is all IUPAC letters, and would shift each base.
    first = b"".join(stream.peek(1).lstrip().splitlines()[0].split())
    if len(first.upper().translate(None, b"ACGTUN-")) > 0.2 * len(first):
        cause = "starts with neither DNA nor a '>' line; is it a protein, or a title?"
        raise InputError(f"the sequence {cause}", path)
    for contig in read_fasta(blocks(stream, path), path, name):
        if contig.name != name:
            raise InputError(
                "there are bases or a title before the first '>' line", path
            )
        yield contig


def blocks(stream: io.BufferedReader, path: Path | None) -> Iterator[bytes]:
    """Yield blocks that never end inside a header."""
    while block := stream.read(_BLOCK_BYTES):
        if b">" in block[block.rfind(b"\n") + 1 :]:
            rest = stream.readline(_MAX_HEADER_BYTES)
            block += rest
            line = block[max(block.rfind(b"\n"), block.rfind(b"\r")) + 1 :]
            if len(rest) == _MAX_HEADER_BYTES and b">" in line:
                raise InputError("a header line is over 1 MiB long", path)
        yield block


def _encode(letters: bytes, name: str, path: Path | None, line: int) -> bytes:
    codes = letters.translate(_TABLE, _SPACE)
    if _INVALID not in codes:
        return codes
    letter = letters.translate(None, _SPACE)[codes.index(_INVALID)]
    cause = f"sequence {name!r} holds {chr(letter)!a}, which is not a DNA letter"
    if chr(letter).upper() in "EFIJLOPQZ*":
        cause += "; is this a protein FASTA?"
    elif chr(letter).isdigit():
        cause += "; remove any position numbers"
    raise InputError(cause, path, line + letters.count(b"\n", 0, letters.index(letter)))

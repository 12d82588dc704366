"""Stream sequences from FASTA, a block of bytes at a time."""

import io
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy import uint64

from splicecombo.core.dna import CODE_TABLE, Codes, Contig
from splicecombo.core.errors import InputError
from splicecombo.core.jit import kernel

MAX_BASES = 2**31 - 2**20
"""The longest sequence: positions and their flanks must fit 32-bit integers."""

_BLOCK_BYTES = 1 << 22
_BACKLOG_BYTES = 1 << 27
"""So much may be read before any is encoded: reading need not wait for numba."""
_MAX_SPARE_BYTES = 1 << 29
_MOVE_BYTES = 1 << 24
_MAX_HEADER_BYTES = 1 << 20
_HEADER = re.compile(rb">[ \t]*(\S*)[^\r\n]*")
_PREAMBLE = re.compile(rb"[^>;#]*(?:[;#][^\n]*[^>;#]*)*")
_SPACE = b" \t\r\n"
# IUPAC letters, X for masked bases, and alignment gaps, which keep their positions.
_LETTERS = b"ACGTUNRYSWKMBDHVX-."
_SKIP, _INVALID = 254, 255
_TABLE = np.array(
    [
        code if letter in _LETTERS else _SKIP if letter in _SPACE else _INVALID
        for letter, code in zip(bytes(range(256)).upper(), CODE_TABLE, strict=True)
    ],
    np.uint8,
)


def read_fasta(
    stream: io.BufferedReader, path: Path | None, name: str = ""
) -> Iterator[Contig]:
    """Yield each record in file order, named by the first word of its header.

    Memory is about one byte a base of the current record, however long its lines
    are, and nothing here refers to a record once it has been yielded.
    """
    record = _Record(path)
    record.name = name
    for block in _blocks(stream, path):
        letters = np.frombuffer(block, np.uint8)
        position = 0 if record.name else _end_of(_PREAMBLE, block)
        record.line += block.count(b"\n", 0, position)
        while True:
            mark = block.find(b">", position)
            record.extend(letters[position : mark if mark >= 0 else None])
            if mark < 0:
                break
            if record.name:
                yield record.finish()
            header = _HEADER.match(block, mark)
            if not header or not header[1]:
                raise InputError("a sequence has no name after '>'", path, record.line)
            record.name, position = header[1].decode(errors="replace"), header.end()
    if record.name:
        yield record.finish()


class _Record:
    """The record being read: codes up to `_bases`, then text up to `_filled`.

    The rest of the buffer is never touched, so it takes no memory.
    """

    def __init__(self, path: Path | None) -> None:
        self.name, self.line, self._path = "", 1, path
        self._buffer = np.empty(0, np.uint8)
        self._bases = self._filled = 0

    def extend(self, text: Codes) -> None:
        filled = self._filled + len(text)
        if filled > len(self._buffer):
            self._grow(filled + min(32 * self._filled, _MAX_SPARE_BYTES))
        self._buffer[self._filled : filled] = text
        self._filled = filled
        if filled - self._bases > _BACKLOG_BYTES:
            self._encode()

    def finish(self) -> Contig:
        """Return the record, and make room for the next."""
        self._encode()
        codes, self._buffer = self._buffer, np.empty(0, np.uint8)
        codes.resize(self._bases, refcheck=False)
        self._bases = self._filled = 0
        return Contig(self.name, codes)

    def _grow(self, size: int) -> None:
        old, self._buffer = self._buffer, np.empty(size, np.uint8)
        # Moving from the end frees the old buffer as the new one fills.
        for start in reversed(range(0, self._filled, _MOVE_BYTES)):
            end = min(start + _MOVE_BYTES, self._filled)
            self._buffer[start:end] = old[start:end]
            old.resize(start, refcheck=False)

    def _encode(self) -> None:
        bases, lines, invalid = _to_codes(self._buffer[self._bases : self._filled])
        self._bases = self._filled = self._bases + bases
        self.line += lines
        if invalid >= 0:
            raise InputError(_not_dna(self.name, invalid), self._path, self.line)
        if self._bases > MAX_BASES:
            cause = f"sequence {self.name!r} is over the limit of {MAX_BASES:,} bases"
            raise InputError(f"{cause}; split it", self._path)


@kernel
def _to_codes(text: Codes) -> tuple[int, int, int]:
    """Encode in place, up to any invalid byte; return bases, lines, that byte or -1."""
    bases = lines = 0
    for letter in text:
        code = _TABLE[letter]
        if code < _SKIP:
            text[uint64(bases)] = code
            bases += 1
        elif code == _INVALID:
            return bases, lines, letter
        else:
            lines += letter == 10
    return bases, lines, -1


def _blocks(stream: io.BufferedReader, path: Path | None) -> Iterator[bytes]:
    """Yield blocks that never end inside a header."""
    while block := stream.read(_BLOCK_BYTES):
        if b">" in block[block.rfind(b"\n") + 1 :]:
            rest = stream.readline(_MAX_HEADER_BYTES)
            block += rest
            line = block[max(block.rfind(b"\n"), block.rfind(b"\r")) + 1 :]
            if len(rest) == _MAX_HEADER_BYTES and b">" in line:
                raise InputError("a header line is over 1 MiB long", path)
        yield block


def _end_of(pattern: re.Pattern[bytes], block: bytes) -> int:
    match = pattern.match(block)
    return match.end() if match else 0


def _not_dna(name: str, letter: int) -> str:
    cause = f"sequence {name!r} holds {chr(letter)!a}, which is not a DNA letter"
    protein = chr(letter).upper() in "EFIJLOPQZ*"
    return f"{cause}; is this a protein FASTA?" if protein else cause

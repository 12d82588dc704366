"""Sequences as arrays of base codes: A 0, C 1, G 2, T or U 3, anything else 4."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.uint8]

LETTERS = "ACGTN"
UNKNOWN = 4
CODE_TABLE = bytes(
    "ACGT".index(letter) if letter in "ACGT" else UNKNOWN
    for letter in bytes(range(256)).upper().replace(b"U", b"T").decode("latin-1")
)


class Contig(NamedTuple):
    """One named sequence of a genome."""

    name: str
    codes: Codes


def encode(text: str) -> Codes:
    """Return the codes of a sequence in either letter case."""
    return np.frombuffer(bytearray(text, "ascii").translate(CODE_TABLE), np.uint8)


def decode(codes: Codes) -> str:
    """Return the letters of a row of codes."""
    return np.frombuffer(LETTERS.encode(), np.uint8)[codes].tobytes().decode()


def reverse_complement(codes: Codes) -> Codes:
    """Reverse-complement along the last axis."""
    flipped = codes[..., ::-1] ^ np.uint8(3)
    return np.minimum(flipped, UNKNOWN, out=flipped)

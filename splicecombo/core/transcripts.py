"""Known gene models."""

from itertools import pairwise
from typing import NamedTuple

Span = tuple[int, int]
"""Zero-based, half-open, on the forward strand."""


class Transcript(NamedTuple):
    """One isoform. Every gap between its exons is an intron."""

    contig: str
    name: str
    strand: str
    """`+` or `-`."""
    exons: tuple[Span, ...]
    """Sorted by position, on either strand."""
    cds: Span | None = None
    """From the first coding base to the last, introns included."""

    @property
    def introns(self) -> list[Span]:
        return [(left[1], right[0]) for left, right in pairwise(self.exons)]

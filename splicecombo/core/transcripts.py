"""Known gene models."""

from itertools import pairwise
from typing import NamedTuple

Span = tuple[int, int]
"""Zero-based, half-open, on the forward strand."""
JUNCTION = "junction:"
"""How the name of a lone intron starts, so that BED12 keeps the distinction."""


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
    gene: str = ""
    """The symbol or ID of its gene, where the annotation gives one."""

    @property
    def is_junction(self) -> bool:
        """Whether this is one intron between two stubs, and no whole gene model."""
        return self.name.startswith(JUNCTION)

    @property
    def introns(self) -> list[Span]:
        return [(left[1], right[0]) for left, right in pairwise(self.exons)]

"""What an annotation file says, before it is checked against a genome."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from splicecombo.core.transcripts import Span

UNSTRANDED = "."
STRANDS = {"+": "+", "-": "-", ".": UNSTRANDED, "?": UNSTRANDED}

Coding = tuple[int, int, int]
"""A coding part's span, and its phase: the bases before its first whole codon."""


class GeneModel(NamedTuple):
    """A transcript under the file's own contig name, perhaps `UNSTRANDED`."""

    contig: str
    name: str
    strand: str
    exons: Sequence[Span]
    """Sorted and disjoint, but the gaps may be tiny."""
    coding: Sequence[Coding] = ()
    """Sorted."""
    doubtful: bool = False
    """The file leaves open whether its gaps are introns, so their motifs decide."""
    gene: str = ""


class JunctionRow(NamedTuple):
    """One row of a junction file."""

    line: int
    contig: str
    start: int
    end: int
    """With `start`, the zero-based, half-open intron, if the row is `exact`."""
    strand: str
    reads: int | None
    """None if the format counts no reads."""
    exact: bool = True
    """False for a plain list, whose two numbers are as written: programs differ on
    what they mean, and `evidence.junctions.place` asks the genome."""


@dataclass
class GeneModels:
    """A file's gene models, and notes on how it was read."""

    formats: set[str] = field(default_factory=set)
    models: list[GeneModel] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    """Records left out, by reason."""
    mended: Counter[str] = field(default_factory=Counter)
    """Records kept with a change, by reason."""

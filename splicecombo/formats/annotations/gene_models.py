"""What an annotation file says, before it is checked against a genome."""

from collections import Counter
from dataclasses import dataclass, field

from splicecombo.core.transcripts import Transcript

UNSTRANDED = "."
"""The strand of a transcript whose file gives none."""
BY_INTRON = "?"
"""The strand of a transcript whose gaps may not all be introns (trans-splicing)."""


@dataclass
class GeneModels:
    """Transcripts under the file's own contig names.

    Exons are sorted and do not overlap, but the gaps may be tiny, and a strand may
    be `UNSTRANDED` or `BY_INTRON`.
    """

    format: str
    transcripts: list[Transcript] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    """Records left out, by reason."""
    mended: Counter[str] = field(default_factory=Counter)
    """Records kept with a change, by reason."""

"""What is reported for an allele in a gene."""

from typing import NamedTuple

EFFECTS = ("acceptor_gain", "acceptor_loss", "donor_gain", "donor_loss")
"""In SpliceAI's order."""
SCALE = 1000
"""Scores and usages are held in thousandths, as they are printed."""


class Effect(NamedTuple):
    """The greatest change of one sort; all 0 if none reaches half a thousandth."""

    score: int
    distance: int
    """The position of the site's exonic base minus POS, on the forward strand."""
    ref: int
    alt: int
    """The site's usage in each sequence."""


class Allele(NamedTuple):
    """One ALT of a record, as the file spells it."""

    contig: str
    pos: int
    id: str
    ref: str
    alt: str


class Result(NamedTuple):
    """An allele's effects in one gene, or the reason why it has none."""

    number: int
    """Counts the ALT alleles of the file from 0."""
    gene: str
    """Empty without an annotation."""
    strand: str
    skipped: str
    effects: bytes
    """The fields of an `Effect` for each of `EFFECTS`, as native 32-bit integers."""

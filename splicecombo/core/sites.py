"""Splice sites and their coordinates.

A site is a junction between two bases. Its offset counts the forward-strand bases
before the junction, whichever strand the site is on.
"""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from splicecombo.core.tables import Columns, data_frame, named

DONOR = "donor"
ACCEPTOR = "acceptor"
SITE_TYPES = (DONOR, ACCEPTOR)

MOTIFS = ("GT", "GC", "AG", "AT", "AC")
GT, GC, AG, AT, AC = range(5)
MOTIF_TYPES = (DONOR, DONOR, ACCEPTOR, DONOR, ACCEPTOR)
MAJOR_MOTIFS = MOTIFS[:AT]
"""Those that the local stage scores; AT and AC are scored as pairs, in context."""


def dinucleotide_start(
    offset: np.ndarray, is_donor: np.ndarray, reverse: np.ndarray
) -> NDArray[np.int64]:
    """Return the zero-based forward-strand start of each site's dinucleotide."""
    return offset - 2 * (is_donor == reverse)


@dataclass(frozen=True)
class Sites:
    """Scored sites on one or more contigs, one array element a site.

    A scan yields them in the genome's contig order, then by `start`.
    """

    names: tuple[str, ...]
    """Contig names; `contig` indexes them."""
    contig: NDArray[np.int32]
    offset: NDArray[np.int64]
    reverse: NDArray[np.bool_]
    """True on the minus strand."""
    motif: NDArray[np.uint8]
    """Index into `MOTIFS`."""
    probability: NDArray[np.float32]
    lengths: tuple[int, ...] = ()
    """Contig lengths, where the sites come from a scan."""
    strength: NDArray[np.float32] | None = None
    """The percentile among true sites by the signal alone; NaN if a model has none."""

    def __len__(self) -> int:
        return len(self.offset)

    @property
    def is_donor(self) -> NDArray[np.bool_]:
        return (self.motif != AG) & (self.motif != AC)

    @property
    def start(self) -> NDArray[np.int64]:
        return dinucleotide_start(self.offset, self.is_donor, self.reverse)

    def select(self, rows: np.ndarray) -> Self:
        """Return the sites at the given indices or mask."""
        return replace(
            self,
            contig=self.contig[rows],
            offset=self.offset[rows],
            reverse=self.reverse[rows],
            motif=self.motif[rows],
            probability=self.probability[rows],
            strength=None if self.strength is None else self.strength[rows],
        )

    def columns(self) -> Columns:
        """Return the columns of the site table, with names in place of codes."""
        unknown = np.full(len(self), np.nan, np.float32)
        return {
            "contig": named(self.names, self.contig),
            "offset": self.offset,
            "strand": named("+-", self.reverse),
            "type": named(MOTIF_TYPES, self.motif),
            "probability": self.probability,
            "motif": named(MOTIFS, self.motif),
            "strength": unknown if self.strength is None else self.strength,
        }

    def to_pandas(self) -> Any:
        """Return the site table as a `pandas.DataFrame`."""
        return data_frame([self.columns()])

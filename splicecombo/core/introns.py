"""Introns: zero-based, half-open spans on the forward strand."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from splicecombo.core.dna import LETTERS, Codes, reverse_complement
from splicecombo.core.tables import Columns, data_frame, named

_PLACES = len(LETTERS) ** np.arange(3, -1, -1)
INTRON_MOTIFS = tuple(
    "{}{}-{}{}".format(*(LETTERS[base] for base in bases))
    for bases in np.ndindex((len(LETTERS),) * 4)
)
"""The first two and last two bases of an intron, such as `GT-AG`."""


def motif_codes(ends: Codes, reverse: np.ndarray | bool = False) -> NDArray[np.int16]:
    """Return the place in `INTRON_MOTIFS` of each row of four forward-strand bases."""
    ends = np.where(np.reshape(reverse, (-1, 1)), reverse_complement(ends), ends)
    return (ends @ _PLACES).astype(np.int16)


@dataclass(frozen=True)
class Introns:
    """Scored introns on one or more contigs, one array element an intron.

    A scan yields them in the genome's contig order, then by start and end.
    """

    names: tuple[str, ...]
    """Contig names; `contig` indexes them."""
    lengths: tuple[int, ...]
    contig: NDArray[np.int32]
    start: NDArray[np.int64]
    end: NDArray[np.int64]
    reverse: NDArray[np.bool_]
    """True on the minus strand."""
    probability: NDArray[np.float32]
    """That both ends are used, and with each other."""
    motif: NDArray[np.int16]
    """Index into `INTRON_MOTIFS`, as read on the intron's strand."""
    donor_probability: NDArray[np.float32]
    acceptor_probability: NDArray[np.float32]

    def __len__(self) -> int:
        return len(self.start)

    def select(self, rows: np.ndarray) -> Self:
        """Return the introns at the given indices or mask."""
        return replace(self, **{name: getattr(self, name)[rows] for name in _ARRAYS})

    def columns(self) -> Columns:
        """Return the columns of the intron table, with names in place of codes."""
        return {name: getattr(self, name) for name in ("contig", "start", "end")} | {
            "contig": named(self.names, self.contig),
            "strand": named("+-", self.reverse),
            "probability": self.probability,
            "motif": named(INTRON_MOTIFS, self.motif),
            "donor_probability": self.donor_probability,
            "acceptor_probability": self.acceptor_probability,
        }

    def to_pandas(self) -> Any:
        """Return the intron table as a `pandas.DataFrame`."""
        return data_frame([self.columns()])


_ARRAYS = tuple(Introns.__annotations__)[2:]


def join_introns(parts: Sequence[Introns]) -> Introns:
    """Return the parts' introns as one sorted batch; a contig may be in several."""
    lengths = {k: v for p in parts for k, v in zip(p.names, p.lengths, strict=True)}
    number = {name: index for index, name in enumerate(lengths)}
    arrays = {n: np.concatenate([getattr(p, n) for p in parts]) for n in _ARRAYS}
    arrays["contig"] = np.concatenate(
        [np.array([number[n] for n in p.names], np.int32)[p.contig] for p in parts]
    )
    whole = Introns(tuple(lengths), tuple(lengths.values()), **arrays)
    return whole.select(
        np.lexsort((whole.reverse, whole.end, whole.start, whole.contig))
    )

"""Parts of a genome."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from splicecombo.core.contig_names import ContigMatcher, some_names
from splicecombo.core.dna import Contig
from splicecombo.core.errors import InputError
from splicecombo.core.transcripts import Span

WHOLE: Span = (0, 2**62)
"""The span that stands for all of a contig."""


class Regions:
    """Merged spans on named contigs.

    `spans` keeps the user's names; the methods take the genome's, so that `1` finds
    `chr1`. A site is inside if the start of its dinucleotide (`Sites.start`) is.
    """

    def __init__(
        self, spans: Mapping[str, Iterable[Span]], items: Mapping[str, str] = {}
    ) -> None:
        """`items` gives the name in each item as typed: `chr1` for `chr1:40-90`.

        A contig that bears a whole item as its name, as `samtools faidx` makes them,
        is taken whole.
        """
        self.spans = {name: merge_spans(parts) for name, parts in spans.items()}
        self._items = items
        self._matcher = ContigMatcher(self.spans)

    def __contains__(self, contig: str) -> bool:
        return bool(self.spans_of(contig))

    def spans_of(self, contig: str) -> list[Span]:
        """Return a contig's spans in order; they may run past its end."""
        if self._items.get(contig, contig) != contig:
            return [WHOLE]
        name = self._matcher.match(contig)
        return [] if name is None else self.spans[name]

    def covers(self, contig: str, positions: np.ndarray) -> NDArray[np.bool_]:
        """Say which zero-based positions of a contig lie inside."""
        return within(self.spans_of(contig), positions)

    def select(self, contigs: Iterable[Contig]) -> Iterator[Contig]:
        """Yield the contigs that have a span, out of a whole genome.

        Raises InputError for spans that all lie past their contig's end and, once
        the genome is exhausted, for a name that matched no contig.
        """
        self._matcher = ContigMatcher(self.spans)
        seen: list[str] = []

        def wanted(contig: Contig) -> bool:
            seen.append(contig.name)
            spans = self.spans_of(contig.name)
            if spans and spans[0][0] >= len(contig.codes):
                raise InputError(
                    f"the region on {contig.name!r} starts at {spans[0][0] + 1:,}, "
                    f"but that sequence has only {len(contig.codes):,} bases"
                )
            return bool(spans)

        # Unlike a loop variable, filter keeps no hold on the contig that it yields.
        yield from filter(wanted, contigs)
        whole = {item for item in seen if self._items.get(item, item) != item}
        if both := [item for item in whole if self._items[item] in self._matcher.found]:
            raise InputError(
                f"the region {min(both)!r} is ambiguous: it is also the name of a "
                "sequence; give the regions as a BED file"
            )
        missing = [
            item
            for item, name in self._items.items()
            if name not in self._matcher.found and item not in whole
        ]
        if missing := missing if whole else self._matcher.missing():
            raise InputError(
                f"the regions name {some_names(missing)}, which the genome lacks; "
                f"it has {some_names(seen)}"
            )


def within(spans: Sequence[Span], positions: np.ndarray) -> NDArray[np.bool_]:
    """Say which positions lie in one of the sorted, disjoint spans."""
    return np.searchsorted(np.ravel(spans), positions, side="right") % 2 == 1


def merge_spans(spans: Iterable[Span], min_gap: int = 1) -> list[Span]:
    """Sort spans and join those that are less than `min_gap` apart."""
    merged: list[Span] = []
    end = 0
    for span in sorted(spans):
        if span[0] - end >= min_gap or not merged:
            merged.append(span)
            end = span[1]
        elif span[1] > end:
            end = span[1]
            merged[-1] = (merged[-1][0], end)
    return merged

"""Match listed introns with annotated ones over a genome; both ends must be exact."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from splicecombo.analysis.metrics import Ranking
from splicecombo.analysis.tally import OUTSIDE, Found
from splicecombo.core.dna import Contig
from splicecombo.core.regions import within
from splicecombo.core.transcripts import Span, Transcript
from splicecombo.evidence.motifs import SPLICEOSOMAL, intron_motif
from splicecombo.formats.introns.readers import Key


class IntronTally:
    """Collects the listed and the true introns that have both ends in the spans."""

    def __init__(self) -> None:
        self.skipped: Counter[str] = Counter()
        self.starts: dict[str, int] = {}
        """Where each contig starts, end to end."""
        self.misplaced = 0
        """Listed introns with no spliceosomal motif."""
        self._end = 0
        self._listed: list[tuple[int, float, bool]] = []
        self._true: list[int] = []

    def add(
        self,
        contig: Contig,
        spans: list[Span],
        known: list[Transcript],
        rows: Mapping[Key, float],
    ) -> None:
        """Take a contig, the spans to evaluate, its genes and its rows."""
        length, codes, shift = len(contig.codes), contig.codes.data, self._end
        self.starts[contig.name], self._end = shift, shift + length

        def inside(keys: list[Key]) -> list[Key]:
            if not keys or any(a == 0 and b >= length for a, b in spans[:1]):
                return keys
            ends = np.array([(start, end - 1) for start, end, _ in keys])
            return [keys[row] for row in np.flatnonzero(within(spans, ends).all(1))]

        true = set(inside([(*span, t.strand) for t in known for span in t.introns]))
        listed = inside(list(rows))
        self.skipped[OUTSIDE] += len(rows) - len(listed)
        self._true += (shift + start for start, _, _ in true)
        for key in listed:
            self._listed.append((shift + min(key[0], length), rows[key], key in true))
            self.misplaced += intron_motif(codes, key[:2], key[2]) not in SPLICEOSOMAL

    def finish(self) -> tuple[Found, Found, Ranking]:
        """Return where the listed and the true introns start, and their ranking."""
        start, score, label = np.array(self._listed).reshape(-1, 3).T
        missed = len(self._true) - label.sum()
        ranking = Ranking(
            np.r_[score, -np.inf], np.r_[label, 1], np.r_[np.ones(len(score)), missed]
        )
        listed, true = (
            Found(4 * np.unique(starts).astype(np.int64), np.empty(0), scores)
            for starts, scores in (
                (start, score),
                (self._true, np.ones(len(self._true))),
            )
        )
        return listed, true, ranking

"""A bounded random sample of a genome's sequence, drawn in one pass."""

import heapq
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from splicecombo.core.dna import UNKNOWN, Contig
from splicecombo.core.regions import WHOLE, Regions
from splicecombo.scan.batches import Piece

_BLOCK = 1_000_000


def sample_genome(
    contigs: Iterable[Contig],
    regions: Regions | None,
    bases: int,
    seed: int = 0,
    block: int = _BLOCK,
) -> list[Piece]:
    """Return blocks that hold about so many known bases, in the genome's order."""
    random = np.random.default_rng(seed)
    kept: list[tuple[float, int, int, Piece]] = []
    held = seen = 0
    for name, codes in contigs if regions is None else regions.select(contigs):
        for start, end in [WHOLE] if regions is None else regions.spans_of(name):
            size = max(min(end, len(codes)) - start, 0)
            count = -(-size // block)
            for low, high in pairwise(
                start + k * size // max(count, 1) for k in range(count + 1)
            ):
                priority, seen = random.random(), seen + 1
                if held < bases or priority > kept[0][0]:
                    piece = Piece(
                        name, len(codes), low, high, low, codes[low:high].copy()
                    )
                    known = int(np.count_nonzero(piece.codes != UNKNOWN))
                    heapq.heappush(kept, (priority, seen, known, piece))
                    held += known
                    while held - kept[0][2] >= bases:
                        held -= heapq.heappop(kept)[2]
        del codes  # or two chromosomes would be held while the next is read
    return [piece for *_, known, piece in sorted(kept, key=lambda k: k[1]) if known]

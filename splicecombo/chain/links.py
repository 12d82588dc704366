"""Choose the sites of a strand that take part in the chain, and read their frames."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicecombo.chain.graph import Graph
from splicecombo.chain.potentials import END_MEASURES, LOG_ODDS, ChainInputs
from splicecombo.chain.shape import Shape
from splicecombo.core.forms import Features, signed_root
from splicecombo.core.jit import kernel
from splicecombo.core.sites import DONOR
from splicecombo.core.strand import Strand
from splicecombo.core.words import Positions
from splicecombo.local.blocks.frames import (
    DOWNSTREAM,
    RUN,
    START,
    START_RUN,
    TOTAL,
    UPSTREAM,
    Frames,
    walk_frames,
)
from splicecombo.local.scorer import Candidates


class Linked(NamedTuple):
    """A strand's sites that take part in the chain, donors and acceptors merged."""

    sites: ChainInputs
    motif: NDArray[np.uint8]
    row: NDArray[np.int32]
    """Each site's place among the strand's donors followed by its acceptors."""
    summary_rows: dict[str, slice]
    """Where each local block lies among the inputs."""

    def set_local_log_odds(self, log_odds: Features) -> None:
        """Take the log-odds of all the strand's candidates."""
        _gather_log_odds(log_odds, self.row, self.sites.inputs)

    def above(self, floor: float) -> "Linked":
        """Return what `link_sites` would have, given a higher floor."""
        kept = np.flatnonzero(self.sites.log_odds > floor)
        bounds = np.unique(np.searchsorted(kept, self.sites.graph.bounds))
        return self._replace(
            sites=self.sites.take(kept, bounds),
            motif=self.motif[kept],
            row=self.row[kept],
        )


def link_sites(
    strand: Strand,
    stretches: NDArray[np.int32],
    found: Candidates,
    summary: Features,
    summary_rows: dict[str, slice],
    frames_of: Callable[[Positions], list[tuple[Any, Frames]]],
    shape: Shape,
) -> Linked:
    """Gather the candidates above the floor, and read the open frames round them.

    `frames_of` deals positions out to the coding tables that are to read them.
    """
    chosen = np.empty((6, len(found.position)), np.int32)
    bounds = np.zeros(stretches.shape[1] + 1, np.int64)
    donors = found.rows[DONOR].stop
    used = _choose(
        found.position, found.local_log_odds, shape, donors, stretches, chosen, bounds
    )
    count = bounds[used]
    chosen = chosen[:, :count].copy()
    row, position, room, reach = chosen[0], chosen[1], chosen[2:4], chosen[4:]

    walks = np.empty((5, 2, 3, count), np.float32)
    for rows, (_, _, coding) in frames_of(position):
        walks[..., rows] = walk_frames(
            strand.words, position[rows], coding, reach[:, rows], starts=True
        )
    frames = np.empty((3, 3, count), np.float32)
    graph = Graph(position, row < donors, bounds[: used + 1], room, *frames)
    ends = np.empty((END_MEASURES, 3, count), np.float32)
    _read_frames(walks, shape.exon_knots[-1], graph, ends)
    del walks  # so that the inputs reuse its memory
    np.log1p(ends[1], out=ends[1])
    inputs = np.empty((len(summary) - LOG_ODDS, count), np.float32)
    _gather(summary, row, inputs)
    linked = Linked(
        ChainInputs(graph, inputs, ends), found.motif[row], row, summary_rows
    )
    linked.set_local_log_odds(found.local_log_odds)
    return linked


@kernel
def _choose(
    position: Positions,
    log_odds: Features,
    shape: Shape,
    donors: int,
    stretches: NDArray[np.int32],
    chosen: NDArray[np.int32],
    bounds: NDArray[np.int64],
) -> int:
    """Merge donors and acceptors by position, keeping those that take part.

    `chosen` gets each one's row, position, room on each side, and how far to follow
    its frames. Return how many stretches `bounds` lists.
    """
    donor, acceptor, stretch, used, count = 0, donors, 0, 0, 0
    for _ in range(len(position)):
        is_donor = acceptor == len(position) or (
            donor < donors and position[donor] <= position[acceptor]
        )
        row = donor if is_donor else acceptor
        donor, acceptor = donor + is_donor, acceptor + (not is_donor)
        while stretches[1, stretch] < position[row]:
            stretch, used = stretch + 1, used + (count > bounds[used])
            bounds[used] = count
        before = position[row] - stretches[0, stretch]
        after = stretches[1, stretch] - position[row]
        chosen[0, count], chosen[1, count] = row, position[row]
        chosen[2, count], chosen[3, count] = before, after
        chosen[4, count] = min(before, 2 * shape.exon_knots[-1])
        # Only an acceptor can start a last exon.
        chosen[5, count] = min(after, 2 * shape.exon_knots[-1]) * (not is_donor)
        count += (log_odds[row] > shape.floor) & (
            before + after >= shape.shortest_stretch
        )
    used += count > bounds[used]
    bounds[used] = count
    return used


@kernel
def _gather(summary: Features, row: NDArray[np.int32], inputs: Features) -> None:
    for feature in range(len(summary)):
        for site in range(len(row)):
            inputs[feature, site] = summary[feature, np.uint64(row[site])]


@kernel
def _gather_log_odds(
    log_odds: Features, row: NDArray[np.int32], inputs: Features
) -> None:
    for site in range(len(row)):
        inputs[LOG_ODDS, site] = log_odds[row[site]]
        inputs[LOG_ODDS + 1, site] = max(log_odds[row[site]] + 2, 0)


@kernel
def _read_frames(walks: Features, longest: int, graph: Graph, ends: Features) -> None:
    """Fill the graph's frames, and the score, codons and lack of a gene's end."""
    for phase in range(3):
        up, down = walks[:, UPSTREAM, phase], walks[:, DOWNSTREAM, phase]
        for site in range(len(graph.position)):
            is_donor, codons = graph.is_donor[site], up[START_RUN, site]
            to_stop, to_start = 3 * up[RUN, site] + phase, 3 * codons + phase
            graph.open_length[phase, site] = min(to_stop, longest)
            graph.coding[phase, site] = up[TOTAL, site]
            graph.start_length[phase, site] = to_start if codons else np.inf
            # Indexing by type is quicker than a branch that cannot be guessed.
            score = (down[TOTAL, site], up[START, site])[int(is_donor)]
            ends[0, phase, site] = signed_root(score)
            ends[1, phase, site] = (down[RUN, site], codons)[int(is_donor)]
            ends[2, phase, site] = is_donor & (codons == 0)

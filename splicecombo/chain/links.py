"""Choose the sites of a strand that take part in the chain, and read their frames."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicecombo.chain.graph import LONGEST_EXON, Graph
from splicecombo.chain.potentials import END_MEASURES, INPUTS, ChainInputs
from splicecombo.core.forms import Features
from splicecombo.core.jit import kernel
from splicecombo.core.sites import DONOR
from splicecombo.core.words import Positions
from splicecombo.local.features import SUMMARY_ROWS, signed_root
from splicecombo.local.frames import (
    DOWNSTREAM,
    RUN,
    START,
    START_RUN,
    TOTAL,
    UPSTREAM,
    walk_frames,
)
from splicecombo.model.model import SiteModel
from splicecombo.model.scorers import SHORTEST_STRETCH
from splicecombo.scan.strand import Candidates, FoldOf, Strand, share_out


class Linked(NamedTuple):
    """A strand's sites that take part in the chain, donors and acceptors merged."""

    sites: ChainInputs
    motif: NDArray[np.uint8]
    row: NDArray[np.int32]
    """Each site's place among the strand's donors followed by its acceptors."""

    @property
    def local_log_odds(self) -> NDArray[np.float32]:
        return self.sites.inputs[SUMMARY_ROWS]

    def set_local_log_odds(self, log_odds: Features) -> None:
        """Take the log-odds of all the strand's candidates."""
        _gather_log_odds(log_odds, self.row, self.sites.inputs)


def link_sites(
    strand: Strand,
    stretches: NDArray[np.int32],
    found: Candidates,
    donor_model: SiteModel,
    floor: float,
    fold_of: FoldOf | None = None,
) -> Linked:
    """Gather the candidates above `floor`, and read the open frames round them."""
    chosen = np.empty((6, len(found.position)), np.int32)
    bounds = np.zeros(stretches.shape[1] + 1, np.int64)
    donors = found.rows[DONOR].stop
    used = _choose(
        found.position, found.log_odds, floor, donors, stretches, chosen, bounds
    )
    count = bounds[used]
    chosen = chosen[:, :count].copy()
    row, position, room, reach = chosen[0], chosen[1], chosen[2:4], chosen[4:]

    walks = np.empty((5, 2, 3, count), np.float32)
    for rows, scorer in share_out(position, donor_model, fold_of):
        coding = scorer.features.coding
        walks[..., rows] = walk_frames(
            strand.words, position[rows], coding, reach[:, rows], starts=True
        )
    frames = np.empty((3, 3, count), np.float32)
    graph = Graph(position, row < donors, bounds[: used + 1], room, *frames)
    ends = np.empty((END_MEASURES, 3, count), np.float32)
    _read_frames(walks, graph, ends)
    del walks  # so that the inputs reuse its memory
    np.log1p(ends[1], out=ends[1])
    inputs = np.empty((INPUTS, count), np.float32)
    _gather(found.summary, row, inputs)
    linked = Linked(ChainInputs(graph, inputs, ends), found.motif[row], row)
    linked.set_local_log_odds(found.log_odds)
    return linked


@kernel
def _choose(
    position: Positions,
    log_odds: Features,
    floor: float,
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
        chosen[4, count] = min(before, 2 * LONGEST_EXON)
        # Only an acceptor can start a last exon.
        chosen[5, count] = min(after, 2 * LONGEST_EXON) * (not is_donor)
        count += (log_odds[row] > floor) & (before + after >= SHORTEST_STRETCH)
    used += count > bounds[used]
    bounds[used] = count
    return used


@kernel
def _gather(summary: Features, row: NDArray[np.int32], inputs: Features) -> None:
    for feature in range(SUMMARY_ROWS):
        for site in range(len(row)):
            inputs[feature, site] = summary[feature, np.uint64(row[site])]


@kernel
def _gather_log_odds(
    log_odds: Features, row: NDArray[np.int32], inputs: Features
) -> None:
    for site in range(len(row)):
        inputs[SUMMARY_ROWS, site] = log_odds[row[site]]
        inputs[SUMMARY_ROWS + 1, site] = max(log_odds[row[site]] + 2, 0)


@kernel
def _read_frames(walks: Features, graph: Graph, ends: Features) -> None:
    """Fill the graph's frames, and the score, codons and lack of a gene's end."""
    for phase in range(3):
        up, down = walks[:, UPSTREAM, phase], walks[:, DOWNSTREAM, phase]
        for site in range(len(graph.position)):
            is_donor, codons = graph.is_donor[site], up[START_RUN, site]
            to_stop, to_start = 3 * up[RUN, site] + phase, 3 * codons + phase
            graph.open_length[phase, site] = min(to_stop, LONGEST_EXON)
            graph.coding[phase, site] = up[TOTAL, site]
            graph.start_length[phase, site] = to_start if codons else np.inf
            # Indexing by type is quicker than a branch that cannot be guessed.
            score = (down[TOTAL, site], up[START, site])[int(is_donor)]
            ends[0, phase, site] = signed_root(score)
            ends[1, phase, site] = (down[RUN, site], codons)[int(is_donor)]
            ends[2, phase, site] = is_donor & (codons == 0)

"""The local features of a candidate site: the same code reads windows and genomes."""

from itertools import accumulate
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicecombo.core.forms import Features, project
from splicecombo.core.jit import kernel
from splicecombo.core.records import require
from splicecombo.core.strand import Flanks
from splicecombo.core.words import Positions, Words
from splicecombo.local.blocks.registry import BLOCKS
from splicecombo.local.network import Network


class Fade(NamedTuple):
    """A sample rich in hard cases has few hopeless ones, and a parabola turns up again
    where it has no data. So those are drawn toward a typical false site.
    """

    line: NDArray[np.float64]
    """A weight for each of the first Markov features, and then a threshold."""
    typical: Features
    """The mean features of the false training sites."""
    hopeless: float
    """How far below the threshold a site must fall before it fades."""


class LocalFeatures(NamedTuple):
    """The fitted blocks of one site type. Unknown bases score as average ones."""

    blocks: Annotated[dict[str, Any], BLOCKS]
    fade: Fade | None = None
    """None only while it is being fitted."""
    network: Network | None = None
    """None where there were too few true sites to learn one."""

    @property
    def rows(self) -> dict[str, slice]:
        """Where each block's features lie. Rows for `fade` and `network` follow."""
        return _slices({name: block.size for name, block in self.blocks.items()})

    @property
    def summary_rows(self) -> dict[str, slice]:
        """Where each block lies in what `summarise` returns."""
        parts = self.summarise(np.empty((self.size, 0), np.float32))
        return _slices(dict(zip(self.blocks, map(len, parts), strict=True)))

    @property
    def block_size(self) -> int:
        return sum(block.size for block in self.blocks.values())

    @property
    def size(self) -> int:
        return self.block_size + 1 + (self.network is not None)

    def compute(self, words: Words, positions: Positions) -> Features:
        """Return the features, with shape (feature, site)."""
        features = np.empty((self.size, len(positions)), np.float32)
        for name, rows in self.rows.items():
            self.blocks[name].fill(words, positions, features[rows])
        end = self.block_size
        features[end] = 0
        if self.network is not None:
            features[-1] = self.network.log_odds(words, positions, features[:end])
        self.apply_fade(features)
        return features

    def apply_fade(self, features: Features) -> None:
        """Fade hopeless sites; the row after the blocks gets their shortfall."""
        if self.fade is not None:
            line, typical, hopeless = self.fade
            near = features[self.rows["markov"]][: len(line) - 1]
            shortfall = np.float32(line[-1]) - project(near, line[None, :-1])[0]
            faded = features[: len(typical)]
            _shrink(faded, shortfall, np.float32(hopeless), typical)
            np.log1p(faded[-1], out=faded[-1])

    def summarise(self, features: Features) -> list[Features]:
        """Return what the gene chain sees of each block."""
        return [self.blocks[k].summarise(features[v]) for k, v in self.rows.items()]

    def check(self, flanks: Flanks) -> None:
        for block in self.blocks.values():
            block.check(flanks)
        if self.fade is not None:
            near = self.blocks["markov"].near_rows
            require(self.fade.line.shape == (near + 1,), "gate")
            require(self.fade.typical.shape == (self.block_size + 1,), "features")
        if self.network is not None:
            self.network.check(flanks, self.block_size)


def _slices(sizes: dict[str, int]) -> dict[str, slice]:
    ends = zip(sizes.items(), accumulate(sizes.values()), strict=True)
    return {name: slice(end - size, end) for (name, size), end in ends}


@kernel
def _shrink(
    features: Features, shortfall: Features, hopeless: np.float32, typical: Features
) -> None:
    for site in range(len(shortfall)):
        if shortfall[site] > hopeless:
            shrink = 1 + (shortfall[site] - hopeless) ** 2 / 4
            for row in range(len(typical) - 1):
                away = features[row, site] - typical[row]
                features[row, site] = typical[row] + away / shrink
        features[-1, site] = max(shortfall[site], 0)

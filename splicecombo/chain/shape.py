"""The chain's fixed structure. A model stores its own, so the defaults may change."""

from typing import NamedTuple

from splicecombo.core.records import require

_MAX_LENGTH = 100_000


class Shape(NamedTuple):
    floor: float
    """Sites below these local log-odds take no part, and keep their local answer."""
    shortest_stretch: int
    """So do sites on a shorter stretch of sequence than this."""
    exon_knots: tuple[int, ...]
    """The lengths at which exons have a weight; no internal exon is longer."""
    intron_knots: tuple[int, ...]
    """Introns below the last of these are joins; longer ones are carried in pools."""
    pool_lengths: tuple[float, ...]
    """The mean intron length of each pool."""
    longest_noncoding_exon: int
    look_back: int
    """The most sites examined for a partner, which bounds the work in repeats."""
    coding_knee: float
    """Beyond this, an exon's coding score counts as its square root."""

    def check(self) -> None:
        for knots in (self.exon_knots, self.intron_knots):
            rising = list(knots) == sorted(set(knots))
            require(rising and 0 < knots[0] < knots[-1] < _MAX_LENGTH, "knots")
        require(0 <= self.longest_noncoding_exon <= self.exon_knots[-1], "exon length")
        require(min(*self.pool_lengths, self.coding_knee) > 0, "chain shape")
        require(0 < self.look_back <= 1000, "look-back")


DEFAULT_SHAPE = Shape(
    floor=-8.5,
    shortest_stretch=200,
    exon_knots=(1, 15, 30, 45, 60, 80, 100, 130, 160, 200, 260, 400, 700, 1400, 3000),
    intron_knots=(1, 18, 30, 42, 50, 56, 62, 68, 75, 82, 90, 105, 130, 180, 250),
    pool_lengths=(400.0, 3000.0, 25000.0),
    longest_noncoding_exon=400,
    look_back=48,
    coding_knee=10.0,
)

"""The blocks, under the names that model files know them by."""

from splicecombo.local.blocks.base import Block
from splicecombo.local.blocks.composition import Composition
from splicecombo.local.blocks.frames import Frames
from splicecombo.local.blocks.markov import Markov
from splicecombo.local.blocks.motifs import Motifs

BLOCKS: dict[str, type[Block]] = {
    "frames": Frames,
    "composition": Composition,
    "markov": Markov,
    "motifs": Motifs,
}
"""New models use them all, in this order."""

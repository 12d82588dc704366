"""An intron's end bases, which give its strand and tell it from any other gap."""

from itertools import product

from splicecombo.core.dna import LETTERS, Codes
from splicecombo.core.transcripts import Span

SPLICEOSOMAL = ("GT-AG", "GC-AG", "AT-AC")

_FORWARD = {
    codes: "{}{}-{}{}".format(*(LETTERS[code] for code in codes))
    for codes in product(range(len(LETTERS)), repeat=4)
}
_COMPLEMENT = str.maketrans("ACGT", "TGCA")
REVERSED = {motif: motif[::-1].translate(_COMPLEMENT) for motif in _FORWARD.values()}
STRAND_OF = dict.fromkeys(SPLICEOSOMAL, "+") | {REVERSED[m]: "-" for m in SPLICEOSOMAL}
"""By the motif on the forward strand; none is spliceosomal on both."""


def intron_motif(codes: Codes | memoryview, intron: Span, strand: str = "+") -> str:
    """Return an intron's end bases as read on its strand, such as `GT-AG`.

    An intron that runs off the sequence is `NN-NN`.
    """
    start, end = intron
    if not 0 <= start < end - 1 < len(codes):
        return "NN-NN"
    motif = _FORWARD[codes[start], codes[start + 1], codes[end - 2], codes[end - 1]]
    return motif if strand == "+" else REVERSED[motif]

"""Recognise a genome's genetic code, from its known genes or from the sequence."""

from collections.abc import Iterable

import numpy as np

from splicecombo.core.dna import UNKNOWN, Codes, reverse_complement
from splicecombo.core.genetic_code import STANDARD, stop_codons
from splicecombo.core.strand import Strand
from splicecombo.core.transcripts import Transcript
from splicecombo.core.words import Words
from splicecombo.genefinder.open_frames import open_frames

_CODES = (6, 10, 15)
"""One for each set of stop codons that nuclear genomes are known to have, but for the
standard one: TGA alone, TAA and TAG, or TAA and TGA."""
_LONG = 900
_OUT_OF_FRAME = 30
"""A frame that avoids its stops while the other two hold this many is no accident."""
_FEWEST = 15
_MOST = 500
_NEARLY_ALL = 0.8
_KEPT_BASES = 5_000_000


class CodeTally:
    """Gathers evidence of the code while a genome streams past."""

    def __init__(self) -> None:
        self._genes: list[np.ndarray] = []
        self._sequence: list[Codes] = []
        self._room = _KEPT_BASES

    def add(self, codes: Codes, transcripts: Iterable[Transcript]) -> None:
        if self._room:
            self._sequence.append(np.append(codes[: self._room], np.uint8(UNKNOWN)))
            self._room -= len(self._sequence[-1]) - 1
        for transcript in transcripts:
            if transcript.cds is not None and len(self._genes) < _MOST:
                low, high = transcript.cds
                parts = [codes[max(a, low) : min(b, high)] for a, b in transcript.exons]
                bases = np.concatenate(parts)
                bases = bases if transcript.strand == "+" else reverse_complement(bases)
                if len(bases) >= _LONG and bases.max() < UNKNOWN:
                    self._genes.append(
                        bases[: len(bases) // 3 * 3].reshape(-1, 3) @ (16, 4, 1)
                    )

    def recognise(self) -> int:
        """Take the strictest code that known genes obey, or else ask the sequence."""
        for code in (STANDARD, *_CODES[::-1]):
            sound = sum(not stop_codons(code)[gene[:-1]].any() for gene in self._genes)
            if sound >= max(_FEWEST, _NEARLY_ALL * len(self._genes)):
                return code
        codes = np.concatenate(self._sequence)
        return code_of_genome(Strand.read(codes, side).words for side in (False, True))


def code_of_genome(strands: Iterable[Words]) -> int:
    """Recognise the genetic code from the standard stops inside long open frames."""
    frames: dict[int, list[np.ndarray]] = {code: [] for code in _CODES}
    for words in strands:
        for code, found in frames.items():
            stops = stop_codons(code)
            for start, end in open_frames(words, stops, _LONG)[: _MOST - len(found)]:
                codons = words[start : end - 2] >> 6
                if stops[codons].sum() >= _OUT_OF_FRAME:
                    found.append(codons[::3])
    return next((code for code in _CODES if _needs(code, frames[code])), STANDARD)


def _needs(code: int, frames: list[np.ndarray]) -> bool:
    """Say whether nearly all frames read through each stop that this code lacks.

    Their ends may be introns or UTRs, so only their middles count.
    """
    middles = [codons[len(codons) // 5 : -len(codons) // 5] for codons in frames]
    freed = np.flatnonzero(stop_codons(STANDARD) & ~stop_codons(code))
    return len(frames) >= _FEWEST and all(
        np.mean([codon in middle for middle in middles]) >= _NEARLY_ALL
        for codon in freed
    )

"""Count codon pairs in the known coding sequence."""

from collections.abc import Iterable, Iterator

import numpy as np

from splicecombo.core.dna import UNKNOWN, Contig, reverse_complement
from splicecombo.core.genetic_code import stop_codons
from splicecombo.core.transcripts import Transcript
from splicecombo.core.windows import FOLDS
from splicecombo.core.words import NO_WORD, read_words
from splicecombo.training.labels import Labels

_SPACER = np.full(6, UNKNOWN, np.uint8)


def count_codon_pairs(
    contig: Contig, labels: Labels, genetic_code: int, counts: np.ndarray
) -> None:
    """Add a contig's coding exons that are in scope to `counts[fold, word]`.

    An exon with a stop codon inside is left out: its frame is not what it seems.
    """
    edges = np.ravel(labels.spans(contig.name))
    if not len(edges):
        return
    number = labels.number[contig.name]
    for start, end, strand in _coding_exons(labels.transcripts.get(contig.name, ())):
        first, last = np.searchsorted(edges, (start, end - 1), side="right")
        if first == last and first % 2:
            codes = contig.codes[start:end]
            codes = codes if strand == "+" else reverse_complement(codes)
            words = read_words(np.concatenate([codes, _SPACER]))[::3]
            words = words[words != NO_WORD][:-1]
            if not stop_codons(genetic_code)[words & 63].any():
                np.add.at(counts[labels.locus(number, start) % FOLDS], words, 1)


def _coding_exons(transcripts: Iterable[Transcript]) -> list[tuple[int, int, str]]:
    """List each distinct coding exon, trimmed to start on a codon."""
    return sorted({exon for t in transcripts for exon in _in_frame(t)})


def _in_frame(transcript: Transcript) -> Iterator[tuple[int, int, str]]:
    if transcript.cds is None:
        return
    (low, high), strand, coded = transcript.cds, transcript.strand, 0
    for start, end in transcript.exons[:: 1 if strand == "+" else -1]:
        start, end, split = max(start, low), min(end, high), -coded % 3
        if end - start > split:
            yield (
                (start + split, end, "+")
                if strand == "+"
                else (start, end - split, "-")
            )
        coded += max(end - start, 0)

"""Label a genome with the genes that the gene finder learns from it."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from splicecombo.core.strand import Strand
from splicecombo.core.transcripts import Transcript
from splicecombo.genefinder.genetic_code import code_of_genome
from splicecombo.genefinder.learning import learn_genes
from splicecombo.genefinder.verdict import Unlearnable
from splicecombo.genefinder.viterbi import START, Exons
from splicecombo.model.settings import Settings
from splicecombo.scan.batches import Batch, Piece, pack_batches
from splicecombo.training.labels import Labels, sample_scope

_BASES = 60_000_000
_SPACER = 64
"""Keeps the gene finder's signals within one piece."""


def label_by_gene_finder(
    genome: Path, known: Sequence[Transcript], settings: Settings, threads: int
) -> tuple[Labels, float]:
    """Label a sample of the genome with the known genes and with those found in it.

    Also returns the share of the found introns that were known. Raises Unlearnable.
    """
    settings, sample = sample_scope(genome, settings, _BASES)
    if not sample:
        raise Unlearnable("it has no known bases")
    genes, code = _find_genes(sample, settings.genetic_code, threads)
    found, given = (
        {(t.contig, i) for t in ts for i in t.introns} for ts in (genes, known)
    )
    labels = Labels([*known, *genes], settings._replace(genetic_code=code))
    return labels, len(found & given) / len(found)


def _find_genes(
    sample: list[Piece], genetic_code: int | None, threads: int
) -> tuple[list[Transcript], int]:
    batches = list(pack_batches(([piece] for piece in sample), _SPACER))
    sides = [(batch, reverse) for batch in batches for reverse in (False, True)]
    strands = [Strand.read(batch.codes, reverse) for batch, reverse in sides]
    code = genetic_code or code_of_genome(strand.words for strand in strands)
    parses = learn_genes(strands, code, threads)
    genes = [
        gene
        for side, exons in zip(sides, parses, strict=True)
        for gene in _transcripts(*side, exons)
    ]
    return genes, code


def _transcripts(batch: Batch, reverse: bool, exons: Exons) -> Iterator[Transcript]:
    piece, starts, _ = batch.locate(exons.start, reverse)
    ends = batch.locate(exons.end, reverse).offset
    spans = list(map(tuple, np.sort([starts, ends], 0).T.tolist()))
    firsts = np.flatnonzero(exons.kind % 2 == START)
    for first, last in pairwise([*firsts, len(spans)]):
        own = tuple(sorted(spans[first:last]))
        coding = own[0][0], own[-1][1]
        yield Transcript(batch.names[piece[first]], "gene", "+-"[reverse], own, coding)

"""The Python function for variants, which the command also calls."""

import os
from collections.abc import Iterable, Iterator, Sequence
from numbers import Integral
from pathlib import Path
from typing import Any

from splicecombo.api import File, _check_range, _is_file, _paths, choose_model
from splicecombo.core.dna import Contig
from splicecombo.core.transcripts import Transcript
from splicecombo.evidence.ingest import MIN_INTRON, MIN_READS, Annotations, ingest
from splicecombo.formats.genomes.memory import as_contigs
from splicecombo.formats.genomes.reader import read_genome
from splicecombo.model.built_in import AUTO
from splicecombo.model.model import Model
from splicecombo.variants.scoring import Inputs, VariantScores

MAX_DISTANCE = 5000


def score_variants(
    genome: Any,
    variants: File | Iterable[str | Sequence[Any]],
    model: Model | File = AUTO,
    annotation: Annotations | None = None,
    *,
    distance: int = 50,
    mask: bool = False,
    threads: int = 1,
    min_intron: int = MIN_INTRON,
    min_reads: int = MIN_READS,
) -> VariantScores:
    """Score the gain and loss of donors and acceptors by each ALT allele.

    Args:
        genome: As for `predict`.
        variants: A VCF or BCF file; or a list of variants, each as "chr1:100:A:G" or
            as those four values, with POS counted from 1.
        model: A model, a model file, the name of a built-in model, or "auto".
        annotation: Without one, both strands are scored.
        distance: How far from a variant a gained or lost site may lie.
        mask: Ignore gains at annotated sites and losses at unannotated ones.

    Raises:
        InputError: An input is malformed, or is for another assembly.
    """
    _check_range("distance", distance, Integral, 0, MAX_DISTANCE)
    _check_range("threads", threads, Integral, 1, 1024)
    given: Any = [annotation] if isinstance(annotation, File) else annotation or []
    path = Path(genome).absolute() if _is_file(genome) else None
    if isinstance(genome, Iterator):
        genome = list(genome)
    source = path or list(as_contigs(genome))
    if isinstance(variants, str | os.PathLike):
        variants = Path(variants)

    def contigs() -> Iterator[Contig]:
        return read_genome(source) if isinstance(source, Path) else iter(source)

    def transcripts() -> list[Transcript]:
        return ingest(source, given, min_intron=min_intron, min_reads=min_reads)

    inputs = Inputs(
        contigs,
        choose_model(model, genome, threads),
        transcripts if given else None,
        int(distance),
        bool(mask),
        int(threads),
        _paths(path, variants, model, *given),
    )
    return VariantScores(variants, inputs)

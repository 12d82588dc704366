"""The Python function for variants, which the command also calls."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from numbers import Integral
from pathlib import Path
from typing import Any

from splicecombo.core.dna import Contig
from splicecombo.core.errors import InputError
from splicecombo.evidence.ingest import MIN_INTRON, MIN_READS, Annotations, ingest
from splicecombo.formats.genomes.memory import as_contigs
from splicecombo.formats.genomes.reader import read_genome
from splicecombo.model.model import Model, load_model
from splicecombo.variants.scoring import File, Inputs, VariantScores

MAX_DISTANCE = 5000


def score_variants(
    genome: Any,
    variants: File | Iterable[str | Sequence[Any]],
    model: Model | File,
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
        genome: A file; or a mapping of names to sequences, or SeqRecords.
        variants: A VCF or BCF file; or a list of variants, each as "chr1:100:A:G" or
            as those four values, with POS counted from 1.
        model: A model, a model file, or the name of a built-in model.
        annotation: Without one, both strands are scored.
        distance: How far from a variant a gained or lost site may lie.
        mask: Ignore gains at annotated sites and losses at unannotated ones.

    Raises:
        InputError: An input is malformed, or is for another assembly.
    """
    for name, value, low, high in (
        ("distance", distance, 0, MAX_DISTANCE),
        ("threads", threads, 1, 1024),
    ):
        if not (isinstance(value, Integral) and low <= value <= high):
            raise InputError(f"{name} must be a whole number from {low} to {high}")
    annotations = [annotation] if _is_path(annotation) else list(annotation or ())  # type: ignore[arg-type]
    named: list[Any] = [genome, variants, model, *annotations]
    source = Path(genome).absolute() if _is_path(genome) else list(as_contigs(genome))

    def contigs() -> Iterator[Contig]:
        return read_genome(source) if isinstance(source, Path) else iter(source)

    rules = {"min_intron": min_intron, "min_reads": min_reads}
    inputs = Inputs(
        contigs,
        model if isinstance(model, Model) else load_model(model),
        partial(ingest, source, annotations, **rules) if annotations else None,  # type: ignore[arg-type]
        int(distance),
        bool(mask),
        int(threads),
        tuple(Path(file).absolute() for file in named if _is_path(file)),
    )
    return VariantScores(Path(variants) if _is_path(variants) else variants, inputs)  # type: ignore[arg-type]


def _is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)

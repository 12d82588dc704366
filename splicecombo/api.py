"""The Python interface: the same functions that the commands call."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from splicecombo.core.dna import Contig, encode
from splicecombo.core.sites import Sites
from splicecombo.formats.genomes.reader import read_genome
from splicecombo.formats.genomes.regions import read_regions
from splicecombo.formats.sites import writers as site_writers
from splicecombo.model.model import Model, load_model
from splicecombo.scan.batches import CHUNK_SIZE
from splicecombo.scan.genome import scan_genome
from splicecombo.stages.methods import DEFAULT_METHOD

if TYPE_CHECKING:
    from splicecombo.analysis.evaluate import Evaluation
    from splicecombo.evidence.ingest import Annotations

File = Path | str


def train(
    genome: File,
    annotation: "Annotations",
    *,
    method: str = DEFAULT_METHOD,
    regions: File | None = None,
    context: bool = True,
    seed: int = 0,
    threads: int = 1,
    ingest_options: Mapping[str, Any] = {},
    sampling: Mapping[str, Any] = {},
    **settings: Any,
) -> Model:
    """Learn a model from a genome and its known genes or junctions.

    Args:
        regions: A BED file, or text such as "chr1,chr2:1-500000".
        context: False stops at the calibrated local model.
        ingest_options: `min_intron` and `min_reads`.
        sampling: `flanks`, `strand`, `false_ratio` and `false_sites`, as in `extract`.
        settings: Of the PCA, CBR and SVM, named as in `SpliceSiteClassifier`.

    Raises:
        InputError: The files or settings cannot give a model; the message says why.
    """
    from splicecombo.evidence.ingest import ingest
    from splicecombo.model.settings import Settings
    from splicecombo.training.pipeline import train_model

    chosen = Settings.from_options(
        method, read_regions(regions), seed, sampling, settings
    )
    transcripts = ingest(Path(genome), annotation, **ingest_options)
    return train_model(Path(genome), transcripts, chosen, context, threads)


def predict(
    genome: File | Mapping[str, str],
    model: Model | File,
    *,
    min_probability: float | None = None,
    regions: File | None = None,
    context: bool = True,
    threads: int = 1,
    chunk_size: int = CHUNK_SIZE,
) -> Iterator[Sites]:
    """Yield the sites of a genome file or of named sequences, in batches.

    Args:
        model: A model, a model file, or the name of a built-in model.
        min_probability: None takes the model's cut-off.
        context: False gives local probabilities.
    """
    contigs: Iterable[Contig]
    if isinstance(genome, Mapping):
        contigs = (
            Contig(name, encode("".join(str(text).split())))
            for name, text in genome.items()
        )
    else:
        contigs = read_genome(Path(genome))
    return scan_genome(
        _opened(model),
        contigs,
        min_probability=min_probability,
        regions=read_regions(regions),
        threads=threads,
        context=context,
        chunk_size=chunk_size,
    )


def evaluate(
    genome: File,
    annotation: "Annotations",
    predictions: File,
    *,
    regions: File | None = None,
    **options: Any,
) -> "Evaluation":
    """Score a file of predictions. The result has `metrics` and `write(folder)`."""
    from splicecombo.analysis.evaluate import evaluate as run

    paths = Path(genome), annotation, Path(predictions)
    return run(*paths, regions=read_regions(regions), **options)


def write_sites(
    path: File, sites: Iterable[Sites], model: Model | File, format: str | None = None
) -> None:
    """Write what `predict` yields with `model`; the name implies a format."""
    site_writers.write_sites(Path(path), sites, format, _opened(model).priors)


def _opened(model: Model | File) -> Model:
    return model if isinstance(model, Model) else load_model(model)

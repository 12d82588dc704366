"""The Python interface: the same functions that the commands call."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from splicecombo.dna import Contig, encode
from splicecombo.formats import site_writers
from splicecombo.formats.genome import read_genome
from splicecombo.formats.regions import read_regions
from splicecombo.model.model import Model, load_model
from splicecombo.scan.batches import CHUNK_SIZE
from splicecombo.scan.genome import scan_genome
from splicecombo.sites import Sites
from splicecombo.stages.methods import DEFAULT_METHOD, SETTINGS, build_stages

if TYPE_CHECKING:
    from splicecombo.reports.evaluate import Evaluation

File = Path | str


def train(
    genome: File,
    annotation: File,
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
    from splicecombo.training.extract import extract_windows, log_windows
    from splicecombo.training.ingest import ingest
    from splicecombo.training.refine import refine
    from splicecombo.training.steps import run_cbr, run_pca, run_svm

    build_stages(method, "donor", 0, **settings)  # refuse bad settings before the work
    by_stage = {
        stage: {k: v for k, v in settings.items() if SETTINGS[k] == stage}
        for stage in ("pca", "cbr", "classifier")
    }
    genome, chosen = Path(genome), read_regions(regions)
    transcripts = ingest(genome, Path(annotation), **ingest_options)
    windows = extract_windows(
        genome,
        transcripts,
        method=method,
        regions=chosen,
        seed=seed,
        threads=threads,
        **sampling,
    )
    log_windows(windows.windows)
    training = run_pca(windows, None, by_stage["pca"], threads)
    del windows
    training = run_cbr(training, by_stage["cbr"], threads)
    model = run_svm(training, by_stage["classifier"], threads)
    del training
    return refine(model, genome, transcripts, context=context, threads=threads)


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
    annotation: File,
    predictions: File,
    *,
    regions: File | None = None,
    **options: Any,
) -> "Evaluation":
    """Score a file of predictions. The result has `metrics` and `write(folder)`."""
    from splicecombo.reports.evaluate import evaluate as run

    paths = Path(genome), Path(annotation), Path(predictions)
    return run(*paths, regions=read_regions(regions), **options)


def write_sites(
    path: File, sites: Iterable[Sites], model: Model | File, format: str | None = None
) -> None:
    """Write what `predict` yields with `model`; the name implies a format."""
    site_writers.write_sites(Path(path), sites, format, _opened(model).priors)


def _opened(model: Model | File) -> Model:
    return model if isinstance(model, Model) else load_model(model, cases=False)

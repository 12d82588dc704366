"""The Python interface: the same functions that the commands call."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from numbers import Integral, Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

from splicecombo.core.dna import Contig
from splicecombo.core.errors import InputError
from splicecombo.core.sites import Sites
from splicecombo.formats.genomes.memory import as_contigs
from splicecombo.formats.genomes.reader import read_genome
from splicecombo.formats.genomes.regions import read_regions
from splicecombo.formats.output import check_files
from splicecombo.formats.sites import writers as site_writers
from splicecombo.formats.sites.choices import choose_format, side_files
from splicecombo.model.built_in import AUTO
from splicecombo.model.model import Model, load_model
from splicecombo.scan.batches import CHUNK_SIZE
from splicecombo.scan.fit import Glance
from splicecombo.scan.prediction import Prediction, origin_of
from splicecombo.scan.shard import is_shard
from splicecombo.stages.methods import DEFAULT_METHOD
from splicecombo.training.choice import choose_automatically

if TYPE_CHECKING:
    from splicecombo.analysis.evaluate import Evaluation
    from splicecombo.evidence.ingest import Annotations

File = Path | str

_LEAST = {"min_intron": 4, "min_reads": 0}
_LONGEST_PATH = 4096
_PATH_MARK = re.compile(r"[/\\]|[^.]\.\w{1,7}$")


def train(
    genome: File,
    annotation: "Annotations | None" = None,
    *,
    method: str = DEFAULT_METHOD,
    regions: File | None = None,
    context: bool = True,
    genetic_code: int | None = None,
    seed: int = 0,
    threads: int = 1,
    ingest_options: Mapping[str, Any] = {},
    sampling: Mapping[str, Any] = {},
    **settings: Any,
) -> Model:
    """Learn a model from a genome, with or without known genes or junctions.

    Args:
        regions: A BED file, or text such as "chr1,chr2:1-500000".
        context: False stops at the calibrated local model.
        genetic_code: NCBI's number for it; None recognises it.
        ingest_options: `min_intron` and `min_reads`.
        sampling: `flanks`, `strand`, `false_ratio` and `false_sites`, as in `extract`.
        settings: Of the PCA, CBR and SVM, named as in `SpliceSiteClassifier`.

    Raises:
        InputError: The files or settings cannot give a model; the message says why.
    """
    from splicecombo.evidence.ingest import ingest
    from splicecombo.model.settings import Settings
    from splicecombo.training.pipeline import Job, train_model

    chosen = Settings.from_options(
        method, read_regions(regions), seed, sampling, settings, genetic_code
    )
    _check_range("threads", threads, Integral, 1, 1024)
    for name, value in ingest_options.items():
        if name not in _LEAST:
            raise InputError(f"ingest_options has {' and '.join(_LEAST)}, not {name!r}")
        _check_range(name, value, Integral, _LEAST[name], 2**31)
    path = Path(genome)
    if path.exists() and not path.is_file():
        raise InputError("must be a file, since training reads it more than once", path)
    known = ingest(path, annotation, **ingest_options) if annotation else []
    return train_model(Job(path, bool(context), threads), known, chosen)


def choose_model(model: Model | File, genome: Any, threads: int = 1) -> Model:
    """Return the model for a genome, given as to `predict`.

    "auto" takes a built-in model that fits, or else learns one from the genome. Any
    other model is opened, with a warning if it fits badly.
    """
    path = Path(genome) if _is_file(genome) else None
    is_stream = (
        path.exists() and not path.is_file() if path else isinstance(genome, Iterator)
    )
    if is_stream:  # a look would use it up
        if _is_auto(model):
            raise InputError("name a model, or give the genome as a file", path)
        return _opened(model)
    if _is_auto(model):
        return choose_automatically(Glance(_read(genome, path)), path, threads)
    opened = _opened(model)
    Glance(_read(genome, path)).warn_unless_suited(opened)
    return opened


def predict(
    genome: Any,
    model: Model | File = AUTO,
    *,
    min_probability: float | None = None,
    regions: File | None = None,
    context: bool = True,
    threads: int = 1,
    chunk_size: int = CHUNK_SIZE,
) -> Prediction:
    """Return the sites of a genome, as batches to loop over or to write.

    Args:
        genome: A file; bases or FASTA as str or bytes; a Seq or a SeqRecord; or a
            mapping or an iterable of sequences.
        model: A model, a model file, the name of a built-in model, or "auto".
        min_probability: None takes the model's cut-off, or what a format needs.
        context: False gives local probabilities.
    """
    if min_probability is not None:
        _check_range("min_probability", min_probability, Real, 0, 1)
    _check_range("threads", threads, Integral, 1, 1024)
    _check_range("chunk_size", chunk_size, Integral, 1, 100_000_000)
    path = Path(genome) if _is_file(genome) else None
    used, glances = False, []
    if _is_auto(model):
        glances.append(Glance(_read(genome, path)))
        chosen = choose_automatically(glances[0], path, threads)
    else:
        chosen = _opened(model)

    def contigs() -> Iterator[Contig]:
        nonlocal used
        if used and isinstance(genome, Iterator):
            raise InputError("the sequences were an iterator, now used up; give a list")
        if not (used or glances):
            glances.append(Glance(_read(genome, path)))
            glances[0].warn_unless_suited(chosen)
        used = True
        return glances.pop().contigs() if glances else _read(genome, path)

    # An open file, or Biopython's parser of one, has a name too.
    opened = getattr(getattr(genome, "stream", genome), "name", None)
    inputs = _paths(path or (isinstance(genome, Iterator) and opened), model, regions)
    return Prediction(
        chosen,
        contigs,
        inputs,
        path is not None and is_shard(path),
        min_probability,
        read_regions(regions),
        bool(context),
        threads,
        chunk_size,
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
    for name, low in _LEAST.items():
        _check_range(name, options.get(name, low), Integral, low, 2**31)
    if options.get("cutoff") is not None:
        _check_range("cutoff", options["cutoff"], Real, -(2**31), 2**31)
    return run(*paths, regions=read_regions(regions), **options)


def write_sites(
    path: File,
    sites: Iterable[Sites],
    model: Model | File | None = None,
    format: str | None = None,
) -> Counter[str]:
    """Write what `predict` gives with `model`; the name implies a format.

    Returns how many sites of each type, and how many `sequences`, were written.
    """
    if model is None or _is_auto(model):
        if not isinstance(sites, Prediction):
            raise InputError("give the model that these sites came from")
        model = sites.model
    path, inputs = Path(path), _paths(model)
    format = choose_format(path, format)
    outputs = [path, *side_files(path, format).values()]
    if isinstance(sites, Prediction):
        sites, inputs = sites.for_format(format), inputs + sites.inputs
    check_files(outputs, inputs)
    batches = iter([sites] if isinstance(sites, Sites) else sites)
    if (first := next(batches, None)) is None:
        raise InputError("there is no batch of sites to write; were they used up?")
    if origin := origin_of(first, format):
        check_files(outputs, origin.inputs)
    batches = chain([first], batches)
    return site_writers.write_sites(
        path, batches, format, _opened(model).priors, origin and origin.provenance
    )


def _read(genome: Any, path: Path | None) -> Iterator[Contig]:
    return read_genome(path) if path else as_contigs(genome)


def _is_auto(model: object) -> bool:
    return isinstance(model, str) and model.lower() == AUTO


def _is_file(genome: Any) -> bool:
    """Tell a file's name, even a mistyped one, from a sequence."""
    if not isinstance(genome, str):
        return isinstance(genome, os.PathLike)
    if len(genome) > _LONGEST_PATH or "\n" in genome:
        return False
    # Unlike Path's method, this allows text that is too long to be a name.
    return os.path.exists(genome) or bool(_PATH_MARK.search(genome))  # noqa: PTH110


def _paths(*sources: object) -> tuple[Path, ...]:
    return tuple(Path(s).absolute() for s in sources if isinstance(s, str | Path))


def _check_range(name: str, value: Any, kind: type, low: int, high: int) -> None:
    if not (isinstance(value, kind) and low <= value <= high):  # type: ignore[operator]
        what = "a whole number" if kind is Integral else "a number"
        raise InputError(f"{name} must be {what} from {low} to {high}, not {value!r}")


def _opened(model: Model | File) -> Model:
    return model if isinstance(model, Model) else load_model(model)

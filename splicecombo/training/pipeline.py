"""Training from end to end: the steps that the stage commands run one at a time."""

import logging
from collections.abc import Sequence
from pathlib import Path

from splicecombo.core.errors import InputError
from splicecombo.core.transcripts import Transcript
from splicecombo.formats.genomes.reader import read_genome
from splicecombo.model.model import Model
from splicecombo.model.settings import Settings
from splicecombo.stages.methods import DEFAULT_METHOD, SETTINGS
from splicecombo.training.extract import extract_windows, log_windows
from splicecombo.training.labels import Labels, label_genome, settle_scope
from splicecombo.training.refine import refine
from splicecombo.training.steps import run_cbr, run_pca, run_svm

log = logging.getLogger(__name__)


def train_model(
    genome: Path,
    transcripts: Sequence[Transcript],
    settings: Settings,
    context: bool = True,
    threads: int = 1,
) -> Model:
    """Run every stage from `extract` on."""
    pca, cbr, svm = (
        {k: v for k, v in settings.parameters.items() if SETTINGS[k] == stage}
        for stage in ("pca", "cbr", "classifier")
    )
    settings = settings._replace(parameters={})
    windows = extract_windows(
        genome, label_genome(genome, transcripts, settings), threads=threads
    )
    log_windows(windows.windows)
    training = run_pca(windows, None, pca, threads)
    del windows
    model = run_svm(run_cbr(training, cbr, threads), svm, threads)
    del training
    return finish_model(model, genome, transcripts, context, threads)


def finish_model(
    model: Model,
    genome: Path,
    transcripts: Sequence[Transcript],
    context: bool = True,
    threads: int = 1,
) -> Model:
    """Run the `refine` stage. A model of ready-cut windows takes any genome."""
    if model.refined:
        raise InputError("this model is already refined; it can go to predict as it is")
    settings = model.settings
    if settings.scope is None:
        settings = settle_scope(settings, transcripts, read_genome(genome))
    elif settings.method != DEFAULT_METHOD:
        log.info("Refine: this method has no context stage, and is already calibrated")
        return model
    model = model._replace(settings=settings)
    return refine(model, genome, Labels(transcripts, settings), context, threads)

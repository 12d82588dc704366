"""Training from end to end: the steps that the stage commands run one at a time."""

from collections.abc import Sequence
from pathlib import Path

from splicecombo.core.transcripts import Transcript
from splicecombo.model.model import Model
from splicecombo.stages.methods import SETTINGS
from splicecombo.training.extract import extract_windows, log_windows
from splicecombo.training.refine import refine
from splicecombo.training.settings import Settings
from splicecombo.training.steps import run_cbr, run_pca, run_svm


def train_model(
    genome: Path, transcripts: Sequence[Transcript], settings: Settings, threads: int
) -> Model:
    by_stage = {
        stage: {k: v for k, v in settings.stages.items() if SETTINGS[k] == stage}
        for stage in ("pca", "cbr", "classifier")
    }
    windows = extract_windows(
        genome,
        transcripts,
        method=settings.method,
        regions=settings.regions,
        seed=settings.seed,
        threads=threads,
        **settings.sampling,
    )
    log_windows(windows.windows)
    training = run_pca(windows, None, by_stage["pca"], threads)
    del windows
    training = run_cbr(training, by_stage["cbr"], threads)
    model = run_svm(training, by_stage["classifier"], threads)
    del training
    return refine(model, genome, transcripts, context=settings.context, threads=threads)

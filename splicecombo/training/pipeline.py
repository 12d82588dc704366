"""Training from end to end, on whatever is known: every gene, some, or none."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from splicecombo.core.errors import InputError
from splicecombo.core.genetic_code import STANDARD
from splicecombo.core.outcome import holding, outcome
from splicecombo.core.sites import DONOR
from splicecombo.core.transcripts import Transcript
from splicecombo.formats.genomes.reader import read_genome
from splicecombo.genefinder.verdict import LEAST_AGREEMENT, Unlearnable
from splicecombo.model.model import Model
from splicecombo.model.settings import Settings
from splicecombo.scan.fit import Glance, built_in_models
from splicecombo.stages.methods import DEFAULT_METHOD, SETTINGS
from splicecombo.training.completion import COMPLETE, call_sites, spot_checks
from splicecombo.training.extract import extract_windows, log_windows
from splicecombo.training.labels import Labels, label_genome, sample_scope
from splicecombo.training.refine import refine
from splicecombo.training.self_training import label_by_gene_finder
from splicecombo.training.steps import MIN_SITES, run_cbr, run_pca, run_svm

log = logging.getLogger(__name__)

_FEW_DONORS = 500
"""A model of fewer known donors than this is a worse teacher than the gene finder."""
_ADAPTED_BASES = 150_000_000
_ADAPTED_DONORS = 5_000
"""With fewer sites than this, a built-in model would lose by being retrained."""


class Job(NamedTuple):
    """What every round of one training shares."""

    genome: Path
    context: bool = True
    threads: int = 1
    site_type: str | None = None
    """None for both."""

    def fit(self, labels: Labels) -> Model:
        """Run every stage from `extract` on, taking the labels as complete."""
        return self.refine(self.fit_local(labels), labels)

    def fit_local(self, labels: Labels) -> Model:
        given = labels.settings.parameters.items()
        pca, cbr, svm = (
            {name: value for name, value in given if SETTINGS[name] == stage}
            for stage in ("pca", "cbr", "classifier")
        )
        windows = extract_windows(self.genome, labels, self.site_type, self.threads)
        log_windows(windows.windows)
        training = run_pca(windows, None, pca, self.threads)
        del windows
        return run_svm(run_cbr(training, cbr, self.threads), svm, self.threads)

    def refine(self, model: Model, labels: Labels) -> Model:
        if model.settings.method != DEFAULT_METHOD and model.settings.scope is not None:
            log.info("Refine: this method has no context stage, and is calibrated")
            return model
        settings = model.settings._replace(scope=labels.scope)
        model = model._replace(settings=settings)
        return refine(model, self.genome, labels, self.context, self.threads)


def train_model(job: Job, known: Sequence[Transcript], settings: Settings) -> Model:
    """Learn from known genes or junctions or, given none, from the genome alone."""
    if not known:
        try:
            return self_train(job, settings)
        except Unlearnable as cause:
            return _adapt(job, settings, cause)
    labels = label_genome(job.genome, known, settings)
    if labels.count(DONOR) < MIN_SITES and (model := _try_self_training(job, labels)):
        return model
    return _completed(job, labels, lambda: job.fit_local(labels))


def finish_model(job: Job, model: Model, known: Sequence[Transcript]) -> Model:
    """Run the `refine` stage. A model of ready-cut windows takes any genome."""
    if model.refined:
        raise InputError("this model is already refined; it can go to predict as it is")
    if model.settings.scope is None:
        refined = job.refine(model, label_genome(job.genome, known, model.settings))
        return _noted(refined, "from ready-cut windows")
    if len(model.sites) == 1:
        job = job._replace(site_type=next(iter(model.sites)))
    labels = Labels(known, model.settings)
    return _completed(job, labels, lambda: model)


def self_train(job: Job, settings: Settings, known: Sequence[Transcript] = ()) -> Model:
    """Learn from the gene finder's genes, and any known ones, or raise Unlearnable."""
    labels, share = label_by_gene_finder(job.genome, known, settings, job.threads)
    source = "from the genome alone"
    if known:
        source = f"from the genome, and {_covering(share)}"
    with holding(logging.getLogger(__package__)) as messages:
        model = job.fit(labels)
        figures = [f["average_precision"] for f in model.notes["expected"].values()]
        is_judged = job.context and settings.method == DEFAULT_METHOD
        if is_judged and max(figures) < LEAST_AGREEMENT:
            messages.clear()
            raise Unlearnable("the genes found in it follow no rule that can be learnt")
    return _noted(model, source, estimated_labels=True, completeness=share)


def unlearnable(cause: Unlearnable, genome: Path) -> InputError:
    return InputError(
        f"cannot be learnt from alone, as {cause}, and no built-in model fits. Give "
        "splicecombo train some RNA-seq junctions, protein alignments or known genes "
        "as --annotation",
        genome,
    )


def _completed(job: Job, labels: Labels, local_model: Callable[[], Model]) -> Model:
    """Train and, if the model shows that the labels miss real sites, train again."""
    settings, spans = labels.settings, labels.scope.spans
    # The first round's figures mislead if the labels turn out to be partial.
    with holding(logging.getLogger(__package__)) as messages:
        local = local_model()
        model = job.refine(local, labels)
        if settings.false_sites == "sequences" or settings.method != DEFAULT_METHOD:
            return _noted(model, "from labels taken as complete")
        if labels.scope.false_sites == "sequences":
            teacher = _cross_fitted(model, local)
            calls = call_sites(
                teacher, job.genome, labels, spot_checks(spans), job.threads
            )
            if (share := calls.completeness()) >= COMPLETE:
                return _noted(model, f"from {_covering(share)}", completeness=share)
            # Inside known genes, no real site is taken for a false one.
            model = job.refine(local, labels.with_false_sites("genes"))
        messages.clear()
    calls = call_sites(
        _cross_fitted(model, local), job.genome, labels, spans, job.threads
    )
    share = calls.completeness()
    is_few = labels.count(DONOR) < _FEW_DONORS and share < COMPLETE
    if is_few and (found := _try_self_training(job, labels)):
        return found
    added = calls.draw(calls.chances_if_unlabelled(), settings.seed)
    model = job.fit(labels.with_false_sites("sequences", added))
    source = f"from {_covering(share)}, and estimates of the rest"
    return _noted(model, source, estimated_labels=True, completeness=share)


def _cross_fitted(refined: Model, local: Model) -> Model:
    """Give a refined model back the scorers that each left a fold out."""
    sites = {
        site_type: part._replace(fold_scorers=local.sites[site_type].fold_scorers)
        for site_type, part in refined.sites.items()
    }
    return refined._replace(sites=sites)


def _covering(share: float) -> str:
    return f"labels that cover about {share:.0%} of the sites"


def _try_self_training(job: Job, labels: Labels) -> Model | None:
    if labels.settings.false_sites == "sequences":
        return None
    try:
        return self_train(job, labels.settings, labels.known)
    except Unlearnable:
        return None


def _adapt(job: Job, settings: Settings, cause: Unlearnable) -> Model:
    """Retrain a built-in model that fits on its own calls, if there are enough."""
    teacher = Glance(read_genome(job.genome)).last_resort(built_in_models())
    if teacher is None or settings.genetic_code not in (
        None,
        teacher.settings.genetic_code,
    ):
        raise unlearnable(cause, job.genome) from cause
    settings = settings._replace(genetic_code=teacher.settings.genetic_code)
    settings = sample_scope(job.genome, settings, _ADAPTED_BASES)[0]
    none = Labels([], settings)
    calls = call_sites(teacher, job.genome, none, none.scope.spans, job.threads)
    labels = Labels([], settings, calls.draw(calls.probability, settings.seed))
    reason = f"the genome alone would not do, as {cause}"
    if labels.count(DONOR) < _ADAPTED_DONORS:
        outcome.info(f"Kept the nearest built-in model, {teacher.name}: {reason}")
        return teacher
    return _noted(
        job.fit(labels),
        f"by adapting the built-in model {teacher.name}: {reason}",
        estimated_labels=True,
    )


def _noted(model: Model, source: str, **notes: Any) -> Model:
    """Record, and report, what a finished model learnt from."""
    code = model.settings.genetic_code
    outcome.info(
        f"Learnt a model {source}"
        + f", with genetic code {code}" * (code not in (None, STANDARD))
    )
    return model._replace(notes=model.notes | {"learnt": source} | notes)

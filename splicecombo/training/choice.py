"""`--model auto`: a built-in model that fits, or else one learnt from the genome."""

from pathlib import Path

from splicecombo.core.errors import InputError
from splicecombo.core.outcome import outcome
from splicecombo.model.built_in import BUILT_IN
from splicecombo.model.model import Model
from splicecombo.model.settings import Settings
from splicecombo.scan.fit import Glance, built_in_models
from splicecombo.scan.shard import is_shard

_NAMES = f"--model ({', '.join(BUILT_IN)}, or a model file)"
_SHORTEST_GENOME = 300_000


def choose_automatically(glance: Glance, genome: Path | None, threads: int) -> Model:
    """Return the model for some sequences; only a `genome` file can be learnt from."""
    if genome is not None and is_shard(genome):
        raise InputError(
            "is a shard, and all shards must share one model. Run splicecombo train on "
            "the whole genome, and give the result as --model",
            genome,
        )
    too_short = f"too short to tell its species; name that with {_NAMES}"
    if glance.is_too_short:
        raise InputError(f"the sequence is {too_short}", genome)
    if model := glance.best(built_in_models()):
        outcome.info(f"Chose the built-in model {model.name}, which fits this genome")
        return model
    if glance.bases < _SHORTEST_GENOME:
        raise InputError(
            f"no built-in model fits, and the sequence is {too_short}", genome
        )
    if genome is None or not genome.is_file():
        raise InputError(
            f"no built-in model fits; give {_NAMES}, or a genome file to learn from",
            genome,
        )

    from splicecombo.genefinder.verdict import Unlearnable
    from splicecombo.training.pipeline import Job, self_train, unlearnable

    try:
        model = self_train(Job(genome, threads=threads), Settings())
    except Unlearnable as cause:
        if (nearest := glance.last_resort(built_in_models())) is None:
            raise unlearnable(cause, genome) from cause
        outcome.info(
            f"Chose the nearest built-in model, {nearest.name}: the genome alone would "
            f"not do, as {cause}"
        )
        return nearest
    return model._replace(name="self-trained")

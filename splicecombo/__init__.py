"""Find splice sites in genomes with PCA, case-based reasoning and an SVM."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from splicecombo.api import choose_model, evaluate, predict, train, write_sites
    from splicecombo.core.errors import InputError
    from splicecombo.core.introns import Introns
    from splicecombo.core.sites import Sites
    from splicecombo.intron_api import audit, filter_junctions, find_introns, rank_sites
    from splicecombo.model.model import Model, load_model
    from splicecombo.stages.classifier import SpliceSiteClassifier
    from splicecombo.variant_api import score_variants

__version__ = "0.3.0"
__all__ = [
    "InputError",
    "Introns",
    "Model",
    "Sites",
    "SpliceSiteClassifier",
    "audit",
    "choose_model",
    "evaluate",
    "filter_junctions",
    "find_introns",
    "load_model",
    "predict",
    "rank_sites",
    "score_variants",
    "train",
    "write_sites",
]

_HOMES = {
    "InputError": "core.errors",
    "SpliceSiteClassifier": "stages.classifier",
    "score_variants": "variant_api",
} | dict.fromkeys(
    ("Introns", "audit", "filter_junctions", "find_introns", "rank_sites"), "intron_api"
)


def __getattr__(name: str) -> Any:
    # Importing on demand keeps `--help` from loading numpy and numba.
    if name not in __all__:
        raise AttributeError(f"module 'splicecombo' has no attribute {name!r}")
    return getattr(import_module(f"splicecombo.{_HOMES.get(name, 'api')}"), name)

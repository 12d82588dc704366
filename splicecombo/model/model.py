"""A trained model, and how it is saved and opened."""

from pathlib import Path
from typing import Any, NamedTuple

from splicecombo.core.errors import InputError
from splicecombo.core.records import build_record, digest_tree, record_tree
from splicecombo.core.sites import SITE_TYPES
from splicecombo.model.archive import load_archive, save_archive
from splicecombo.model.cases import CaseBase
from splicecombo.model.checks import check_context, check_site_model
from splicecombo.model.scorers import Context, LocalScorer, PresetScorer

BUILT_IN = ("arabidopsis", "fly", "human")
DEFAULT_CUTOFF = 0.5


class SiteModel(NamedTuple):
    """What was learnt for donors, or for acceptors."""

    upstream: int
    downstream: int
    """The bases that it reads before and after the junction."""
    gc_donors: bool
    prior: float
    """The share of true sites among the candidates that it was calibrated on."""
    scorer: LocalScorer | PresetScorer
    fold_scorers: dict[str, LocalScorer]
    """Fitted without one fold each; `refine` uses them up."""
    cases: CaseBase | None


class Model(NamedTuple):
    """Donor and acceptor models, with a card that says how they were made."""

    card: dict[str, Any]
    sites: dict[str, SiteModel]
    context: Context | None
    name: str = "model"
    """The built-in name or the file name that it was opened by; it is not saved."""

    @property
    def digest(self) -> str:
        """A short hash of the numbers that decide its probabilities."""
        scorers = {site_type: part.scorer for site_type, part in self.sites.items()}
        return digest_tree(record_tree(scorers | {"context": self.context}))

    @property
    def cutoff(self) -> float:
        """The least probability that `predict` lists by default."""
        return DEFAULT_CUTOFF

    @property
    def priors(self) -> dict[str, float]:
        return {site_type: part.prior for site_type, part in self.sites.items()}

    def save(self, path: Path | str) -> None:
        """Write the model as one data-only npz file."""
        save_archive(Path(path), "model", record_tree(self._replace(name="")))

    def __repr__(self) -> str:
        return (
            f"<Model {self.card.get('method')!r} for {' and '.join(self.sites)} sites>"
        )


def load_model(source: Path | str, *, cases: bool = True) -> Model:
    """Open a model file or, where no file has that name, a built-in model.

    A scan can do without the `cases`, which are most of the file. A model that is to
    be saved again must keep them.
    """
    path = Path(source)
    if not path.is_file() and str(source).lower() in BUILT_IN:
        path = Path(__file__).parents[1] / "models" / f"{str(source).lower()}.npz"
    if not path.exists():
        known = ", ".join(BUILT_IN)
        raise InputError(f"is neither a file nor a built-in model ({known})", source)
    tree = load_archive(path, "model", without=None if cases else "cases")
    try:
        model = build_record(Model, tree | {"name": Path(source).name})
        if not model.sites or not set(model.sites) <= set(SITE_TYPES):
            raise ValueError("it has no known site type")
        for part in model.sites.values():
            check_site_model(part)
        if model.context is not None:
            check_context(model.context, model.sites)
    except (ValueError, IndexError, KeyError, TypeError) as error:
        raise InputError(f"is a damaged model: {error}", source) from error
    return model

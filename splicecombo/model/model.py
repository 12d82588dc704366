"""A trained model, and how it is saved and opened."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import is_zipfile

import numpy as np

from splicecombo.context.stage import Context
from splicecombo.core.errors import InputError
from splicecombo.core.records import build_record, digest_tree, record_tree, require
from splicecombo.core.sites import SITE_TYPES
from splicecombo.core.strand import Flanks
from splicecombo.core.words import Positions
from splicecombo.local.scorer import LocalScorer, Scorer
from splicecombo.model.built_in import BUILT_IN, FOLDER
from splicecombo.model.cases import CaseBase
from splicecombo.model.presets import PresetScorer
from splicecombo.model.settings import MAX_FLANK, Settings
from splicecombo.model.storage import open_stored, save_stored

DEFAULT_CUTOFF = 0.5
FoldOf = Callable[[Positions], np.ndarray]
"""Gives the fold of each position, so that a scorer that never saw it scores it."""

_BLOCK = 16384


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

    @property
    def flanks(self) -> Flanks:
        return self.upstream, self.downstream

    def share_out(
        self, positions: Positions, fold_of: FoldOf | None = None
    ) -> list[tuple[slice | np.ndarray, Scorer]]:
        """Deal rows out to scorers: by fold, or else in blocks that fit the cache."""
        if fold_of is None or not self.fold_scorers:
            firsts = range(0, len(positions), _BLOCK)
            return [(slice(first, first + _BLOCK), self.scorer) for first in firsts]
        folds, scorers = fold_of(positions), self.fold_scorers.items()
        return [(np.flatnonzero(folds == int(k)), scorer) for k, scorer in scorers]

    def check(self) -> None:
        require(min(self.flanks) >= 0 and max(self.flanks) <= MAX_FLANK, "flanks")
        require(0 < self.prior < 1, "prior")
        for scorer in (self.scorer, *self.fold_scorers.values()):
            scorer.check(self.flanks)
        if self.cases is not None:
            self.cases.check()


class Model(NamedTuple):
    """Donor and acceptor models, and how they were made."""

    settings: Settings
    sites: dict[str, SiteModel]
    notes: dict[str, Any]
    """What training measured. People read these; no code acts on them."""
    refined: bool = False
    """Whether it is calibrated on a genome, and not only on its windows."""
    context: Context | None = None
    name: str = "model"
    """The built-in name or the file name that it was opened by; it is not saved."""

    @property
    def card(self) -> dict[str, Any]:
        """The settings and the notes, as plain values."""
        settings, scope = self.settings, self.settings.scope
        card: dict[str, Any] = {
            "method": settings.method,
            "seed": settings.seed,
            "settings": settings.parameters,
            "genetic_code": settings.genetic_code,
            "calibrated_on": "genome" if self.refined else "windows",
        }
        if scope is not None:
            card["false_ratio"] = settings.false_ratio
            card["training_regions"] = scope.spans
            card["scope"] = {
                "regions": settings.regions,
                "strand": settings.strand,
                "false_sites": scope.false_sites,
                "locus_size": scope.locus_size,
            }
        return card | self.notes

    @property
    def digest(self) -> str:
        """A short hash of the numbers that decide its probabilities."""
        scorers = {site_type: part.scorer for site_type, part in self.sites.items()}
        return digest_tree(record_tree({**scorers, "context": self.context}))

    @property
    def cutoff(self) -> float:
        """The least probability that `predict` lists by default."""
        return DEFAULT_CUTOFF

    @property
    def priors(self) -> dict[str, float]:
        return {site_type: part.prior for site_type, part in self.sites.items()}

    @property
    def flank(self) -> int:
        """How far from a junction its local stage reads."""
        return max(max(part.flanks) for part in self.sites.values())

    @property
    def summary_size(self) -> int:
        """How many numbers it gives the gene chain for a site; 0 rules a chain out."""
        sizes = {part.scorer.summary_size for part in self.sites.values()}
        return sizes.pop() if len(self.sites) > len(sizes) else 0

    def save(self, path: Path | str) -> None:
        """Write the model as one data-only npz file."""
        save_stored(Path(path), "model", record_tree(self._replace(name="")))

    def __repr__(self) -> str:
        types = " and ".join(self.sites)
        return f"<Model {self.settings.method!r} for {types} sites>"


def load_model(source: Path | str, *, cases: bool = True) -> Model:
    """Open a model file, or a built-in model by name. A model always opens whole.

    A `Path`, or text such as "./human", means the file where there is one.
    """
    path, name = Path(source), str(source).lower()
    if name in BUILT_IN and not (isinstance(source, Path) and path.is_file()):
        if path.is_file() and is_zipfile(path):
            cause = f"names a built-in model and a file here; the file is ./{source}"
            raise InputError(cause, source)
        return _built_in(name)
    if not path.exists():
        known = ", ".join(BUILT_IN)
        raise InputError(f"is neither a file nor a built-in model ({known})", source)
    return open_stored(path, "model", _build)._replace(name=path.name)


@cache
def _built_in(name: str) -> Model:
    return load_model(FOLDER / f"{name}.npz")._replace(name=name)


def _build(tree: dict[str, Any]) -> Model:
    model = build_record(Model, tree)
    require(model.sites and set(model.sites) <= set(SITE_TYPES), "site types")
    for part in model.sites.values():
        part.check()
    if model.context is not None:
        require(model.summary_size, "site types")
        scorer: Any = model.sites[SITE_TYPES[0]].scorer
        model.context.check(scorer.features.summary_rows)
    return model

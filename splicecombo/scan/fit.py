"""Judge, without labels, whether a model suits a genome."""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from splicecombo.core.dna import Contig
from splicecombo.core.outcome import outcome
from splicecombo.core.signature import WordTally, likeness
from splicecombo.model.built_in import BUILT_IN
from splicecombo.model.model import Model, load_model
from splicecombo.scan.genome import scan_genome
from splicecombo.scan.sample import sample_genome

_GLANCE = 20_000_000
_SCANNED, _BLOCK = 2_000_000, 250_000
_FEWEST_BASES = 50_000
# A species' own model has a likeness over .8 and a sharpness over .65 in nearly every
# megabase. Those of distant species have at most .71 and .64, and never both.
_SAME, _ALIKE, _NEAR = 0.9, 0.8, 0.6
_SHARP, _BLUNT = 0.7, 0.5
_FEW_SITES, _MANY_SITES = 30, 300


def built_in_models() -> list[Model]:
    return list(map(load_model, BUILT_IN))


class Glance:
    """The first sequences of a genome, as far as is needed to know it by."""

    def __init__(self, contigs: Iterable[Contig]) -> None:
        self._rest, self._first = iter(contigs), deque[Contig]()
        self.bases = 0
        while self.bases < _GLANCE and (contig := next(self._rest, None)):
            self._first.append(contig)
            self.bases += len(contig.codes)

    def contigs(self) -> Iterator[Contig]:
        """Yield the whole genome, which ends the glance."""
        while self._first:
            yield self._first.popleft()
        yield from self._rest

    @property
    def is_too_short(self) -> bool:
        return self.bases < _FEWEST_BASES

    def likeness(self, model: Model) -> float | None:
        """Compare the signature with the training genome's, if the model has it."""
        scope = model.settings.scope
        if scope is None or not scope.signature:
            return None
        return likeness(self._signature, scope.signature)

    def sharpness(self, model: Model) -> tuple[float, float]:
        """Return the share of the expected sites that are near certain, and how many
        are expected. Another species' signals give many middling probabilities."""
        found = scan_genome(model, self._sample, min_probability=0.05)
        chances = np.concatenate([[], *(sites.probability for sites in found)])
        return chances[chances > 0.9].sum() / max(
            chances.sum(), _FEW_SITES
        ), chances.sum()

    def suits(self, model: Model) -> bool:
        """Say whether this is the model's own species, or a close relative."""
        alike = self.likeness(model)
        if alike is not None and not _NEAR <= alike < _SAME:
            return alike >= _SAME
        if model.context is None:  # local probabilities are never sharp
            return alike is None or alike >= _ALIKE
        sharpness, sites = self.sharpness(model)
        if alike is not None and alike < _ALIKE:
            return sharpness >= _SHARP
        return sharpness >= _BLUNT or sites < _MANY_SITES

    def best(self, models: Iterable[Model]) -> Model | None:
        """Return the likest of the models that suit."""
        ranked = sorted(models, key=lambda model: -(self.likeness(model) or 0))
        return next(filter(self.suits, ranked), None)

    def last_resort(self, models: Iterable[Model]) -> Model | None:
        """Return a model that suits, or else the surest if that is of any use."""
        models = list(models)
        if suited := self.best(models):
            return suited
        sharpness, number = max((self.sharpness(m)[0], k) for k, m in enumerate(models))
        return models[number] if sharpness >= _BLUNT else None

    def warn_unless_suited(self, model: Model) -> None:
        if not self.is_too_short and not self.suits(model):
            outcome.warning(
                f"Warning: the model {model.name} fits this genome badly, so its "
                "probabilities may be far off. Run again with --model auto"
            )

    @cached_property
    def _signature(self) -> tuple[float, ...]:
        return WordTally(contig.codes for contig in self._first).signature()

    @cached_property
    def _sample(self) -> list[Contig]:
        pieces = sample_genome(self._first, None, _SCANNED, block=_BLOCK)
        return [Contig(str(k), piece.codes) for k, piece in enumerate(pieces)]

"""Judge, without labels, whether a model suits a genome."""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from splicecombo.core.dna import UNKNOWN, Contig
from splicecombo.core.outcome import outcome
from splicecombo.core.signature import WordTally, likeness
from splicecombo.core.words import NO_WORD, read_words
from splicecombo.genefinder.repeats import hide_repeats
from splicecombo.model.built_in import BUILT_IN
from splicecombo.model.model import Model, load_model
from splicecombo.scan.genome import scan_genome
from splicecombo.scan.sample import sample_genome

_GLANCE = 20_000_000
_SCANNED, _BLOCK = 2_000_000, 250_000
_FEWEST_BASES = 50_000
# A species' own model has a likeness over .8 and a sharpness over .8 in nearly every
# megabase. Those of distant species reach .73 and .78.
_SAME, _ALIKE, _NEAR, _FAINT = 0.9, 0.8, 0.75, 0.7
_SHARP, _BLUNT = 0.78, 0.68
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
        plain = likeness(self._signature, scope.signature)
        if plain >= _SAME:
            return plain
        return max(plain, likeness(self._unique_signature, scope.signature))

    def sharpness(self, model: Model) -> tuple[float, float]:
        """Return the mean probability of the expected sites, and how many there are.

        Another species' signals give many middling probabilities.
        """
        found = scan_genome(model, self._sample, min_probability=0.05)
        chances = np.concatenate([[], *(sites.probability for sites in found)])
        return chances @ chances / max(chances.sum(), _FEW_SITES), chances.sum()

    def suits(self, model: Model) -> bool:
        """Say whether this is the model's own species, or a close relative."""
        alike = self.likeness(model)
        if alike is not None and not _NEAR <= alike < _SAME:
            return alike >= _SAME
        if model.context is None:  # local probabilities are never sharp
            return alike is None or alike >= _ALIKE
        sharpness, sites = self.sharpness(model)
        if sites < _MANY_SITES and (alike is None or alike >= _ALIKE):
            return True
        return sharpness >= (_SHARP if alike is None else _BLUNT)

    def best(self, models: Iterable[Model]) -> Model | None:
        """Return the likest of the models that suit."""
        ranked = sorted(models, key=lambda model: -(self.likeness(model) or 0))
        return next(filter(self.suits, ranked), None)

    def last_resort(self, models: Iterable[Model]) -> Model | None:
        """Return a model that suits, or else one that may still be of use."""
        models = list(models)
        if suited := self.best(models):
            return suited
        surest = max(models, key=self.sharpness)
        if self.sharpness(surest)[0] >= _SHARP:
            return surest
        # Where there are no genes, the species' own model is sure of nothing.
        likest = max(models, key=lambda model: self.likeness(model) or 0)
        is_barren = self.sharpness(likest)[1] < _FEW_SITES
        return likest if is_barren and (self.likeness(likest) or 0) >= _FAINT else None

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
    def _unique_signature(self) -> tuple[float, ...]:
        """Satellites can fill a megabase, and hide the species."""
        sequences = [contig.codes for contig in self._sample]
        unique = hide_repeats(list(map(read_words, sequences)))
        pairs = zip(sequences, unique, strict=True)
        masked = (np.where(w == NO_WORD, np.uint8(UNKNOWN), c) for c, w in pairs)
        return WordTally(masked).signature()

    @cached_property
    def _sample(self) -> list[Contig]:
        pieces = sample_genome(self._first, None, _SCANNED, block=_BLOCK)
        return [Contig(str(k), piece.codes) for k, piece in enumerate(pieces)]

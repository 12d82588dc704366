"""How a model is trained. The settings travel in the stage files and the model."""

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, NamedTuple

from splicecombo.core.errors import InputError
from splicecombo.core.genetic_code import stop_codons
from splicecombo.core.regions import Regions
from splicecombo.stages.methods import DEFAULT_METHOD, build_stages

MAX_FLANK = 1000
"""No method reads further from the junction than this."""
STRANDS = ("both", "plus", "minus")
FALSE_SITES = ("auto", "sequences", "genes")
_SAMPLING = ("flanks", "strand", "false_ratio", "false_sites")
_NO_PARAMETERS: dict[str, Any] = {}


class Scope(NamedTuple):
    """Where in a genome training looks."""

    spans: list
    """Each is a contig, a start and an end."""
    false_sites: str
    """`sequences`, or `genes` for only the known genes among those spans."""
    locus_size: int
    signature: tuple[float, ...] = ()
    """Of the sequence there, to tell whether another genome is like it."""


class Settings(NamedTuple):
    """The user's choices, and what `extract` settles from the data."""

    method: str = DEFAULT_METHOD
    seed: int = 0
    parameters: dict[str, Any] = _NO_PARAMETERS
    """Those of the PCA, CBR and SVM that differ from the method's own."""
    regions: dict[str, list] | None = None
    flanks: tuple[int, ...] | None = None
    strand: str = "both"
    false_ratio: float | None = None
    false_sites: str = "auto"
    genetic_code: int | None = None
    """None asks for it to be recognised."""
    scope: Scope | None = None
    """None until windows are cut from a genome."""

    @classmethod
    def from_options(
        cls,
        method: str = DEFAULT_METHOD,
        regions: Regions | None = None,
        seed: int = 0,
        sampling: Mapping[str, Any] = {},
        parameters: Mapping[str, Any] = {},
        genetic_code: int | None = None,
    ) -> "Settings":
        """Raise InputError for a bad value, before any work is done."""
        if unknown := sampling.keys() - _SAMPLING:
            known = ", ".join(_SAMPLING)
            raise InputError(f"sampling has no option {min(unknown)!r}; it has {known}")
        given = cls(**sampling)
        _choose("strand", given.strand, STRANDS)
        _choose("false_sites", given.false_sites, FALSE_SITES)
        parameters = {k: v for k, v in parameters.items() if v is not None}
        build_stages(method, "donor", 0, **parameters)
        if genetic_code is not None:
            stop_codons(genetic_code)
        flanks, ratio = given.flanks, given.false_ratio
        if flanks is not None:
            if not hasattr(flanks, "__len__") or len(flanks) != 2:
                raise InputError(f"flanks must be two numbers, not {flanks!r}")
            flanks = tuple(int(_within("flanks", n, 6, MAX_FLANK)) for n in flanks)
        if ratio is not None:
            ratio = float(_within("false_ratio", ratio, 0.01, 10_000, Real))
        return given._replace(
            method=method,
            seed=int(_within("seed", seed, 0, 2**31)),
            parameters=parameters,
            regions=None if regions is None else _listed(regions.spans),
            flanks=flanks,
            false_ratio=ratio,
            genetic_code=genetic_code and int(genetic_code),
        )

    @property
    def chosen_regions(self) -> Regions | None:
        if self.regions is None:
            return None
        return Regions({k: [(a, b) for a, b in v] for k, v in self.regions.items()})

    def with_parameters(self, parameters: Mapping[str, Any]) -> "Settings":
        return self._replace(parameters=self.parameters | dict(parameters))


def _listed(spans: Mapping[str, Any]) -> dict[str, list]:
    return {name: [list(span) for span in parts] for name, parts in spans.items()}


def _choose(name: str, value: object, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")


def _within(name: str, value: Any, low: float, high: int, kind: Any = Integral) -> Any:
    if not isinstance(value, kind) or not low <= value <= high:
        what = "a whole number" if kind is Integral else "a number"
        raise InputError(f"{name} takes {what} from {low} to {high:,}, not {value!r}")
    return value

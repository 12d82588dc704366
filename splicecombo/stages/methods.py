"""The methods, as presets of one pipeline: encoder, PCA, CBR, classifier.

Presets are plain data and estimators are imported on demand, so that the command line
can list the methods without loading scikit-learn.
"""

from collections.abc import Mapping
from importlib import import_module
from numbers import Real
from typing import Any, NamedTuple

from splicecombo.core.errors import InputError

Parameters = Mapping[str, Any]
Recipe = tuple[str, Parameters]
"""An estimator's class name and parameters."""

DEFAULT_METHOD = "default"
_MODULES = {
    "CaseBasedReasoner": "cbr",
    "LocalEncoder": "local_encoder",
    "LogOddsSum": "encoders",
    "MarkovEncoder": "encoders",
    "MDDEncoder": "mdd",
    "OneHotBases": "encoders",
    "QuadraticSVM": "svm",
    "RbfSVM": "rbf",
    "ScaledPCA": "pca",
}
SETTINGS = {
    "n_components": "pca",
    "rotate": "pca",
    "alpha": "cbr",
    "beta": "cbr",
    "learning_rate": "cbr",
    "min_weight": "cbr",
    "learn_weights": "cbr",
    "cluster": "cbr",
    "C": "classifier",
    "gamma": "classifier",
    "max_cases": "classifier",
}
"""The parameters that users may set, and the stage that has each."""
_SWITCHES = ("rotate", "learn_weights", "cluster")
_LIMITS = {"beta": (1e-9, 1), "min_weight": (0, 1), "max_cases": (10, 40_000)}


class Stages(NamedTuple):
    """One site type's estimators; a method may lack PCA and CBR."""

    encoder: Any
    pca: Any
    cbr: Any
    classifier: Any


class Method(NamedTuple):
    """A preset."""

    summary: str
    flanks: Mapping[str, tuple[int, int]]
    """By site type, the bases to cut from a genome before and after the junction."""
    encoder: Recipe
    classifier: Recipe
    pca: Recipe | None = None
    cbr: Recipe | None = None
    grid: Mapping[str, tuple[Any, ...]] = {}
    """The other values that tuning tries, one setting after another."""


_HS3D = {"donor": (70, 70), "acceptor": (70, 70)}
_SIGNAL = {"donor": (3, 6), "acceptor": (20, 3)}
_SUM: Recipe = ("LogOddsSum", {})

METHODS = {
    DEFAULT_METHOD: Method(
        "signal, k-mer and coding features, PCA, CBR, degree-2 SVM",
        {"donor": (400, 400), "acceptor": (400, 400)},
        encoder=("LocalEncoder", {}),
        pca=("ScaledPCA", {"power": 0.25}),
        cbr=("CaseBasedReasoner", {}),
        classifier=("QuadraticSVM", {"C": 0.0005}),
        grid={"C": (0.0003, 0.004)},
    ),
    "paper": Method(
        "Maji and Kanrar: first-order Markov probabilities, PCA, CBR, degree-2 SVM",
        _HS3D,
        encoder=("MarkovEncoder", {"order": 1}),
        pca=("ScaledPCA", {"power": 0.0, "standardise": False}),
        # With a much smaller alpha, the minimum of E(v) keeps one or two components.
        cbr=("CaseBasedReasoner", {"alpha": 4.0, "beta": 0.99, "min_weight": 0.0}),
        classifier=("QuadraticSVM", {"C": 0.1}),
        grid={
            "n_components": (20, 60),
            "C": (0.02, 0.5, 2.5),
            "alpha": (0.7, 1.5),
            "learning_rate": (30.0,),
            "beta": (0.8,),
        },
    ),
    "li-he": Method(
        "Li and He: one-hot bases, RBF SVM",
        _HS3D,
        encoder=("OneHotBases", {}),
        classifier=("RbfSVM", {}),
        grid={"C": (4.0,), "gamma": (0.005, 0.02)},
    ),
    "mm0-svm": Method(
        "base probabilities by position, degree-2 SVM",
        _HS3D,
        encoder=("MarkovEncoder", {"order": 0}),
        classifier=("QuadraticSVM", {"C": 0.1}),
        grid={"C": (0.01, 1.0)},
    ),
    "mm1-svm": Method(
        "first-order Markov probabilities, degree-2 SVM",
        _HS3D,
        encoder=("MarkovEncoder", {"order": 1}),
        classifier=("QuadraticSVM", {"C": 0.1}),
        grid={"C": (0.01, 1.0)},
    ),
    "wmm": Method(
        "weight matrix",
        _SIGNAL,
        ("MarkovEncoder", {"order": 0, "log_odds": True}),
        _SUM,
    ),
    "wam": Method(
        "weight array", _SIGNAL, ("MarkovEncoder", {"order": 1, "log_odds": True}), _SUM
    ),
    "mdd": Method(
        "maximal dependence decomposition", _SIGNAL, ("MDDEncoder", {}), _SUM
    ),
}


def estimator_class(name: str) -> Any:
    """Return one of the pipeline's estimator classes, or raise ValueError."""
    if name not in _MODULES:
        raise ValueError(f"unknown estimator {name!r}")
    return getattr(import_module(f"splicecombo.stages.{_MODULES[name]}"), name)


def build_stages(
    method: str, site_type: str, junction: int, seed: int = 0, **settings: Any
) -> Stages:
    """Return a method's unfitted stages for windows with `junction` leading columns.

    Raises InputError for an unknown method, or a setting that the method lacks.
    """
    if method not in METHODS:
        raise InputError(f"unknown method {method!r}; choose from {', '.join(METHODS)}")
    context = {"site_type": site_type, "junction": junction, "random_state": seed}

    def build(recipe: Recipe | None) -> Any:
        if recipe is None:
            return None
        estimator = estimator_class(recipe[0])(**recipe[1])
        wanted = context.keys() & estimator.get_params().keys()
        return estimator.set_params(**{name: context[name] for name in wanted})

    stages = Stages(*(build(getattr(METHODS[method], name)) for name in Stages._fields))
    apply_settings(stages, settings)
    return stages


def has_setting(stages: Stages, name: str) -> bool:
    """Say whether one of these stages takes a setting."""
    stage = getattr(stages, SETTINGS[name]) if name in SETTINGS else None
    return stage is not None and name in stage.get_params()


def apply_settings(stages: Stages, settings: Parameters) -> None:
    """Set parameters in place; raise InputError for one that no stage takes."""
    for name, value in settings.items():
        if not has_setting(stages, name):
            known = ", ".join(s for s in SETTINGS if has_setting(stages, s)) or "none"
            raise InputError(f"this method has no setting {name}; it has {known}")
        _check_value(name, value)
        getattr(stages, SETTINGS[name]).set_params(**{name: value})


def _check_value(name: str, value: Any) -> None:
    low, high = _LIMITS.get(name, (1e-9, 1e9))
    if name in _SWITCHES:
        if value not in (True, False):
            raise InputError(f"{name} takes True or False, not {value!r}")
    elif not (isinstance(value, Real) and low <= float(value) <= high):
        raise InputError(f"{name} takes a number from {low} to {high:g}, not {value!r}")

"""Options that choose a method and change its settings."""

import argparse
from typing import Any

from splicecombo.cli.options import bounded
from splicecombo.stages.methods import DEFAULT_METHOD, METHODS, SETTINGS

_POSITIVE = bounded(float, 1e-9, 1e9)


def add_method(parser: argparse.ArgumentParser, repeatable: bool = False) -> None:
    """Add --method. If repeatable, its value is a list, or None where not given."""
    listing = "; ".join(f"{name} ({m.summary})" for name, m in METHODS.items())
    parser.add_argument(
        "--method",
        choices=METHODS,
        action="append" if repeatable else "store",
        default=None if repeatable else DEFAULT_METHOD,
        metavar="NAME",
        help=listing + ("; repeat it to compare methods" if repeatable else ""),
    )


def add_genetic_code(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--genetic-code",
        type=bounded(int, 1, 33),
        metavar="N",
        help="NCBI's number for it, such as 6 for ciliates (default: recognised)",
    )


def add_pca_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("PCA (methods default and paper)")
    exclusive = group.add_mutually_exclusive_group()
    exclusive.add_argument(
        "--components",
        dest="n_components",
        type=_components,
        metavar="N",
        help="keep N components or, below 1, that share of the variance (default: all)",
    )
    _add_switch(exclusive, "--no-pca", "rotate", "only centre and scale the features")


def add_cbr_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "case-based reasoning (methods default and paper)"
    )
    group.add_argument(
        "--alpha",
        type=_POSITIVE,
        help="similarity is 1 / (1 + alpha * distance) "
        "(default: so that the median similarity is 0.5; 4 for paper)",
    )
    group.add_argument(
        "--beta",
        type=bounded(float, 0.001, 1),
        help="cases this similar share a cluster (default: 0.97; 0.99 for paper)",
    )
    group.add_argument(
        "--learning-rate",
        type=_POSITIVE,
        metavar="RATE",
        help="of the weights' gradient descent (default: adaptive)",
    )
    group.add_argument(
        "--min-weight",
        type=bounded(float, 0, 1),
        metavar="WEIGHT",
        help="the lowest feature weight (default: 0.7; 0 for paper)",
    )
    _add_switch(group, "--no-cbr-weights", "learn_weights", "leave every weight at 1")
    _add_switch(group, "--no-clusters", "cluster", "retain every case")


def add_svm_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("SVM")
    group.add_argument(
        "-C",
        "--cost",
        dest="C",
        type=_POSITIVE,
        help="the cost of margin violations (default: the method's own)",
    )
    group.add_argument(
        "--gamma",
        type=_POSITIVE,
        help="of li-he's RBF kernel (default: 1 / features)",
    )
    group.add_argument(
        "--max-cases",
        type=bounded(int, 10, 40_000),
        metavar="N",
        help="li-he trains on a sample of at most N windows, "
        "in 8 * N^2 bytes (default: 14000)",
    )


def settings_of(args: argparse.Namespace) -> dict[str, Any]:
    """Return the settings that the user gave, for `build_stages`."""
    given = {name: getattr(args, name, None) for name in SETTINGS}
    return {name: value for name, value in given.items() if value is not None}


def _add_switch(group: Any, flag: str, setting: str, summary: str) -> None:
    group.add_argument(
        flag, dest=setting, action="store_false", default=None, help=summary
    )


def _components(text: str) -> float:
    try:
        return bounded(int, 1)(text)
    except ValueError:
        return bounded(float, 0.001, 0.999999)(text)

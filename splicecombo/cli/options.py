"""Options that several commands share."""

import argparse
import os
from collections.abc import Callable
from pathlib import Path

from splicecombo.model.built_in import AUTO, BUILT_IN


class InputPath(type(Path())):  # type: ignore[misc]
    """A path that a command reads; `main` keeps outputs from replacing it."""


class OutputPath(type(Path())):  # type: ignore[misc]
    """A file or folder that a command writes."""


def paths_of(args: argparse.Namespace, kind: type[Path]) -> list[Path]:
    """Return the parsed arguments of one path type."""
    groups = (v if isinstance(v, list) else [v] for v in vars(args).values())
    return [Path(v) for group in groups for v in group if isinstance(v, kind)]


def bounded(kind: type, low: float, high: float = 2**31) -> Callable[[str], float]:
    """Return an argument type for numbers from `low` to `high`."""

    def number(text: str) -> float:
        value = kind(text)
        if not low <= value <= high:
            raise argparse.ArgumentTypeError(f"{text} is not from {low} to {high}")
        return value

    return number


def add_genome(parser: argparse.ArgumentParser, required: bool = True) -> None:
    parser.add_argument(
        "--genome",
        type=InputPath,
        required=required,
        metavar="FILE",
        help="FASTA, 2bit, GenBank, EMBL or GFF3 with FASTA; plain or compressed",
    )


def model_source(text: str) -> Path | str:
    """Keep a built-in model's name as text; `./human` is a file."""
    return text if text.lower() in (AUTO, *BUILT_IN) else InputPath(text)


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        type=model_source,
        default=AUTO,
        help=f"a model file, or a built-in model: {', '.join(BUILT_IN)} (default: "
        "auto, which takes a built-in model that fits or else learns from the genome)",
    )


def add_save_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--save-model",
        type=OutputPath,
        metavar="FILE",
        help="also write the model that was used, so that it need not be learnt again",
    )


def add_output(parser: argparse.ArgumentParser, what: str) -> None:
    parser.add_argument("-o", "--output", type=OutputPath, required=True, help=what)


def add_regions(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--regions",
        type=InputPath,
        help="use only these: a BED file, or a list such as chr1,chr2:1-500000",
    )


def add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seed", type=bounded(int, 0), default=0, help="random seed (default: 0)"
    )


def add_threads(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--threads",
        type=bounded(int, 1, 1024),
        default=min(_usable_cores(), 4),
        help="results do not depend on it (default: the cores, up to 4)",
    )


def _usable_cores() -> int:
    """Count the cores that a scheduler or `taskset` has left to this process."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def add_no_context(parser: argparse.ArgumentParser, meaning: str) -> None:
    parser.add_argument(
        "--no-context", dest="context", action="store_false", help=meaning
    )

"""Describe a model: how it was trained, and the precision and recall to expect."""

import argparse
import json

from splicecombo.cli.options import OutputPath, model_source
from splicecombo.core.errors import InputError
from splicecombo.model.built_in import BUILT_IN

EXAMPLES = """examples:
  splicecombo info human
  splicecombo info model.npz --json -o card.json
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model", type=model_source, help=f"a model file, or {', '.join(BUILT_IN)}"
    )
    parser.add_argument(
        "--json", action="store_true", help="give the whole card as JSON"
    )
    parser.add_argument(
        "-o", "--output", type=OutputPath, default="-", help="default: standard output"
    )


def run(args: argparse.Namespace) -> None:
    from splicecombo.analysis.info import describe, describe_in_words
    from splicecombo.formats.output import open_output
    from splicecombo.model.model import load_model

    model = load_model(args.model)
    try:
        text = (
            json.dumps(describe(model), indent=2)
            if args.json
            else "\n".join(describe_in_words(model))
        )
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"has a damaged card: {error!r}", args.model) from error
    with open_output(args.output) as stream:
        stream.write(f"{text}\n".encode())

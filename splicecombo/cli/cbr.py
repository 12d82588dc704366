"""Case-based reasoning: learn feature weights, cluster like cases, and retain one case
of each cluster and class.
"""

import argparse

from splicecombo.cli.method_options import add_cbr_options, settings_of
from splicecombo.cli.options import InputPath, OutputPath, add_output, add_threads

EXAMPLES = """examples:
  splicecombo cbr pca.npz -o cbr.npz
  splicecombo cbr pca.npz --beta 0.9 --plot cbr.png -o cbr.npz
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "stage", type=InputPath, metavar="pca", help="the output of pca"
    )
    add_cbr_options(parser)
    parser.add_argument(
        "--plot", type=OutputPath, help="E(v), weights and cluster sizes, PNG or PDF"
    )
    add_threads(parser)
    add_output(parser, "the CBR stage file, as npz")


def run(args: argparse.Namespace) -> None:
    from splicecombo.training.stage_file import load_training, save_training
    from splicecombo.training.steps import run_cbr

    training = run_cbr(
        load_training(args.stage, "pca"), settings_of(args), args.threads
    )
    if args.plot:
        from splicecombo.plots.stages import plot_cbr

        plot_cbr(args.plot, {t: p.stages.cbr for t, p in training.parts.items()})
    save_training(args.output, "cbr", training)

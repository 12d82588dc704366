"""Encode labelled windows as features, and extract their principal components."""

import argparse

from splicecombo.cli.method_options import add_method, add_pca_options, settings_of
from splicecombo.cli.options import InputPath, OutputPath, add_output, add_threads

EXAMPLES = """examples:
  splicecombo pca windows.npz -o pca.npz
  splicecombo pca windows.npz --method paper --components 30 --plot pca.png -o pca.npz

Without --method, it is the one that extract was given.
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("windows", type=InputPath, help="the output of extract")
    add_method(parser)
    parser.set_defaults(method=None)
    add_pca_options(parser)
    parser.add_argument(
        "--plot", type=OutputPath, help="explained variance, PNG or PDF"
    )
    add_threads(parser)
    add_output(parser, "the PCA stage file, as npz")


def run(args: argparse.Namespace) -> None:
    from splicecombo.training.stage_file import save_training
    from splicecombo.training.steps import run_pca
    from splicecombo.training.windows_file import load_window_set

    windows = load_window_set(args.windows)
    training = run_pca(windows, args.method, settings_of(args), args.threads)
    if args.plot:
        from splicecombo.plots.stages import plot_variance

        plot_variance(args.plot, {t: p.stages.pca for t, p in training.parts.items()})
    save_training(args.output, "pca", training)

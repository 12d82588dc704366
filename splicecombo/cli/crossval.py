"""Cross-validate one or more methods on labelled windows.

Everything that is learnt, the threshold included, is learnt inside each fold. The
report folder gets folds.tsv, summary.tsv, measures.tsv, metrics.json, roc.png and
precision_recall.png; a flank sweep adds flanks.png.
"""

import argparse

from splicecombo.cli import method_options, options
from splicecombo.cli.options import InputPath, bounded

EXAMPLES = """examples:
  splicecombo crossval windows.npz -o report/
  splicecombo crossval windows.npz --method paper --method mm0-svm --tune -o report/
  splicecombo crossval windows.npz --method li-he --folds 10 --flanks 10,20,50 -o sweep/
  splicecombo crossval train.npz --test test.npz -o report/
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("windows", type=InputPath, help="from splicecombo extract")
    options.add_output(parser, "the report folder")
    method_options.add_method(parser, repeatable=True)
    parser.add_argument(
        "--folds", type=bounded(int, 2, 100), default=12, help="(default: 12)"
    )
    parser.add_argument(
        "--split",
        choices=("auto", "locus", "random"),
        default="auto",
        help="locus keeps overlapping windows in one fold "
        "(default: auto, which is by locus where loci are known)",
    )
    parser.add_argument(
        "--test",
        type=InputPath,
        metavar="FILE",
        help="train once on all the windows and test on these, in place of folds",
    )
    parser.add_argument(
        "--false-ratio",
        type=bounded(float, 0.1, 10_000),
        metavar="R",
        help="train on at most R false windows for each true one; Maji and Kanrar use "
        "10. Tests always use every window (default: train on all)",
    )
    parser.add_argument(
        "--flanks",
        type=_flanks,
        default=(),
        metavar="N,N,...",
        help="repeat with windows cut to N bases either side of the dinucleotide",
    )
    parser.add_argument(
        "--threshold",
        choices=("balanced", "mcc", "zero"),
        default="balanced",
        help="call sites where sensitivity equals specificity, at the best MCC, or by "
        "the score's sign (default: balanced)",
    )
    parser.add_argument(
        "--sensitivity",
        type=bounded(float, 0.01, 1),
        help="also report specificity at this sensitivity "
        "(default: Maji and Kanrar's 0.9725 for donors and 0.9651 for acceptors)",
    )
    parser.add_argument(
        "--tune",
        action="store_true",
        help="choose the settings that are not given inside each fold (slower)",
    )
    options.add_seed(parser)
    options.add_threads(parser)
    method_options.add_pca_options(parser)
    method_options.add_cbr_options(parser)
    method_options.add_svm_options(parser)


def run(args: argparse.Namespace) -> None:
    from splicecombo.analysis.crossval import Protocol, compare_methods
    from splicecombo.analysis.crossval_report import REPORT_FILES, write_report
    from splicecombo.formats.output import check_folder
    from splicecombo.stages.methods import DEFAULT_METHOD
    from splicecombo.training.windows_file import load_windows

    check_folder(args.output, REPORT_FILES, options.paths_of(args, InputPath))
    protocol = Protocol(
        folds=args.folds,
        split=args.split,
        false_ratio=args.false_ratio,
        threshold=args.threshold,
        sensitivity=args.sensitivity,
        tune=args.tune,
        seed=args.seed,
    )
    trials = compare_methods(
        load_windows(args.windows),
        args.method or [DEFAULT_METHOD],
        protocol,
        settings=method_options.settings_of(args),
        flanks=args.flanks,
        test=load_windows(args.test) if args.test else None,
        threads=args.threads,
    )
    write_report(args.output, trials, protocol)


def _flanks(text: str) -> tuple[int, ...]:
    try:
        flanks = {int(bounded(int, 1)(part)) for part in text.split(",")}
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text} is not a list like 10,20") from None
    return tuple(sorted(flanks, reverse=True))

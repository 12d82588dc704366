"""Find donors and acceptors on both strands of a genome, or score ready-cut windows."""

import argparse

from splicecombo.cli.options import (
    InputPath,
    add_genome,
    add_model,
    add_no_context,
    add_output,
    add_regions,
    add_save_model,
    add_threads,
    bounded,
)
from splicecombo.cli.site_options import add_format, checked_format
from splicecombo.cli.window_options import add_window_shape
from splicecombo.core.errors import InputError
from splicecombo.core.outcome import outcome
from splicecombo.model.built_in import AUTO

EXAMPLES = """examples:
  splicecombo predict --genome genome.fa -o sites.bed
  splicecombo predict --genome genome.fa --model human -o sites.bed
  splicecombo predict --genome genome.fa --model model.npz --min-probability 0 \\
      -o sites.tsv
  splicecombo predict --windows windows.fa --type donor --model fly -o scores.tsv
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_genome(parser, required=False)
    add_model(parser)
    add_save_model(parser)
    add_regions(parser)
    add_format(parser)
    parser.add_argument(
        "--min-probability",
        type=bounded(float, 0, 1),
        metavar="P",
        help="list sites from this probability up (default: 0.5; less for the formats "
        "that feed other tools). Use 0 for a file that evaluate is to rank",
    )
    add_no_context(parser, "judge each site by its own flanks alone")
    parser.add_argument(
        "--windows",
        type=InputPath,
        metavar="FILE",
        help="score these ready-cut windows, not a genome; the output is a table",
    )
    add_window_shape(parser)
    add_threads(parser)
    parser.add_argument(
        "--chunk-size",
        type=bounded(int, 1, 100_000_000),
        metavar="BASES",
        help="bases that a thread takes at a time; results do not depend on it",
    )
    add_output(parser, "the sites; - is standard output")


def run(args: argparse.Namespace) -> None:
    if bool(args.genome) == bool(args.windows):
        raise InputError("give either --genome or --windows")
    if args.windows:
        _score_windows(args)
    else:
        _scan(args)


def _scan(args: argparse.Namespace) -> None:
    from splicecombo.api import CHUNK_SIZE, predict, write_sites

    if args.type or args.junction is not None:
        raise InputError("--type and --junction go with --windows")
    format = checked_format(args)
    prediction = predict(
        args.genome,
        args.model,
        min_probability=args.min_probability,
        regions=args.regions,
        context=args.context,
        threads=args.threads,
        chunk_size=args.chunk_size or CHUNK_SIZE,
    ).for_format(format)
    model, written = (
        prediction.model,
        write_sites(args.output, prediction, None, format),
    )
    if args.save_model:
        model.save(args.save_model)
    cutoff = prediction.min_probability
    limit = f"probability {cutoff:g} or more"
    if format == "spsc":
        limit = "a score of -5 or more" + (f" and {limit}" if cutoff else "")
    outcome.info(
        f"Found {written['donor']:,} donors and {written['acceptor']:,} acceptors with "
        f"{limit}, on {written['sequences']:,} sequence(s), with the model {model.name}"
    )


def _score_windows(args: argparse.Namespace) -> None:
    from splicecombo.formats.output import write_table
    from splicecombo.formats.window_files import read_windows
    from splicecombo.model.model import load_model
    from splicecombo.scan.windows import window_probabilities

    if args.regions or args.min_probability or args.format not in (None, "tsv"):
        raise InputError(
            "--windows lists every window in a table: it takes no --regions, "
            "--min-probability or --format"
        )
    if args.model == AUTO:
        raise InputError("windows are too short to tell their species; give --model")
    model = load_model(args.model)
    if not args.type and len(model.sites) > 1:
        raise InputError("say with --type whether the windows are donors or acceptors")
    windows = read_windows(
        args.windows, args.type or next(iter(model.sites)), args.junction
    )
    chances = window_probabilities(model, windows).tolist()
    rows = (
        (windows.names[k], windows.site_type, p)
        for k, p in zip(windows.source, chances, strict=True)
    )
    write_table(args.output, [("name", "type", "probability"), *rows], spreadsheet=True)
    if args.save_model:
        model.save(args.save_model)
    outcome.info("Scored %s windows", f"{len(windows):,}")

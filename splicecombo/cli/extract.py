"""Cut labelled windows round true and false sites, from a genome and its transcripts,
or read windows that are already cut (--true and --false).
"""

import argparse
from typing import TYPE_CHECKING

from splicecombo.cli.method_options import add_genetic_code, add_method
from splicecombo.cli.options import (
    InputPath,
    OutputPath,
    add_genome,
    add_output,
    add_regions,
    add_seed,
    add_threads,
)
from splicecombo.cli.window_options import add_sampling, add_window_shape, sampling_of
from splicecombo.core.errors import InputError

if TYPE_CHECKING:
    from splicecombo.training.windows_file import WindowSet

EXAMPLES = """examples:
  splicecombo extract --genome genome.fa --transcripts known.bed -o windows.npz
  splicecombo extract --genome genome.fa --transcripts known.bed --flanks 70 70 \\
      --false-ratio 10 --export windows.fa -o windows.npz
  splicecombo extract --true true.fa --false false.fa --type donor -o windows.npz
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_genome(parser, required=False)
    parser.add_argument("--transcripts", type=InputPath, help="BED12 from ingest")
    add_regions(parser)
    add_sampling(parser)
    for label in ("true", "false"):
        parser.add_argument(
            f"--{label}",
            type=InputPath,
            metavar="FILE",
            help=f"ready-cut {label} windows: HS3D, FASTA or one sequence a line",
        )
    add_window_shape(parser)
    add_method(parser)
    add_genetic_code(parser)
    parser.add_argument("--export", type=OutputPath, help="also write them as text")
    parser.add_argument(
        "--export-format",
        choices=("fasta", "tsv"),
        help="default: tsv if the name ends so, else fasta",
    )
    parser.add_argument("--plot", type=OutputPath, help="sequence logos, PNG or PDF")
    add_seed(parser)
    add_threads(parser)
    add_output(parser, "the windows, as npz")


def run(args: argparse.Namespace) -> None:
    from splicecombo.formats.window_files import export_windows
    from splicecombo.training.extract import log_windows
    from splicecombo.training.windows_file import save_window_set

    ready_cut = args.true or args.false
    content = _read_ready_cut(args) if ready_cut else _cut_from_genome(args)
    log_windows(content.windows)
    if args.plot:
        from splicecombo.plots.stages import plot_logos

        plot_logos(args.plot, content.windows)
    if args.export:
        is_table = args.export.name.lower().removesuffix(".gz").endswith(".tsv")
        format = args.export_format or ("tsv" if is_table else "fasta")
        export_windows(args.export, content.windows.values(), format)
    save_window_set(args.output, content)


def _read_ready_cut(args: argparse.Namespace) -> "WindowSet":
    from splicecombo.formats.window_files import read_labelled_windows
    from splicecombo.model.settings import Settings
    from splicecombo.training.windows_file import WindowSet

    if not (args.true and args.false and args.type):
        raise InputError("ready-cut windows need --true, --false and --type")
    for name in ("genome", "transcripts", "regions", "flanks", "false_ratio"):
        if getattr(args, name):
            raise InputError(
                f"--{name.replace('_', '-')} does not go with --true and --false"
            )
    windows = read_labelled_windows(args.true, args.false, args.type, args.junction)
    return WindowSet(
        {args.type: windows},
        Settings.from_options(args.method, None, args.seed, {}, {}, args.genetic_code),
    )


def _cut_from_genome(args: argparse.Namespace) -> "WindowSet":
    from splicecombo.formats.annotations.bed import read_transcripts
    from splicecombo.formats.genomes.regions import read_regions
    from splicecombo.model.settings import Settings
    from splicecombo.training.extract import extract_windows
    from splicecombo.training.labels import label_genome

    if not (args.genome and args.transcripts):
        raise InputError(
            "give --genome and --transcripts, or --true, --false and --type"
        )
    if args.junction is not None:
        raise InputError("--junction is for ready-cut windows; here, use --flanks")
    regions, transcripts = (
        read_regions(args.regions),
        read_transcripts(args.transcripts),
    )
    settings = Settings.from_options(
        args.method, regions, args.seed, sampling_of(args), {}, args.genetic_code
    )
    labels = label_genome(args.genome, transcripts, settings)
    return extract_windows(args.genome, labels, args.type, args.threads)

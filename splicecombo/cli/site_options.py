"""Options of the commands that write sites."""

import argparse

from splicecombo.cli.options import InputPath, paths_of
from splicecombo.formats.output import check_files
from splicecombo.formats.sites.choices import FORMATS, choose_format, side_files


def add_format(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--format",
        choices=FORMATS,
        type=str.lower,
        help="spsc is for minimap2 and miniprot; augustus writes hints and OUTPUT.cfg "
        "(default: by the output's ending, else bed). An output that ends in .gz is "
        "bgzip with a tabix index",
    )


def checked_format(args: argparse.Namespace) -> str:
    """Return the output's format, once sure that its side files replace no input."""
    format = choose_format(args.output, args.format)
    files = [args.output, *side_files(args.output, format).values()]
    check_files(files, paths_of(args, InputPath))
    return format

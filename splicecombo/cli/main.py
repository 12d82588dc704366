"""Parse the command line, run one command and turn failures into one message."""

import argparse
import logging
import os
import signal
import sys
import threading
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from importlib import import_module

from splicecombo import __version__
from splicecombo.cli.form_wording import message_handler
from splicecombo.cli.options import InputPath, OutputPath, paths_of
from splicecombo.core.errors import InputError
from splicecombo.core.outcome import outcome_first
from splicecombo.formats.output import check_outputs, discard_partial_outputs

COMMANDS = {
    "train": "learn a model from a genome, with or without known genes",
    "predict": "find donor and acceptor sites in a genome",
    "introns": "find whole introns in a genome",
    "sites": "rank the sites of one exon or gene by their strength",
    "filter": "remove an aligner's spurious junctions",
    "evaluate": "compare predicted sites or introns with an annotation",
    "info": "describe a model",
    "explain": "show the cases and partner sites behind a call",
    "audit": "list the doubtful introns of an annotation",
    "variants": "score what variants do to splicing",
    "plot": "draw a region's probabilities above its genes",
    "ingest": "stage 1: read an annotation into BED12 transcripts",
    "extract": "stage 2: cut labelled windows",
    "pca": "stage 3: encode windows and extract components",
    "cbr": "stage 4: learn feature weights and case clusters",
    "svm": "stage 5: fit the classifier",
    "refine": "stage 6: add context and calibrate on the genome",
    "crossval": "cross-validate and compare methods on windows",
    "shard": "split a genome for parallel prediction",
    "merge": "join the predictions of shards",
}
EXAMPLES = """examples:
  splicecombo predict --genome genome.fa -o sites.bed
  splicecombo train --genome genome.fa --annotation genes.gff3 -o model.npz
  splicecombo predict --help
"""
_SECONDS_TO_STOP = 1


def build_parser(chosen: str | None) -> argparse.ArgumentParser:
    """Build the parser, importing only the chosen command so that start-up is quick."""
    formatter = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(
        prog="splicecombo",
        description="Find splice sites in genomes.",
        epilog=EXAMPLES,
        formatter_class=formatter,
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name in [chosen] if chosen in COMMANDS else COMMANDS:
        command = commands.add_parser(
            name, help=COMMANDS[name], formatter_class=formatter
        )
        if name == chosen:
            module = import_module(f"splicecombo.cli.{name}")
            command.description, command.epilog = module.__doc__, module.EXAMPLES
            command.set_defaults(run=module.run)
            module.add_arguments(command)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command; return 0, 1 for bad input, 130 after a signal, 141 if unread."""
    argv = sys.argv[1:] if argv is None else argv
    args = build_parser(argv[0] if argv else None).parse_args(argv)
    log = logging.getLogger("splicecombo")
    log.handlers = [message_handler(args.command)]
    log.setLevel(logging.INFO)
    is_watched = args.command == "train" and sys.stderr.isatty()
    with nullcontext() if is_watched else outcome_first(log):
        return _run(args, log)


def _run(args: argparse.Namespace, log: logging.Logger) -> int:
    try:
        check_outputs(paths_of(args, OutputPath), paths_of(args, InputPath))
        args.run(args)
    except BrokenPipeError:  # As after `| head`: the reader has what it wants.
        return 141
    except (InputError, OSError) as error:
        log.error("splicecombo %s: error: %s", args.command, error)
        return 1
    except KeyboardInterrupt:
        log.error("splicecombo %s: interrupted", args.command)
        return 130
    return 0


def run_program() -> int:
    """Run `main` as a whole process."""
    # The commands run their own threads, so BLAS's would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, _interrupt)
    try:
        return main()
    except KeyboardInterrupt:
        return 130
    finally:
        # Python would flush what --help left unread at exit, and print a traceback.
        with suppress(OSError, AttributeError):
            sys.stdout.close()


def _interrupt(*_: object) -> None:
    """Unwind as for Ctrl-C, but do not wait long for threads to finish their work."""

    def leave() -> None:
        discard_partial_outputs()
        os._exit(130)

    deadline = threading.Timer(_SECONDS_TO_STOP, leave)
    deadline.daemon = True
    deadline.start()
    raise KeyboardInterrupt

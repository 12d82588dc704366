"""Teach a model to judge each site with its possible exon and intron partners, and
calibrate its probabilities on the genome.
"""

import argparse

from splicecombo.cli.options import (
    InputPath,
    add_genome,
    add_no_context,
    add_output,
    add_threads,
)

EXAMPLES = """examples:
  splicecombo refine svm.npz --genome genome.fa --transcripts known.bed -o model.npz

The genome and the transcripts must be those that extract was given. A model of
ready-cut windows takes any, and is calibrated to them.
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model", type=InputPath, metavar="svm", help="the output of svm"
    )
    add_genome(parser)
    parser.add_argument(
        "--transcripts", type=InputPath, required=True, help="BED12 from ingest"
    )
    add_no_context(parser, "only calibrate; learn no context stage")
    add_threads(parser)
    add_output(parser, "the finished model, as npz")


def run(args: argparse.Namespace) -> None:
    from splicecombo.formats.annotations.bed import read_transcripts
    from splicecombo.model.model import load_model
    from splicecombo.training.pipeline import Job, finish_model

    model, transcripts = load_model(args.model), read_transcripts(args.transcripts)
    job = Job(args.genome, args.context, args.threads)
    finish_model(job, model, transcripts).save(args.output)

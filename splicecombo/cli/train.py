"""Learn a model from a genome, with or without known genes or junctions.

With them, this gives the same model as ingest, extract, pca, cbr, svm and refine.
"""

import argparse

from splicecombo.cli.annotation_options import add_annotation
from splicecombo.cli.method_options import (
    add_cbr_options,
    add_genetic_code,
    add_method,
    add_pca_options,
    add_svm_options,
    settings_of,
)
from splicecombo.cli.options import (
    add_genome,
    add_no_context,
    add_output,
    add_regions,
    add_seed,
    add_threads,
)
from splicecombo.cli.window_options import add_sampling, sampling_of

EXAMPLES = """examples:
  splicecombo train --genome genome.fa -o model.npz
  splicecombo train --genome genome.fa --annotation genes.gff3 -o model.npz
  splicecombo train --genome genome.fa --annotation SJ.out.tab -o model.npz
  splicecombo train --genome genome.fa --annotation genes.gtf --regions chr1,chr3 \\
      -o model.npz
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_genome(parser)
    add_annotation(parser, required=False)
    add_regions(parser)
    add_method(parser)
    add_genetic_code(parser)
    add_no_context(parser, "learn no context stage")
    add_seed(parser)
    add_threads(parser)
    add_output(parser, "the model, as npz")
    add_sampling(parser.add_argument_group("windows"))
    add_pca_options(parser)
    add_cbr_options(parser)
    add_svm_options(parser)


def run(args: argparse.Namespace) -> None:
    from splicecombo.api import train

    model = train(
        args.genome,
        args.annotation,
        method=args.method,
        regions=args.regions,
        context=args.context,
        genetic_code=args.genetic_code,
        seed=args.seed,
        threads=args.threads,
        ingest_options={"min_intron": args.min_intron, "min_reads": args.min_reads},
        sampling=sampling_of(args),
        **settings_of(args),
    )
    model.save(args.output)

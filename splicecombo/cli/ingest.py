"""Check known genes or RNA-seq junctions against a genome, and write them as BED12.

Prints what was kept, skipped and mended, and a tally of intron motifs.
"""

import argparse

from splicecombo.cli.annotation_options import add_annotation
from splicecombo.cli.options import add_genome, add_output

EXAMPLES = """examples:
  splicecombo ingest --genome genome.fa.gz --annotation genes.gtf.gz -o known.bed
  splicecombo ingest --genome record.gb --annotation record.gb -o known.bed
  splicecombo ingest --genome genome.fa --annotation genes.gff3 *SJ.out.tab -o known.bed
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_genome(parser)
    add_annotation(parser)
    add_output(parser, "BED12 transcripts, with the CDS as the thick part")


def run(args: argparse.Namespace) -> None:
    from splicecombo.evidence.ingest import ingest
    from splicecombo.formats.annotations.bed import write_transcripts

    transcripts = ingest(
        args.genome,
        args.annotation,
        min_intron=args.min_intron,
        min_reads=args.min_reads,
    )
    write_transcripts(args.output, transcripts)

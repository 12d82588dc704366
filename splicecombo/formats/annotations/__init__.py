"""Known genes, junctions and alignments."""

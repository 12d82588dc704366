"""Find protein-coding genes in a bare genome, to give training its first labels."""

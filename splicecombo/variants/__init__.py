"""What a variant does to splicing."""

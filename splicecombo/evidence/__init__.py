"""Check what users know of their genes against the genome."""

"""Scored introns: the formats that they are written in, and read back from."""

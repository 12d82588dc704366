"""Sequences, and parts of them."""

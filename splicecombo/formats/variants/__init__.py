"""Variants in, and their scores out."""

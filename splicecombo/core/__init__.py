"""The types that every step shares, and small helpers."""

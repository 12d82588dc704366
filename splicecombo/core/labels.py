"""What training knows of a candidate site."""

from enum import IntEnum


class Label(IntEnum):
    """Arrays of labels hold these as bytes. Nothing is learnt from an unknown site."""

    UNKNOWN = 0
    FALSE = 1
    TRUE = 2

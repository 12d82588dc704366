"""Tell, without labels, whether the gene finder has found real introns.

It converges on something in any sequence. In a vertebrate that is thousands of tiny
introns between exons without a sign of coding; in a bacterium, frameshifts bridged by
any GT and AG at hand.
"""

import numpy as np

_FEWEST_INTRONS = 100
_SUPPORTED_SHARE = 0.2
_WEAKEST_SIGNALS = 4.5
"""Real introns' two ends average log-odds of 5.5 to 9, and such false ones 2 to 4."""


class Unlearnable(Exception):
    """A genome cannot teach its own model; the message completes "as ..."."""


def check_introns(found: int, signals: np.ndarray) -> None:
    """Raise Unlearnable, given how many introns were found and the summed signals of
    those that join two clearly coding exons."""
    if found < _FEWEST_INTRONS:
        raise Unlearnable("it has too little sequence or too few introns")
    if len(signals) < _SUPPORTED_SHARE * found:
        raise Unlearnable("its exons are too sparse among long introns and repeats")
    if len(signals) < _FEWEST_INTRONS:
        raise Unlearnable("it has too little sequence or too few introns")
    if signals.mean() < _WEAKEST_SIGNALS:
        raise Unlearnable("its genes show no splice signals")

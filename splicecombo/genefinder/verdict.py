"""Tell, without labels, whether the gene finder has found real introns.

It converges on something in any sequence. In a vertebrate that is thousands of tiny
introns between stretches that only differ from the rest in composition; in a bacterium,
frameshifts bridged by any GT and AG at hand.
"""

import numpy as np
from scipy.stats import entropy

from splicecombo.core.genetic_code import stop_codons
from splicecombo.core.words import NO_WORD

_FEWEST_INTRONS = 100
_SUPPORTED_SHARE = 0.2
_WEAKEST_SIGNALS = 4.5
"""Real introns' two ends average log-odds of 5.5 to 9, and such false ones 2 to 4."""
_WEAKEST_FRAMES = 0.035
"""A triplet tells 0.06 to 0.16 bits of its frame in real exons, and 0.01 in false."""
LEAST_AGREEMENT = 0.85
"""A model ranks held-out real sites at 0.93 or more, and false ones at 0.5 to 0.75."""


class Unlearnable(Exception):
    """A genome cannot teach its own model; the message completes "as ..."."""


def frame_information(counts: np.ndarray, genetic_code: int) -> float:
    """Return the mutual information of triplets and frames, from (frame, word) counts.

    Stop codons are left out, since any parse keeps them from one frame.
    """
    triplets = counts[:, :NO_WORD].reshape(3, 64, 64).sum(1) + 0.5
    joint = triplets[:, ~stop_codons(genetic_code)]
    apart = np.outer(joint.sum(1), joint.sum(0))
    return float(entropy(joint.ravel(), apart.ravel(), base=2))


def check_introns(found: int, signals: np.ndarray, frames: float) -> None:
    """Raise Unlearnable, given how many introns were found, the summed signals of those
    that join two clearly coding exons, and the exons' `frame_information`."""
    if found < _FEWEST_INTRONS:
        raise Unlearnable("it has too little sequence or too few introns")
    if frames < _WEAKEST_FRAMES or len(signals) < _SUPPORTED_SHARE * found:
        raise Unlearnable("its exons are too sparse among long introns and repeats")
    if len(signals) < _FEWEST_INTRONS:
        raise Unlearnable("it has too little sequence or too few introns")
    if signals.mean() < _WEAKEST_SIGNALS:
        raise Unlearnable("its genes show no splice signals")

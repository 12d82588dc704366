"""Score windows that are already cut."""

import numpy as np
from numpy.typing import NDArray

from splicecombo.core.dna import UNKNOWN
from splicecombo.core.errors import InputError
from splicecombo.core.forms import sigmoid
from splicecombo.core.strand import Strand
from splicecombo.core.windows import Windows
from splicecombo.formats.windows.layout import has_motif
from splicecombo.model.model import Model

_BLOCK = 8192


def window_probabilities(model: Model, windows: Windows) -> NDArray[np.float32]:
    """Return each window's local probability, or 0 where its dinucleotide is wrong."""
    site_type, junction = windows.site_type, windows.junction
    if site_type not in model.sites:
        raise InputError(f"the model was not trained for {site_type} sites")
    part, is_gc = model.sites[site_type], windows.is_gc
    scorer, flanks = part.scorer, part.flanks
    given = junction, windows.codes.shape[1] - junction
    log_odds = np.empty(len(windows), np.float32)
    for first in range(0, len(windows), _BLOCK):
        rows = slice(first, first + _BLOCK)
        padded = np.pad(windows.codes[rows], ((0, 0), flanks), constant_values=UNKNOWN)
        codes = padded[:, junction : junction + sum(flanks)]
        found = scorer.score_short(codes, given, flanks)
        if found is None:
            scores = scorer.score(*Strand.of_windows(codes, part.upstream), flanks)[0]
            found = scorer.calibration.apply(scores, is_gc[rows])
        log_odds[rows] = found
    return sigmoid(log_odds) * has_motif(windows.codes, site_type, junction)

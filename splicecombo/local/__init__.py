"""Judge a candidate by its own flanks: the gate and the feature blocks."""

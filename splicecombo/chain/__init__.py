"""The gene chain: its shape, potentials, forward-backward and fitting."""

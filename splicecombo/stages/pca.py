"""Feature extraction: principal components as one affine map."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.decomposition import PCA
from sklearn.utils.validation import validate_data

from splicecombo.core.errors import InputError
from splicecombo.stages.base import fitted_input

# Below this share of the largest variance, a direction holds only rounding noise.
_NEGLIGIBLE = 1e-10


class ScaledPCA(TransformerMixin, BaseEstimator):
    """Principal components, each scaled by its eigenvalue to the power of `-power`.

    `transform(X)` equals `(X - mean_) @ projection_`. Directions without variance,
    such as the invariant dinucleotide, are always dropped.

    Args:
        n_components: The most components to keep, a share of the variance between
            0 and 1, or None for all.
        power: 0 leaves the components as they are; 0.5 whitens them.
        standardise: Give every feature unit variance first.
        rotate: False skips the PCA: features are only centred and standardised.
    """

    mean_: np.ndarray
    projection_: np.ndarray
    explained_variance_ratio_: np.ndarray

    def __init__(
        self,
        n_components: float | None = None,
        power: float = 0.25,
        standardise: bool = True,
        rotate: bool = True,
    ) -> None:
        self.n_components = n_components
        self.power = power
        self.standardise = standardise
        self.rotate = rotate

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Learn the map from a (cases, features) array; labels play no part."""
        data = validate_data(self, X, dtype=np.float64, copy=True, ensure_min_samples=2)
        varies = np.ptp(data, axis=0) > 0
        if not varies.any():
            raise InputError(
                "every window has the same features: nothing can be learnt"
            )
        self.mean_ = data.mean(axis=0)
        data -= self.mean_
        spread = np.sqrt(np.einsum("ij,ij->j", data, data) / len(data))
        scale = varies / np.where(varies & self.standardise, spread, 1)
        if self.rotate:
            data *= scale
            pca = PCA(svd_solver="covariance_eigh").fit(data)
            kept = self._count_kept(pca.explained_variance_ratio_)
            axes = (
                pca.components_[:kept].T * pca.explained_variance_[:kept] ** -self.power
            )
            self.explained_variance_ratio_ = pca.explained_variance_ratio_[:kept]
        else:
            axes = np.eye(len(scale))[:, varies]
            variance = (spread * scale)[varies] ** 2
            self.explained_variance_ratio_ = variance / variance.sum()
        self.projection_ = np.ascontiguousarray(scale[:, None] * axes)
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Return the (cases, components) coordinates."""
        return (fitted_input(self, X) - self.mean_) @ self.projection_

    def _count_kept(self, ratios: np.ndarray) -> int:
        usable = int((ratios > _NEGLIGIBLE * ratios[0]).sum())
        wanted = self.n_components
        if wanted is None:
            return usable
        if wanted <= 0:
            raise ValueError(f"n_components must be positive, not {wanted}")
        if wanted < 1:
            wanted = int(np.searchsorted(np.cumsum(ratios), wanted)) + 1
        return min(int(wanted), usable)

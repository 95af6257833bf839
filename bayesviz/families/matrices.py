"""Covariance matrices, handled in standardised form so that coordinates may differ in scale."""

import numpy as np

from bayesviz.numerics import Floats, quiet


def diagonal(matrix: Floats) -> Floats:
    return np.diagonal(matrix, axis1=-2, axis2=-1)


@quiet
def correlations(matrix: Floats) -> Floats:
    sd = np.sqrt(diagonal(matrix))
    return np.nan_to_num(matrix / sd[..., :, None] / sd[..., None, :])


def covariance(variances: Floats, pairs: Floats) -> Floats:
    """The matrix with these variances and these correlations above its diagonal."""
    d = variances.shape[-1]
    rows, columns = np.triu_indices(d, 1)
    matrix = np.zeros((*variances.shape, d)) + np.eye(d)
    matrix[..., rows, columns] = matrix[..., columns, rows] = pairs
    sd = np.sqrt(variances)
    return matrix * sd[..., :, None] * sd[..., None, :]


def above_diagonal(matrix: Floats) -> Floats:
    return matrix[(..., *np.triu_indices(matrix.shape[-1], 1))]


def positive_definite(matrix: Floats) -> Floats:
    return np.all(diagonal(matrix) > 0, axis=-1) & (
        np.linalg.eigvalsh(correlations(matrix))[..., 0] > 1e-13
    )


def log_determinant(matrix: Floats) -> Floats:
    return np.linalg.slogdet(correlations(matrix))[1] + np.log(diagonal(matrix)).sum(axis=-1)


def whitened(matrix: Floats, by: Floats) -> Floats:
    """L⁻¹ matrix L⁻ᵀ, where by = L Lᵀ."""
    sd = np.sqrt(diagonal(by))
    inverse = np.linalg.inv(np.linalg.cholesky(correlations(by))) / sd[..., None, :]
    return inverse @ matrix @ np.swapaxes(inverse, -1, -2)


def root(matrix: Floats) -> Floats:
    """A square root, R Rᵀ = matrix, that a singular matrix has too."""
    values, axes = np.linalg.eigh(correlations(matrix))
    return (
        np.sqrt(diagonal(matrix))[..., None] * axes * np.sqrt(np.maximum(values, 0))[..., None, :]
    )

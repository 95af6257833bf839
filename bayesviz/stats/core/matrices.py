"""Covariance matrices, handled in standardised form so that coordinates may differ in scale."""

import numpy as np

from bayesviz.stats.numerics import Array, Flags, quiet

# An eigenvalue of a correlation matrix below this is rounding error.
SINGULAR = 1e-13
# Below this, rounding moves a matrix's eigenvalues by less than 1e-11.
MODEST_GROWTH = 1e4


def diagonal(matrix: Array) -> Array:
    return np.diagonal(matrix, axis1=-2, axis2=-1)


@quiet
def correlations(matrix: Array) -> Array:
    sd = np.sqrt(diagonal(matrix))
    return np.nan_to_num(matrix / sd[..., :, None] / sd[..., None, :])


def covariance(variances: Array, pairs: Array) -> Array:
    """The matrix with these variances and these correlations above its diagonal."""
    d = variances.shape[-1]
    rows, columns = np.triu_indices(d, 1)
    matrix = np.zeros((*variances.shape, d)) + np.eye(d)
    matrix[..., rows, columns] = matrix[..., columns, rows] = pairs
    sd = np.sqrt(variances)
    return matrix * sd[..., :, None] * sd[..., None, :]


def above_diagonal(matrix: Array) -> Array:
    return matrix[(..., *np.triu_indices(matrix.shape[-1], 1))]


def positive_definite(matrix: Array) -> Flags:
    return np.all(diagonal(matrix) > 0, axis=-1) & (
        np.linalg.eigvalsh(correlations(matrix))[..., 0] > SINGULAR
    )


def log_determinant(matrix: Array) -> Array:
    return np.linalg.slogdet(correlations(matrix))[1] + np.log(diagonal(matrix)).sum(axis=-1)


def _whitener(by: Array) -> Array:
    return np.linalg.inv(np.linalg.cholesky(correlations(by))) / np.sqrt(diagonal(by))[..., None, :]


def whitened(matrix: Array, by: Array) -> Array:
    """L⁻¹ matrix L⁻ᵀ, where by = L Lᵀ."""
    inverse = _whitener(by)
    return inverse @ matrix @ np.swapaxes(inverse, -1, -2)


def log_growth(matrix: Array, added: Array, vector: Array) -> Array:
    """log |matrix + added + vector vectorᵀ| - log |matrix|, where the sum would round badly."""
    growth = whitened(added + vector[..., :, None] * vector[..., None, :], matrix)
    if np.all(diagonal(growth) < MODEST_GROWTH):
        return np.log1p(np.linalg.eigvalsh(growth)).sum(axis=-1)
    # The square roots keep the small eigenvalues beside huge ones, at five times the cost.
    factor = np.broadcast_to(root(added), vector.shape + vector.shape[-1:])
    factor = _whitener(matrix) @ np.concatenate([factor, vector[..., None]], axis=-1)
    return np.log1p(np.linalg.svd(factor, compute_uv=False) ** 2).sum(axis=-1)


def kept_definite(total: Array, part: Array) -> Array:
    """A sum with a positive definite part is positive definite, even if rounding lost the part."""
    lost = np.asarray(positive_definite(part) & np.logical_not(positive_definite(total)))
    return total * (1 + 2 * SINGULAR * lost[..., None, None] * np.eye(total.shape[-1]))


def root(matrix: Array) -> Array:
    """A square root, R Rᵀ = matrix, that a singular matrix has too."""
    values, axes = np.linalg.eigh(correlations(matrix))
    lengths = np.sqrt(np.where(values > SINGULAR / 10, values, 0))
    return np.sqrt(diagonal(matrix))[..., None] * axes * lengths[..., None, :]


def check_scale(matrix: Array, name: str) -> None:
    """A prior's matrix is symmetric, and either positive definite or, if improper, all zeros."""
    if not np.allclose(matrix, matrix.T, rtol=1e-10, atol=0):
        raise ValueError(f"The {name} matrix must be symmetric.")
    if matrix.any() and not positive_definite(matrix):
        raise ValueError(
            f"The {name} matrix must be positive definite:"
            " make the entries off its diagonal smaller."
        )

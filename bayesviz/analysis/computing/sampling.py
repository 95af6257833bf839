"""The samplers as one call each, with draws in the form that ArviZ reads."""

import numpy as np

from bayesviz.analysis.computing import gibbs, metropolis
from bayesviz.analysis.computing.target import Target, target_of
from bayesviz.stats.beliefs import Belief
from bayesviz.stats.core.contract import Of
from bayesviz.stats.core.quantity import POSITIVE, Domain
from bayesviz.stats.models import SEED
from bayesviz.stats.numerics import Array

DRAWS = Domain(1, 20_000, whole=True)


def sample_metropolis(
    posterior: Belief, draws: int = 1000, *, step_size: float = 2.4, seed: int = 0, of: Of = None
) -> dict[str, Array]:
    """Four Metropolis chains from far apart: each unknown's draws, by chain and then by draw.

    Each chain first takes as many steps again, as warm-up. `step_size` is in posterior sds.
    """
    target, size, seed = _checked(posterior, of, draws, seed)
    step_size = POSITIVE.check_one(step_size, "The step size")
    run = metropolis.metropolis(
        target, metropolis.scattered_starts(target), 2 * size, step_size, seed
    )
    return _named(target, run.draws[:, :, size:])


def sample_gibbs(posterior: Belief, draws: int = 1000, *, seed: int = 0) -> dict[str, Array]:
    """Four Gibbs chains for two unknowns, in the same form as `sample_metropolis`."""
    target, size, seed = _checked(posterior, None, draws, seed)
    starts = enumerate(metropolis.scattered_starts(target).T)
    chains = [gibbs.gibbs(target, start, 2 * size, [seed, i]).draws for i, start in starts]
    return _named(target, np.stack(chains, axis=1)[:, :, size:])


def _checked(posterior: Belief, of: Of, draws: int, seed: int) -> tuple[Target, int, int]:
    if posterior.batch_shape:
        raise ValueError("Draws come from one belief, not a path.")
    target = target_of(posterior, posterior.model.parameter_index(of))
    return target, int(DRAWS.check_one(draws, "draws")), int(SEED.check_one(seed, "The seed"))


def _named(target: Target, draws: Array) -> dict[str, Array]:
    return {unknown.name: own for unknown, own in zip(target.unknowns, draws, strict=True)}

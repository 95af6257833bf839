"""The random-walk Metropolis sampler."""

from dataclasses import dataclass

import numpy as np
from numpy.random import RandomState
from scipy import special

from bayesviz.analysis.computing.target import Target
from bayesviz.stats.numerics import (
    Array,
    Mask,
    Numbers,
    Reading,
    ahead,
    legendre_rule,
    quiet,
    remembered,
    stack,
)


@dataclass(frozen=True)
class MetropolisRun:
    """Arrays by chain, then by step, then by any batch. Points have the unknown before those."""

    # The start, then the position after each step.
    path: Array
    proposals: Array
    # The log density at each proposal, less that at the position it was made from.
    log_ratios: Array
    # The uniform number that each ratio had to beat.
    coins: Array

    @property
    def accepted(self) -> Mask:
        """Which proposals the chains moved to."""
        return np.log(self.coins) < self.log_ratios

    @property
    def draws(self) -> Array:
        """The position after each step."""
        return self.path[:, :, 1:]


@quiet
def metropolis(
    target: Target, starts: Array, steps: int, step_size: Numbers, seed: int
) -> MetropolisRun:
    """Run a chain from each start. A proposal's sd is `step_size` times the target's scales.

    Every member of a batch gets the same random numbers, so it runs as it would alone.
    """
    count, chains = starts.shape[:2]
    batch = np.broadcast_shapes(np.shape(step_size), target.exact.batch.shape)
    room = (1,) * len(batch)
    # Separate streams let a longer run begin with the shorter one.
    noise = RandomState([seed, 1]).standard_normal((steps, count, chains, *room))
    coins = RandomState([seed, 0]).random_sample((steps, chains, *room))
    sds = np.array([np.broadcast_to(scale * step_size, batch) for scale in target.scales])
    jumps, log_coins = noise * sds[:, None], np.log(coins)

    here = np.broadcast_to(starts.reshape(count, chains, -1) if batch else starts, jumps.shape[1:])
    height = target.log_density(here)
    path, log_ratios = [here], []
    for jump, log_coin in zip(jumps, log_coins, strict=True):
        proposal = here + jump
        proposed_height = target.log_density(proposal)
        log_ratio = proposed_height - height
        accept = log_coin < log_ratio
        here, height = np.where(accept, proposal, here), np.where(accept, proposed_height, height)
        path.append(here)
        log_ratios.append(log_ratio)

    positions = np.stack(path, axis=2)
    proposals = positions[:, :, :-1] + np.moveaxis(jumps, 0, 2)
    return MetropolisRun(positions, proposals, np.stack(log_ratios, 1), np.moveaxis(coins, 0, 1))


def central_start(target: Target) -> Array:
    """A start for one chain that needs no warm-up."""
    if len(target.unknowns) == 2:
        return stack(*(marginal.median() for marginal in target.marginals))[:, None]
    # The median of two equal peaks would lie in the valley between them.
    return np.array([[target.exact.ppf(0.4)]])


def scattered_starts(target: Target) -> Array:
    """Starts for four chains, far out on both sides of the posterior."""
    if len(target.unknowns) == 1:
        return stack(*target.exact.bulk(1e-9), *target.exact.bulk(1e-4))[None]
    (left, right), (low, high) = (marginal.bulk(1e-4) for marginal in target.marginals)
    return np.array([stack(left, right, left, right), stack(low, high, high, low)])


def four_chains(target: Target, steps: int, step_size: Numbers, seed: int) -> Array:
    """The paths of four chains from `scattered_starts`."""
    if np.ndim(step_size) or target.exact.batch.ndim:
        return metropolis(target, scattered_starts(target), steps, step_size, seed).path
    # Lengths are rounded up, so that a drag of the number of steps needs only a few runs.
    length = 2 ** int(np.ceil(np.log2(steps)))
    return _kept_path(target, length, float(step_size), seed)[:, :, : steps + 1]


@remembered
def _kept_path(target: Target, steps: int, step_size: float, seed: int) -> Array:
    return metropolis(target, scattered_starts(target), steps, step_size, seed).path


@quiet
def long_run_acceptance(target: Target, step_size: Numbers) -> Reading:
    """For one unknown: the share of proposals that an endless chain would accept."""
    sd = target.scales[0] * step_size
    here = target.exact.ppf(ahead((np.arange(150) + 0.5) / 150, sd))
    # The rule crowds toward short jumps, which are the only ones that count if the sd is large.
    nodes, weights = legendre_rule(12)
    jumps = ahead(special.ndtri((1 + nodes**2) / 2), here) * sd
    proposals = np.array([[here + jumps, here - jumps]])
    log_ratios = target.log_density(proposals) - target.log_density(here[None])
    return (2 * nodes * weights) @ np.exp(np.minimum(log_ratios, 0)).mean(axis=(0, 2))

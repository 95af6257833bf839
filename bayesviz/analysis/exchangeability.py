"""When order matters and when it doesn't."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.random import RandomState

from bayesviz.analysis import NoAnswerError
from bayesviz.stats.beliefs import Belief
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.dataset import Dataset
from bayesviz.stats.numerics import Array, Indices, quiet

FLIPS = 4
# Every sequence of flips, with 1 for heads, sorted by its number of heads.
SEQUENCES = np.array(sorted(product((1, 0), repeat=FLIPS), key=sum))
_HEADS_BEFORE = np.cumsum(SEQUENCES, axis=1) - SEQUENCES
SHUFFLES = 999
MOST_BLOCKS = 400


def log_steps(prior: Belief, rows: Summary) -> Array:
    """The log probability, or density, of each row given those before it."""
    if prior.log_evidence_of(rows.pooled()) == -np.inf:
        raise NoAnswerError("These data are impossible under this prior, in every order.")
    return prior.absorb(rows.running()[:-1]).log_evidence_of(rows)


def shuffle(prior: Belief, rows: Summary, seed: int) -> tuple[Indices, Array]:
    """Another order for these rows, and the `log_steps` of the given order and of that one."""
    if len(rows) < 2:
        raise NoAnswerError("Reordering takes at least two rows of data.")
    order = RandomState(seed).permutation(len(rows))
    return order, np.array([log_steps(prior, rows), log_steps(prior, rows[order])])


@quiet
def correlation(belief: Belief, k: int, size: float = 1) -> float:
    """Between total k in two rows of this size. It is nan where their variance is 0 or infinite."""
    one, two = (np.float64(belief.forecast(m * size, k).var()) for m in (1, 2))
    return float(two / (2 * one) - 1)


@quiet
def correlation_range(belief: Belief, k: int, sizes: Array) -> tuple[float, float]:
    """The least and the greatest correlation between two rows, of at least two with these sizes.

    It grows with a row's size, and for unequal rows it is the geometric mean of the two.
    """
    ends = np.sort(sizes)[[0, 1, -2, -1]].tolist()
    alone = {size: np.maximum(correlation(belief, k, size), 0) for size in set(ends)}
    least, greatest = np.sqrt(np.reshape([alone[size] for size in ends], (2, 2)).prod(axis=1))
    return float(least), float(greatest)


@dataclass(frozen=True)
class FlipDistribution:
    """A probability for each of the `SEQUENCES`."""

    probabilities: Array

    @classmethod
    def of(cls, heads_next: Array) -> "FlipDistribution":
        """From the chance of heads at each flip of each sequence, given the flips before it."""
        return cls(np.where(SEQUENCES, heads_next, 1 - heads_next).prod(axis=1))

    @property
    def widest_gap(self) -> tuple[int, int]:
        """The two orders of the same flips whose probabilities differ most."""
        heads, p = SEQUENCES.sum(axis=1), self.probabilities
        gaps = (p[:, None] - p) * (heads[:, None] == heads)
        return divmod(int(gaps.argmax()), len(p))

    @property
    def exchangeable(self) -> bool:
        high, low = self.probabilities[list(self.widest_gap)]
        return bool(high - low < 1e-14)

    @property
    def independent(self) -> bool:
        alone = FlipDistribution.of(self.probabilities @ SEQUENCES)
        return np.allclose(alone.probabilities, self.probabilities, rtol=0, atol=1e-14)

    @property
    def correlation(self) -> float:
        """Between the first two flips."""
        spread = np.cov(SEQUENCES[:, :2].T, aweights=self.probabilities, bias=True)
        return float(spread[0, 1] / np.sqrt(spread[0, 0] * spread[1, 1]))


def polya_urn(each: float) -> FlipDistribution:
    return FlipDistribution.of((each + _HEADS_BEFORE) / (2 * each + np.arange(FLIPS)))


def finite_urn(each: float) -> FlipDistribution:
    return FlipDistribution.of(
        np.clip((each - _HEADS_BEFORE) / (2 * each - np.arange(FLIPS)), 0, 1)
    )


def markov_chain(repeat: float) -> FlipDistribution:
    later = np.where(SEQUENCES[:, :-1], repeat, 1 - repeat)
    return FlipDistribution.of(np.insert(later.astype(float), 0, 0.5, axis=1))


def different_coins(gap: float) -> FlipDistribution:
    return FlipDistribution.of(0.5 + gap * np.linspace(-0.5, 0.5, FLIPS))


@dataclass(frozen=True)
class OrderCheck:
    """Running totals of the departures from the average, in the real order and in shuffled ones."""

    rows_seen: Indices
    real: Array
    shuffled: Array
    # Neighbouring rows pooled into one block.
    block: int
    squared: bool
    uneven: bool

    @property
    def as_extreme(self) -> int:
        reach = abs(self.shuffled).max(axis=1)
        return int((reach >= abs(self.real).max() * (1 - 1e-9)).sum())

    @property
    def bound(self) -> float:
        """How far from 0 all but 5% of the shuffles stay."""
        return float(np.quantile(abs(self.shuffled).max(axis=1), 0.95, method="higher"))

    @property
    def p_value(self) -> float:
        return (self.as_extreme + 1) / (len(self.shuffled) + 1)


def check_order(data: Dataset, j: int) -> OrderCheck:
    """A permutation test for drift, in the outcome that says most about parameter j."""
    outcome = data.model.outcomes[data.model.outcome_for(j)]
    kept = np.flatnonzero(data.rows.weight > 0)
    if len(kept) < 3:
        raise NoAnswerError("Checking an order takes at least three rows of data.")
    weights = data.rows.weight[kept]
    means = data.rows.total[kept, outcome.coordinate] / weights
    offsets = means - means[0]
    scores = (offsets - np.average(offsets, weights=weights)) * np.sqrt(weights)
    if np.ptp(means) <= 1e-14 * abs(means).max():
        raise NoAnswerError("These rows are all alike, so every order looks the same.")
    scores = scores if outcome.is_total else scores**2
    # Equal blocks of an exchangeable series are exchangeable too.
    block = -(-len(scores) // MOST_BLOCKS)
    blocks = scores[: len(scores) // block * block].reshape(-1, block).sum(axis=1)
    if np.ptp(blocks) <= 1e-12 * abs(scores).max():
        raise NoAnswerError(
            "All parts of these data are equally far from their average, so there is no drift to "
            "look for."
        )
    blocks = (blocks - blocks.mean()) / blocks.std()
    orders = RandomState(0).random_sample((SHUFFLES, len(blocks))).argsort(axis=1)
    paths = np.cumsum(np.insert(np.vstack([blocks, blocks[orders]]), 0, 0, axis=1), axis=1)
    rows_seen, uneven = block * np.arange(len(blocks) + 1), bool(np.ptp(weights))
    return OrderCheck(rows_seen, paths[0], paths[1:], block, not outcome.is_total, uneven)

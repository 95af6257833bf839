"""Sufficient statistics, for one data set or a batch of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayesviz.stats.core.quantity import Domain, as_numbers
from bayesviz.stats.numerics import Array, Numbers, Reading, floats, quiet


class RowError(ValueError):
    """One row of data is impossible. `row` counts from zero."""

    def __init__(self, row: int, problem: str) -> None:
        super().__init__(f"Observation {row + 1}: {problem}.")
        self.row, self.problem = row, problem


def column(values: Any, domain: Domain, name: str, width: int | None = None) -> Array:
    """Checked data, a row an entry: numbers, or rows of `width` numbers."""
    x = as_numbers(values, "The data")
    if width is None:
        x = x[:, 0] if x.shape[1:] == (1,) else np.atleast_1d(x)
    elif not x.size or (width == 1 and x.ndim < 2):
        x = x.reshape(-1, width)
    else:
        x = np.atleast_2d(x)
    if x.shape[1:] != (() if width is None else (width,)):
        wanted = "one number" if width is None else f"{width} numbers"
        raise ValueError(f"Each observation must be {wanted}.")
    wrong = np.logical_not(domain.holds(x))
    if wrong.any():
        raise RowError(int(np.argwhere(wrong)[0, 0]), f"{name} {domain.complaint(x[wrong][0])}")
    return x


def sized(values: Array, given: Any, domain: Domain, name: str, keyword: str) -> Array:
    """Checked sizes such as trials: one for all rows, one each, or None for all ones."""
    sizes = column(1 if given is None else given, domain, name)
    if len(sizes) not in (1, len(values)):
        raise ValueError(
            f"There are {len(values)} observations but {len(sizes)} values of {keyword}."
        )
    return np.broadcast_to(sizes, len(values))


@dataclass(frozen=True, eq=False)
class Summary:
    """A batch takes the first axes. `total` adds one axis for coordinates, and `scatter` two."""

    count: Reading  # observations
    weight: Reading  # trials, exposure, or observations again
    total: Array
    scatter: Array  # centred sums of squares and products; 0 by 0 where a model needs none
    log_h: Reading  # the log of the factors that only count arrangements, such as n choose y

    @classmethod
    def of(
        cls, total: ArrayLike, *, weight: Numbers = 1, count: Numbers = 1, log_h: Numbers = 0,
        scatter: ArrayLike | None = None,
    ) -> "Summary":  # fmt: skip
        """Fill out a summary. `total` already has its axis for coordinates."""
        total = floats(total)
        batch = total.shape[:-1]
        scatter = np.zeros((0, 0)) if scatter is None else floats(scatter)
        count, weight, log_h = (
            np.broadcast_to(floats(x), batch)[()] for x in (count, weight, log_h)
        )
        return cls(
            count, weight, total, np.broadcast_to(scatter, batch + scatter.shape[-2:]), log_h
        )

    @property
    def parts(self) -> tuple[Array, ...]:
        return self.count, self.weight, self.total, self.scatter, self.log_h

    def __getitem__(self, index: Any) -> "Summary":
        return Summary(*(part[index] for part in self.parts))

    def __len__(self) -> int:
        return len(self.count)

    @property
    @quiet
    def mean(self) -> Array:
        """The total for each unit of weight, or zeros where there are no data."""
        weight = self.weight[..., None]
        return np.where(weight > 0, self.total / weight, 0)

    @property
    def sum(self) -> Reading:
        """The total, in a model with one coordinate."""
        return self.total[..., 0][()]

    @property
    def squares(self) -> Reading:
        """The scatter, in a model with one coordinate."""
        return self.scatter[..., 0, 0][()]

    def squares_about(self, centre: Numbers) -> Reading:
        """Σ(y − centre)², in a model with one coordinate."""
        return self.squares + self.weight * (self.mean[..., 0] - centre) ** 2

    def running(self) -> "Summary":
        """From rows: nothing, the first row, the first two pooled, and so on."""
        count, weight, log_h = (_accumulate(x) for x in (self.count, self.weight, self.log_h))
        if not self.scatter.shape[-1] or not len(self):
            return Summary(count, weight, _accumulate(self.total), _accumulate(self.scatter), log_h)
        # Centre before squaring, so that data near 1e9 keep their spread.
        origin = self.mean[0]
        offsets = self.mean - origin
        offset_total = _accumulate(offsets * self.weight[:, None])
        surprise = offsets - offset_total[:-1] / np.maximum(weight[:-1, None], 1e-300)
        scatter = _accumulate(self.scatter + outer(surprise, gap_weight(self.weight, weight[:-1])))
        return Summary(count, weight, offset_total + origin * weight[:, None], scatter, log_h)

    def pooled(self) -> "Summary":
        """All rows as one summary."""
        return Summary(*(np.array(part[-1])[()] for part in self.running().parts))

    @quiet
    def __add__(self, other: "Summary") -> "Summary":
        count, weight, total, scatter, log_h = map(np.add, self.parts, other.parts)
        if scatter.shape[-1]:
            scatter = scatter + outer(self.mean - other.mean, gap_weight(self.weight, other.weight))
        return Summary(count, weight, total, scatter, log_h)

    def scaled(self, factor: Numbers) -> "Summary":
        """The same pattern with `factor` times the data: the likelihood to that power."""
        f = floats(factor)
        total, scatter = self.total * f[..., None], self.scatter * f[..., None, None]
        return Summary(self.count * f, self.weight * f, total, scatter, self.log_h * f)

    @classmethod
    def stacked(cls, summaries: Sequence[Any], axis: int = 0) -> "Summary":
        parts = zip(*(summary.parts for summary in summaries), strict=True)
        return Summary(*(np.stack(part, axis) for part in parts))


def gap_weight(first: Numbers, second: Numbers) -> Array:
    """What the squared gap between two means of these weights adds to their pooled scatter."""
    return first * second / np.maximum(first + second, 1e-300)


def pooled_mean(first: Numbers, weight: Numbers, second: Numbers, other_weight: Numbers) -> Array:
    """A weighted average, taken from the heavier side so that a far, weak mean costs no digits."""
    total, gap = np.where(weight + other_weight > 0, weight + other_weight, 1), second - first
    from_second, from_first = second - gap * (weight / total), first + gap * (other_weight / total)
    return np.where(other_weight > weight, from_second, from_first)[()]


def outer(vector: Array, factor: Numbers = 1) -> Array:
    return vector[..., :, None] * vector[..., None, :] * floats(factor)[..., None, None]


def stacked(summaries: Sequence[Summary], axis: int = 0) -> Summary:
    """The summaries as one batch."""
    return summaries[0].stacked(summaries, axis)


def _accumulate(rows: Array) -> Array:
    return np.concatenate([np.zeros((1, *rows.shape[1:])), np.cumsum(rows, axis=0)])

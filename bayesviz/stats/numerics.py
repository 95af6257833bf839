"""Arithmetic that stays accurate with shapes of 0.001 and counts of a billion."""

from collections.abc import Callable
from functools import cache, wraps
from typing import Any, Concatenate, ParamSpec, TypeAlias, TypeVar
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

# A batch (a path's steps, a map's cells) takes an array's last axes, so that points to evaluate,
# on the first axes, broadcast against it.
Array: TypeAlias = NDArray[np.float64]
Numbers: TypeAlias = float | Array
Mask: TypeAlias = NDArray[np.bool_]
Flags: TypeAlias = bool | np.bool_ | Mask
Indices: TypeAlias = NDArray[np.intp]
# A result that is an array for a batch, and a NumPy float otherwise. The `Any` lets a method
# return either. Its users are checked as if it were an array, and call `float` to say it is not.
Reading: TypeAlias = Array | Any

S = TypeVar("S")
T = TypeVar("T")
P = ParamSpec("P")
MOST_REMEMBERED = 32

# Infinities and logs of zero are answers here, not accidents.
quiet = np.errstate(all="ignore")


def remembered(work: Callable[Concatenate[S, P], T]) -> Callable[Concatenate[S, P], T]:
    """Keep a few results on the first argument, which is immutable, so that they die with it."""

    @wraps(work)
    def wrapper(owner: S, /, *args: P.args, **options: P.kwargs) -> T:
        results, key = vars(owner).setdefault("_remembered", {}), (work, args, *options.items())
        result = results.get(key)
        if result is None:
            if len(results) >= MOST_REMEMBERED:
                results.clear()
            result = results[key] = work(owner, *args, **options)
        return result

    return wrapper


def while_in_use(work: Callable[P, T]) -> Callable[P, T]:
    """Share a result among all who ask for it, for as long as any of them holds it."""
    results: WeakValueDictionary[object, T] = WeakValueDictionary()

    @wraps(work)
    def wrapper(*args: P.args, **options: P.kwargs) -> T:
        key = args, *options.items()
        result = results.get(key)
        if result is None:
            result = results[key] = work(*args, **options)
        return result

    return wrapper


def floats(values: Any) -> Reading:
    return np.asarray(values, dtype=float)[()]


def ahead(values: ArrayLike, *batch: ArrayLike) -> Array:
    """Put a list of values on a new axis, in front of a batch."""
    return np.reshape(values, (-1,) + (1,) * max(map(np.ndim, batch)))


def stack(*values: ArrayLike, axis: int = 0) -> Array:
    return np.stack(np.broadcast_arrays(*values), axis=axis)


def pick(table: Array, row: Indices) -> Array:
    """Entries of a table's rows, where each member of a batch reads its own column."""
    return table[(row, *np.indices(table.shape[1:], sparse=True))]


def count_below(table: Array, x: Numbers) -> Indices:
    """How many entries of each rising column of a table lie below x."""
    if table.ndim == 1:
        return np.searchsorted(table, x)
    count = np.zeros(np.broadcast_shapes(np.shape(x), table.shape[1:]), np.intp)
    for power in range(len(table).bit_length())[::-1]:
        tried = np.minimum(count + 2**power, len(table))
        count = np.where(pick(table, tried - 1) < x, tried, count)
    return count


def subdivided(edges: Array, size: int) -> Array:
    """Sorted edges with each gap split evenly, to give about so many in all, or at least theirs."""
    parts = max(size // max(len(edges) - 1, 1), 1)
    shares = ahead(np.arange(parts) / parts, edges[0])
    inner = edges[:-1, None] + np.diff(edges, axis=0)[:, None] * shares
    return np.concatenate([inner.reshape(-1, *edges.shape[1:]), edges[-1:]])


def _stirling_remainder(x: Numbers) -> Numbers:
    """log x! - (x log x - x), without subtracting two huge numbers."""
    direct = special.gammaln(x + 1) - special.xlogy(x, x) + x
    r = 1 / (x * x)
    series = (1 / 12 - r * (1 / 360 - r * (1 / 1260 - r / 1680))) / x
    return np.where(x < 25, direct, 0.5 * np.log(2 * np.pi * x) + series)


def _deviance(x: Numbers, mean: Numbers) -> Numbers:
    gap = x - mean
    log_ratio = np.where(np.abs(gap) < mean / 2, np.log1p(gap / mean), np.log(x) - np.log(mean))
    return np.where(np.isinf(mean), np.inf, np.where(x > 0, x * log_ratio, 0) - gap)


@quiet
def log_poisson(x: Numbers, mean: Numbers) -> Numbers:
    """log(mean^x e^-mean / x!) for real x, in the saddle-point form of Loader (2000)."""
    return -_stirling_remainder(x) - _deviance(x, mean)


@quiet
def log_binomial(hits: Numbers, misses: Numbers, p: Numbers, q: Numbers) -> Numbers:
    """The binomial's log mass for real counts. q is 1 - p, which callers know more exactly."""
    n = hits + misses
    return log_poisson(hits, n * p) + log_poisson(misses, n * q) + _stirling_remainder(n)


def log_choose(n: Numbers, k: Numbers) -> Numbers:
    return special.gammaln(n + 1) - special.gammaln(k + 1) - special.gammaln(n - k + 1)


@quiet
def log_rising(a: Numbers, k: Numbers) -> Numbers:
    """log Gamma(a + k) - log Gamma(a), accurate when k is tiny beside a."""
    remainders = _stirling_remainder(a + k) - _stirling_remainder(a)
    return (a - 1) * np.log1p(k / a) + k * np.log(a + k) - k + remainders


@quiet
def log_sum(logs: ArrayLike) -> Array:
    """log(sum(exp(logs))) over the first axis, at a tenth of the overhead of SciPy's."""
    top = np.max(logs, axis=0)
    top = np.where(np.isfinite(top), top, 0)
    return np.log(np.exp(logs - top).sum(axis=0)) + top


@cache
def legendre_rule(size: int) -> tuple[Array, Array]:
    """Gauss-Legendre nodes and weights on [0, 1]."""
    nodes, weights = special.roots_legendre(size)
    return (nodes + 1) / 2, weights / 2


@cache
def tanh_sinh_rule(per_unit: int, reach: int) -> tuple[Array, Array]:
    """Half of a rule on [0, 1] that crowds toward the ends: distances from an end, and weights."""
    t = (np.arange(per_unit * reach)[::-1] + 0.5) / per_unit
    distance = special.expit(-np.pi * np.sinh(t))
    weights = np.cosh(t) * distance * (1 - distance)
    return distance, weights / (2 * weights.sum())


_LAGUERRE = special.roots_laguerre(32)


def log_tail_integral(log_ratio: Callable[[Array], Numbers], slope: Numbers) -> Numbers:
    """log of the integral of exp(log_ratio(s)) over s > 0, where log_ratio is near -slope * s."""
    nodes, weights = (ahead(part, slope) for part in _LAGUERRE)
    return np.log((weights * np.exp(log_ratio(nodes / slope) + nodes)).sum(axis=0) / slope)


def halfway(low: Numbers, high: Numbers) -> Array:
    """The float with as many floats below it as above, so any bracket closes in 64 halvings."""
    first, last = (np.copysign(np.abs(x).view(np.int64) // 2, 1) for x in (low, high))
    rank = (np.sign(low) * first + np.sign(high) * last).astype(np.int64)
    by_rank = np.copysign(np.abs(rank).view(np.float64), rank)
    close = high - low < np.minimum(np.abs(low), np.abs(high))
    return np.where(close, low + (high - low) / 2, by_rank)


@quiet
def solve(
    excess: Callable[[Array], tuple[Numbers, Numbers]],
    low: Numbers,
    high: Numbers,
    start: Numbers = np.nan,
) -> Reading:
    """Where a rising function crosses zero. `excess` gives its value and slope (nan if unknown)."""
    low, high = stack(floats(low), floats(high))
    x = np.where(np.isfinite(high - low), low + (high - low) / 2, halfway(low, high))
    x = np.where((start >= low) & (start <= high), start, x)
    done = np.zeros(x.shape, bool)
    for attempt in range(140):
        value, slope = excess(x)
        low, high = np.where(value < 0, x, low), np.where(value < 0, high, x)
        step = value / slope
        settled = (np.abs(step) <= 2e-16 * np.abs(x)) & np.isfinite(slope)
        done = done | settled | (np.abs(value) < 1e-13) | (np.nextafter(low, high) >= high)
        if np.all(done):
            break
        # Newton's method can crawl, so past its usual need every other step is a halving.
        trusted = (x - step > low) & (x - step < high) & (attempt < 10 or attempt % 2 == 0)
        x = np.where(done, x, np.where(trusted, x - step, halfway(low, high)))
    return x[()]

"""Many integrals at once, each of which splits its own worst panel until it is accurate."""

from collections.abc import Callable

import numpy as np

from bayesviz.stats.integration import rules
from bayesviz.stats.numerics import Array, Numbers, ahead, log_sum, quiet

MOST_ROUNDS, PARTS = 40, 4
# From nodes, down the first axis, to a panel's log integrand at them and the log of any further
# doubt about its mean height.
Integrand = Callable[[Array], tuple[Array, Numbers]]


def _judged(integrand: Integrand, low: Array, high: Array) -> Array:
    """Both ends of each panel, the log of its integral, and the log of its error."""
    logs, log_doubt = integrand(low + ahead(rules.SHARES, low) * (high - low))
    logs = np.where(logs < np.inf, logs, -np.inf)
    top = np.maximum(logs.max(axis=0), -1e300)
    heights = np.exp(logs - top).reshape(rules.SIZE, -1)
    mean = (rules.WEIGHTS @ heights).reshape(top.shape)
    # Large logs keep few decimals, and no splitting can do better than that.
    misfit = rules.misfit(heights[None]).reshape(top.shape) - 1e-15 * np.abs(top) * mean
    log_error = np.fmax(np.log(np.maximum(misfit, 0)) + top, log_doubt)
    log_width = np.log(high - low)
    log_error = np.where(high - low > 1e-13 * np.abs(high), log_error + log_width, -np.inf)
    return np.array(np.broadcast_arrays(low, high, np.log(mean) + top + log_width, log_error))


@quiet
def integrate(integrand: Integrand, edges: Array, tolerance: float) -> tuple[Array, Array]:
    """The edges that each integral needed, and its log.

    The edges run down the first axis. No panel is left off by more than `tolerance` of the total.
    """
    panels = _judged(integrand, edges[:-1], edges[1:])
    for _ in range(MOST_ROUNDS):
        _, _, logs, errors = panels
        if not np.any(errors.max(axis=0) > np.maximum(log_sum(logs), -1e300) + np.log(tolerance)):
            break
        worst = errors.argmax(axis=0)[None, None]
        low, high, _, _ = np.take_along_axis(panels, worst, axis=1)[:, 0]
        cuts = np.linspace(low, high, PARTS + 1)
        parts = _judged(integrand, cuts[:-1], cuts[1:])
        np.put_along_axis(panels, worst, parts[:, :1], axis=1)
        panels = np.concatenate([panels, parts[:, 1:]], axis=1)
    lows, highs, logs, _ = panels
    return np.sort(np.concatenate([lows, highs.max(axis=0)[None]]), axis=0), log_sum(logs)

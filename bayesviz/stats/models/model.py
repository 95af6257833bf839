"""A model as its users meet it: a maker of priors and of simulated data."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import RandomState

from bayesviz.stats.beliefs import Belief, Conjugate, Points, Restricted
from bayesviz.stats.beliefs.weights import checked_log_weights
from bayesviz.stats.core.contract import Of, SamplingModel
from bayesviz.stats.core.prior import Prior
from bayesviz.stats.core.quantity import NOT_NEGATIVE, SHAPE, Domain, Quantity, as_numbers
from bayesviz.stats.distributions.shaped import Polyline
from bayesviz.stats.numerics import Array, Numbers, quiet

SEED = Domain(0, 2**32 - 1, whole=True)
MOST_SIMULATED = 10_000_000


class Model(SamplingModel[Prior]):
    def prior(self, **hyperparameters: Any) -> Conjugate:
        """A conjugate prior from its textbook hyperparameters."""
        fields = self._hyper_domains
        names = list(dict.fromkeys(field.name for field in fields))
        if set(hyperparameters) != set(names):
            raise ValueError(f"A {self.family.__name__} prior needs exactly: {', '.join(names)}.")
        values = {name: as_numbers(hyperparameters[name], name)[()] for name in names}
        # Each name's last field has its largest index, which gives its shape.
        for field in {field.name: field for field in fields}.values():
            shape = tuple(i + 1 for i in field.index)
            if np.shape(values[field.name]) != shape:
                wanted = f"{' by '.join(map(str, shape))} numbers" if shape else "one number"
                raise ValueError(f"{field.name} must be {wanted}.")
        for field in fields:
            field.domain.check(field.read(values), field.name)
        distribution = self.family(**values)
        distribution.check()
        return Conjugate(self, distribution)

    def weak_prior(self, typical: Array | None = None) -> Conjugate:
        """A weak prior near a point, which is `default_point` unless given."""
        point = np.array(self.default_point if typical is None else typical)
        return Conjugate(self, self.weak(point))

    @cached_property
    def _hyper_domains(self) -> tuple[Quantity, ...]:
        return self.hyper_fields(np.array(self.default_point))

    def reference(self, name: str) -> Conjugate:
        """A prior that goes by a name, such as "flat" or "Jeffreys"."""
        for known in self.reference_priors:
            if known.name.lower() == str(name).lower():
                return Conjugate(self, known.distribution)
        raise ValueError(f"Choose a reference prior from: {', '.join(self.references)}.")

    def from_mean(
        self, mean: float, strength: float, of: Of = None, like: Conjugate | None = None
    ) -> Conjugate:
        """A prior with this mean, worth `strength` observations. `like` supplies the rest."""
        index = self.parameter_index(of)
        domain = self.parameters[index].domain
        mean = domain.check_one(mean, "The mean")
        strength = SHAPE.check_one(strength, "The strength")
        if mean in (domain.low, domain.high):
            raise ValueError(f"The mean can't be exactly {mean:g}. A point prior can.")
        unchecked = (like or self.weak_prior()).with_mean(index, mean, strength)
        return self.prior(**unchecked.distribution.values)

    @quiet
    def from_quantiles(
        self, quantiles: Mapping[float, float], of: Of = None, like: Conjugate | None = None
    ) -> Conjugate:
        """The prior with two given quantiles, as {probability: value}."""
        index = self.parameter_index(of)
        if not isinstance(quantiles, Mapping) or len(quantiles) != 2:
            raise ValueError("Give exactly two quantiles, with different probabilities.")
        pairs = as_numbers(list(quantiles.items()), "Quantiles")
        p, x = pairs[np.argsort(pairs[:, 0])].T
        others = (like or self.weak_prior()).distribution
        first, last = others.marginal(index).support
        if not 0 < p[0] < p[1] < 1:
            raise ValueError("A quantile's probability must lie strictly between 0 and 1.")
        if not np.all((x > first) & (x < last)):
            raise ValueError(f"A quantile must lie strictly between {first:g} and {last:g}.")
        if x[0] >= x[1]:
            raise ValueError("The larger probability needs the larger value.")
        try:
            prior = self.prior(**others.with_quantiles(index, p, x).values)
            if np.allclose(prior.marginal(index).cdf(x), p, rtol=1e-5):
                return prior
        except ValueError:
            pass
        raise ValueError(
            f"No {self.family.__name__} prior within the limits has these quantiles:"
            " they are too close together or too far apart."
        )

    def points(self, values: Any, weights: Any = None) -> Points:
        """A prior on a list of values, equally likely unless weighted."""
        theta = self.check_points(values)
        return Points(self, theta, checked_log_weights(weights, len(theta)))

    def free_form(self, values: Any, heights: Any) -> Belief:
        """A prior whose density joins these heights with straight lines, and is zero outside."""
        if len(self.parameters) > 1:
            raise ValueError("A free-form prior needs a model with one parameter.")
        first, last = map(float, self.weak_prior().marginal().support)
        knots = Domain(max(first, -1e100), min(last, 1e100)).check(values, "A value")
        heights = NOT_NEGATIVE.check(heights, "A height")
        if np.ndim(knots) != 1 or len(knots) < 2 or np.shape(heights) != knots.shape:
            raise ValueError("Give at least two values, and one height for each.")
        if np.any(np.diff(knots) <= 0):
            raise ValueError("The values must rise from first to last.")
        if not heights.any():
            raise ValueError("At least one height must be greater than 0.")
        drawing = Polyline(knots, heights / heights.max())
        flat: Any = self.references["flat"].distribution
        return Restricted(self, flat, 0, first, last, drawing).truncate(knots[0], knots[-1])

    @quiet
    def log_likelihood(self, value: Any, data: Any = (), **sizes: Any) -> Numbers:
        """The log probability of the rows at one point, or at each of a list of points."""
        summary = self.rows(data, **sizes).pooled()
        logs = np.where(
            summary.weight > 0, self.log_likelihood_of(self.check_points(value), summary), 0
        )
        return logs if np.ndim(value) > (len(self.point_fields) > 1) else logs[0]

    @quiet
    def simulate(self, value: Any, n: int, seed: int = 0) -> Any:
        """n observations at a true value. A longer run begins with the shorter one."""
        theta = self.check_points([value] if np.ndim(value) else value)[0]
        size = int(Domain(0, MOST_SIMULATED, whole=True).check_one(n, "n"))
        # NumPy keeps this generator's stream fixed, so a link shows the same data for good.
        rng = RandomState(int(SEED.check_one(seed, "The seed")))
        return self.kind.as_data(self.generate(theta, np.ones(size), rng))

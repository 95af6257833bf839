"""The priors that a formula gives its unknowns, and the numbers in them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any, Self

import numpy as np

from bayesviz.stats.beliefs.joint_prior import JointPrior
from bayesviz.stats.core.quantity import Domain
from bayesviz.stats.distributions import Continuous, GammaDistribution, Gaussian, Marginal
from bayesviz.stats.formula.expressions import Constant, constants_in, with_constants
from bayesviz.stats.formula.families import ANY
from bayesviz.stats.formula.formula import Formula
from bayesviz.stats.formula.parser import Distributed, FormulaError
from bayesviz.stats.numerics import Array, Numbers, quiet, while_in_use

# The quantiles at which a prior that depends on another is tried.
TRIED_LEVELS = (1e-6, 0.5, 1 - 1e-6)


@dataclass(frozen=True)
class PriorNumber:
    """One number in a prior's line, as a slider needs it."""

    prior: Distributed
    # Which of the distribution's arguments holds it, and which of that argument's numbers it is.
    argument: int
    place: int

    @property
    def constant(self) -> Constant:
        return constants_in(self.prior.expressions[self.argument])[self.place]

    @property
    def is_argument(self) -> bool:
        """Whether it is the whole argument, and not a part of an expression."""
        return self.prior.expressions[self.argument] is self.constant

    @property
    def parameter(self) -> tuple[str, Domain]:
        """The argument's name, and the values that this number may take."""
        name, domain = self.prior.family.parameters_for(self.prior.expressions)[self.argument]
        return name, domain if self.is_argument else ANY


@dataclass(frozen=True, eq=False, repr=False)
class FormulaPrior(JointPrior):
    """In a batch, the numbers in `lines` are arrays, and `formula` is the first member's."""

    formula: Formula
    lines: tuple[Distributed, ...]

    @staticmethod
    @while_in_use
    def of(formula: Formula) -> "FormulaPrior":
        prior = FormulaPrior(formula, tuple(formula.priors.values()))
        prior._check_dependent_lines()
        return prior

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.formula.priors)

    @property
    def proper(self) -> bool:
        return all(line.family.distribution for line in self.lines)

    @cached_property
    def domains(self) -> list[Domain]:
        return [self._domain(line) for line in self.lines]

    def _domain(self, line: Distributed) -> Domain:
        values = line.family.values
        low: Numbers = values.low
        high: Numbers = values.high
        if line.family.distribution is None:
            # A flat prior covers the values that its unknown's role allows, such as a positive sd.
            allowed = self.formula.domain_of(line.name, self.formula.statements)
            low, high = max(values.low, allowed.low), allowed.high
        elif not self._is_dependent(line):
            low, high = line.family.support(self._arguments(line, {}))
        return Domain(float(np.min(low)), float(np.max(high)), values.whole)

    def _is_dependent(self, line: Distributed) -> bool:
        return bool(self.formula.inputs(*line.expressions))

    def _arguments(self, line: Distributed, known: dict[str, Array]) -> list[Any]:
        return line.family.allowed(self.formula.evaluate(line.expressions, known))

    @quiet
    def log_density(self, values: Sequence[Array]) -> Array:
        known = dict(zip(self.names, values, strict=True))
        total: Any = 0.0
        for line, domain, x in zip(self.lines, self.domains, values, strict=True):
            logs = line.family.log_density(x, *self._arguments(line, known))
            total = total + np.where(domain.holds(x), logs, -np.inf)
        return np.where(total > -1e290, total, -np.inf)

    @property
    def order(self) -> list[int]:
        return [self.names.index(name) for name in self.formula.order if name in self.names]

    def conditional(self, index: int, known: dict[str, Array]) -> Marginal | None:
        line = self.lines[index]
        if line.family.distribution is None:
            return None
        return line.family.distribution(*self._arguments(line, known))

    def marginal(self, index: int) -> Marginal | None:
        return None if self._is_dependent(self.lines[index]) else self.conditional(index, {})

    def kernel(self, index: int) -> Continuous | None:
        name = self.lines[index].family.name
        if name == "Flat":
            return Gaussian(0, np.inf) if self.domains[index].low < 0 else GammaDistribution(1, 0)
        return GammaDistribution(0, 0) if name == "LogFlat" else None

    @quiet
    def _check_dependent_lines(self) -> None:
        """A prior that is undefined for some values of another would not add up to 1."""
        dependent = [line for line in self.lines if self._is_dependent(line)]
        if not dependent:
            return
        levels = np.array(list(product(TRIED_LEVELS, repeat=len(self.lines))))
        known = dict(zip(self.names, self.quantiles(levels).T, strict=True))
        for line in sorted(dependent, key=lambda line: self.formula.order.index(line.name)):
            if any(np.isnan(argument).any() for argument in self._arguments(line, known)):
                others = " and ".join(self.formula.inputs(*line.expressions))
                raise FormulaError(
                    f"{line.family.signature} is undefined for some values that the prior of "
                    f"{others} allows. Choose a prior that rules those out.",
                    line.line,
                )

    # Sliders.

    @property
    def numbers(self) -> list[PriorNumber]:
        return [
            PriorNumber(line, argument, place)
            for line in self.lines
            for argument, expression in enumerate(line.expressions)
            for place in range(len(constants_in(expression)))
        ]

    def text_with(self, index: int, value: float) -> str:
        """The priors' lines, with another value for one of the `numbers`."""
        number, lines = self.numbers[index], self.formula.prior_lines
        line, (start, end) = lines[number.prior.name], number.constant.span
        before, written, after = line[:start], f"{value:.12g}", line[end:]
        if line[start:end] == "²":
            written = f"^{written}"
        elif value < 0 and after.lstrip().startswith(("^", "**", "²")):
            written = f"({written})"
        return "\n".join((lines | {number.prior.name: before + written + after}).values())

    def _with_numbers(self, values: Sequence[Numbers]) -> Self:
        remaining, lines = iter(values), []
        for line in self.lines:
            expressions = tuple(with_constants(part, remaining) for part in line.expressions)
            lines.append(replace(line, expressions=expressions))
        return replace(self, lines=tuple(lines))

    @cached_property
    def _values(self) -> list[Any]:
        parts = (part for line in self.lines for part in line.expressions)
        return [constant.value for constant in constants_in(*parts)]

    @cached_property
    def batch_shape(self) -> tuple[int, ...]:
        return np.broadcast_shapes(*map(np.shape, self._values))

    def __getitem__(self, steps: Any) -> Self:
        return self._with_numbers([x[steps] if np.ndim(x) else x for x in self._values])

    def joined(self, others: Sequence[Any]) -> Self | None:
        # With three unknowns, the members would each need a grid of their own anyway.
        if len(self.lines) > 2 or any(
            other._with_numbers(self._values).lines != self.lines for other in others
        ):
            return None
        by_number = np.array([other._values for other in others]).T
        return self._with_numbers([x if np.ptp(x) else x[0] for x in by_number])

    def __repr__(self) -> str:
        if self.batch_shape:
            return f"a batch of priors for {', '.join(self.names)}"
        lines = self.formula.prior_lines.values()
        return ", ".join(line.partition("#")[0].strip() for line in lines)

"""A whole formula: which names are unknown, derived or columns, and whether it makes sense."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Any

import numpy as np

from bayesviz.stats.core.quantity import Domain
from bayesviz.stats.formula.expressions import (
    Call,
    Constant,
    Expression,
    Variable,
    evaluate,
    is_whole,
    names_in,
    parts_of,
)
from bayesviz.stats.formula.families import ANY
from bayesviz.stats.formula.parser import (
    Definition,
    Distributed,
    FormulaError,
    closest,
    parse_line,
)
from bayesviz.stats.numerics import Numbers, quiet, while_in_use

LONGEST_FORMULA, MOST_STATEMENTS, MOST_PARTS = 2000, 12, 150
MOST_UNKNOWNS, MOST_COLUMNS = 3, 8
EXAMPLE = "y ~ Normal(mu, 1)"

Statement = Definition | Distributed


@dataclass(frozen=True, eq=False)
class Formula:
    """The first statement is the data's distribution. The others are priors and definitions."""

    text: str
    statements: tuple[Statement, ...]

    @staticmethod
    def parse(text: str) -> "Formula":
        """A checked formula. A mistake raises FormulaError."""
        if not isinstance(text, str):
            raise FormulaError(f"A formula must be text, such as “{EXAMPLE}”.")
        if len(text) > LONGEST_FORMULA:
            raise FormulaError(f"A formula can have at most {LONGEST_FORMULA:,} characters.")
        return _parsed("\n".join(line.strip() for line in text.splitlines()).rstrip())

    @property
    def sampling(self) -> Distributed:
        first = self.statements[0]
        assert isinstance(first, Distributed)
        return first

    @cached_property
    def priors(self) -> dict[str, Distributed]:
        """Each unknown's prior, in the order of the text."""
        return {s.name: s for s in self.statements[1:] if isinstance(s, Distributed)}

    @cached_property
    def definitions(self) -> dict[str, Definition]:
        return {s.name: s for s in self.statements if isinstance(s, Definition)}

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The observed column, then every name that has no line of its own."""
        used = names_in(*(part for s in self.statements for part in s.expressions))
        others = [name for name in used if name not in self.priors | self.definitions]
        return (self.sampling.name, *others)

    @cached_property
    def order(self) -> list[str]:
        """Every name, each after those that its line uses."""
        uses = {s.name: names_in(*s.expressions) for s in self.statements}
        return list(TopologicalSorter(uses).static_order())

    @cached_property
    def _inputs(self) -> dict[str, list[str]]:
        inputs: dict[str, list[str]] = {}
        for name in self.order:
            if name in self.definitions:
                used = names_in(self.definitions[name].expression)
                inputs[name] = list(dict.fromkeys(x for each in used for x in inputs[each]))
            else:
                inputs[name] = [name]
        return inputs

    def inputs(self, *expressions: Expression) -> list[str]:
        """The unknowns and columns that these depend on, through any definitions."""
        return list(dict.fromkeys(x for name in names_in(*expressions) for x in self._inputs[name]))

    @cached_property
    def likelihood_parts(self) -> list[Expression]:
        """Every part of the data's line, and of the definitions that it uses."""
        parts = list(parts_of(*self.sampling.expressions))
        for name in reversed(self.order):
            if name in self.definitions and Variable(name) in parts:
                parts += parts_of(self.definitions[name].expression)
        return parts

    @cached_property
    def derived(self) -> tuple[str, ...]:
        """The definitions that have a posterior: they depend on unknowns, and on no column."""
        return tuple(
            name
            for name in self.definitions
            if self._inputs[name] and self.priors.keys() >= set(self._inputs[name])
        )

    @cached_property
    def whole(self) -> set[str]:
        """The unknowns and definitions that are whole numbers."""
        whole = {name for name, prior in self.priors.items() if prior.family.values.whole}
        for name in self.order:
            if name in self.definitions and is_whole(self.definitions[name].expression, whole):
                whole.add(name)
        return whole

    def domain_of(self, name: str, statements: Iterable[Statement]) -> Domain:
        """The values that a name may take, as a whole argument of these distributions."""
        low, high = ANY.low, ANY.high
        for statement in statements:
            if isinstance(statement, Distributed):
                for argument, _, domain in _arguments(statement):
                    if self.written_out(argument) == Variable(name) or argument == Variable(name):
                        low, high = max(low, domain.low), min(high, domain.high)
        return Domain(low, high, whole=name in self.whole)

    def written_out(self, expression: Expression) -> Expression:
        """The definition that a bare name stands for, or else the expression itself."""
        while isinstance(expression, Variable) and expression.name in self.definitions:
            expression = self.definitions[expression.name].expression
        return expression

    def evaluate(
        self, expressions: Sequence[Expression], values: Mapping[str, Numbers]
    ) -> list[Any]:
        """The expressions' values, from those of their inputs. A definition is computed once."""
        known = dict(values)

        def define(names: list[str]) -> None:
            for name in names:
                if name not in known:
                    expression = self.definitions[name].expression
                    define(names_in(expression))
                    known[name] = evaluate(expression, known)

        define(names_in(*expressions))
        return [evaluate(expression, known) for expression in expressions]

    def comment_on(self, name: str) -> str:
        """What follows the # on a name's line, which says what the name means."""
        line = (self.priors.get(name) or self.definitions[name]).line
        comment = self.text.split("\n")[line - 1].partition("#")[2]
        return "".join(filter(str.isprintable, " ".join(comment.split())))

    # The priors as text, which is how a scenario holds several sets of them.

    @property
    def prior_lines(self) -> dict[str, str]:
        lines = self.text.split("\n")
        return {name: lines[prior.line - 1] for name, prior in self.priors.items()}

    @property
    def prior_text(self) -> str:
        return "\n".join(self.prior_lines.values())

    def with_priors(self, text: str) -> "Formula":
        """The same model under other priors. `text` has one line for each unknown."""
        if len(text) > LONGEST_FORMULA:
            raise FormulaError(f"The priors can have at most {LONGEST_FORMULA:,} characters.")
        given = text.splitlines()
        statements = _statements(given)
        names = [s.name for s in statements if isinstance(s, Distributed)]
        if len(names) < len(statements) or sorted(names) != sorted(self.priors):
            raise FormulaError(f"Give one prior for each of: {', '.join(self.priors)}.")
        lines = self.text.split("\n")
        for statement in statements:
            lines[self.priors[statement.name].line - 1] = given[statement.line - 1]
        changed = Formula.parse("\n".join(lines))
        for name in self.priors:
            if (name in changed.whole) != (name in self.whole):
                raise FormulaError(
                    f"{name} must be a whole number under all priors, or under none."
                )
        return changed


@while_in_use
def _parsed(text: str) -> Formula:
    formula = Formula(text, _statements(text.split("\n")))
    _check_shape(formula.statements)
    _check_names(formula)
    for statement in formula.statements:
        if isinstance(statement, Distributed):
            _check_arguments(formula, statement)
    return formula


def _statements(lines: Sequence[str]) -> tuple[Statement, ...]:
    code = {number: line.partition("#")[0] for number, line in enumerate(lines, 1)}
    written = {number: line for number, line in code.items() if line.strip()}
    if len(written) > MOST_STATEMENTS:
        raise FormulaError(f"A formula can have at most {MOST_STATEMENTS} lines, besides comments.")
    return tuple(parse_line(line, number) for number, line in written.items())


def _check_shape(statements: tuple[Statement, ...]) -> None:
    if not statements:
        raise FormulaError(f"The formula is empty. Begin with the data, as in {EXAMPLE}.")
    first = statements[0]
    if not isinstance(first, Distributed):
        raise FormulaError(
            f"The first line must be the distribution of the data, as in {EXAMPLE}. "
            "Move this line below it.",
            first.line,
        )
    if first.family.distribution is None:
        raise FormulaError(
            f"{first.family.name}() can only be a prior. The first line is for the data.",
            first.line,
        )
    if sum(len(list(parts_of(*s.expressions))) for s in statements) > MOST_PARTS:
        raise FormulaError(f"A formula can have at most {MOST_PARTS} terms and operations in all.")
    lines: dict[str, int] = {}
    for statement in statements:
        if statement.name in lines:
            raise FormulaError(
                f"{statement.name} is already set on line {lines[statement.name]}. "
                "Remove one of the two lines.",
                statement.line,
            )
        lines[statement.name] = statement.line
        if first.name in names_in(*statement.expressions):
            raise FormulaError(
                f"{first.name} is the observed column, so nothing can depend on it. "
                "The first line must be the distribution of the data, with the priors below it.",
                statement.line,
            )


def _check_names(formula: Formula) -> None:
    lines = {statement.name: statement.line for statement in formula.statements}
    try:
        _ = formula.order
    except CycleError as error:
        circle = error.args[1]
        raise FormulaError(
            f"{circle[0]} depends on itself: {' → '.join(circle)}. Change one of those lines.",
            lines[circle[0]],
        ) from None
    priors, others = list(formula.priors.values()), formula.columns[1:]
    if not priors:
        example = f"{others[-1]} ~ Normal(0, 10)" if others else "mu ~ Normal(0, 10)"
        raise FormulaError(f"Nothing is unknown. Give a name a prior on a new line: {example}.")
    if len(priors) > MOST_UNKNOWNS:
        raise FormulaError(
            f"A model can have at most {MOST_UNKNOWNS} unknowns. "
            f"Give one a fixed value, as in {priors[-1].name} = 1.",
            priors[MOST_UNKNOWNS].line,
        )
    if len(formula.columns) > MOST_COLUMNS:
        raise FormulaError(f"A model can use at most {MOST_COLUMNS} columns.")
    used = names_in(*(part for s in formula.statements for part in s.expressions))
    for prior in priors:
        inputs = formula.inputs(*prior.expressions)
        for name in inputs:
            if name in others:
                raise FormulaError(
                    f"A prior can't use a column, and “{name}” has no line of its own. "
                    f"Write a number in its place, or add a line such as {name} = 1.",
                    prior.line,
                )
        if prior.name not in used and not inputs:
            meant = closest(prior.name, others)
            advice = f"Is “{meant}” meant to be the same name?" if meant else "Use it or remove it."
            raise FormulaError(f"No other line uses {prior.name}. {advice}", prior.line)
    in_likelihood = formula.inputs(*formula.sampling.expressions)
    for definition in formula.definitions.values():
        for name in formula.inputs(definition.expression):
            if name in others and name not in in_likelihood:
                meant = closest(name, formula.priors | formula.definitions)
                advice = f"Did you mean {meant}?" if meant else f"Add a line such as {name} = 1."
                raise FormulaError(f"“{name}” isn't set on any line. {advice}", definition.line)
    if not formula.priors.keys() & in_likelihood:
        raise FormulaError(
            f"The data must depend on an unknown. Use {priors[0].name} here.", formula.sampling.line
        )


def _arguments(statement: Distributed) -> list[tuple[Expression, str, Domain]]:
    parameters = statement.family.parameters_for(statement.expressions)
    return [(x, *parameter) for x, parameter in zip(statement.expressions, parameters, strict=True)]


@quiet
def _check_arguments(formula: Formula, statement: Distributed) -> None:
    family, fixed = statement.family, []
    for argument, name, domain in _arguments(statement):
        inputs, subject = formula.inputs(argument), f"In {family.signature}, {name}"
        match argument:
            case Call("^", (Variable() | Constant(), Constant(2))) if name == "sd":
                raise FormulaError(
                    f"{family.name} takes the sd, not the variance. Leave out the square.",
                    statement.line,
                )
        if not inputs:
            fixed.append(float(formula.evaluate([argument], {})[0]))
            if not np.isfinite(fixed[-1]):
                raise FormulaError(f"{subject} doesn't come to a finite number.", statement.line)
            if not domain.holds(fixed[-1]):
                raise FormulaError(f"{subject} {domain.complaint(fixed[-1])}.", statement.line)
        elif domain.whole and not is_whole(argument, formula.whole | set(formula.columns)):
            raise FormulaError(
                f"{subject} must be a whole number. Give its unknown a prior such as Poisson or "
                "DiscreteUniform, or round it down with floor.",
                statement.line,
            )
    if family.rule and len(fixed) == len(statement.expressions) and not family.rule[0](*fixed):
        raise FormulaError(f"In {family.signature}, {family.rule[1]}.", statement.line)

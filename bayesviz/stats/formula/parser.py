"""Reading one line of text into a tree. The text may come from anyone.

line        name "~" name "(" expression, … ")"   or   name "=" expression
expression  sum, or one comparison of two sums
sum         products joined by + and -
product     factors joined by * and /
factor      a sign and a factor, or an operand with an optional ^ factor
operand     a number, a name, name "(" expression, … ")" or "(" expression ")"
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches

from bayesviz.stats.core.quantity import LARGEST_VALUE
from bayesviz.stats.formula.expressions import (
    COMPARISONS,
    FUNCTIONS,
    NEGATIVE,
    Call,
    Constant,
    Expression,
    Function,
    Variable,
)
from bayesviz.stats.formula.families import FAMILIES, Family
from bayesviz.stats.numerics import while_in_use

MOST_TOKENS, DEEPEST, LONGEST_NAME = 120, 12, 30

# A name starts with a letter of any alphabet. Python counts ² as part of a word, and we don't.
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<name>[^\W\d_²][^\W²]*)"
    r"|(?P<symbol><=|>=|==|!=|\*\*|\S)"
)
# Symbols as a book or another language prints them.
_SAME_AS = {
    "**": "^", "−": "-", "–": "-", "×": "*", "·": "*", "∼": "~", "≤": "<=", "≥": ">=", "≠": "!=",
}  # fmt: skip
_ADVICE = {
    "[": "Use round brackets, and leave out any index: write y, not y[i].",
    "{": "Use round brackets.",
    "|": "Leave out the condition: write “y ~”, not “y | theta ~”. For |x|, write abs(x).",
    ".": "A name can hold only letters, digits and _.",
    ";": "Put each statement on a line of its own.",
    "%": "Write 5% as 0.05.",
    "=": "To compare two values, write ==. A distribution takes its values in order, unnamed.",
    ")": "It has no “(” to match.",
}
# What other programs call a distribution or a function.
_OTHER_NAMES = {
    "n": "Normal", "gaussian": "Normal", "t": "StudentT", "bin": "Binomial", "u": "Uniform",
    "invgamma": "InverseGamma", "ig": "InverseGamma", "exp": "Exponential", "ln": "log",
    "invlogit": "logistic", "expit": "logistic", "sigmoid": "logistic", "plogis": "logistic",
    "ifelse": "where", "if": "where", "pnorm": "Phi", "std": "sd", "length": "count",
}  # fmt: skip


class FormulaError(ValueError):
    """A mistake in a formula. `line` counts from 1, and is None if no one line is at fault."""

    def __init__(self, problem: str, line: int | None = None) -> None:
        super().__init__(problem if line is None else f"Line {line}: {problem}")
        self.line = line


@dataclass(frozen=True)
class Definition:
    """name = expression"""

    line: int
    name: str
    expression: Expression

    @property
    def expressions(self) -> tuple[Expression, ...]:
        return (self.expression,)


@dataclass(frozen=True)
class Distributed:
    """name ~ Family(expressions)"""

    line: int
    name: str
    family: Family
    expressions: tuple[Expression, ...]


@dataclass(frozen=True)
class _Token:
    kind: str
    text: str
    start: int
    end: int


def closest(name: str, known: Iterable[str]) -> str | None:
    """The known name that was probably meant."""
    by_spelling = {_spelling(option): option for option in known}
    spelling = _spelling(name)
    spelling = spelling if spelling in by_spelling else _OTHER_NAMES.get(spelling, spelling).lower()
    matches = get_close_matches(spelling, by_spelling, n=1)
    return by_spelling[matches[0]] if matches else None


def _spelling(name: str) -> str:
    return name.lower().replace("_", "")


_FAMILY_BY_SPELLING = {_spelling(name): family for name, family in FAMILIES.items()}


# Each stop of a slider changes one line of a formula, and the others are read again.
@while_in_use
def parse_line(text: str, line: int) -> Definition | Distributed:
    return _Parser(text, line, FUNCTIONS).statement()


def parse_expression(text: str, functions: Mapping[str, Function] = FUNCTIONS) -> Expression:
    parser = _Parser(text, None, functions)
    expression = parser.expression()
    parser.finish()
    return expression


class _Parser:
    def __init__(self, text: str, line: int | None, functions: Mapping[str, Function]) -> None:
        self.line, self.functions = line, functions
        self.tokens: list[_Token] = []
        self.position = self.depth = 0
        for found in _TOKEN.finditer(text):
            if len(self.tokens) == MOST_TOKENS:
                raise self.error(f"It can have at most {MOST_TOKENS} numbers, names and symbols.")
            if len(found[0]) > LONGEST_NAME:
                raise self.error(f"A name or a number can have at most {LONGEST_NAME} characters.")
            symbol = _SAME_AS.get(found[0], found[0])
            self.tokens.append(_Token(str(found.lastgroup), symbol, *found.span()))
        self.tokens.append(_Token("end", "", len(text), len(text)))

    @property
    def next(self) -> _Token:
        return self.tokens[self.position]

    def take(self) -> _Token:
        self.position += 1
        return self.tokens[self.position - 1]

    def skip(self, symbol: str) -> bool:
        if self.next.text != symbol:
            return False
        self.take()
        return True

    def error(self, problem: str) -> FormulaError:
        return FormulaError(problem, self.line)

    def unexpected(self, advice: str) -> FormulaError:
        text = self.next.text
        if self.next.kind == "end":
            return self.error(f"It ends too soon. {advice}")
        shown = f"“{text}”" if text.isprintable() else "An invisible character"
        return self.error(f"{shown} can't come here. {_ADVICE.get(text, advice)}")

    def after_operand(self, advice: str) -> FormulaError:
        """The mistake, where an operand is followed by something that can't follow one."""
        if self.next.kind in ("name", "number") or self.next.text == "(":
            before, after = self.tokens[self.position - 1].text, self.next.text
            return self.error(
                f"Something is missing between “{before}” and “{after}”. To multiply, write *."
            )
        return self.unexpected(advice)

    def finish(self) -> None:
        if self.next.text == ",":
            raise self.unexpected("Write a decimal with a point, as in 0.5.")
        if self.next.kind != "end":
            raise self.after_operand("Remove it.")

    def statement(self) -> Definition | Distributed:
        assert self.line is not None
        forms = "Write “name ~ Distribution(…)” or “name = …”."
        if self.next.kind != "name":
            raise self.unexpected(forms)
        name = self.take().text
        statement: Definition | Distributed
        if self.skip("="):
            if self.next.text in FAMILIES:
                raise self.error(f"Write ~ before a distribution: {name} ~ {self.next.text}(…).")
            statement = Definition(self.line, name, self.expression())
        elif self.skip("~"):
            family = self.family()
            statement = Distributed(self.line, name, family, self.family_arguments(family))
        elif self.next.text == "(":
            raise self.error(
                "Only a name can stand on the left. In place of logit(p) = …, write "
                "p = logistic(…), and in place of log(m) = …, write m = exp(…)."
            )
        else:
            raise self.unexpected(forms)
        self.finish()
        return statement

    def family(self) -> Family:
        if self.next.kind != "name":
            raise self.unexpected("After ~ comes a distribution, such as Normal(0, 1).")
        name = self.take().text
        if family := _FAMILY_BY_SPELLING.get(_spelling(name)):
            return family
        if meant := closest(name, FAMILIES):
            advice = f"Did you mean {FAMILIES[meant].signature}?"
        else:
            advice = f"Choose from: {', '.join(FAMILIES)}."
        raise self.error(f"There is no distribution “{name}”. {advice}")

    def family_arguments(self, family: Family) -> tuple[Expression, ...]:
        if not self.skip("("):
            raise self.unexpected(f"Write {family.signature}.")
        arguments = self.arguments()
        if not family.takes(len(arguments)):
            raise self.error(
                f"{family.name} can't take {_values(len(arguments))}. Write {family.signature}."
            )
        return arguments

    def arguments(self) -> tuple[Expression, ...]:
        """What follows an opening bracket."""
        if self.skip(")"):
            return ()
        arguments = [self.expression()]
        while self.skip(","):
            arguments.append(self.expression())
        self.close()
        return tuple(arguments)

    def close(self) -> None:
        if not self.skip(")"):
            raise self.after_operand("A closing bracket, “)”, is missing.")

    def expression(self) -> Expression:
        left = self.sum()
        if self.next.text not in COMPARISONS:
            return left
        comparison = Call(self.take().text, (left, self.sum()))
        if self.next.text in COMPARISONS:
            raise self.error(
                "Comparisons can't be chained. For 0 < x < 1, write (0 < x) * (x < 1)."
            )
        return comparison

    def sum(self) -> Expression:
        left = self.product()
        while self.next.text in ("+", "-"):
            left = Call(self.take().text, (left, self.product()))
        return left

    def product(self) -> Expression:
        left = self.factor()
        while self.next.text in ("*", "/"):
            left = Call(self.take().text, (left, self.factor()))
        return left

    def factor(self) -> Expression:
        # Every way of nesting passes through here.
        self.depth += 1
        if self.depth > DEEPEST:
            raise self.error(f"It is nested more than {DEEPEST} deep. Split it with an = line.")
        factor = self.signed() if self.next.text in ("+", "-") else self.power()
        self.depth -= 1
        return factor

    def signed(self) -> Expression:
        sign = self.take()
        bare = self.next.kind == "number"
        operand = self.factor()
        if bare and isinstance(operand, Constant):
            # The sign is part of the number, so that its slider can cross zero.
            value = operand.value if sign.text == "+" else -operand.value
            return Constant(value, (sign.start, operand.span[1]))
        return operand if sign.text == "+" else Call(NEGATIVE, (operand,))

    def power(self) -> Expression:
        base = self.operand()
        if self.next.text == "²":
            square = self.take()
            return Call("^", (base, Constant(2.0, (square.start, square.end))))
        return Call("^", (base, self.factor())) if self.skip("^") else base

    def operand(self) -> Expression:
        if self.next.kind == "number":
            token = self.take()
            if float(token.text) > LARGEST_VALUE:
                raise self.error(f"A number can be at most {LARGEST_VALUE:g}.")
            return Constant(float(token.text), (token.start, token.end))
        if self.next.kind == "name":
            name = self.take().text
            return self.call(name) if self.skip("(") else Variable(name)
        if not self.skip("("):
            raise self.unexpected("A number or a name is missing.")
        inside = self.expression()
        self.close()
        return inside

    def call(self, name: str) -> Call:
        if name not in self.functions:
            if name in FAMILIES:
                advice = "A distribution needs a line of its own: give it a name, and then ~."
            elif meant := closest(name, self.functions):
                advice = f"Did you mean {meant}?"
            else:
                advice = f"To multiply, write *. The functions are: {', '.join(self.functions)}."
            raise self.error(f"There is no function “{name}”. {advice}")
        arguments, wanted = self.arguments(), self.functions[name].arguments
        if len(arguments) != len(wanted):
            raise self.error(
                f"{name} can't take {_values(len(arguments))}. Write {name}({', '.join(wanted)})."
            )
        return Call(name, arguments)


def _values(count: int) -> str:
    return "1 value" if count == 1 else f"{count} values"

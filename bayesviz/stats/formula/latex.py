"""A formula as a book would print it, in LaTeX."""

import unicodedata

from bayesviz.stats.formula.expressions import (
    COMPARISONS,
    NEGATIVE,
    Call,
    Constant,
    Expression,
    Variable,
)
from bayesviz.stats.formula.formula import Formula, Statement
from bayesviz.stats.formula.parser import Definition

_LETTERS = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega"
)
# Unicode spells lambda without its b.
GREEK = {
    name: unicodedata.lookup(f"greek small letter {name.replace('lambda', 'lamda')}")
    for name in _LETTERS.split()
}
_NAME_OF_LETTER = {letter: name for name, letter in GREEK.items()}
_SYMBOLS = {"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne"}
# How tightly each kind of expression binds.
COMPARISON, SUM, PRODUCT, POWER, OPERAND = range(5)


def formula_latex(formula: Formula) -> list[str]:
    """One line of LaTeX for each statement."""
    return [" ".join(_sides(statement)) for statement in formula.statements]


def aligned_latex(formula: Formula) -> str:
    """The whole formula, with its signs one below another."""
    lines = r" \\ ".join(" &".join(_sides(statement)) for statement in formula.statements)
    return rf"\begin{{aligned}} {lines} \end{{aligned}}"


def _sides(statement: Statement) -> tuple[str, str]:
    name = name_latex(statement.name)
    if isinstance(statement, Definition):
        return name, f"= {_within(statement.expression, SUM)}"
    return name, rf"\sim {_call(statement.family.name, statement.expressions)}"


def _split(name: str) -> tuple[str, str]:
    """A name's stem and subscript, as in beta0 or mu_a."""
    stem, _, subscript = name.partition("_")
    letters = stem.rstrip("0123456789")
    if not subscript and (letters in GREEK or len(letters) == 1):
        return letters, stem.removeprefix(letters)
    if subscript and "_" not in subscript and (stem in GREEK or len(stem) == 1):
        return stem, subscript
    return name, ""


def name_symbol(name: str) -> str:
    """A name in plain text, with its Greek letter: beta0 is β₀."""
    stem, subscript = _split(name)
    if subscript and not subscript.isdigit():
        return f"{GREEK.get(stem, stem)}_{subscript}"
    return GREEK.get(stem, stem) + subscript.translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def name_latex(name: str) -> str:
    stem, subscript = _split(name)
    return f"{_word(stem)}_{{{_word(subscript)}}}" if subscript else _word(stem)


def _word(word: str) -> str:
    """A name holds only letters, digits and _, so only that needs escaping."""
    word = _NAME_OF_LETTER.get(word, word)
    if word in GREEK:
        return f"\\{word}"
    if word.isascii() and (len(word) == 1 or word.isdigit()):
        return word
    escaped = word.replace("_", r"\_")
    return rf"\text{{{escaped}}}"


def _number(value: float) -> str:
    digits, _, exponent = f"{value:.12g}".partition("e")
    return rf"{digits} \times 10^{{{int(exponent)}}}" if exponent else digits


def _call(name: str, arguments: tuple[Expression, ...]) -> str:
    inside = ",\\ \\allowbreak ".join(_within(argument, COMPARISON) for argument in arguments)
    return rf"\mathrm{{{name}}}({inside})"


def _within(expression: Expression, least: int) -> str:
    """In brackets, unless it binds at least this tightly."""
    text, binding = _typeset(expression)
    return text if binding >= least else rf"\left({text}\right)"


def _typeset(expression: Expression) -> tuple[str, int]:
    match expression:
        case Variable(name):
            return name_latex(name), OPERAND
        case Constant(value):
            text = _number(float(value))
            return text, SUM if text.startswith("-") else PRODUCT if "times" in text else OPERAND
        case Call(name, (left, right)) if name in COMPARISONS:
            symbol = _SYMBOLS.get(name, name)
            return f"{_within(left, SUM)} {symbol} {_within(right, SUM)}", COMPARISON
        case Call("+" | "-" as sign, (left, right)):
            return f"{_within(left, SUM)} {sign} {_within(right, PRODUCT)}", SUM
        case Call("*", (left, right)):
            return rf"{_within(left, PRODUCT)} \cdot {_within(right, PRODUCT)}", PRODUCT
        case Call("/", (top, bottom)):
            return rf"\dfrac{{{_within(top, SUM)}}}{{{_within(bottom, SUM)}}}", PRODUCT
        case Call("^", (base, exponent)):
            return f"{{{_within(base, OPERAND)}}}^{{{_within(exponent, SUM)}}}", POWER
        case Call(name, (operand,)) if name == NEGATIVE:
            return f"-{_within(operand, PRODUCT)}", SUM
        case Call("sqrt", (operand,)):
            return rf"\sqrt{{{_within(operand, SUM)}}}", POWER
        case Call("abs", (operand,)):
            return rf"\left|{_within(operand, SUM)}\right|", OPERAND
        case Call("where", (condition, if_true, if_false)):
            first = rf"{_within(if_true, SUM)} & \text{{if }} {_within(condition, COMPARISON)}"
            second = rf"{_within(if_false, SUM)} & \text{{otherwise}}"
            return rf"\begin{{cases}} {first} \\ {second} \end{{cases}}", SUM
    assert isinstance(expression, Call)
    return _call(expression.name, expression.arguments), OPERAND

"""The formula language: what it reads, what it refuses, and how it is typeset."""

import ast
import operator
import random

import numpy as np
import pytest
from scipy import stats

from bayesviz.stats.formula import Formula, FormulaError, WrittenStatistic
from bayesviz.stats.formula.expressions import evaluate
from bayesviz.stats.formula.families import FAMILIES
from bayesviz.stats.formula.latex import formula_latex, name_symbol
from bayesviz.stats.formula.parser import parse_expression

BIOASSAY = """
    deaths ~ Binomial(n, p)  # Five animals a dose.
    ld50 = -alpha / beta
    alpha ~ Normal(0, 2)
    p = logistic(alpha + beta * dose)
    beta ~ Normal(10, 10)
"""
PRIOR = "\nmu ~ Normal(0, 1)"


def test_each_name_gets_its_role():
    formula = Formula.parse(BIOASSAY)
    assert formula.columns == ("deaths", "n", "dose")
    assert list(formula.priors) == ["alpha", "beta"]
    assert formula.derived == ("ld50",)


def test_a_formula_can_be_typed_as_a_book_prints_it():
    formula = Formula.parse("y ∼ poisson(lambda × t − θ²)\r\nlambda ~ gamma(2, 1)\nθ ~ Flat()")
    (mean,) = formula.evaluate(formula.sampling.expressions, {"lambda": 3.0, "t": 5.0, "θ": 2.0})
    assert mean == 11


@pytest.mark.parametrize(
    ("text", "line", "advice"),
    [
        ("y ~ Normul(mu, 1)" + PRIOR, 1, "Did you mean Normal(mean, sd)?"),
        ("y ~ N(mu, 1)" + PRIOR, 1, "Did you mean Normal"),
        ("y ~ Normal(mu)" + PRIOR, 1, "Write Normal(mean, sd)"),
        ("y ~ Normal(mu, 1" + PRIOR, 1, "closing bracket"),
        ("y ~ Normal(2 mu, 1)" + PRIOR, 1, "To multiply, write *"),
        ("y ~ Normal(mu.real, 1)" + PRIOR, 1, "only letters, digits and _"),
        ("y ~ Normal(__import__('os'), 1)" + PRIOR, 1, "can't come here"),
        ("y[i] ~ Normal(mu, 1)" + PRIOR, 1, "write y, not y[i]"),
        ("y | mu ~ Normal(mu, 1)" + PRIOR, 1, "Leave out the condition"),
        ("y ~ Normal(mu, sd=1)" + PRIOR, 1, "in order"),
        ("y ~ Normal(mu, s^2)" + PRIOR, 1, "the sd, not the variance"),
        ("y ~ Bernoulli(inv_logit(mu))" + PRIOR, 1, "Did you mean logistic?"),
        ("y ~ Bernoulli(p)\nlogit(p) = mu" + PRIOR, 2, "p = logistic"),
        ("y ~ Binomial(mu, 0.5)" + PRIOR, 1, "must be a whole number"),
        ("y ~ Flat()" + PRIOR, 1, "can only be a prior"),
        ("y ~ Normal(mu, 1)\n\n# A comment\nmu ~ Normal(0, -1)", 4, "sd can't be negative"),
        ("y ~ Normal(mu, 1)\nmu ~ Normal(1 / 0, 1)", 2, "finite"),
        ("y ~ Normal(mu, 1)\nmu ~ Uniform(3, 1)", 2, "low must be below high"),
        ("y ~ Normal(mu, 1)\nmu = Normal(0, 1)", 2, "Write ~"),
        ("y ~ Normal(mu, 1)\nmu ~ Normal(m0, 1)", 2, "m0 = 1"),
        ("y ~ Normal(mu, 1)" + PRIOR + PRIOR, 3, "already set on line 2"),
        ("y ~ Normal(mu, sigm)" + PRIOR + "\nsigma ~ Gamma(1, 1)", 3, "Is “sigm” meant"),
        ("y ~ Normal(mu, 1)" + PRIOR + "\nd = 2 * muu", 3, "Did you mean mu?"),
        ("y ~ Normal(a, 1)\na = b + mu\nb = a" + PRIOR, 2, "depends on itself"),
        ("mu ~ Normal(0, 1)\ny ~ Normal(mu, 1)", 2, "first line must be the distribution"),
        ("y ~ Normal(mu, 1)", None, "mu ~ Normal(0, 10)"),
        ("y ~ Normal(a+b+c+d, 1)" + "".join(f"\n{x} ~ Flat()" for x in "abcd"), 5, "at most 3"),
        ("", None, "empty"),
        ("#" * 3000, None, "2,000 characters"),
        ("y ~ Normal(" + "(" * 30 + "mu" + ")" * 30 + ", 1)" + PRIOR, 1, "nested"),
        ("y ~ Normal(" + "-" * 30 + "mu, 1)" + PRIOR, 1, "nested"),
        ("y ~ Normal(" + "mu + " * 200 + "1, 1)" + PRIOR, 1, "at most 120"),
        ("y ~ Normal(mu, 1e999)" + PRIOR, 1, "at most 1e+50"),
    ],
)
def test_a_mistake_names_its_line_and_suggests_the_fix(text, line, advice):
    with pytest.raises(FormulaError) as caught:
        Formula.parse(text)
    assert caught.value.line == line
    assert advice in str(caught.value)


def random_expression(rng, depth):
    """Text with no more brackets than chance puts there, so that precedence matters."""
    if not depth:
        return rng.choice(["a", "b", "2.0", "0.5", "3e-1"])
    left, right = (random_expression(rng, rng.randrange(depth)) for _ in range(2))
    sign = rng.choice(["+", "-", "*", "/", "**"])
    return rng.choice([f"{left} {sign} {right}", f"({left} {sign} {right})", f"-{left}"])


def as_python_reads_it(node, values):
    operations = {
        ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul,
        ast.Div: operator.truediv, ast.Pow: operator.pow,
    }  # fmt: skip
    if isinstance(node, ast.BinOp):
        sides = (as_python_reads_it(side, values) for side in (node.left, node.right))
        return operations[type(node.op)](*sides)
    if isinstance(node, ast.UnaryOp):
        return -as_python_reads_it(node.operand, values)
    return values[node.id] if isinstance(node, ast.Name) else np.float64(node.value)


@np.errstate(all="ignore")
def test_arithmetic_has_the_precedence_of_pythons():
    rng, values = random.Random(1), {"a": np.array([1.5, 0.2]), "b": np.array([0.7, 3.0])}
    for _ in range(500):
        text = random_expression(rng, 4)
        expected = as_python_reads_it(ast.parse(text, mode="eval").body, values)
        np.testing.assert_allclose(
            evaluate(parse_expression(text), values), expected, 1e-12, 0, True, text
        )


PIECES = [
    *"()[]{},.~=+-*/^<>#|'\"\\_²−\n\0 $%é𝛼", "**", "<=", "1e400", "0", "-1", "2.5", "mu", "deaths",
    "alpha", "p", "exp(", "where(", "sqrt(", "\nz = ", "\nk ~ Poisson(3)", *FAMILIES,
]  # fmt: skip


def mutated(rng, text):
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(text))
        text = text[:at] + rng.choice(PIECES) + text[at + rng.choice([0, 0, 1, 4]) :]
    return text


def test_damaged_text_is_refused_or_is_a_formula_that_can_be_typeset():
    rng, accepted = random.Random(2), 0
    for _ in range(2000):
        try:
            formula = Formula.parse(mutated(rng, BIOASSAY))
        except FormulaError:
            continue
        accepted += 1
        assert formula.with_priors(formula.prior_text).statements == formula.statements
        for line in formula_latex(formula):
            assert line.count("{") == line.count("}")
            assert not set(line) & set("$%#'\"")
    assert accepted > 100


def test_a_formula_is_typeset_with_the_brackets_that_it_needs():
    text = "y ~ Normal((a - (b0 - 1)) * x_1^2, sqrt(sigma_e))\na ~ Flat()\nb0 ~ Flat()\nd = -a / b0"
    assert formula_latex(Formula.parse(text))[::3] == [
        r"y \sim \mathrm{Normal}(\left(a - \left(b_{0} - 1\right)\right) \cdot {x_{1}}^{2},"
        r"\ \allowbreak \sqrt{\sigma_{e}})",
        r"d = \dfrac{-a}{b_{0}}",
    ]
    assert [name_symbol(name) for name in ("lambda", "beta0", "ld50")] == ["λ", "β₀", "ld50"]


REFERENCES = {
    "Normal": ((1, 2), stats.norm(1, 2)),
    "StudentT": ((5, 1, 2), stats.t(5, 1, 2)),
    "Cauchy": ((1, 2), stats.cauchy(1, 2)),
    "Laplace": ((1, 2), stats.laplace(1, 2)),
    "Logistic": ((1, 2), stats.logistic(1, 2)),
    "Uniform": ((1, 4), stats.uniform(1, 3)),
    "Beta": ((2, 5), stats.beta(2, 5)),
    "Gamma": ((3, 2), stats.gamma(3, scale=0.5)),
    "InverseGamma": ((3, 2), stats.invgamma(3, scale=2)),
    "Exponential": ((4,), stats.expon(scale=0.25)),
    "Weibull": ((1.5, 3), stats.weibull_min(1.5, scale=3)),
    "LogNormal": ((1, 0.5), stats.lognorm(0.5, scale=np.e)),
    "HalfNormal": ((2,), stats.halfnorm(scale=2)),
    "HalfCauchy": ((2,), stats.halfcauchy(scale=2)),
    "Pareto": ((3, 2), stats.pareto(3, scale=2)),
    "Bernoulli": ((0.3,), stats.bernoulli(0.3)),
    "Binomial": ((9, 0.3), stats.binom(9, 0.3)),
    "Poisson": ((3.5,), stats.poisson(3.5)),
    "Geometric": ((0.3,), stats.geom(0.3, loc=-1)),
    "NegativeBinomial": ((2.5, 0.3), stats.nbinom(2.5, 0.3)),
    "BetaBinomial": ((9, 2, 5), stats.betabinom(9, 2, 5)),
    "DiscreteUniform": ((2, 8), stats.randint(2, 9)),
    "Categorical": ((0.2, 0.5, 0.3), stats.rv_discrete(values=([1, 2, 3], [0.2, 0.5, 0.3]))),
}


@pytest.mark.parametrize("name", [name for name in FAMILIES if FAMILIES[name].distribution])
def test_each_family_is_the_textbooks(name):
    family, (given, reference) = FAMILIES[name], REFERENCES[name]
    arguments, rng = np.array(given, float), np.random.RandomState(0)
    y = reference.ppf([0.01, 0.33, 0.6, 0.99])
    logs = reference.logpmf(y) if family.values.whole else reference.logpdf(y)
    assert family.log_density(y, *arguments) == pytest.approx(logs)
    assert family.distribution(*arguments).cdf(y) == pytest.approx(reference.cdf(y))
    draws = family.sample(arguments, (4000, 3), rng)
    assert np.mean(draws[..., None] <= y, (0, 1)) == pytest.approx(reference.cdf(y), abs=0.015)
    if family.total:
        total = family.total(3.0, *arguments)
        middle = total.median()
        assert np.mean(draws.sum(axis=1) <= middle) == pytest.approx(total.cdf(middle), abs=0.025)
    for link, log_density in family.linked.items():
        z = {"logistic": stats.logistic.ppf, "exp": np.log}[link](arguments[-1])
        assert log_density(y, *arguments[:-1], z) == pytest.approx(logs)


def test_a_statistic_gives_one_number_for_each_data_set():
    y, x = np.random.RandomState(0).gamma(2, size=(5, 8)), np.arange(8.0)
    expected = {
        "mean(y) / sd(y)": y.mean(axis=1) / y.std(axis=1, ddof=1),
        "sum(y > median(y)) / count(y)": 0.5,
        "max(abs(y - mean(y)))": abs(y.T - y.mean(axis=1)).max(axis=0),
        "quantile(y, 0.9) - min(y)": np.quantile(y, 0.9, axis=1) - y.min(axis=1),
        "cor(x, y)": np.corrcoef(x, y)[0, 1:],
    }
    for text, values in expected.items():
        assert WrittenStatistic(text, ["y", "x"])({"y": y, "x": x}) == pytest.approx(values)


@pytest.mark.parametrize("text", ["y", "3", "mean(z)", "mean(2)", "mean(y) - y", "sd(mean(y))", ""])
def test_text_that_is_no_statistic_is_refused(text):
    with pytest.raises(FormulaError):
        WrittenStatistic(text)

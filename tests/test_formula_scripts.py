"""A formula's Python script calls the package, and its R script says that there is none."""

from dataclasses import replace

import pytest

import bayesviz as bv
from bayesviz.scenario.written import as_written, with_formula
from bayesviz.scripts import python_script, r_script
from bayesviz.stats.models import WrittenModel
from tests.test_scripts import COIN, LEVEL, SHARES, M, assert_interval, found, run


@pytest.mark.parametrize(
    ("formula", "columns", "m", "at"),
    [
        (
            "wait ~ Exponential(rate)  # '\"\\\nrate ~ Gamma(2, 10)\nmean = 1 / rate",
            {"wait": [3, 8, ">=15", 1.5]}, M, None,
        ),
        ("y ~ StudentT(4, centre, 1)\ncentre ~ Normal(0, 5)", {"y": [-1, 0.5, 2, 9]}, 1, None),
        (
            "deaths ~ Binomial(n, logistic(a + b * dose))\na ~ Normal(0, 2)\nb ~ Normal(10, 10)",
            {"deaths": [0, 1, 3, 5], "n": [5] * 4, "dose": [-0.86, -0.3, -0.05, 0.73]},
            M, {"n": 5, "dose": -0.05},
        ),
    ],
)  # fmt: skip
def test_a_formula_calls_the_package(formula, columns, m, at):
    scenario = with_formula(as_written(COIN)[0], formula, typed_columns(formula, columns))
    scenario = replace(scenario, j=len(scenario.model.parameters) - 1)
    output = run(python_script(scenario, m=M, level=LEVEL))
    posterior = bv.from_formula(formula).update(columns)
    assert_interval(posterior.marginal(scenario.j), output, SHARES, 2e-4)
    predicted = found("predictive interval # to #", output)
    assert predicted == pytest.approx(posterior.predictive(m, at=at).interval(LEVEL), rel=1e-3)
    assert "Base R has no short script" in r_script(scenario)


def typed_columns(formula, columns):
    return {"source": "typed", **WrittenModel(formula).data_spec_of(columns)}

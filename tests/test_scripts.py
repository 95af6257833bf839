"""Both exported scripts are run, and the numbers that they print are held to the package's."""

import ast
import contextlib
import io
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from streamlit.testing.v1 import AppTest

import bayesviz as bv
from bayesviz.examples import EXAMPLES
from bayesviz.scenario import Scenario
from bayesviz.scenario.data import NO_DATA
from bayesviz.scenario.priors import KINDS, posterior_as_prior
from bayesviz.scripts import python_script, r_script
from bayesviz.scripts.source.report import report
from bayesviz.scripts.source.steps import conjugate
from bayesviz.scripts.to_r import to_r
from bayesviz.stats.beliefs import Conjugate, Mixture
from bayesviz.ui.state.session import Session
from bayesviz.work import Study, Work
from tests.pages.test_every_page import CORNERS, far_prior, starter, with_kind

M, AT = 7, 12.5
LEVEL, LEVELS = 0.89, np.array([0.055, 0.5, 0.945])
SHAPES = [(0.5, 0.7), (1, 9), (40, 9), (9, 60)]
AWKWARD = ['a"); stop("b', "it's \\", "é 🎲 # %s {x}", "'''\"\"\" \\n"]


def with_priors(scenario, specs, names="ABCD"):
    priors = [{"name": names[i], "look": i, "prior": spec} for i, spec in enumerate(specs)]
    return Scenario.from_spec({**scenario.spec, "priors": priors, "focus": 0})


def model_cases(name):
    base = starter(name)
    model, last = base.model, len(base.model.parameters) - 1
    specs = {k: with_kind(base, k).prior.spec for k in KINDS if k != "drawn" or not last}
    exact = [specs.pop(kind) for kind in ("conjugate", "quantiles", "reference", "points")]
    yield "exact", replace(with_priors(base, exact), j=last)
    if last:
        # Each of the first and last parameters, with either one held.
        other = replace(base, j=last)
        held = [with_kind(other, kind).prior.spec for kind in ("point", "truncated")]
        yield "held last", with_priors(base, [*held, specs["updated"], specs["truncated"]])
        yield "held first", with_priors(other, [held[1], specs["point"], specs["truncated"]])
    else:
        low, high = base.prior.belief.marginal().ppf([0.01, 0.8])
        jeffreys = model.reference("Jeffreys").hyperparameters
        cut = {**specs["truncated"], "hyperparameters": jeffreys, "low": low, "high": high}
        second = posterior_as_prior(model, specs.pop("drawn"), base.data.summary.scaled(2))
        yield "mixed", with_priors(base, [specs[kind] for kind in ("point", "mixture", "updated")])
        yield "numerical", with_priors(base, [specs["truncated"], cut, second])
    for corner in "no data", "a billion":
        yield corner, CORNERS[corner](base).without_prior()
    if not model.kind.discrete:
        far = {"source": "typed", "values": model.kind.as_data(base.data.rows.total) + 1e9}
        yield "near 1e9", Scenario.for_model(model, far).without_prior()


def special_cases():
    coin = Scenario.from_example("chapter")
    flat = coin.priors[1].spec
    yield "awkward priors", with_priors(coin, [flat] * 4, AWKWARD)
    yield "awkward categories", Scenario.for_model(bv.Multinomial(AWKWARD))
    yield "one coordinate", Scenario.for_model(bv.MultivariateNormal(["x"]))
    four = Scenario.for_model(bv.MultivariateNormal(4))
    points = [
        [0, 1, 0, 0, 1, 2, 3, 1, 0.1, 0.2, -0.3, 0.4, 0, 0.25],
        list(four.model.default_point),
    ]
    yield "four", with_priors(four, [{"kind": "points", "values": points, "weights": [9, 1]}])
    cut = {**flat, "kind": "truncated", "of": 0, "low": 0.9, "high": 1}
    many = {"source": "summary", "values": {"successes": 5000, "trials": 10000}}
    yield "far tail", with_priors(coin, [cut, {**cut, "low": 0, "high": 0.2}]).with_data(many)
    rare = {"source": "summary", "values": {"successes": 999, "trials": 10**9}}
    yield "rare", with_priors(coin, [{**cut, "low": 0, "high": 0.5}]).with_data(rare)
    spiked = {"kind": "mixture", "parts": [{"kind": "point", "of": 0, "value": 0.5}, flat]}
    lopsided = {"source": "summary", "values": {"successes": 90, "trials": 100}}
    yield "heavy spike", with_priors(coin, [{**spiked, "weights": [1, 1]}])
    yield "light spike", with_priors(coin, [{**spiked, "weights": [1, 1]}]).with_data(lopsided)
    shapes = [{**flat, "hyperparameters": {"alpha": a, "beta": b}} for a, b in SHAPES]
    humps = {"kind": "mixture", "parts": shapes[2:], "weights": [2, 1]}
    yield "shapes", with_priors(coin, [flat, *shapes[:2], humps]).with_data(NO_DATA)
    yield "far prior", far_prior(starter("poisson"))
    yield "drawn", with_kind(coin, "drawn")
    impossible = {"kind": "point", "of": 0, "value": 0}
    yield "impossible", with_priors(coin, [impossible, flat])
    yield "improper", with_kind(starter("poisson"), "reference").with_data(NO_DATA)


CASES = {
    **{name: Scenario.from_example(name) for name in EXAMPLES},
    **{f"{name}: {case}": s for name in bv.MODELS for case, s in model_cases(name)},
    **dict(special_cases()),
}
REGIONS = {
    *dict(special_cases()),
    *(name for name in CASES if name.startswith(("binomial", "normal:", "poisson: n"))),
}


def run(code):
    with contextlib.redirect_stdout(io.StringIO()) as out, np.errstate():
        exec(code, {})
    return out.getvalue()


def options(name):
    return {"m": M, "at": AT, "level": LEVEL, "highest_density": name in REGIONS}


@pytest.fixture(scope="module")
def run_r(tmp_path_factory):
    """One R process runs every script, each in an environment of its own."""
    if not shutil.which("Rscript"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Rscript is not installed")
    folder = tmp_path_factory.mktemp("r")
    for i, (name, scenario) in enumerate(CASES.items()):
        (folder / f"{i}.R").write_text(r_script(scenario, **options(name)), encoding="ascii")
    loop = f"""for (i in 0:{len(CASES) - 1}) {{
        sink(paste0(i, ".txt"))
        try(source(paste0(i, ".R"), local = new.env()), outFile = stdout())
        sink()
    }}"""
    environment = os.environ | {"LC_ALL": "C.UTF-8", "R_ENABLE_JIT": "0"}
    subprocess.run(["Rscript", "--vanilla", "-e", loop], cwd=folder, env=environment, check=True)
    return lambda name: (folder / f"{list(CASES).index(name)}.txt").read_text(encoding="utf-8")


@cache
def expected(name):
    scenario = CASES[name]
    k = scenario.model.outcomes[scenario.model.outcome_for(scenario.j)].coordinate
    of = {"at": AT} if isinstance(scenario.model, bv.Regression) else {"of": k}
    posteriors = {prior: scenario.posterior_of(prior) for prior in scenario.answered()[0]}
    return [(p, b, b.marginal(scenario.j), b.predictive(M, **of)) for p, b in posteriors.items()]


def assert_quantiles(law, printed, error):
    """Each printed value, give or take its rounding, is where the cdf crosses its level."""
    error += law.error
    slack = 0.5 if law.counts else abs(printed) * (1e-13 if abs(printed[1]) > 1e6 else 1e-6) + 1e-12
    assert np.all(law.cdf(printed + slack) >= LEVELS - error), printed
    assert np.all(law.cdf(printed - slack) <= LEVELS + error), printed


def assert_region(law, printed):
    """The pieces and spikes that a script prints make up the package's region."""

    def listed(start):
        return next((x for label, x in printed.items() if label.startswith(start)), np.empty(0))

    ends, error = listed("highest-density"), 4e-4
    if len(listed("shortest")):
        ends, error = listed("shortest"), 0.02
    pieces = ends.reshape(-1, 2).tolist()
    alone = [[x, x] for x in listed("spikes") if not any(a <= x <= b for a, b in pieces)]
    got, want = np.ravel(sorted(pieces + alone)), np.ravel(law.hdi(LEVEL))
    assert got.shape == want.shape
    assert np.all(np.isclose(got, want, 1e-6) | (abs(law.cdf(got) - law.cdf(want)) < error))


def check(name, output):
    scenario, blocks = CASES[name], re.split(r"^Prior: ", output, flags=re.M)[1:]
    assert len(blocks) == len(expected(name)), output
    assert output.count("posterior is too") + output.count("no posterior") == len(
        scenario.answered()[1]
    )
    for block, (prior, posterior, law, predictive) in zip(blocks, expected(name), strict=True):
        title, numerical, _ = block.splitlines()[0].partition(" (numerical")
        assert title == prior.name
        found = re.findall(r"^  (.+): (.+)$", block, flags=re.M)
        printed = {label: np.array(values.split(), float) for label, values in found}
        error = (3e-3 if len(scenario.model.parameters) > 1 else 1e-4) if numerical else 1e-5
        assert_quantiles(law, printed["posterior 5.5%, 50%, 94.5%"], error)
        assert_quantiles(predictive, printed["predictive 5.5%, 50%, 94.5%"], error)
        if "mean of the posterior" in printed:
            slack = (0.01 + 2 * law.error if numerical else 1e-5) * np.ptp(law.interval(0.5))
            assert_allclose(printed["mean of the posterior"], law.mean(), rtol=1e-6, atol=slack)
        else:
            assert not np.isfinite(law.var() if numerical else law.mean())
        if name in REGIONS:
            assert_region(law, printed)
        if prior.belief.proper:
            evidence = prior.belief.log_evidence_of(scenario.data.summary)
            assert_allclose(printed["log evidence"], evidence, rtol=1e-6, atol=1e-5)
        else:
            assert "log evidence" not in printed
            assert "no evidence" in block
        details = posterior.distribution.textbook if isinstance(posterior, Conjugate) else {}
        details = {"weights": posterior.weights} if isinstance(posterior, Mixture) else details
        for key, value in details.items():
            assert_allclose(printed[f"posterior {key}"], np.ravel(value), rtol=1e-5, atol=1e-9)


@pytest.mark.parametrize("name", CASES)
def test_python(name):
    check(name, run(python_script(CASES[name], **options(name))))


@pytest.mark.parametrize("name", CASES)
def test_r(name, run_r):
    check(name, run_r(name))


def test_the_python_script_runs_alone_on_numpy_and_scipy_and_a_windows_console(tmp_path):
    coin = CASES["chapter"]
    code = python_script(with_priors(coin, [coin.prior.spec], ["θ près de ½"]), M)
    imported = set(re.findall(r"^\s*(?:import|from) (\w+)", code, flags=re.M))
    assert imported - sys.stdlib_module_names == {"numpy", "scipy"}
    (tmp_path / "coin.py").write_text(code, encoding="cp1252")
    done = subprocess.run(
        [sys.executable, "coin.py"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        encoding="cp1252",
    )
    assert not done.stderr
    assert "Prior: \\u03b8 près de ½" in done.stdout
    assert "posterior alpha: 16\n  posterior beta: 8\n" in done.stdout


def test_a_rare_event_under_a_truncated_prior_has_its_right_interval():
    line = re.search("posterior 2.5%, 50%, 97.5%: (.*)", run(python_script(CASES["rare"])))
    # Beta(1000, 1e9) is all but a gamma.
    want = stats.gamma.ppf([0.025, 0.5, 0.975], 1000) / 1e9
    assert_allclose(np.array(line[1].split(), float), want, rtol=1e-4)


def test_the_source_runs_as_it_stands(capsys):
    report("Coin", conjugate({"alpha": 2, "beta": 2}))
    assert "mean of the posterior: 0.6666667" in capsys.readouterr().out


def test_few_rows_are_listed_and_many_are_summed():
    few = starter("normal")
    many = few.with_data({**few.data_spec, "n": 100_000})
    assert "data = summarise(y)" in python_script(few)
    assert "data = dict(n=100000" in python_script(many)


def test_a_line_break_stays_inside_its_literal():
    text = 'a\n"\\\r'
    assert to_r(f"x = {text!r}") == r'x <- "a\U{a}\"\\\U{d}"'


def test_python_that_r_would_misread_is_refused():
    with pytest.raises(NotImplementedError):
        to_r("x = y[1:]")


def test_a_scenario_needs_no_more_than_it_uses():
    defined = {
        n.name for n in ast.parse(python_script(CASES["chapter"])).body if hasattr(n, "name")
    }
    assert {"update", "conjugate"} <= defined
    assert not {"mixture", "truncated", "gamma_law"} & defined


def dialog(page="update", language=None, scenario=CASES["chapter"], chosen=None):
    app = AppTest.from_string("from bayesviz.ui.export import export_dialog\nexport_dialog()")
    app.session_state["bayesviz"] = Session(Work(Study(scenario, chosen or {})), page=page)
    app.session_state["export:script"] = language
    assert not app.run(timeout=60).exception
    return [code.value for code in app.code]


@pytest.mark.parametrize(("chosen", "used"), [(25.0, 25), (2.5, 10), (-1, 10), ("x", 10)])
def test_the_dialog_takes_the_predictive_pages_horizon_if_it_is_valid(chosen, used):
    (code,) = dialog(language="R", chosen={"predictive": {"horizon": chosen}})
    assert f"\nm <- {used}\n" in code


@pytest.mark.parametrize(("chosen", "used"), [({"at": 7}, 7), ({}, 31), ({"at": 1e999}, 31)])
def test_the_dialog_predicts_at_the_predictive_pages_x(chosen, used):
    cars = Scenario.from_example("cars")
    (code,) = dialog(language="R", scenario=cars, chosen={"predictive": chosen})
    assert f"\nnew_x <- {used}\n" in code


def test_the_dialog_takes_the_update_pages_interval():
    chosen = {"update": {"level": 0.8, "interval": "Highest-density"}}
    output = run(*dialog(language="Python", chosen=chosen))
    assert "posterior 10%, 50%, 90%:" in output
    assert "highest-density region (trust about four digits) of 80%:" in output


def test_the_dialog_builds_a_script_only_when_asked_and_when_there_is_a_scenario():
    withheld = CASES["chapter"].with_data({"source": "withheld", "rows": 500})
    assert "import numpy" in dialog(language="Python")[0]
    assert not dialog()
    assert not dialog("events", "Python")
    assert not dialog(language="Python", scenario=withheld)

"""Exported scripts are run in both languages, and what they print is held to the package."""

import contextlib
import io
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from functools import cache
from unittest import mock

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

import bayesviz as bv
from bayesviz.analysis.comparison import ODDS_RATIO, RATIO
from bayesviz.scenario import Scenario
from bayesviz.scenario.comparing import pair_of
from bayesviz.scenario.data import NO_DATA
from bayesviz.scenario.priors import KINDS, posterior_as_prior
from bayesviz.scripts import python_script, r_script
from bayesviz.scripts.languages import PYTHON, R
from bayesviz.scripts.two_groups import TwoGroups
from bayesviz.ui.dialogs.export import comparison_on_screen
from bayesviz.ui.state.session import Session
from bayesviz.work import Document, History
from tests.pages.driving import during_a_run, open_page
from tests.pages.test_every_page import CORNERS, starter, with_kind
from tests.pages.test_groups_page import in_groups, typed

M, AT, LEVEL, SHARES = 7, 12.5, 0.89, np.array([0.055, 0.5, 0.945])
AWKWARD = ['a"); stop("b', "it's \\ $digits", "é 🎲 # %s {x} $^$", "'''\"\"\" \\n"]
COIN, TRIAL = Scenario.from_example("chapter"), Scenario.from_example("beta-blocker")
TEMPLATED = [name for name in bv.MODELS if "update" in R.pieces(name)]
NUMBER = r"(-?[\d.]+(?:e[-+]\d+)?)"


def beta(a, b, **more):
    return {"kind": "conjugate", "hyperparameters": {"alpha": a, "beta": b}, **more}


def cut(prior, low, high):
    return {**prior, "kind": "truncated", "of": 0, "low": low, "high": high}


def coin(prior, successes=14, trials=20):
    data = {"source": "summary", "values": {"successes": successes, "trials": trials}}
    return COIN.with_prior(prior=prior).with_data(data)


def standalone_cases():
    for name in TEMPLATED:
        base = starter(name)
        model = base.model
        for j in range(len(model.parameters)):
            yield f"{name} {j}", replace(base, j=j, focus=1)
        yield f"{name} reference", with_kind(base, "reference")
        yield f"{name} no data", base.with_data(NO_DATA)
        yield f"{name} a billion", CORNERS["a billion"](base)
        if name.startswith(("normal", "regression")):
            far = {"source": "typed", "values": model.kind.as_data(base.data.rows.total) + 1e9}
            yield f"{name} near 1e9", Scenario.for_model(model, far)
        if len(model.parameters) == 1:
            yield f"{name} mixture", with_kind(base, "mixture")
            jeffreys = {"hyperparameters": model.reference("Jeffreys").hyperparameters}
            ends = base.posterior.marginal().ppf([0.01, 0.8])
            yield f"{name} cut Jeffreys", base.with_prior(prior=cut(jeffreys, *ends))
    for kind in KINDS:
        yield f"coin {kind}", with_kind(COIN, kind)
    for example in "horse-kicks", "cars", "penguins", "mendel":
        yield example, Scenario.from_example(example)
    sized = {"source": "typed", "values": [3, 0, 7], "sizes": [9, 4, 8]}
    yield "rows with sizes", COIN.with_data(sized)
    yield "coin U-shaped", coin(beta(0.5, 0.7), 0, 0)
    yield "coin far tail", coin(cut(beta(1, 1), 0.9, 1), 5000, 10000)
    yield "coin rare", coin(cut(beta(1, 1), 0, 0.5), 999, 10**9)
    parts = [cut(beta(40, 9), 0.7, 0.95), beta(9, 60), with_kind(COIN, "drawn").prior.spec]
    yield "coin humps", coin({"kind": "mixture", "parts": parts, "weights": [6, 3, 1]}, 1, 2)
    second = posterior_as_prior(COIN.model, parts[2], COIN.data.summary)
    yield "coin second study", coin(second, 3, 9)
    yield "one coordinate", Scenario.for_model(bv.MultivariateNormal(["x"]))
    for j, name in enumerate(AWKWARD):
        awkward = Scenario.for_model(bv.Multinomial(AWKWARD)).with_prior(name=name)
        yield f"awkward {j}", replace(awkward, j=j)


def package_cases():
    yield "coin pole", coin(cut(beta(0.1, 1), 0, 0.5), 0, 5)
    yield "coin beyond its prior", coin(cut(beta(5000, 5000), 0.1, 1), 9 * 10**5, 10**6)
    for kind in "point", "points", "truncated", "updated":
        yield f"normal {kind}", with_kind(starter("normal"), kind)
    yield "regression mixture", with_kind(starter("regression"), "mixture")
    yield "awkward points", with_kind(Scenario.for_model(bv.Multinomial(AWKWARD)), "points")


STANDALONE = dict(standalone_cases())
CASES = STANDALONE | dict(package_cases())
COMPARISONS = {
    "odds ratio": TwoGroups(TRIAL, contrast=ODDS_RATIO, margin=1.25),
    "own priors": TwoGroups(TRIAL, 1, 0, TRIAL.priors[1:], RATIO, 0.8, 1.5),
    "estimates": TwoGroups(Scenario.from_example("eight-schools"), 0, 2, margin=5),
    "spikes": TwoGroups(with_kind(typed("A: 6/10\nB: 3/12"), "mixture"), margin=0.05),
    "variances": TwoGroups(replace(in_groups("normal"), j=1), contrast=RATIO, margin=2),
    "slopes": TwoGroups(in_groups("regression"), margin=0.1),
    "awkward names": TwoGroups(TRIAL.with_data(TRIAL.data_spec | {"groups": AWKWARD[:2]})),
    "no formula": TwoGroups(with_kind(in_groups("normal"), "points"), margin=0.1),
}


def wants_region(name):
    return name.startswith("coin") or name in ("normal 0", "normal 1", "poisson 0")


@cache
def written(name, language):
    if name in COMPARISONS:
        return COMPARISONS[name].script(language)
    write = python_script if language is PYTHON else r_script
    return write(CASES[name], m=M, at=AT, level=LEVEL, highest_density=wants_region(name))


def run(code):
    """What a Python script prints. One test alone draws the plots, which are slow."""
    no_plot = mock.patch("importlib.util.find_spec", return_value=None)
    with contextlib.redirect_stdout(io.StringIO()) as out, no_plot:
        exec(code, {})
    return out.getvalue()


@pytest.fixture(scope="module")
def printed_by_r(tmp_path_factory):
    """One R process runs every script, each in an environment of its own."""
    if not shutil.which("Rscript"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Rscript is not installed")
    folder, names = tmp_path_factory.mktemp("r"), [*CASES, *COMPARISONS]
    for i, name in enumerate(names):
        (folder / f"{i}.R").write_text(written(name, R), encoding="ascii")
    loop = f"""options(warn = 1); pdf(NULL); for (i in 0:{len(names) - 1}) {{
        try(source(paste0(i, ".R"), local = new.env()), outFile = stdout())
        cat("@@")
    }}"""
    done = subprocess.run(
        ["Rscript", "--vanilla", "-e", loop],
        cwd=folder,
        env=os.environ | {"LC_ALL": "C.UTF-8"},
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    assert "NaN" not in done.stderr
    assert "NAs" not in done.stderr
    return dict(zip(names, done.stdout.split("@@"), strict=False))


def found(pattern, output):
    matches = re.findall(pattern.replace("#", NUMBER), output)
    assert matches, output
    return np.array(matches, float).ravel()


def assert_quantiles(distribution, printed, shares, error):
    """Each printed value, give or take its rounding, is where the cdf crosses its share."""
    slack = 0 if distribution.counts else 4e-3 * np.ptp(printed) + 1e-11 * (1 + abs(printed))
    assert np.all(distribution.cdf(printed + slack) >= shares - error), printed
    assert np.all(distribution.cdf(printed - slack - distribution.counts) <= shares + error)


def assert_interval(distribution, output, shares, error):
    median, low, high = found("Median #, .* credible interval # to #", output)
    assert_quantiles(distribution, np.array([low, median, high]), shares, error)


def check(name, output):
    assert "Error" not in output
    scenario = CASES[name]
    model, marginal = scenario.model, scenario.posterior.marginal(scenario.j)
    assert_interval(marginal, output, SHARES, 2e-4)
    draws = found("Five draws: # # # # #", output)
    assert_quantiles(marginal, np.sort(draws), 0.5, 0.49999)
    of = scenario.j % len(model.kind.names) if model.names_are else 0
    at = AT if isinstance(model, bv.Regression) else None
    predicted = found("predictive interval # to #", output)
    assert_quantiles(scenario.posterior.predictive(M, of, at=at), predicted, SHARES[::2], 0.004)
    if wants_region(name) and name != "coin points":
        ends = found("Highest-density region # to #", output)
        assert ends == pytest.approx(np.ravel(marginal.hdi(LEVEL)), abs=2e-3 * np.ptp(ends) + 1e-9)


def check_comparison(name, output):
    assert "Error" not in output
    case = COMPARISONS[name]
    pair, null = pair_of(case.scenario, case.a, case.b, case.priors), case.contrast.null
    exact, shares = (
        pair.distribution(case.contrast),
        np.array([1 - case.level, 1, 1 + case.level]) / 2,
    )
    assert_interval(exact, output, shares, 0.006)
    assert found(r"P\(A > B\): #", output) == pytest.approx(exact.sf(null), abs=0.006)
    inside = exact.between(*case.contrast.negligible(case.margin or null))
    assert found(r"equivalent\): #", output) == pytest.approx(inside, abs=0.006)


@pytest.mark.parametrize("name", CASES)
def test_python(name):
    code = written(name, PYTHON)
    assert ("import bayesviz" in code) == (name not in STANDALONE)
    check(name, run(code))


@pytest.mark.parametrize("name", CASES)
def test_r(name, printed_by_r):
    if name in STANDALONE:
        check(name, printed_by_r[name])
    else:
        assert "Base R has no short script" in printed_by_r[name]


@pytest.mark.parametrize("name", COMPARISONS)
def test_two_groups_in_python(name):
    check_comparison(name, run(written(name, PYTHON)))


@pytest.mark.parametrize("name", COMPARISONS)
def test_two_groups_in_r(name, printed_by_r):
    if name == "no formula":
        assert "Base R has no short script" in printed_by_r[name]
    else:
        check_comparison(name, printed_by_r[name])


def test_the_coins_scripts_are_short():
    assert len(python_script(COIN).splitlines()) < 40
    assert "qbeta(p, a, b)" in r_script(COIN)
    assert len(r_script(COIN).splitlines()) < 40


def test_python_scripts_plot_any_name_and_print_to_any_console(tmp_path):
    pytest.importorskip("matplotlib")
    drawn = Scenario.for_model(bv.Multinomial(AWKWARD))
    codes = [written("awkward 2", PYTHON), python_script(replace(with_kind(drawn, "points"), j=2))]
    saves = (f"{code}plt.savefig('{i}.png'); plt.close()\n" for i, code in enumerate(codes))
    (tmp_path / "both.py").write_text("".join(saves), encoding="ascii")
    environment = {"PYTHONIOENCODING": "ascii", "MPLBACKEND": "agg", "PYTHONPATH": os.getcwd()}
    subprocess.run(
        [sys.executable, "both.py"], cwd=tmp_path, env=os.environ | environment, check=True
    )
    assert (tmp_path / "1.png").stat().st_size > 1000


def test_few_rows_are_listed_and_many_are_summarised():
    few = starter("normal")
    assert "n = len(data)" in python_script(few)
    assert "n = 100000" in python_script(few.with_data({**few.data_spec, "n": 100_000}))


def test_a_line_break_stays_inside_its_literal():
    assert R.literal('a\n"\\') == r'"a\U{a}\U{22}\U{5c}"'


def test_a_prior_with_no_posterior_has_no_script():
    with pytest.raises(ValueError, match="improper"):
        r_script(with_kind(starter("poisson"), "reference").with_data(NO_DATA))


def test_the_comparison_follows_the_page():
    controls = {"a": 1, "contrast": "Ratio", "factor": 1.5, "prior:b": 2, "level": 0.8}
    shown = during_a_run(open_page("groups", TRIAL, controls), comparison_on_screen)
    assert shown == TwoGroups(TRIAL, 1, 0, TRIAL.priors[::2], RATIO, 0.8, 1.5)


def dialog(page="update", language=None, scenario=COIN, chosen=None):
    app = AppTest.from_string(
        "from bayesviz.ui.dialogs.export import export_dialog\nexport_dialog()"
    )
    app.session_state["bayesviz"] = Session(History(Document(scenario, chosen or {})), page=page)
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
    assert f"\nx_new <- {used}\n" in code


def test_the_dialog_takes_the_update_pages_interval():
    chosen = {"update": {"level": 0.8, "interval": "Highest-density"}}
    output = run(*dialog(language="Python", chosen=chosen))
    assert "80% credible interval" in output
    assert "Highest-density region" in output


def test_the_dialog_builds_a_script_only_when_asked_and_when_there_is_a_scenario():
    withheld = COIN.with_data({"source": "withheld", "rows": 500})
    assert "import numpy" in dialog(language="Python")[0]
    assert not dialog()
    assert not dialog("events", "Python")
    assert not dialog(language="Python", scenario=withheld)

"""The scripts for two groups are run, and what they print is held to the page's numbers."""

import os
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest

import bayesviz as bv
from bayesviz.analysis.comparison import ODDS_RATIO, RATIO
from bayesviz.scenario import Scenario
from bayesviz.scenario.comparing import pair_of
from bayesviz.scripts.two_groups import Comparison
from bayesviz.ui.widgets.groups import comparison_on_screen
from tests.pages.driving import during_a_run, open_page
from tests.pages.test_every_page import with_kind
from tests.pages.test_groups_page import in_groups, typed
from tests.test_scripts import AWKWARD, run

TRIAL = Scenario.from_example("beta-blocker")
CASES = {
    "odds ratio": Comparison(TRIAL, contrast=ODDS_RATIO, margin=1.25),
    "own priors": Comparison(TRIAL, 1, 0, TRIAL.priors[1:], RATIO, 0.8, 1.5),
    "estimates": Comparison(Scenario.from_example("eight-schools"), 0, 2, margin=5),
    "spikes": Comparison(with_kind(typed("A: 6/10\nB: 3/12"), "mixture"), margin=0.05),
    "drawn": Comparison(with_kind(in_groups("poisson"), "drawn"), margin=0.3),
    "variances": Comparison(replace(in_groups("normal"), j=1), contrast=RATIO, margin=2),
    "awkward names": Comparison(TRIAL.with_data(TRIAL.data_spec | {"groups": AWKWARD[:2]})),
    **{name: Comparison(in_groups(name), margin=0.1) for name in bv.MODELS},
}


@pytest.fixture(scope="module")
def printed_by_r(tmp_path_factory):
    if not shutil.which("Rscript"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Rscript is not installed")
    script = tmp_path_factory.mktemp("r") / "all.R"
    each = (f'local({{\n{case.r()}}})\nwriteLines("@@")\n' for case in CASES.values())
    script.write_text("".join(each), encoding="ascii")
    done = subprocess.run(["Rscript", "--vanilla", script], capture_output=True, text=True)
    assert not done.returncode, done.stderr
    return dict(zip(CASES, done.stdout.split("@@"), strict=False))


def assert_agrees(case, output):
    def printed(start):
        lines = [line for line in output.splitlines() if line.startswith(f"  {start}")]
        return np.array(lines[0].rpartition(": ")[2].split(), float) if lines else None

    pair, null = pair_of(case.scenario, case.a, case.b, case.priors), case.contrast.null
    law, shares = pair.law(case.contrast), np.array([1 - case.level, 1, 1 + case.level]) / 2
    assert printed("chance that A") == pytest.approx(law.sf(null), abs=5e-4)
    assert np.all(law.cdf(printed("quantiles") + 1e-9) > shares - 5e-4)
    assert np.all(law.cdf(printed("quantiles") - 1e-9) < shares + 5e-4)
    small = law.between(*case.contrast.negligible(case.margin or null))
    assert printed("chance of too small") == pytest.approx(small, abs=5e-4)
    if law.pmf(null):
        assert printed("chance that they are equal") == pytest.approx(law.pmf(null), abs=5e-4)
    if (new := printed("chance that a new")) is not None:
        assert new == pytest.approx(pair.new_observations.share, abs=5e-4)


@pytest.mark.parametrize("name", CASES)
def test_python(name):
    assert_agrees(CASES[name], run(CASES[name].python()))


@pytest.mark.parametrize("name", CASES)
def test_r(name, printed_by_r):
    assert_agrees(CASES[name], printed_by_r[name])


def test_the_export_follows_the_page():
    controls = {"a": 1, "contrast": "Ratio", "factor": 1.5, "prior:b": 2, "level": 0.8}
    found = during_a_run(open_page("groups", TRIAL, controls), lambda _: comparison_on_screen())
    assert found == Comparison(TRIAL, 1, 0, TRIAL.priors[::2], RATIO, 0.8, 1.5)
    assert "a new A" in found.python()

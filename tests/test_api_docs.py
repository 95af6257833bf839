"""The docs' examples run, their links lead somewhere, and the bare import stays light."""

import doctest
import re
import subprocess
import sys
import warnings
from pathlib import Path

import pytest

import bayesviz as bv

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("page", ["api.md", "use-a-notebook.md"])
def test_the_examples_print_what_the_page_shows(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # An exported script would otherwise wait for its plot to be closed.
    monkeypatch.setenv("MPLBACKEND", "agg")
    with warnings.catch_warnings(action="ignore"):
        failed, tried = doctest.testfile(
            str(ROOT / "docs" / page),
            module_relative=False,
            optionflags=doctest.ELLIPSIS,
            encoding="utf-8",
        )
    assert tried
    assert not failed


def test_the_mathematics_loads_no_streamlit_altair_or_pandas():
    code = """
import sys
import bayesviz as bv
posterior = bv.Binomial().prior(alpha=2, beta=2).update(14, trials=20)
posterior.predictive(10).interval(), posterior._repr_markdown_()
print(*sys.modules)
"""
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=True
    )
    loaded = set(done.stdout.split())
    assert "scipy" in loaded
    assert not loaded & {"streamlit", "altair", "pandas", "arviz"}


def run_examples(page):
    """The names that a page's Python defines."""
    names = {}
    for block in (ROOT / "docs" / page).read_text(encoding="utf-8").split("```python")[1:]:
        exec(block.split("```")[0], names)
    return names


def test_the_formula_in_the_guide_gives_the_bioassays_posterior():
    assert run_examples("write-a-model.md")["posterior"].marginal("ld50").median() == pytest.approx(
        -0.1, abs=0.01
    )


def test_the_model_in_the_guide_is_the_normal_variance_in_other_terms():
    names = run_examples("adding-a-model.md")
    precision = names["ZeroMean"]().prior(shape=3, rate=2).truncate(low=0.5)
    variance = bv.NormalVariance(mean=0).prior(shape=3, scale=2).truncate(high=2)
    errors = [0.4, -1.2, 2.5]
    assert precision.log_evidence(errors) == pytest.approx(variance.log_evidence(errors))
    mine, theirs = (prior.update(errors).predictive(4).cdf(1) for prior in (precision, variance))
    assert mine == pytest.approx(theirs)


def test_the_readmes_example_gives_the_interval_that_it_states():
    interval = run_examples("../README.md")["posterior"].marginal().interval(0.95)
    assert "({:.3f}, {:.3f})".format(*interval) in (ROOT / "README.md").read_text(encoding="utf-8")


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page):
    """The addresses that GitHub gives a page's headings."""
    headings = re.findall(r"^#+ (.+)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere_and_every_page_and_picture_is_linked():
    pages = [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")]
    linked = {ROOT / "README.md"}
    for page in pages:
        without_code = re.sub(r"`[^`\n]+`", "", prose(page))
        for address in re.findall(r"\]\((?!https?:)([^)]+)\)", without_code):
            path, _, anchor = address.partition("#")
            target = (page.parent / path).resolve() if path else page
            assert target.exists(), f"{page.name}: {address}"
            assert not anchor or anchor in anchors(target), f"{page.name}: {address}"
            linked.add(target)
    assert {*(ROOT / "docs").rglob("*.md"), *(ROOT / "docs" / "images").iterdir()} <= linked

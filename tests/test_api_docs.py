"""The API page's examples run, and the bare import stays light."""

import doctest
import subprocess
import sys
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[1]


def test_the_examples_print_what_the_page_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # An exported script changes NumPy's error settings.
    with np.errstate():
        failed, tried = doctest.testfile(
            str(ROOT / "docs" / "api.md"),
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
    assert not loaded & {"streamlit", "altair", "pandas"}

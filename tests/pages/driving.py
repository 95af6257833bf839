"""Running the dashboard without a browser."""

import re
from pathlib import Path

import numpy as np
from streamlit.testing.v1 import AppTest
from streamlit.testing.v1.util import patch_config_options

from bayesviz.charts import vega
from bayesviz.scenario import Scenario
from bayesviz.ui.session import Session

ROOT = Path(__file__).parents[2]
CORE_PAGES = ["update", "sensitivity", "sequential", "predictive", "evidence"]


def all_folds(page):
    source = (ROOT / "pages" / f"{page}.py").read_text(encoding="utf-8")
    return {f"fold:{key}": True for key in re.findall(r'folded\(\s*"([^"]+)"', source)}


def open_page(page, scenario="chapter", controls=None, unfolded=False, **state):
    """Run a page. `controls` sets its sliders and choices by key."""
    scenario = Scenario.from_example(scenario) if isinstance(scenario, str) else scenario
    controls = (all_folds(page) if unfolded else {}) | (controls or {})
    app = AppTest.from_file(ROOT / "app.py", default_timeout=120)
    app.session_state["bayesviz"] = Session(scenario, chosen={page: controls}, **state)
    with patch_config_options({"client.showErrorDetails": "full"}):
        return (app if page == "update" else app.switch_page(f"pages/{page}.py")).run()


def session(app):
    return app.session_state["bayesviz"]


def text(app):
    """All the words on the page, without Markdown's escapes."""
    kinds = [app.title, app.markdown, app.caption, app.info, app.error, app.warning]
    return re.sub(
        r"\\(?=\W|_)|\u2060", "", "\n".join(item.value for kind in kinds for item in kind)
    )


def assert_sound(app, charts=1):
    """No traceback, no nan, and every chart has words, axes and something in view."""
    assert not app.exception, "\n".join([app.exception[0].value, *app.exception[0].stack_trace])
    assert not app.error, app.error[0].value
    assert not re.search(r"\b(nan|inf)\b", text(app)), text(app)
    figures = session(app).figures.values()
    assert len(figures) >= charts, text(app)
    for figure in figures:
        assert figure.description
        assert not re.search(
            r"\b(nan|inf)\b", figure.description + str(vega.tables(figure)["axes"])
        )
        assert all(-np.inf < axis.low < axis.high < np.inf for axis in (figure.x, figure.y))
        drawn = [shape for shape in figure.shapes if shape.kind not in ("text", "unseen")]
        assert not any(np.isnan(column).any() for shape in drawn for column in shape.columns), (
            figure.title
        )
        assert any(
            np.any(abs(figure.x.place(shape.columns[0]) - 0.5) <= 0.51) for shape in drawn
        ), figure.title

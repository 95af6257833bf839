"""The Export dialog: each chart's numbers and picture, and the scenario as code."""

import re
from functools import partial

import streamlit as st

from bayesviz.charts import export
from bayesviz.scripts import DEFAULT_HORIZON, horizon_domain, python_script, r_script
from bayesviz.ui.controls import Slider
from bayesviz.ui.menu import LESSONS
from bayesviz.ui.session import current
from bayesviz.ui.widgets import note
from bayesviz.wording import exact

FORMATS = (
    ("Numbers (CSV)", export.to_csv, "csv", "text/csv"),
    ("Figure (SVG)", export.to_svg, "svg", "image/svg+xml"),
    ("Figure (PNG)", export.to_png, "png", "image/png"),
)
SCRIPTS = {"Python": (python_script, "py"), "R": (r_script, "R")}


def _charts() -> None:
    figures = current().figures
    if not figures:
        st.caption("This page shows no chart now.")
        return
    title = st.selectbox(
        "Chart", list(figures), help="Open a fold on the page to list its charts here."
    )
    name = re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-")
    with st.container(horizontal=True):
        for label, convert, ending, mime in FORMATS:
            make = partial(convert, figures[title])
            st.download_button(label, make, f"{name}.{ending}", mime, on_click="ignore")


def _horizon() -> float:
    """The predictive page's horizon. It may come from a link that no page has checked yet."""
    session = current()
    chosen = session.chosen.get("predictive", {}).get("horizon", DEFAULT_HORIZON)
    control = Slider("horizon", "", DEFAULT_HORIZON, "", horizon_domain(session.scenario))
    return chosen if control.accepts(chosen) else DEFAULT_HORIZON


def _scripts() -> None:
    language = st.segmented_control(
        "The scenario as a script",
        list(SCRIPTS),
        key="export:script",
        help="Code that reproduces each prior's posterior, predictive and evidence.",
    )
    if language not in SCRIPTS:
        return
    scenario, m = current().scenario, _horizon()
    write, ending = SCRIPTS[language]
    code = write(scenario, m)
    name = f"{scenario.model.id}-scenario.{ending}"
    st.download_button(
        f"Download the {language} script", code, name, "text/plain", on_click="ignore"
    )
    note(f"It holds your data. Its horizon is m = {exact(m)}, as on the predictive page.")
    st.code(code, language.lower(), height=320)


@st.dialog("Export", width="medium")
def export_dialog() -> None:
    _charts()
    session = current()
    if LESSONS[session.page].uses_scenario and not session.scenario.withheld:
        _scripts()

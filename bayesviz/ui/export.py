"""The Export dialog: each chart's numbers and picture, and the scenario as code."""

import re
from functools import partial

import streamlit as st

from bayesviz.charts import export
from bayesviz.ui.session import current

FORMATS = (
    ("Numbers (CSV)", export.to_csv, "csv", "text/csv"),
    ("Figure (SVG)", export.to_svg, "svg", "image/svg+xml"),
    ("Figure (PNG)", export.to_png, "png", "image/png"),
)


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


@st.dialog("Export", width="medium")
def export_dialog() -> None:
    _charts()

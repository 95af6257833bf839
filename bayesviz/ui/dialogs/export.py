"""The Export dialog: each chart's numbers and picture, and the scenario as code."""

import re
from functools import partial

import streamlit as st

from bayesviz.analysis.comparison import CONTRASTS
from bayesviz.analysis.prediction import chosen_x, usual_horizon
from bayesviz.charts.picture import LAST
from bayesviz.charts.prediction import place_text
from bayesviz.charts.spreadsheet import to_csv
from bayesviz.course.lectures.subject import GROUPS_PAGE
from bayesviz.lesson import packets
from bayesviz.lesson.controls import Slider
from bayesviz.lesson.section import NO_ANSWER
from bayesviz.scenario.comparing import chosen_priors
from bayesviz.scripts.languages import PYTHON, R
from bayesviz.scripts.two_groups import TwoGroups
from bayesviz.scripts.writing import script
from bayesviz.stats.core.quantity import LEVELS
from bayesviz.text.escaping import plain
from bayesviz.text.numbers import exact
from bayesviz.ui.components import exported
from bayesviz.ui.dialogs import handout
from bayesviz.ui.menu import LESSONS
from bayesviz.ui.state.session import current
from bayesviz.ui.widgets.inputs import note

SCRIPTS = {"Python": (PYTHON, "py"), "R": (R, "R")}


def _charts() -> None:
    pictures = current().screen.pictures
    if not pictures:
        st.caption("This page shows no chart now.")
        return
    title = st.selectbox(
        "Chart", list(pictures), help="Open a fold on the page to list its charts here."
    )
    picture, name = pictures[title], re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-")
    with st.container(horizontal=True):
        numbers = partial(to_csv, picture)
        st.download_button("Numbers (CSV)", numbers, f"{name}.csv", "text/csv", on_click="ignore")
        scene = [picture.at(LAST)]
        data = packets.packet(scene, designs=packets.designs(scene), name=name)
        exported("saver")(key="saver", data=data, width="content")
    handout.chart(title, name)


def _interval() -> tuple[float, bool]:
    """The level of this page's interval, or else of Update's, and whether it is the densest."""
    session = current()
    update = session.chosen.get("update", {})
    chosen = session.controls if "level" in session.shown else update
    level = chosen.get("level", 0.95)
    valid = Slider("level", "", 0.95, "", LEVELS).accepts(level)
    return level if valid else 0.95, chosen.get("interval") == "Highest-density"


def _horizon() -> float:
    """The predictive page's horizon. It may come from a link that no page has checked yet."""
    session = current()
    model = session.scenario.model
    usual = usual_horizon(model)
    chosen = session.chosen.get("predictive", {}).get("horizon", usual)
    return chosen if Slider("horizon", "", usual, "", model.kind.horizon).accepts(chosen) else usual


def comparison_on_screen() -> TwoGroups | None:
    session = current()
    scenario, shown = session.scenario, session.shown
    if session.page != GROUPS_PAGE or not {"contrast", "level"} <= shown.keys():
        return None
    priors = chosen_priors(scenario, (shown["prior:a"], shown["prior:b"]))
    margin = shown.get("factor", shown.get(f"margin:{scenario.j}"))
    contrast = CONTRASTS[shown["contrast"]]
    return TwoGroups(scenario, shown["a"], shown["b"], priors, contrast, shown["level"], margin)


def _scripts() -> None:
    language = st.segmented_control(
        "The scenario as a script",
        list(SCRIPTS),
        key="export:script",
        help="A short script that finds the selected prior's posterior, plots it and predicts.",
    )
    if language not in SCRIPTS:
        return
    scenario, m = current().scenario, _horizon()
    written_in, ending = SCRIPTS[language]
    if comparison := comparison_on_screen():
        code = comparison.script(written_in)
        about = "It holds the data of these two groups, and repeats their comparison."
    else:
        x = chosen_x(scenario.model, scenario.data.summary, current().chosen.get("predictive", {}))
        code = script(written_in, scenario, m, *_interval(), x)
        horizon = f"m = {exact(m)}{place_text(scenario.words, x)}"
        about = f"It holds your data. Its horizon is {horizon}, as on the predictive page."
        if scenario.groups:
            about += " It is about the groups that Update shows."
    name = f"{scenario.model.id}-scenario.{ending}"
    st.download_button(
        f"Download the {language} script", code, name, "text/plain", on_click="ignore"
    )
    note(about)
    st.code(code, language.lower(), height=320)


@st.dialog("Export", width="medium")
def export_dialog() -> None:
    _charts()
    session = current()
    if session.page == GROUPS_PAGE and not comparison_on_screen():
        st.caption("Of this page's questions, only “Two groups” has a script.")
    elif LESSONS[session.page].uses_scenario and not session.scenario.withheld:
        try:
            _scripts()
        except NO_ANSWER as reason:
            st.info(plain(str(reason)))

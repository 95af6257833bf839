"""Lessons in a notebook. tests/browser/test_notebook.py runs one in JupyterLab."""

import subprocess
import sys

import pytest

from bayesviz.charts import page_chart
from bayesviz.lesson.catalogue import LESSONS
from bayesviz.notebook import show
from bayesviz.scenario import Scenario
from benchmarks.serving import ROOT

LESSON_PAGES = [page.id for page in LESSONS.values() if page.lesson]


@pytest.mark.parametrize("page", LESSON_PAGES)
def test_every_lesson_can_be_shown(page):
    shown = show(page, "beta-blocker" if page == "groups" else "coal", slider="")
    assert f"<h1>{shown.title}</h1>".replace("'", "&#x27;") in shown.html


def test_a_lesson_needs_no_streamlit():
    code = (
        "import sys; from bayesviz.notebook import show; "
        f"[show(page, 'batting', slider='') for page in ('update', 'groups')]; "
        f"[__import__('bayesviz.lesson.pages.' + page) for page in {LESSON_PAGES}]; "
        "sys.exit('streamlit' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=False).returncode == 0


def test_a_persons_words_stay_text_in_the_frame():
    scenario = Scenario.from_example("chapter").with_nouns({"parameter": '"><script>x</script>'})
    frame = show("update", scenario, slider="")._repr_html_()
    assert (frame.count("<"), frame.count(">")) == (2, 2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"page": "room"}, "Choose a page from: events, update"),
        ({"page": "update", "fold": "rnage"}, "Choose a fold from: range"),
        ({"page": "update", "slider": "alpha"}, "It has: prior:0:alpha"),
        ({"page": "update", "levle": 0.9}, "Choose from: level"),
        ({"page": "update", "level": 2}, "2 isn't a value that “Interval level” can have"),
        ({"page": "groups"}, "not in groups"),
    ],
)
def test_a_wrong_name_lists_the_right_ones(arguments, message):
    with pytest.raises(ValueError, match=message):
        show(**arguments)


def test_the_charts_of_two_groups_are_as_documented():
    both = page_chart("groups", "batting", a=0, b=17, contrast=None).to_dict()
    assert len({row["series"] for row in both["datasets"]["curves"]}) == 2
    ratio = page_chart("groups", "beta-blocker", contrast="Odds ratio", level=0.9).to_json()
    assert "odds ratio" in ratio
    assert "90% credible interval" in ratio

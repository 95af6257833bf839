"""Running a lesson as a function, and the whole dashboard without a browser."""

import re
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import numpy as np
from streamlit.testing.v1 import AppTest
from streamlit.testing.v1.util import patch_config_options

from bayesviz import lesson
from bayesviz.charts.picture import LAST, Picture
from bayesviz.lesson.blocks import flattened
from bayesviz.lesson.catalogue import LESSONS
from bayesviz.lesson.scene import Number, Player, Table, items, one_frame
from bayesviz.lesson.section import run
from bayesviz.scenario import Scenario
from bayesviz.ui.live import frame_requests
from bayesviz.ui.state.session import Session
from bayesviz.work import Document, History
from bayesviz.work.document import OPENING_EXAMPLES
from benchmarks.serving import all_folds

ROOT = Path(__file__).parents[2]
CORE_PAGES = ["update", "sensitivity", "sequential", "predictive", "evidence"]


@dataclass
class Run:
    """A lesson that was run as a function: its main part, and then its open folds."""

    page: str
    scenario: Scenario
    sections: list

    @property
    def parts(self):
        return [drawn for section in self.sections for drawn in section.drawn.values()]

    @property
    def text(self):
        blocks = (block for section in self.sections for block in flattened(section.blocks))
        written = [getattr(block, "text", "") or getattr(block, "markdown", "") for block in blocks]
        return "\n".join([*written, *map(words_of, shown(self))])


def run_page(page, scenario="chapter", controls=None, unfolded=(), presenting=False, **axes):
    """Run a lesson with no Streamlit. `unfolded` names the folds to open, or is True for all."""
    scenario = Scenario.from_example(scenario) if isinstance(scenario, str) else scenario
    chosen = lesson.Controls(controls or {}, presenting)
    main = run(LESSONS[page].lesson, scenario, chosen, lesson.Axes(**axes))
    folds = [
        main.open_fold(key, main.controls.copy(), lesson.Axes(main="", **axes))
        for key in main.folds
        if unfolded is True or key in (unfolded or ()) or chosen.chosen.get(f"fold:{key}")
    ]
    return Run(page, scenario, [main, *folds])


def open_page(page, scenario="chapter", controls=None, unfolded=False, **state):
    """Run the whole dashboard on a page. `controls` sets its sliders and choices by key."""
    scenario = Scenario.from_example(scenario) if isinstance(scenario, str) else scenario
    controls = (all_folds(page, scenario) if unfolded else {}) | (controls or {})
    app = AppTest.from_file(ROOT / "app.py", default_timeout=120)
    # The page mustn't put its own opening example in the scenario's place.
    work = History(Document(scenario, {page: controls}), OPENING_EXAMPLES.get(page, "chapter"))
    app.session_state["bayesviz"] = Session(work, **state)
    with patch_config_options({"client.showErrorDetails": "full"}):
        return (app if page == "update" else app.switch_page(f"pages/{page}.py")).run()


def with_menu_open(app):
    """Open "More", whose contents are drawn only then."""
    [key] = (key for key in app.session_state if key.startswith("more-"))
    app.session_state[key] = True
    return app.run()


def session(app):
    return app.session_state["bayesviz"]


def screen(app):
    return session(app).screen


def parts(app):
    return app.parts if isinstance(app, Run) else screen(app).parts.values()


def acting_on(app):
    """Let a control's action reach this app's session from outside a run."""
    return patch("bayesviz.ui.state.session._session_of", lambda _: session(app))


def pictures(app):
    """The page's pictures by title, in screen order."""
    return {title: p for part in parts(app) for title, p in part.pictures.items()}


def shown(app, kind=object):
    """The items of one kind that the browser draws, at the last step of their player."""
    scenes = (one_frame(part.shown, LAST) for part in parts(app))
    return [item for scene in scenes for item in items(scene) if isinstance(item, kind)]


def words_of(item):
    match item:
        case Picture():
            return item.description
        case Number():
            return f"{item.label} {item.value}"
        case Table():
            return "\n".join(f"| {' | '.join(row)} |" for row in [item.header, *item.rows])
        case Player():
            return item.captions
    return item.text


def text(app):
    """All the words on the page, without Markdown's escapes."""
    if isinstance(app, Run):
        return app.text
    kinds = [app.title, app.markdown, app.caption, app.info, app.error, app.warning]
    written = "\n".join(item.value for kind in kinds for item in kind)
    drawn = [words_of(item) for item in shown(app)]
    return "\n".join([re.sub(r"\\(?=\W|_)|\u2060", "", written), *drawn])


def assert_sound(app, charts=1):
    """No traceback, no nan, and every chart has words, axes and something to draw."""
    if not isinstance(app, Run):
        assert not app.exception, "\n".join([app.exception[0].value, *app.exception[0].stack_trace])
        assert not app.error, app.error[0].value
    assert not re.search(r"\b(nan|inf)\b", text(app)), text(app)
    assert len(pictures(app)) >= charts, text(app)
    for picture in shown(app, Picture):
        assert picture.description, picture.title
        for axis in picture.axes.values():
            assert np.all((-np.inf < axis.low) & (axis.low < axis.high) & (axis.high < np.inf))
        rows = [row for table in picture.tables for row in picture.records(table)]
        assert rows, picture.title
        labels = str([row.get("text") for row in rows]) + str(picture.words)
        assert not re.search(r"\b(nan|inf)\b", labels), picture.title


def during_a_run(app, work):
    """Do something with the page on screen, as a request for frames does."""
    results, attend = [], frame_requests.attend

    def attend_and_work(fold=""):
        attend(fold)
        if not fold:
            results.append(work())

    with patch.object(frame_requests, "attend", attend_and_work):
        app.run()
    assert not app.exception, "\n".join([app.exception[0].value, *app.exception[0].stack_trace])
    return results[-1]

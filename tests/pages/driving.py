"""Running the dashboard without a browser."""

import re
from pathlib import Path
from unittest.mock import patch

import numpy as np
from streamlit.testing.v1 import AppTest
from streamlit.testing.v1.util import patch_config_options

from bayesviz.charts.picture import LAST, Picture
from bayesviz.lesson.scene import Number, Player, Table, items, one_frame
from bayesviz.scenario import Scenario
from bayesviz.ui.live import frame_requests
from bayesviz.ui.live import stage as stage_module
from bayesviz.ui.live.drag import Edit, Setting
from bayesviz.ui.live.stage import KEY
from bayesviz.ui.live.sweep import Sweep
from bayesviz.ui.state.session import Session, current
from bayesviz.work import Document, History
from bayesviz.work.document import OPENING_EXAMPLES
from benchmarks.serving import all_folds

ROOT = Path(__file__).parents[2]
CORE_PAGES = ["update", "sensitivity", "sequential", "predictive", "evidence"]


def open_page(page, scenario="chapter", controls=None, unfolded=False, **state):
    """Run a page. `controls` sets its sliders and choices by key."""
    scenario = Scenario.from_example(scenario) if isinstance(scenario, str) else scenario
    controls = (all_folds(page) if unfolded else {}) | (controls or {})
    app = AppTest.from_file(ROOT / "app.py", default_timeout=120)
    # The page mustn't put its own opening example in the scenario's place.
    work = History(Document(scenario, {page: controls}), OPENING_EXAMPLES.get(page, "chapter"))
    app.session_state["bayesviz"] = Session(work, **state)
    with patch_config_options({"client.showErrorDetails": "full"}):
        return (app if page == "update" else app.switch_page(f"pages/{page}.py")).run()


def session(app):
    return app.session_state["bayesviz"]


def stage(app):
    return app.session_state[KEY]


def acting_on(app):
    """Let a control's action reach this app's session from outside a run."""
    return patch("bayesviz.ui.state.session._session_of", lambda _: session(app))


def pictures(app):
    """The page's pictures by title, in screen order."""
    return stage(app).pictures


def shown(app, kind=object):
    """The items of one kind that the browser draws, at the last step of their player."""
    scenes = (one_frame(part.revealed, LAST) for part in stage(app).parts.values())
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
    kinds = [app.title, app.markdown, app.caption, app.info, app.error, app.warning]
    written = "\n".join(item.value for kind in kinds for item in kind)
    drawn = [words_of(item) for item in shown(app)] if KEY in app.session_state else []
    return "\n".join([re.sub(r"\\(?=\W|_)|\u2060", "", written), *drawn])


def assert_sound(app, charts=1):
    """No traceback, no nan, and every chart has words, axes and something to draw."""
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

    def attend_and_work():
        attend()
        if not stage_module.stage().fold:
            results.append(work(stage_module.stage()))

    with patch.object(frame_requests, "attend", attend_and_work):
        app.run()
    assert not app.exception, "\n".join([app.exception[0].value, *app.exception[0].stack_trace])
    return results[-1]


def assert_sweeps_agree(app):
    """Each slider's batch says and draws what its stops do singly. Gives the sliders batched."""

    def compare(now):
        batched = []
        for key, hand in now.hands.items():
            if not isinstance(hand.apply, Edit | Setting) or not hand.stops:
                continue
            sweep = Sweep(current().scenario, hand.apply, hand.stops[:: len(hand.stops) // 5 + 1])
            for part in now.parts.values():
                stops, scene = sweep.together(part, LAST)
                batched += [key] * bool(stops)
                for frame, stop in enumerate(stops):
                    pair = items(one_frame(scene, frame)), items(sweep.single(part, stop, LAST))
                    for together, alone in zip(*pair, strict=True):
                        _assert_same(together, alone, f"{key} at {sweep.values[stop]}")
        return batched

    return during_a_run(app, compare)


def _assert_same(together, alone, where):
    assert words_of(together) == words_of(alone), where
    if not isinstance(alone, Picture):
        return
    for name in alone.axes:
        domain = f"{name}_domain"
        np.testing.assert_allclose(together.params[domain], alone.params[domain], err_msg=where)
    for table in alone.tables:
        # A batch may repeat a point, or leave out a bar that is too low to see.
        for field in ("density", "probability"):
            tops = [
                max((row[field] for row in p.records(table) if field in row), default=0)
                for p in (together, alone)
            ]
            np.testing.assert_allclose(*tops, rtol=1e-3, atol=1e-3, err_msg=f"{where}: {table}")

"""What is worked out for a slider in the hand."""

import json
import struct
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import bayesviz as bv
from bayesviz.charts.picture import LAST, Picture
from bayesviz.lesson import packets, slider_stops
from bayesviz.scenario import Scenario
from bayesviz.ui.live import frame_requests
from bayesviz.ui.menu import LESSONS
from bayesviz.ui.state.session import current
from bayesviz.ui.widgets.slider import read_entry
from tests.pages.driving import during_a_run, open_page, run_page, session
from tests.pages.held import assert_held_equals_released, sliders_of
from tests.pages.test_every_page import starter, with_kind

ALPHA = "prior:0:alpha"


def unpacked(packet):
    size, _ = struct.unpack_from("<II", packet)
    return json.loads(packet[8 : 8 + size]), packet[8 + size :]


def numbers(column, arrays, frame):
    frames = np.frombuffer(arrays, "<f4", np.prod(column["shape"]), column["at"])
    return frames.reshape(column["shape"])[frame].astype(float) + column["origins"][frame]


def ask(app, control, values):
    def request():
        now = current().screen
        wanted = [(stop, name) for stop in range(len(values)) for name in list(now.parts)[:1]]
        playheads = dict.fromkeys(now.parts, LAST)
        return list(
            frame_requests.frames(
                frame_requests.Request(1, 1, control, values, True, wanted, playheads)
            )
        )

    return [unpacked(packet) for packet in during_a_run(app, request)]


@pytest.fixture
def shared(monkeypatch):
    """The questions that have been put to the shared frames."""
    questions, answer = set(), frame_requests._shared

    def noting(question, work):
        questions.add(question)
        return answer(question, work)

    monkeypatch.setattr(frame_requests, "_shared", noting)
    monkeypatch.setattr(frame_requests, "PIECE", 60)
    return questions


def test_a_sweep_gives_each_stops_own_posterior_and_changes_nothing(shared):
    app = open_page("update")
    before = session(app).scenario
    ((facts, arrays),) = ask(app, ALPHA, [0.5, 7, 300])
    curves = (rows["columns"] for rows in facts["scene"][0]["tables"]["curves"])
    posterior = next(columns for columns in curves if columns["series"] == "Posterior")
    for frame, alpha in enumerate(facts["values"]):
        x, y = (numbers(posterior[name], arrays, frame) for name in ("value", "density"))
        np.testing.assert_allclose(y, stats.beta.pdf(x, alpha + 14, 8), rtol=1e-4, atol=1e-6)
    assert facts["values"] == [0.5, 7, 300]
    assert session(app).scenario is before


def test_stops_that_cannot_be_batched_come_singly_and_refused_ones_have_no_frame(shared):
    replies = ask(open_page("update"), "summary:trials", [0, 30, 40, -1])
    found = {tuple(facts["values"]): facts["scene"] for facts, _ in replies if "part" in facts}
    assert list(found) == [(30, 40), (0,), (-1,)]
    assert "After no data" in found[0,][0]["description"]
    assert found[-1,] is None


def test_visitors_to_one_link_share_frames_but_private_data_never_enter(shared):
    for _ in range(2):
        ask(open_page("update"), ALPHA, [1, 2])
    assert len(shared) == 1
    ask(open_page("update", controls={"level": 0.5}), ALPHA, [1, 2])
    assert len(shared) == 2
    upload = Scenario.from_example("chapter").with_data({"source": "uploaded", "values": [1, 0]})
    assert ask(open_page("update", upload), ALPHA, [1, 2])[0][0]["values"] == [1, 2]
    assert len(shared) == 2


def test_frames_are_shared_wherever_the_thumb_rests_but_not_once_another_number_differs(shared):
    def frames(key, values, **summary):
        scenario = Scenario.from_example("chapter")
        scenario = scenario.with_data({"source": "summary", "values": summary})
        return ask(open_page("update", scenario), key, values)

    first = frames("summary:successes", [1, 5, 9], successes=14, trials=20)
    assert frames("summary:successes", [1, 5, 9], successes=6, trials=20) == first
    assert len(shared) == 1
    # With few trials the successes are cut to the same number, but not with many.
    some, fewer = (frames("summary:trials", [1, 2, 30], successes=y, trials=20) for y in (14, 6))
    assert some != fewer


def test_frames_near_a_billion_stay_sharp_on_the_wire():
    picture, x = Picture(), 1e9 + np.array([[0.001, 7.001], [0.002, 7.002]])
    picture.add("curves", value=x)
    facts, arrays = unpacked(packets.packet([picture]))
    column = facts["scene"][0]["tables"]["curves"][0]["columns"]["value"]
    np.testing.assert_allclose(numbers(column, arrays, 1) - 1e9, [7.001, 7.002], atol=1e-6)


@pytest.mark.parametrize("name", bv.MODELS)
def test_updates_sliders_are_batched(name):
    run = run_page("update", starter(name))
    keys = {"update:level", "simulated:n", next(iter(sliders_of(run)))}
    assert assert_held_equals_released(run, keys, count=2) == keys


@pytest.mark.parametrize("example", ["chapter", "mendel"])
def test_summary_sliders_are_batched_too(example):
    assert any(
        key.startswith("summary:")
        for key in assert_held_equals_released(run_page("update", example))
    )


@pytest.mark.parametrize("span", [(0, 1), (0, 280), (-3e-7, 9e-7), (1e9, 1e9 + 4), (1e-9, 1e30)])
def test_a_track_has_few_distinct_stops_that_span_it(span):
    stops = slider_stops.stops(span, log=span[1] > 1e20)
    assert 35 <= len(set(stops)) == len(stops) <= slider_stops.MOST_STOPS
    assert stops[-1] == pytest.approx(span[1], abs=(span[1] - span[0]) / 40)


def test_a_probability_can_be_typed_as_a_percentage():
    assert [read_entry(text, True) for text in ("1%", " 2,5 %", "0.3")] == [0.01, 0.025, 0.3]
    with pytest.raises(ValueError, match="isn't a probability"):
        read_entry("5%", False)


@pytest.mark.parametrize("page", [page.id for page in LESSONS.values() if page.uses_scenario])
@pytest.mark.parametrize(
    ("example", "kind", "shares"),
    [("chapter", "truncated", (0, 0.01)), ("aircon", "reference", (0.99, 1))],
)
def test_a_page_survives_frozen_axes_that_miss_what_it_draws(
    monkeypatch, page, example, kind, shares
):
    def left_behind(picture, name, wanted, set_axis=Picture.set_axis):
        whole = wanted.overall()
        return set_axis(
            picture, name, replace(whole, low=whole.at(shares[0]), high=whole.at(shares[1]))
        )

    monkeypatch.setattr(Picture, "set_axis", left_behind)
    assert run_page(page, with_kind(Scenario.from_example(example), kind), unfolded=True).text

"""The lecturer's side of a room, on its own page and in a lecture, without a browser."""

from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

import pytest
from streamlit.testing.v1 import AppTest

from bayesviz.course.lectures import ChoiceQuestion, Lecture, Step, editing, files
from bayesviz.course.lectures.drafts import BLANK
from bayesviz.course.rooms.access import Door
from bayesviz.course.rooms.stores import MemoryStore
from bayesviz.course.rooms.topic import DraggedPrior
from bayesviz.scenario import Scenario
from bayesviz.ui.course.rooms import ownership, push_updates
from tests.course.rooms.classes import HEAD, seated, token
from tests.pages.driving import ROOT, open_page, session, text

ASKING = Step(title="b", scenario="it", question=ChoiceQuestion("?", ("a", "b"), "a"))
STEPS = Step(title="a", page="events"), ASKING, Step(title="c", page="events")
LECTURE = files.to_code(Lecture("A", {"it": {"example": "chapter"}}, STEPS))


@pytest.fixture
def store(monkeypatch):
    door = Door(MemoryStore())
    monkeypatch.setattr(ownership, "door", lambda: door)
    monkeypatch.setattr(push_updates, "watch", lambda *_: None)
    return door.store


def the_room(store):
    (room,) = store._rooms.values()
    return room


def change(store, move):
    return store.change(the_room(store).code, move)


def labels(app):
    return [button.label for button in app.button]


def press(app, label):
    next(button for button in app.button if button.label.startswith(label)).click().run()
    assert not app.exception
    return app


def opened_room():
    app = open_page("room")
    assert labels(app)[:2] == ["Join", "Set up a room"]
    return press(press(app, "Set up a room"), "Open the room")


def presenting(beside=None, **query):
    app = AppTest.from_file(ROOT / "app.py", default_timeout=120)
    app.query_params.update(l=LECTURE, present="1", **query)
    app.run()
    if beside:
        session(app).library = session(app).visit.library = session(beside).library
    return app.run()


def test_no_press_and_no_second_tab_loses_a_vote(store):
    app = press(presenting(step="2"), "Ask the room")
    visit, poll = session(app).visit, the_room(store).poll.id
    change(store, lambda room: room.joined(token(0)).with_answer(token(0), poll, 1))
    presenting(beside=app, step="3")
    press(press(app, "Back"), "Next")
    assert the_room(store).votes_on(poll).answers == {0: 1}
    assert "Stop asking the room" in labels(app)

    visit.tell()
    press(press(app.run(), "Next"), "Back")
    assert "1 of 1 have answered. The vote is closed." in text(app)
    assert "Stop asking the room" not in labels(app)
    showing_the_answer = presenting(beside=app, step="2", shown="all")
    press(app, "Clear these answers")
    showing_the_answer.run()
    assert not the_room(store).votes_on(poll).closed


def test_a_button_that_adds_or_removes_never_takes_anothers_place(store):
    app = opened_room()
    change(store, lambda room: seated(room, [DraggedPrior(24, 4)] * 2))

    def successor(label):
        row = app.run().get_by_key("room-desk")
        place = [button.label for button in row.children.values() if button.type == "button"]
        press(app, label)
        row = app.get_by_key("room-desk")
        now = [button.label for button in row.children.values() if button.type == "button"]
        return now[place.index(label) :][:1]

    assert successor("Close the entries") == ["Reopen the entries"]
    assert successor("Add the next 10") == successor("Add the next 10") == ["Add the next 10"]
    assert successor("Collect a flip from each") == ["Stop collecting"]
    change(store, lambda room: room.with_own_observation(token(1), 1))
    app.run().selectbox[0].set_value(1)
    assert successor("Drop their flip") == []
    assert (the_room(store).present, len(the_room(store).observations)) == (2, 20)


def test_a_store_that_goes_back_in_time_or_comes_back_empty(store):
    app = opened_room()
    snapshot = change(store, lambda room: seated(room, [DraggedPrior(24, 4)] * 2))
    press(press(app.run(), "Close the entries"), "Saw a head")
    store._rooms[snapshot.code] = snapshot
    app.run()
    assert the_room(store).observations == (HEAD,)
    store.remove(snapshot.code)
    assert "Students: 2. Priors: 2." in text(app.run())
    press(app, "Restore the room")
    assert the_room(store).observations == (HEAD,)


def test_a_drafts_typed_data_reach_its_room_but_not_the_address(store):
    typed = Scenario.from_example("coal").with_data({"source": "typed", "values": [77, 78]})
    app = open_page("lectures")
    library = session(app).library
    library.revise(editing.with_view(BLANK, 0, Step(title="a"), replace(typed, own_data="typed")))
    app.query_params.update(lecture="my.draft", present="1")
    app.switch_page("pages/lecture.py").run()
    query = dict(parse_qsl(urlsplit(app.get("link_button")[0].proto.url).query))
    assert query == {"draft-step": "1"}
    app.query_params = query
    press(app.switch_page("pages/room.py").run(), "Open the room")
    assert [seen.value for seen in the_room(store).topic.supply] == [77, 78]

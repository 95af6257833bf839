"""A room's life and limits, on both stores."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

import bayesviz as bv
from bayesviz.course.lectures import ChoiceQuestion, NumberQuestion, SketchQuestion, sketches
from bayesviz.course.rooms import access, names, phones, pictures, polls, stores
from bayesviz.course.rooms.access import Door, Hold
from bayesviz.course.rooms.room import LARGEST_COPY, MOST_STUDENTS, Room
from bayesviz.course.rooms.stores import MemoryStore, NoRoomError, RedisStore, StoreError
from bayesviz.course.rooms.topic import KNOTS, DraggedPrior, DrawnPrior, Topic, setting_of
from bayesviz.scenario import Scenario
from bayesviz.scenario.links import Saved
from bayesviz.scenario.written import as_written
from benchmarks import serving
from tests.course.rooms.classes import (
    COIN,
    HEAD,
    LOW_ONLY,
    TAIL,
    a_class,
    seated,
    token,
    varied_priors,
)

FAIR = DraggedPrior(24, 4)
VIEW = Saved(Scenario.from_example("chapter"), "update", {})


def act(room, student, kind, value, about=None):
    about = about or f"round {room.round}"
    return phones.acted(room, token(student), kind, value, about)


def test_a_class_that_joins_at_once_through_two_copies_loses_nobody(copies):
    hold, doors = Hold.open(copies[0], COIN), [Door(store) for store in copies]

    def attend(visit):
        # Each comes twice, as after a reload.
        door, own = doors[visit % 2], token(visit // 2)
        door.enter(hold.code, own)
        door.store.change(hold.code, lambda room: room.with_prior(own, FAIR))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(attend, range(80)))
    assert (hold.room.present, len(hold.room.entrants)) == (40, 40)
    hold.make(lambda room: room.observed([HEAD]))
    assert copies[1].get(hold.code).observations == (HEAD,)
    hold.end()
    assert copies[1].get(hold.code) is None


def test_nothing_that_is_projected_or_stored_gives_control(store):
    hold = Hold.open(store, COIN)
    room = Door(store).enter(hold.code, token(0))
    assert not any(secret in room.as_copy() for secret in (hold.key, token(0)))
    for guess in room.code, room.ticket, room.owner:
        other = Hold(store, hold.code, guess)
        with pytest.raises(NoRoomError):
            other.make(lambda room: room.with_lock(True))
        other.end()
    assert hold.room == room


def test_a_room_expires(store):
    brief = replace(Room.new("key", COIN), expires=time.time() + 0.5)
    assert store.add(brief)
    assert not store.add(brief) or time.time() > brief.expires
    time.sleep(max(brief.expires - time.time(), 0) + 0.05)
    assert store.get(brief.code) is None
    with pytest.raises(NoRoomError):
        Hold(store, brief.code, "key").restore(brief.as_copy())


def test_on_a_full_server_empty_rooms_make_way_and_then_idle_ones(store, monkeypatch):
    monkeypatch.setattr(stores, "MOST_ROOMS", 4)

    def added(students, minutes_idle):
        room = replace(a_class([FAIR] * students), last_used=time.time() - 60 * minutes_idle)
        assert store.add(room)
        return room.code

    codes = [added(0, 30), added(0, 1), added(1, 90), added(1, 50)]
    for gone in range(1, 4):
        added(1, 0)
        assert [code for code in codes if store.get(code)] == codes[gone:]
    with pytest.raises(ValueError, match="limit of 4 rooms"):
        Hold.open(store, COIN)


def test_a_lost_room_is_restored_with_everybody_in_their_place(store):
    lost = Hold.open(MemoryStore(), COIN)
    room = lost.make(lambda room: seated(room, [FAIR, LOW_ONLY]).observed([HEAD, TAIL]))
    hold = Hold(store, lost.code, lost.key)
    for damaged in "", room.as_copy()[:-9], room.as_copy().replace("[1,1,-1,", "[7,1,-1,"):
        with pytest.raises(ValueError, match="can't be read"):
            hold.restore(damaged)
    hold.restore(room.as_copy())
    back = Door(store).enter(room.code, token(1))
    assert phones.screen(back, 1) == replace(phones.screen(room, 1), restored=back.restored)
    assert back.present == 2


def test_the_newer_of_the_stores_room_and_the_browsers_copy_stands(store):
    hold = Hold.open(store, COIN)
    snapshot = store.change(hold.code, lambda room: seated(room, [FAIR]))
    later = hold.make(lambda room: room.observed([HEAD]))
    hold.restore(snapshot.as_copy())
    assert hold.room == later
    hold.end()
    store.add(snapshot)
    # A student's moves since the snapshot was loaded don't make it the newer.
    for stop in range(3):
        store.change(
            hold.code, partial(Room.with_prior, token=token(0), prior=DraggedPrior(stop, 1))
        )
    hold.restore(later.as_copy())
    assert hold.room.observations == (HEAD,)


def test_a_room_of_version_1_opens_whole_from_redis_and_from_a_browser(redis_url):
    released = json.loads((Path(__file__).parent / "version_1.json").read_text())
    code, shared = json.loads(released["copy"])["code"], RedisStore(redis_url)
    fields = {"stamp": "any", "room": released["in_redis"]}
    shared._client.hset(f"bayesviz:1:room:{code}", mapping=fields)
    holds = [Hold(store, code, released["key"]) for store in (shared, MemoryStore())]
    holds[1].restore(released["copy"])
    assert holds[0].room.answers == {1: 1}
    for hold in holds:
        room = hold.make(lambda room: room.asking(None))
        assert (room.entrants, room.present) == ({0: FAIR, 1: LOW_ONLY}, 2)
        assert [seen.value for seen in act(room, 0, "observation", 1).observations] == [1, 1]


def test_wrong_codes_stop_a_guesser_but_one_classs_typos_lock_out_no_other(monkeypatch):
    start, store = time.time(), MemoryStore()
    monkeypatch.setattr(access, "time", type("Clock", (), {"time": lambda: start}))
    hold, door = Hold.open(store, COIN), Door(store)

    def mistype(students):
        for student in students:
            for attempt in range(access.WRONG_FOR_A_BROWSER):
                with pytest.raises(NoRoomError):
                    door.enter(f"typo {student} {attempt}", token(student))

    mistype(range(MOST_STUDENTS))
    with pytest.raises(ValueError, match="Too many wrong codes"):
        door.enter(hold.code, token(0))
    door.enter(hold.code, "in another class")
    mistype(range(MOST_STUDENTS, access.MOST_WRONG // access.WRONG_FOR_A_BROWSER))
    with pytest.raises(ValueError, match="Scan the QR code"):
        door.enter(hold.code, "a newcomer")
    door.enter(hold.code, "a newcomer", hold.room.ticket)
    door.enter(hold.code, "in another class")
    start += 60
    assert door.enter(hold.code, token(0)).present == 3


def test_the_cause_of_a_redis_failure_is_logged_once(redis_url, caplog):
    with serving.redis_server() as url:
        hold = Hold.open(RedisStore(url), COIN)
        hold.store._client.config_set("requirepass", "made up for this test")
        refused = RedisStore(url.replace("//", "//:mistyped@"))
        for _ in range(2):
            with pytest.raises(StoreError, match="log gives the cause"):
                refused.get(hold.code)
    (logged,) = caplog.messages
    assert "AuthenticationError" in logged
    assert "mistyped" not in logged
    with pytest.raises(StoreError, match="can't be reached"):
        hold.make(lambda room: room)
    assert "ConnectionError" in caplog.messages[1]


def test_a_full_room_refuses_and_fits_its_copy():
    tallest = DrawnPrior((100,) * KNOTS)
    room = a_class([tallest] * MOST_STUDENTS, [HEAD] * 1000)
    assert len({room.name(number) for number in range(MOST_STUDENTS)}) == MOST_STUDENTS
    for name in "abcd":
        room = room.asking(polls.Poll(name, "sketch", "?"))
        sketched = tuple(replace(seat, answer=(100,) * sketches.POINTS) for seat in room.seats)
        room = replace(room, seats=sketched)
    assert list(Room.from_copy(room.as_copy()).earlier_votes) == ["b", "c", "d"]
    assert len(room.as_copy()) < LARGEST_COPY
    with pytest.raises(ValueError, match="full"):
        room.joined("one more")
    with pytest.raises(ValueError, match="at most 1,000"):
        room.observed([HEAD])


def test_a_prior_can_change_until_the_entries_close():
    room = a_class([FAIR]).with_prior(token(0), LOW_ONLY).observed([HEAD])
    assert room.entrants == {0: LOW_ONLY}
    assert room.with_prior(token(0), LOW_ONLY) == room
    with pytest.raises(ValueError, match="entries are closed"):
        room.with_prior(token(0), FAIR)
    with pytest.raises(ValueError, match="Undo"):
        room.with_entries(True)
    assert room.undone().with_entries(True).with_prior(token(0), FAIR).entrants == {0: FAIR}
    late = room.joined(token(1))
    assert "before you gave a prior" in phones.screen(late, 1).words


@pytest.mark.parametrize(
    "prior",
    [None, {"type": "dragged", "mean": 49, "strength": 0}, {"type": "drawn", "heights": [0] * 33}],
)
def test_a_prior_that_is_none_is_refused(prior):
    with pytest.raises(ValueError, match="Draw a curve"):
        act(a_class([FAIR]), 0, "prior", prior)


def test_students_supply_one_observation_each():
    room = a_class([FAIR, FAIR], topic=Topic.of(Scenario.from_example("michelson")))
    with pytest.raises(ValueError, match="stopped collecting"):
        act(room, 0, "observation", "850")
    room = room.with_collecting(True)
    for student, typed in (0, "85"), (1, f"900,5 {room.setting.words.unit}"), (0, " 850 "):
        room = act(room, student, "observation", typed)
    assert [(seen.value, seen.by) for seen in room.observations] == [(850, 0), (900.5, 1)]
    for typed in "", "85 86", "about nine", "1e99":
        with pytest.raises(ValueError, match=r"\w"):
            act(room, 0, "observation", typed)


def test_a_second_collection_adds_to_the_first():
    room = act(a_class([FAIR, FAIR]).with_collecting(True), 0, "observation", 1)
    first = phones.screen(room, 0)
    assert room.with_collecting(True) == room
    room = room.with_collecting(False).with_collecting(True)
    assert phones.screen(room, 0).input.given is None
    with pytest.raises(ValueError, match="too late"):
        act(room, 0, "observation", 1, first.about)
    room = act(act(room, 0, "observation", 1), 0, "observation", 0)
    assert [seen.value for seen in room.observations] == [1, 0]
    drop = partial(Room.without_observation, dropped=room.observations[1])
    assert drop(drop(room)).observations == room.observations[:1]


def test_a_prior_that_comes_late_does_not_enter_the_next_round():
    room = a_class([FAIR])
    with pytest.raises(ValueError, match="too late"):
        act(room.restarted(COIN), 0, "prior", FAIR, phones.screen(room, 0).about)


def test_votes_outlast_a_withdrawal_another_question_a_new_round_and_a_restart():
    first, second = (polls.put(name, ChoiceQuestion("?", ("a", "b"), "a"), VIEW) for name in "12")
    room = act(a_class([FAIR, FAIR]).asking(first), 0, "answer", 1, "1")
    room = act(room.asking(None).asking(second), 1, "answer", 0, "2")
    room = Room.from_copy(room.restarted(COIN).as_copy())
    assert [room.asking(poll).answers for poll in (first, second)] == [{0: 1}, {1: 0}]


def test_locking_and_removing():
    room = act(a_class([FAIR, LOW_ONLY]).with_collecting(True), 1, "observation", 1)
    room = room.with_lock(True).without(1)
    assert (room.entrants, room.observations, room.present) == ({0: FAIR}, (), 1)
    assert room.joined(token(0)) is room
    assert room.readmitted(1).entrants == {0: FAIR, 1: LOW_ONLY}
    with pytest.raises(ValueError, match="locked"):
        room.joined(token(2))
    again = room.with_lock(False).restarted(COIN).joined(token(1))
    with pytest.raises(ValueError, match="no place"):
        again.with_prior(token(1), FAIR)
    assert "removed" in phones.screen(again, 1).heading


def test_an_upload_enters_a_room_only_with_consent():
    upload = {"source": "uploaded", "values": [71234.5, 71239.25, 71231.0]}
    scenario = Scenario.for_own_data(bv.NormalMean(1), upload)
    scenario = scenario.with_nouns({"quantity": "salary"})
    without, consented = (msgspec.json.encode(Topic.of(scenario, c)) for c in (False, True))
    assert not any(secret in without for secret in (b"712", b"salary"))
    assert all(secret in consented for secret in (b"71234.5", b"salary"))


def test_a_phone_gets_nothing_of_the_data_that_are_still_to_come():
    topic = Topic.of(Scenario.from_example("michelson"))
    bare = a_class([FAIR], topic=replace(topic, supply=())).with_entries(False)
    assert phones.screen(replace(bare, topic=topic), 0) == phones.screen(bare, 0)
    assert "story" not in dict(topic.nouns)


def test_the_range_does_not_centre_on_the_answer():
    axis = setting_of(Topic.of(Scenario.from_example("michelson"))).axis
    assert 0.1 < abs(axis.place(852.4) - 0.5) < 0.3


def test_what_cannot_be_a_topic():
    with pytest.raises(ValueError, match="one unknown"):
        Topic.of(Scenario.from_example("newcomb"))
    with pytest.raises(ValueError, match="built-in models"):
        Topic.of(as_written(VIEW.scenario)[0])
    with pytest.raises(ValueError, match="can't go above 1"):
        setting_of(replace(COIN, high=100))


def test_a_code_is_read_as_people_type_it():
    assert names.read_code(" kxm-ptr ") == names.read_code("KXM PTR") == "KXMPTR"
    with pytest.raises(ValueError, match="6 letters"):
        names.read_code("KXM0TR")


def exact_sketch():
    target = sketches.SketchTarget.of(VIEW.scenario)
    density = target.posterior.pdf(target.density([1] * 101)[0])
    return (100 * density / density.max()).round().astype(int).tolist()


@pytest.mark.parametrize(
    ("question", "right", "wrong", "unreadable"),
    [
        (ChoiceQuestion("Which?", ("Wider", "Narrower"), "Narrower"), 1, 0, 2),
        (NumberQuestion("How likely?", "posterior above 0.5"), "95%", "1/2", "95"),
        (SketchQuestion("Draw it."), exact_sketch(), [50] * 101, [0] * 101),
    ],
)
def test_a_question_put_to_the_room(store, question, right, wrong, unreadable):
    hold, poll = Hold.open(store, COIN), polls.put("step", question, VIEW)
    room = hold.make(lambda room: seated(room, varied_priors(3)).asking(poll))
    assert not poll.solution
    assert "Posterior" not in [line.name for line in (poll.plot.lines if poll.plot else ())]
    with pytest.raises(ValueError, match=r"\w"):
        act(room, 0, "answer", unreadable, "step")
    for student, entry in (0, wrong), (0, right), (1, wrong):
        answer = partial(act, student=student, kind="answer", value=entry, about="step")
        store.change(hold.code, answer)
    room = hold.make(lambda room: room.told(*polls.marked(poll, question, VIEW, room.answers)))
    assert [phones.screen(room, student).heading[0] for student in range(3)] == ["✓", "✗", "Y"]
    with pytest.raises(ValueError, match="question is closed"):
        act(room, 2, "answer", right, "step")


def test_every_guess_is_counted_and_a_wild_one_flattens_nothing():
    picture = pictures.numbers_picture([10.0, 11.0, 12.0, 13.0, 1e30], False, 12.5)
    assert sum(row["count"] for row in picture.records("bars")) == 5
    assert picture.axes["x"].high < 15
    tally = pictures.choices_picture(3, [0.0, 2.0, 2.0], right=2)
    assert [row["text"] for row in tally.records("labels")] == ["1", "0", "2 ✓"]


def test_a_students_slip_is_listed_first_and_can_be_dropped_alone():
    topic = Topic.of(Scenario.from_example("coal"))
    room = a_class([FAIR] * 4, topic=topic).with_collecting(True)
    for student, value in enumerate([2, 900, 3]):
        room = room.with_own_observation(token(student), value)
    assert list(room.roll().items())[::3] == [
        (1, f"{room.name(1)}, who sent 900"),
        (3, room.name(3)),
    ]
    mended = room.without_observation(*room.sent_by(1))
    assert [seen.value for seen in mended.observations] == [2, 3]
    assert mended.entrants == room.entrants

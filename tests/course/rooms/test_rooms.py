"""A room's life and limits, on both stores."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import msgspec
import pytest
from msgspec.structs import replace

import bayesviz as bv
from bayesviz.course.lectures import Choice, Number, Sketch, sketches
from bayesviz.course.rooms import access, names, phones, pictures, polls, stores
from bayesviz.course.rooms.access import Door, Hold
from bayesviz.course.rooms.room import LARGEST_COPY, MOST_STUDENTS, Room
from bayesviz.course.rooms.stores import MemoryStore, NoRoomError, RedisStore, StoreError
from bayesviz.course.rooms.topic import KNOTS, Dragged, Drawn, Observation, Topic, setting_of
from bayesviz.scenario import Scenario
from bayesviz.scenario.links import Saved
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

FAIR = Dragged(24, 4)
CAMPUS = "one address for all"
VIEW = Saved(Scenario.from_example("chapter"), "update", {})


def act(room, student, kind, value, about=""):
    return phones.acted(room, token(student), kind, value, about)


def test_a_class_that_joins_at_once_through_two_copies_loses_nobody(copies):
    hold, doors = Hold.open(copies[0], COIN), [Door(store) for store in copies]

    def attend(visit):
        # Each comes twice, as after a reload.
        door, own = doors[visit % 2], token(visit // 2)
        door.enter(hold.code, own, CAMPUS)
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
    room = Door(store).enter(hold.code, token(0), CAMPUS)
    assert not any(secret in room.as_copy() for secret in (hold.key, token(0), CAMPUS))
    for guess in room.code, room.ticket, room.owner:
        other = Hold(store, hold.code, guess)
        with pytest.raises(NoRoomError):
            other.make(lambda room: room.with_lock(True))
        other.end()
    assert hold.room == room


def test_a_room_expires_and_frees_its_place(store, monkeypatch):
    monkeypatch.setattr(stores, "MOST_ROOMS", 2)
    Hold.open(store, COIN)
    brief = replace(Room.new("key", COIN), expires=time.time() + 0.5)
    assert store.add(brief)
    assert not store.add(brief) or time.time() > brief.expires
    time.sleep(max(brief.expires - time.time(), 0) + 0.05)
    assert store.get(brief.code) is None
    with pytest.raises(NoRoomError):
        Hold(store, brief.code, "key").restore(brief.as_copy())
    Hold.open(store, COIN)
    with pytest.raises(ValueError, match="limit of 2 rooms"):
        Hold.open(store, COIN)


def test_a_lost_room_is_restored_with_everybody_in_their_place(store):
    lost = Hold.open(MemoryStore(), COIN)
    room = lost.make(lambda room: seated(room, [FAIR, LOW_ONLY]).observed([HEAD, TAIL]))
    hold = Hold(store, lost.code, lost.key)
    for damaged in "", room.as_copy()[:-9], room.as_copy().replace("[1,1,-1]", "[7,1,-1]"):
        with pytest.raises(ValueError, match="can't be read"):
            hold.restore(damaged)
    hold.restore(room.as_copy())
    back = Door(store).enter(room.code, token(1), CAMPUS)
    assert phones.screen(back, 1) == phones.screen(room, 1)
    assert back.present == 2


def test_wrong_codes_stop_a_guesser_but_not_the_class_at_the_same_address(store, monkeypatch):
    start = time.time()
    monkeypatch.setattr(access, "time", type("Clock", (), {"time": lambda: start}))
    hold, door = Hold.open(store, COIN), Door(store)

    def mistype(student, code):
        with pytest.raises(NoRoomError):
            door.enter(code, token(student), CAMPUS)

    for student in range(200):
        mistype(student, "LAST WEEK'S")
    for attempt in range(4):
        mistype(0, f"guess {attempt}")
    with pytest.raises(ValueError, match="Too many wrong codes"):
        door.enter(hold.code, token(0), CAMPUS)
    door.enter(hold.code, token(1), CAMPUS)
    for student in range(5, 100):
        mistype(student, f"guess {student}")
    with pytest.raises(ValueError, match="Scan the QR code"):
        door.enter(hold.code, token(2), CAMPUS)
    door.enter(hold.code, token(2), CAMPUS, hold.room.ticket)
    door.enter(hold.code, token(1), CAMPUS)
    start += 60
    assert door.enter(hold.code, token(0), CAMPUS).present == 3


def test_a_redis_that_has_gone_is_explained(redis_url):
    with serving.redis_server() as url:
        hold = Hold.open(RedisStore(url), COIN)
    with pytest.raises(StoreError, match="doesn't answer"):
        hold.make(lambda room: room)


def test_a_full_room_refuses_and_fits_its_copy():
    tallest = Drawn((100,) * KNOTS)
    room = a_class([tallest] * MOST_STUDENTS, [HEAD] * 1000)
    assert len({room.name(number) for number in range(MOST_STUDENTS)}) == MOST_STUDENTS
    assert len(room.as_copy()) < LARGEST_COPY / 2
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
    assert room.observations == (Observation(850, by=0), Observation(900.5, by=1))
    for typed in "", "85 86", "about nine", "1e99":
        with pytest.raises(ValueError, match=r"\w"):
            act(room, 0, "observation", typed)


def test_locking_and_removing():
    room = act(a_class([FAIR, LOW_ONLY]).with_collecting(True), 1, "observation", 1)
    room = room.with_lock(True).without(1)
    assert (room.entrants, room.observations, room.present) == ({0: FAIR}, (), 1)
    assert room.joined(token(0)) is room
    with pytest.raises(ValueError, match="locked"):
        room.joined(token(2))
    again = room.with_lock(False).restarted(COIN).joined(token(1))
    with pytest.raises(ValueError, match="no place"):
        again.with_prior(token(1), FAIR)
    assert "removed" in phones.screen(again, 1).heading


def test_an_upload_enters_a_room_only_with_consent():
    upload = {"source": "uploaded", "values": [71234.5, 71239.25, 71231.0]}
    scenario = Scenario.for_model(bv.NormalMean(1)).with_data(upload).rescaled()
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
    with pytest.raises(ValueError, match="can't go above 1"):
        setting_of(replace(COIN, high=100))


def test_a_code_is_read_as_people_type_it():
    assert names.read_code(" kxm-ptr ") == names.read_code("KXM PTR") == "KXMPTR"
    with pytest.raises(ValueError, match="6 letters"):
        names.read_code("KXM0TR")


def exact_sketch():
    target = sketches.Target.of(VIEW.scenario)
    density = target.law.pdf(target.density([1] * 101)[0])
    return (100 * density / density.max()).round().astype(int).tolist()


@pytest.mark.parametrize(
    ("question", "right", "wrong", "unreadable"),
    [
        (Choice("Which?", ("Wider", "Narrower"), "Narrower"), 1, 0, 2),
        (Number("How likely?", "posterior above 0.5"), "95%", "1/2", "95"),
        (Sketch("Draw it."), exact_sketch(), [50] * 101, [0] * 101),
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
    mended = room.without_observation_of(1)
    assert [seen.value for seen in mended.observations] == [2, 3]
    assert mended.entrants == room.entrants

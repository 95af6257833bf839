"""A room and every move that can be made in it. A room is immutable: a move gives a new one."""

import secrets
import time
from collections.abc import Sequence
from functools import cached_property
from hashlib import sha256
from statistics import median
from typing import Annotated, Self

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from bayesviz.course.rooms import names
from bayesviz.course.rooms.polls import Answer, Poll, Votes
from bayesviz.course.rooms.topic import (
    MOST_OBSERVATIONS,
    SUPPLIED,
    Observation,
    Observations,
    Prior,
    RoomSetting,
    Topic,
    setting_of,
)
from bayesviz.text.numbers import exact

# Version 2 only adds fields, so a room of version 1 is read as it is.
VERSION = 2
HOURS, MOST_STUDENTS, LARGEST_COPY = 6, 600, 1_500_000
# The numbers kept from earlier questions: three sketches by a full room, or hundreds of choices.
MOST_KEPT = 200_000

Short = Annotated[str, Meta(max_length=32)]


def digest(secret: str) -> str:
    """What a room keeps in place of a browser's secret."""
    return sha256(secret.encode(errors="replace")).hexdigest()[:24]


def new_stamp() -> str:
    return secrets.token_hex(6)


class Seat(Struct, frozen=True, omit_defaults=True):
    # The digest of its browser's token.
    holder: Short
    prior: Prior | None = None
    removed: bool = False
    answer: Answer | None = None
    verdict: Annotated[str, Meta(max_length=300)] = ""


class Room(Struct, frozen=True, dict=True, kw_only=True):
    version: int = VERSION
    code: Short
    # The digest of the lecturer's key.
    owner: Short
    # The QR code holds this too. It can't be guessed, so the limit on wrong codes spares it.
    ticket: Short
    expires: float
    # A room that was opened for a lecture's question has no topic yet.
    topic: Topic | None = None
    # A seat's place here is its student's number.
    seats: Annotated[tuple[Seat, ...], Meta(max_length=MOST_STUDENTS)] = ()
    observations: Observations = ()
    entries_open: bool = True
    collecting: bool = False
    locked: bool = False
    # Counts the times that students were asked for a new prior or observation.
    round: int = 0
    # The question on the phones, and by their ids the votes on earlier ones.
    poll: Poll | None = None
    earlier_votes: dict[str, Votes] = {}
    # These change with every move, and with each of the lecturer's, which phones must hear of.
    stamp: Short = ""
    turn: Short = ""
    # These count the same moves, which tells the newer of two copies.
    revision: int = 0
    lecturers_moves: int = 0
    last_used: float = msgspec.field(default_factory=time.time)
    # Changes when the room is restored from a copy. Phones then send their entries again.
    restored: Short = ""

    @classmethod
    def new(cls, key: str, topic: Topic | None) -> Self:
        expires = time.time() + 3600 * HOURS
        room = cls(code=names.new_code(), owner=digest(key), ticket=new_stamp(), expires=expires)
        return room.restarted(topic)

    def as_copy(self) -> str:
        """For the lecturer's browser to keep. It has a question's votes, but not the question."""
        return msgspec.json.encode(self.asking(None)).decode()

    @classmethod
    def from_copy(cls, copy: str) -> Self:
        try:
            room = msgspec.json.decode(copy[:LARGEST_COPY], type=cls)
            if room.version not in (1, VERSION) or names.read_code(room.code) != room.code:
                raise ValueError
            if room.topic or room.observations or room.entrants:
                room.setting.rows(room.observations)
        except ValueError:
            raise ValueError("This browser's copy of the room can't be read.") from None
        expires = min(room.expires, time.time() + 3600 * HOURS)
        return replace(room.asking(None), version=VERSION, expires=expires, last_used=time.time())

    def is_older_than(self, other: "Room") -> bool:
        """Whether it lacks moves that the other copy has, as after Redis loads an old snapshot."""
        return (
            self.revision < other.revision
            or self.lecturers_moves < other.lecturers_moves
            or len(self.seats) < len(other.seats)
        )

    @property
    def setting(self) -> RoomSetting:
        if self.topic is None:
            raise ValueError("The lecturer hasn't asked for priors yet.")
        return setting_of(self.topic)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {seat.holder: number for number, seat in enumerate(self.seats)}

    @cached_property
    def entrants(self) -> dict[int, Prior]:
        """The priors that were given, by student's number."""
        seats = enumerate(self.seats)
        return {number: seat.prior for number, seat in seats if seat.prior and not seat.removed}

    @cached_property
    def sent_this_round(self) -> dict[int, Observation]:
        """Students' own observations, by their numbers."""
        return {s.by: s for s in self.observations if s.by >= 0 and s.round == self.round}

    def sent_by(self, number: int) -> list[Observation]:
        """One student's observations, from all rounds."""
        return [seen for seen in self.observations if seen.by == number]

    @cached_property
    def data_stamp(self) -> int:
        return hash(self.observations)

    @property
    def present(self) -> int:
        return sum(not seat.removed for seat in self.seats)

    @property
    def answers(self) -> dict[int, Answer]:
        return {n: seat.answer for n, seat in enumerate(self.seats) if seat.answer is not None}

    def votes_on(self, poll: str) -> Votes | None:
        """The votes on the question with this id, whether or not it is still on the phones."""
        if self.poll and self.poll.id == poll:
            return Votes(self.answers, closed=bool(self.poll.solution))
        return self.earlier_votes.get(poll)

    @property
    def unseen(self) -> tuple[Observation, ...]:
        """What is left of the scenario's own data."""
        used = sum(seen.by == SUPPLIED for seen in self.observations)
        return self.topic.supply[used:] if self.topic else ()

    def name(self, number: int) -> str:
        return names.student_name(self.code, number)

    def roll(self) -> dict[int, str]:
        """Everybody who joined, with any values that they sent. The oddest is first."""
        roll = {}
        for number in sorted(range(len(self.seats)), key=self.name):
            roll[number] = self.name(number) + (" (removed)" if self.seats[number].removed else "")
        sent = [seen for seen in self.observations if seen.by >= 0]
        if not sent or self.setting.model.kind.choices:
            return roll
        usual = median(seen.value / seen.size for seen in self.observations)
        values: dict[int, list[str]] = {}
        for seen in sorted(sent, key=lambda seen: -abs(seen.value - usual)):
            values.setdefault(seen.by, []).append(exact(seen.value))
        return {n: f"{roll.pop(n)}, who sent {'; '.join(values[n])}" for n in values} | roll

    def number_of(self, token: str) -> int | None:
        return self._numbers.get(digest(self.code + token))

    # A student's moves. Making one twice is the same as making it once.

    def joined(self, token: str) -> Self:
        if self.number_of(token) is not None:
            return self
        if self.locked:
            raise ValueError("The lecturer has locked this room, so nobody new can join.")
        if len(self.seats) >= MOST_STUDENTS:
            raise ValueError(f"This room is full: it holds {MOST_STUDENTS} students.")
        return replace(self, seats=(*self.seats, Seat(digest(self.code + token))))

    def _seated(self, token: str) -> int:
        number = self.number_of(token)
        if number is None or self.seats[number].removed:
            raise ValueError("You have no place in this room.")
        return number

    def _with_seat(self, number: int, **changes: object) -> Self:
        seat = replace(self.seats[number], **changes)
        return replace(self, seats=(*self.seats[:number], seat, *self.seats[number + 1 :]))

    def with_prior(self, token: str, prior: Prior) -> Self:
        number = self._seated(token)
        if prior != self.seats[number].prior and not (self.topic and self.entries_open):
            raise ValueError("That came too late: the entries are closed.")
        return self._with_seat(number, prior=prior)

    def with_own_observation(self, token: str, value: float) -> Self:
        """One each in a round: a second takes the place of the first."""
        seen = Observation(value, by=self._seated(token), round=self.round)
        if not self.collecting:
            raise ValueError("That came too late: the lecturer has stopped collecting.")
        if (first := self.sent_this_round.get(seen.by)) is None:
            return self.observed([seen])
        changed = tuple(seen if old == first else old for old in self.observations)
        return replace(self, observations=()).observed(changed)

    def with_answer(self, token: str, poll: str, entry: object) -> Self:
        number = self._seated(token)
        if not self.poll or self.poll.id != poll or self.poll.solution:
            raise ValueError("That came too late: the question is closed.")
        return self._with_seat(number, answer=self.poll.read(entry))

    # The lecturer's moves.

    def restarted(self, topic: Topic | None) -> Self:
        """A new round, in which everybody keeps their place and name."""
        if topic:
            setting_of(topic)
        seats = tuple(Seat(seat.holder, removed=seat.removed) for seat in self.seats)
        fresh = replace(self.asking(None), observations=(), entries_open=True, collecting=False)
        return replace(fresh, topic=topic, seats=seats, round=self.round + 1)

    def with_entries(self, are_open: bool) -> Self:
        if are_open and self.observations:
            raise ValueError("A prior comes before the data. Undo those to reopen the entries.")
        if not (are_open or self.entrants):
            raise ValueError("Nobody has given a prior yet.")
        return replace(self, entries_open=are_open, collecting=False)

    def with_collecting(self, on: bool) -> Self:
        """Each collection is a round of its own, which adds to the earlier ones."""
        starts = on and not self.collecting
        return replace(self, collecting=on, entries_open=False, round=self.round + int(starts))

    def with_lock(self, on: bool) -> Self:
        return replace(self, locked=on)

    def observed(self, more: Sequence[Observation]) -> Self:
        observations = (*self.observations, *more)
        if len(observations) > MOST_OBSERVATIONS:
            raise ValueError(f"A room holds at most {MOST_OBSERVATIONS:,} observations.")
        self.setting.rows(observations)
        return replace(self, observations=observations, entries_open=False)

    def undone(self, count: int = 1) -> Self:
        return replace(self, observations=self.observations[:-count])

    def without_observation(self, dropped: Observation) -> Self:
        """A student's. Dropping it twice drops no other."""
        return replace(self, observations=tuple(s for s in self.observations if s != dropped))

    def without(self, number: int) -> Self:
        """Their answer and observations go, and their browser can't take a new place."""
        others = tuple(seen for seen in self.observations if seen.by != number)
        emptied = self._with_seat(number, answer=None, verdict="", removed=True)
        return replace(emptied, observations=others)

    def readmitted(self, number: int) -> Self:
        """A student who was removed comes back, with their prior."""
        return self._with_seat(number, removed=False)

    def asking(self, poll: Poll | None) -> Self:
        """Put a question on the phones, or none. A vote that was left open goes on where it was."""
        if poll is self.poll is None:
            return self
        earlier = dict(self.earlier_votes)
        if self.poll and self.answers:
            earlier[self.poll.id] = Votes(self.answers, closed=bool(self.poll.solution))
        votes = earlier.pop(poll.id, None) if poll else None
        answers = votes.answers if votes and not votes.closed else {}
        while sum(votes.size for votes in earlier.values()) > MOST_KEPT:
            del earlier[next(iter(earlier))]
        seats = tuple(
            replace(seat, answer=None if seat.removed else answers.get(number), verdict="")
            for number, seat in enumerate(self.seats)
        )
        return replace(self, poll=poll, seats=seats, earlier_votes=earlier)

    def told(self, poll: Poll, verdicts: dict[int, str]) -> Self:
        seats = (replace(seat, verdict=verdicts.get(n, "")) for n, seat in enumerate(self.seats))
        return replace(self, poll=poll, seats=tuple(seats))

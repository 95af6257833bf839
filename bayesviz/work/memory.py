"""What the browser keeps of a visitor's work, so that any server can take it up again."""

import json
import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import msgspec

from bayesviz.examples import EXAMPLES
from bayesviz.scenario import links
from bayesviz.work.records import Record, recorded, revived
from bayesviz.work.stash import parcel
from bayesviz.work.study import Study
from bayesviz.work.work import Work

VERSION = 1
MOST_VIEWS = 50
# A tab's storage holds about five million characters, and four of them carry three bytes.
ROOM_IN_BROWSER = 3_400_000


class Kept(msgspec.Struct):
    version: int
    study: Record
    shelf: list[Record]
    # The parcels that each past view needs, by that view's key.
    views: dict[str, list[str]]
    opening: str


def _as_json(value: Any) -> bytes:
    # By way of json, which can write an infinite bound.
    return links.as_json(msgspec.to_builtins(value, enc_hook=lambda array: array.tolist()))


@dataclass
class Memory:
    # Studies that an address in the tab's history stands for, but can't hold. The latest last.
    views: dict[str, list[str]] = field(default_factory=dict)
    _salt: bytes = field(default_factory=lambda: secrets.token_bytes(16))

    def view_of(self, work: Work) -> str:
        """A key for the study as it now stands, from which nothing of it can be learnt."""
        record = recorded(work.study, work.stash)
        key = work.stash.put(parcel(_as_json(record), self._salt))
        self.views.pop(key, None)
        self.views[key] = [key, *record.keys]
        return key

    def study_at(self, view: str, work: Work) -> Study | None:
        raw = work.stash.get(view) if view in self.views else None
        with suppress(ValueError, msgspec.ValidationError):
            return revived(msgspec.convert(json.loads(raw), Record), work.stash) if raw else None
        return None

    def packed(self, work: Work) -> tuple[str, list[str]]:
        """The work as text, and those of its parcels that the browser has room for."""
        stash, record = work.stash, recorded(work.study, work.stash)
        needed = [key for kept in (record, *reversed(work.shelf)) for key in kept.keys]
        views, held = dict[str, list[str]](), set(needed)
        for view, keys in list(reversed(self.views.items()))[:MOST_VIEWS]:
            if views and stash.size({*held, *keys} - {*needed}) > ROOM_IN_BROWSER:
                break
            views[view] = keys
            held.update(keys)
        self.views = dict(reversed(views.items()))
        latest, *earlier = [*views.values()] or [[]]
        wanted = dict.fromkeys([*latest[:1], *needed, *(key for keys in earlier for key in keys)])
        stash.keep_only({*wanted, *held}, set(record.keys))
        room, fitting = ROOM_IN_BROWSER, []
        for key in wanted:
            if key in stash.parcels and len(stash.parcels[key]) <= room:
                room -= len(stash.parcels[key])
                fitting.append(key)
        whole = Kept(VERSION, record, work.shelf, self.views, work.opening)
        return _as_json(whole).decode(), fitting

    def unpacked(self, text: str, parcels: dict[str, str], like: Work) -> Work | None:
        """The work that a browser sent back, sharing a stash with `like`. None if it is damaged."""
        try:
            kept = msgspec.convert(json.loads(text), Kept)
            if kept.version != VERSION or kept.opening not in EXAMPLES:
                return None
            like.stash.take_in(parcels)
            work = Work(revived(kept.study, like.stash), [], like.stash, kept.opening)
        except (ValueError, RecursionError, msgspec.ValidationError):
            return None
        for record in kept.shelf:
            work.shelve(record)
        self.views = kept.views | self.views
        return work

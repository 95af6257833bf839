"""A visitor's own lectures, which their browser keeps."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

import msgspec

from bayesviz.course.lectures import uploads
from bayesviz.course.lectures.lecture import Lecture
from bayesviz.scenario import links
from bayesviz.work.store import TAB_ONLY, Store

T = TypeVar("T")

DRAFT, WHOLE_DRAFT, EARLIER = "1:draft", f"1:draft{TAB_ONLY}", "1:earlier drafts"
OPENED, ERRAND = f"1:opened{TAB_ONLY}", f"1:errand{TAB_ONLY}"
MOST_UNDONE = 50
BLANK = Lecture("My lecture")


class Errand(msgspec.Struct, omit_defaults=True):
    """Why a visitor is on an ordinary page. With no field set, they are gathering steps."""

    # They are exploring, and this is the address of the step that they left.
    step: dict[str, str] = {}
    # They are changing the view of the draft's step at this place, or this shared scenario.
    place: int | None = None
    scenario: str = ""
    # The tab's key for the work that they had on screen before.
    own_view: str = ""


def _text(lecture: Lecture) -> str:
    return links.as_json(lecture.document).decode()


def _lecture(text: str) -> Lecture | None:
    with suppress(ValueError, RecursionError):
        return Lecture.from_document(json.loads(text))
    return None


@dataclass
class Library:
    store: Store = field(default_factory=Store)
    undone: list[Lecture] = field(default_factory=list)
    redone: list[Lecture] = field(default_factory=list)
    # The draft, and the texts that it stands for.
    _draft: tuple[Lecture, tuple[str, str]] = (BLANK, ("", ""))

    def read(self, key: str, form: Any, otherwise: T) -> T:
        """What the browser keeps under a key, if it has this form."""
        with suppress(msgspec.DecodeError, RecursionError):
            return msgspec.json.decode(self.store.get(key), type=form)
        return otherwise

    def write(self, key: str, value: object) -> None:
        """None removes the key."""
        self.store.put(key, "" if value is None else msgspec.json.encode(value).decode())

    @property
    def _draft_texts(self) -> tuple[str, str]:
        return self.store.get(DRAFT), self.store.get(WHOLE_DRAFT)

    @property
    def draft(self) -> Lecture:
        if self._draft[1] != (texts := self._draft_texts):
            public, whole = map(_lecture, texts)
            if public and whole:
                with suppress(ValueError):
                    public = uploads.rejoined(public, whole)
            self._draft = public or whole or BLANK, texts
        return self._draft[0]

    def _keep(self, lecture: Lecture) -> None:
        """All of it outlasts the tab, but for what came from an upload."""
        if self.draft is BLANK and (unread := self.store.get(DRAFT)) and not _lecture(unread):
            # Another version of bayesviz may be able to read it.
            self.write(EARLIER, [*self.earlier, ("An unreadable draft", unread)])
        self.store.put(DRAFT, _text(uploads.withheld(lecture)))
        self.store.put(WHOLE_DRAFT, _text(lecture) if lecture.private else "")
        self._draft = lecture, self._draft_texts

    def revise(self, lecture: Lecture) -> None:
        if lecture != self.draft:
            self.undone, self.redone = [*self.undone, self.draft][-MOST_UNDONE:], []
            self._keep(lecture)

    def amend(self, lecture: Lecture) -> None:
        """Complete the latest change, so that one undo takes back both."""
        self._keep(lecture)

    def undo(self) -> None:
        if self.undone:
            self.redone.append(self.draft)
            self._keep(self.undone.pop())

    def redo(self) -> None:
        if self.redone:
            self.undone.append(self.draft)
            self._keep(self.redone.pop())

    @property
    def earlier(self) -> list[tuple[str, str]]:
        """The title and text of each draft that another has replaced, the latest last."""
        return self.read(EARLIER, list[tuple[str, str]], [])

    def begin(self, lecture: Lecture) -> None:
        """Write another lecture. The draft is put aside, and stays until its author deletes it."""
        draft, earlier = self.draft, self.earlier
        aside = draft.title, _text(uploads.withheld(draft))
        if draft.steps and aside not in earlier:
            earlier.append(aside)
        wanted = _text(lecture)
        self.write(EARLIER, [(title, text) for title, text in earlier if text != wanted])
        # Undo stays within one lecture: going back past here would drop this one unsaved.
        self.undone, self.redone = [], []
        self._keep(lecture)

    def delete_earlier(self, text: str) -> None:
        """Delete a draft that was put aside."""
        self.write(EARLIER, [entry for entry in self.earlier if entry[1] != text])

    def bring_back(self, text: str) -> None:
        if (lecture := _lecture(text)) is None:
            raise ValueError("That draft is damaged, or is from another version of bayesviz.")
        self.begin(lecture)

    @property
    def opened(self) -> Lecture | None:
        """The lecture whose file was last opened in this tab."""
        return _lecture(self.store.get(OPENED))

    def open(self, lecture: Lecture) -> None:
        self.store.put(OPENED, _text(lecture))

    @property
    def errand(self) -> Errand | None:
        return self.read(ERRAND, Errand, None)

    @errand.setter
    def errand(self, errand: Errand | None) -> None:
        self.write(ERRAND, errand)

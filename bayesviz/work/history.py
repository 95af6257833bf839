"""The document on screen, and the steps before and after it that Undo and Redo lead to."""

import json
import secrets
from contextlib import suppress
from dataclasses import dataclass, replace

import msgspec

from bayesviz.examples import DEFAULT_EXAMPLE
from bayesviz.scenario import Scenario, links
from bayesviz.work.document import OPENING_EXAMPLES, Document, example_scenario
from bayesviz.work.records import Attachments, Record, from_text, to_text
from bayesviz.work.store import TAB_ONLY, Store

# Every key of the work in the browser's store begins with this, which holds its version.
PREFIX = "2:work:"
INDEX = f"{PREFIX}index{TAB_ONLY}"
MOST_STEPS = 500
# What the other steps may hold on the server, beyond the document on screen.
MOST_BYTES = 8_000_000
# A tab's storage holds about five million characters, and a draft lecture needs some.
ROOM_IN_BROWSER = 4_500_000


@dataclass(frozen=True)
class HistoryStep:
    """A document, packed. Its key is random, so an address may hold it and give nothing away."""

    key: str
    title: str
    text: str
    attached: list[str]


class _Index(msgspec.Struct):
    steps: list[str]
    position: int
    opening: str


class History:
    """Only the document on screen is held as objects. The other steps are text."""

    def __init__(self, document: Document | None = None, opening: str = DEFAULT_EXAMPLE) -> None:
        self.document = document or Document(example_scenario(opening))
        # The example that is on screen only because nothing else has been chosen.
        self.opening = opening
        self.attachments = Attachments()
        self.position = 0
        self.steps = [self._packed(secrets.token_hex(8))]

    @property
    def key(self) -> str:
        """The key of the step on screen."""
        return self.steps[self.position].key

    @property
    def can_undo(self) -> bool:
        return self.position > 0

    @property
    def can_redo(self) -> bool:
        return self.position < len(self.steps) - 1

    def push(self, document: Document, key: str = "") -> None:
        """Make a change that can be undone. The steps that had been undone are dropped."""
        self._change_to(document, self.position + 1, key)

    def undo(self) -> None:
        """Go back one step."""
        self._move_to(self.position - 1)

    def redo(self) -> None:
        """Go forward one step that was undone."""
        self._move_to(self.position + 1)

    def return_to(self, key: str) -> bool:
        """Bring a step back, as a change that can itself be undone. Gives whether it was found."""
        if key == self.key:
            return True
        for step in self.steps:
            if step.key == key and (document := self._unpacked(step)):
                # Steps that were undone stay, as an address or a list may lead to them too.
                self._change_to(document, len(self.steps))
                return True
        return False

    def open(self, scenario: Scenario, went_back: bool = False) -> None:
        """Take up the scenario of a link, a file or an example, unless it is on screen."""
        old = self.document
        if _is_same_scenario(old.scenario, scenario):
            return
        # Back leaves the other pages' controls, unless they could show something of private data.
        stays = went_back and not old.scenario.own_data
        self.push(Document(scenario, old.with_scenario(scenario).controls if stays else {}))

    def choose_example(self, name: str) -> None:
        """Start from an example, which then stays on every page."""
        self.opening = DEFAULT_EXAMPLE
        self.push(Document(example_scenario(name)))

    def suit_page(self, page: str) -> None:
        """Show the page's own opening example, as long as nothing has been chosen or changed."""
        wanted = OPENING_EXAMPLES.get(page, DEFAULT_EXAMPLE)
        if wanted != self.opening and _is_same_scenario(
            self.document.scenario, example_scenario(self.opening)
        ):
            self.document = replace(self.document, scenario=example_scenario(wanted))
            self.opening = wanted

    def milestones(self) -> list[HistoryStep]:
        """The last step under each title but the present one, the latest first."""
        latest: dict[str, HistoryStep] = {}
        for step in reversed(self.steps):
            latest.setdefault(step.title, step)
        latest.pop(self.document.title, None)
        return [step for step in latest.values() if step.key != self.key]

    def write_to(self, store: Store) -> None:
        """Give the browser as much as it has room for, starting from the step on screen."""
        self._save()
        texts, room = {}, ROOM_IN_BROWSER
        for step in [*self.steps[self.position :: -1], *self.steps[self.position + 1 :]]:
            wanted = {_stored_as("step", step.key): step.text}
            for key in step.attached:
                wanted[_stored_as("attachment", key)] = self.attachments.texts.get(key, "")
            for name, text in wanted.items():
                if name not in texts and len(text) <= room:
                    texts[name] = text
                    room -= len(text)
        index = _Index([step.key for step in self.steps], self.position, self.opening)
        store.put_only(PREFIX, texts | {INDEX: json.dumps(msgspec.to_builtins(index))})

    @classmethod
    def read_from(cls, texts: dict[str, str]) -> "History | None":
        """The history among a browser's texts, without any steps that are lost or damaged."""
        try:
            index = from_text(texts.get(INDEX, ""), _Index)
            history = cls(opening=index.opening)
        except ValueError:
            return None
        steps, position = list[HistoryStep](), 0
        for place, key in enumerate(index.steps[:MOST_STEPS]):
            with suppress(ValueError):
                text = texts.get(_stored_as("step", key), "")
                record = from_text(text, Record)
                if place <= index.position:
                    position = len(steps)
                steps.append(HistoryStep(key, record.title, text, record.attached))
                for name in record.attached:
                    history.attachments.texts[name] = texts.get(_stored_as("attachment", name), "")
        history.attachments.texts = {k: t for k, t in history.attachments.texts.items() if t}
        if not steps or (document := history._unpacked(steps[position])) is None:
            return None
        history.document, history.steps, history.position = document, steps, position
        history._trim()
        return history

    def _packed(self, key: str) -> HistoryStep:
        record = Record.of(self.document, self.attachments)
        return HistoryStep(key, record.title, to_text(record), record.attached)

    def _unpacked(self, step: HistoryStep) -> Document | None:
        with suppress(ValueError):
            return from_text(step.text, Record).document(self.attachments)
        return None

    def _save(self) -> None:
        """Pack the document on screen again, as its controls change in place."""
        self.steps[self.position] = self._packed(self.key)

    def _change_to(self, document: Document, kept: int, key: str = "") -> None:
        """Show the document. If it is a change, it becomes a step after the `kept` ones."""
        old = self.document
        self._save()
        self.document = document.arranged_as(old)
        if key or not _is_same(old, document):
            self.steps = [*self.steps[:kept], self._packed(key or secrets.token_hex(8))]
            self.position = kept
            self._trim()

    def _move_to(self, position: int) -> None:
        if position not in range(len(self.steps)):
            return
        document = self._unpacked(self.steps[position])
        if document is None:
            del self.steps[position]
            self.position = min(self.position, position)
            raise ValueError("That step was damaged in the browser's storage, so it is left out.")
        self._save()
        self.document, self.position = document.arranged_as(self.document), position

    def _trim(self) -> None:
        """Drop the oldest steps that are past the limits, and the attachments that none needs."""
        needed, size = set(self.steps[self.position].attached), 0
        for place, step in reversed(list(enumerate(self.steps))):
            new = set(step.attached) - needed
            size += len(step.text) + sum(len(self.attachments.texts.get(key, "")) for key in new)
            if place < self.position and (
                size > MOST_BYTES or len(self.steps) - place > MOST_STEPS
            ):
                self.steps, self.position = self.steps[place + 1 :], self.position - place - 1
                break
            needed |= new
        self.attachments.texts = {k: t for k, t in self.attachments.texts.items() if k in needed}


def _stored_as(kind: str, key: str) -> str:
    return f"{PREFIX}{kind}:{key}{TAB_ONLY}"


def _is_same(first: Document, second: Document) -> bool:
    same_entries = (first.table, first.pending) == (second.table, second.pending)
    return same_entries and _is_same_scenario(first.scenario, second.scenario)


def _is_same_scenario(first: Scenario, second: Scenario) -> bool:
    one, other = first.spec, second.spec
    if one["data"] is other["data"]:
        # Data can be large, so they are written out only if they may differ.
        del one["data"], other["data"]
    return json.loads(links.as_json(one)) == json.loads(links.as_json(other))

"""Reading what bayesviz 0.2 left in a browser: answers, and work with all that it had put aside."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from msgspec import Struct

from bayesviz.scenario import format, links
from bayesviz.scenario.reading import Spec
from bayesviz.work import edits, workbook
from bayesviz.work.document import Controls, Document
from bayesviz.work.history import History
from bayesviz.work.records import Attachments, EntryRecord, from_text, stored_scenario

# A damaged text can lack any field, or hold anything in it.
_DAMAGE = (ValueError, KeyError, TypeError)
_FLAT = {"name": "Flat", "look": 0, "prior": {"kind": "reference", "name": "flat"}}


class _Study(Struct):
    scenario: Spec
    data: str
    controls: Controls
    # By source: the text or file behind its data, and the data that it had when it was left.
    brought: dict[str, EntryRecord]
    data_aside: dict[str, str]
    # Priors as they were before their kind was changed, under keys such as "prior:0:conjugate".
    kinds_aside: dict[str, Spec]
    suggested: dict[str, str]
    guessed: bool
    # The study whose posteriors are this one's priors.
    first: _Study | None


class _Work(Struct):
    study: _Study
    shelf: list[_Study]
    # The studies that addresses in the tab's history stand for.
    views: dict[str, list[str]]
    opening: str


def answers(text: str) -> dict[str, str]:
    """The stored answers, as the workbook's texts."""
    with suppress(ValueError):
        return {
            workbook.PREFIX + key.removeprefix("1:"): json.dumps(entry)
            for key, entry in from_text(text, dict[str, Any]).items()
        }
    return {}


def history(text: str, parcels: dict[str, str]) -> History | None:
    """The stored work as a history: whatever was put aside is a step that Undo leads to."""
    attachments = Attachments(parcels)
    try:
        work = from_text(text, _Work)
        result = History(opening=work.opening)
    except ValueError:
        return None
    for key in work.views:
        with suppress(*_DAMAGE):
            view = from_text((attachments.get(key) or b"").decode(), _Study)
            result.push(_document(view, attachments), key)
    for study in *work.shelf, work.study:
        for document in _documents(study, attachments):
            result.push(document)
    return result


def _document(study: _Study, attachments: Attachments) -> Document:
    scenario = stored_scenario(study.scenario, attachments.get(study.data))
    source = scenario.data_spec["source"]
    # Version 1 marked only uploads as private. Any text that it kept was a person's own too.
    if study.brought or study.first:
        scenario = replace(scenario, own_data=scenario.own_data or "typed")
    table = study.brought[source].entry(attachments) if source in study.brought else None
    return Document(
        scenario, study.controls, table, suggested=study.suggested, model_guessed=study.guessed
    )


def _documents(study: _Study, attachments: Attachments) -> Iterator[Document]:
    """A document for each thing that was put aside in the study, and then the study itself."""
    if study.first:
        yield from _documents(study.first, attachments)
    try:
        document = _document(study, attachments)
    except ValueError:
        return
    for record in study.brought.values():
        if (entry := record.entry(attachments)) and entry != document.table:
            yield edits.with_entry(document, entry)
    for source, key in study.data_aside.items():
        # The source that is in use has newer data than those it had put aside.
        if source != document.scenario.data_spec["source"]:
            with suppress(*_DAMAGE):
                yield _with_data(document, json.loads(attachments.get(key) or b""))
    for key, spec in study.kinds_aside.items():
        with suppress(*_DAMAGE):
            yield _with_prior(document, int(key.split(":")[1]), spec)
    yield document


def _with_data(document: Document, aside: Spec) -> Document:
    spec: Spec = document.scenario.spec | {"group": aside.get("group")}
    if aside["names"]:
        spec["model"] = spec["model"] | {"constants": {"names": aside["names"]}}
    spec.pop("data")
    if aside["names"] and len(aside["names"]) != len(document.scenario.model.kind.names):
        # The priors are for another number of categories.
        spec |= {"priors": [_FLAT], "focus": 0, "parameter": 0}
    return Document(stored_scenario(spec, links.as_json(aside["data"])), document.controls)


def _with_prior(document: Document, look: int, spec: Spec) -> Document:
    format.check(spec, format.PriorJson)
    looks = [prior.look for prior in document.scenario.priors]
    scenario = replace(document.scenario, focus=looks.index(look)).with_prior(prior=spec)
    return replace(document, scenario=scenario)

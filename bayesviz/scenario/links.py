"""Links and scenario files. Both hold the JSON document of docs/reference/links.md."""

import base64
import json
import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import cache
from typing import Any

import numpy as np

from bayesviz.scenario import format
from bayesviz.scenario.reading import Spec
from bayesviz.scenario.scenario import Scenario
from bayesviz.stats.models import Model

# Each version only adds optional fields, so a document of an earlier one is read as it is.
VERSION = 3
LONGEST_LINK = 6000
LONGEST_LINKED_DATA = 3000
MOST_LINKED_ROWS = 10_000
LARGEST_UNPACKED_LINK = 200_000
LARGEST_FILE = 20_000_000
LONGEST_CONTROLS = 20_000
# What the address holds when even the priors don't fit in it.
TOO_LARGE = "too-large"
WITHHELD: Spec = {"source": "withheld"}


@dataclass(frozen=True)
class Saved:
    scenario: Scenario
    page: str
    controls: dict[str, Any]
    # The controls of the other pages, which only a file holds.
    other_pages: dict[str, dict[str, Any]] = field(default_factory=dict)


class Consent(Enum):
    """How much of a scenario that was made from an upload may go into a link."""

    NOTHING = "nothing"
    SETTINGS = "settings"
    EVERYTHING = "everything"


def _listed(value: Any) -> Any:
    whole = value.dtype == float and np.all((value == np.round(value)) & (abs(value) < 2**53))
    return (value.astype(np.int64) if whole else value).tolist()


def as_json(document: Any) -> bytes:
    text = json.dumps(document, separators=(",", ":"), ensure_ascii=False, default=_listed)
    # Python's word for an open bound isn't JSON, but a number too large to hold is.
    return re.sub(r'("(?:[^"\\]|\\.)*+")|Infinity', lambda m: m[1] or "1e999", text).encode()


def _pack(document: Any, longest: int) -> str | None:
    """The document as a link holds it, or None if it is too large packed or unpacked."""
    text = as_json(document)
    if len(text) >= LARGEST_UNPACKED_LINK:
        return None
    code = base64.urlsafe_b64encode(zlib.compress(text)).decode().rstrip("=")
    return code if len(code) <= longest else None


def _document(saved: Saved) -> Spec:
    return {
        "version": VERSION,
        **saved.scenario.spec,
        "page": saved.page,
        "controls": saved.controls,
    }


def fits_in_link(data: Spec) -> bool:
    rows = data.get("values", ())
    return len(rows) <= MOST_LINKED_ROWS and (
        (len(rows) < 20 and "groups" not in data) or bool(_pack(data, LONGEST_LINKED_DATA))
    )


def _without_own_data(saved: Saved) -> Spec:
    """A document that names the page and the model, and holds nothing else of the scenario."""
    bare = _bare_spec(type(saved.scenario.model))
    controls = {key: saved.controls[key] for key in saved.controls.keys() & {"presenting"}}
    return {"version": VERSION, **bare, "page": saved.page, "controls": controls}


@cache
def _bare_spec(family: type[Model]) -> Spec:
    return Scenario.for_own_data(family.starter(), WITHHELD).spec


def linked(saved: Saved, consent: Consent = Consent.NOTHING) -> Spec:
    """The document of a link to share. It holds typed data, and an upload only with consent."""
    from_upload = saved.scenario.from_upload
    if from_upload and consent is Consent.NOTHING:
        return _without_own_data(saved)
    document = _document(saved)
    document.pop("private", None)
    data = document["data"]
    if data["source"] == "uploaded":
        document["data"] = data = data | {"shared": True}
    if (from_upload and consent is Consent.SETTINGS) or not fits_in_link(data):
        document["data"] = WITHHELD
    return document


def for_address(saved: Saved) -> Spec:
    """The document for the address bar: no data of a person's own, and nothing derived from any."""
    return _without_own_data(saved) if saved.scenario.own_data else linked(saved)


def packed(document: Spec) -> str:
    return _pack(document, LONGEST_LINK) or TOO_LARGE


def to_query(saved: Saved, consent: Consent = Consent.NOTHING) -> dict[str, str]:
    return {"s": packed(linked(saved, consent))}


def to_file(saved: Saved) -> bytes:
    others = {"other_pages": saved.other_pages} if saved.other_pages else {}
    return as_json(_document(saved) | others)


def from_query(query: Mapping[str, str]) -> Saved:
    if query["s"] == TOO_LARGE:
        raise ValueError(
            "Its scenario was too large for an address. Open its scenario file instead."
        )
    return from_file(unpacked(query["s"]))


def unpacked(code: str) -> bytes:
    if len(code) > LONGEST_LINK:
        raise ValueError(f"It is longer than the limit of {LONGEST_LINK:,} characters.")
    unpacker = zlib.decompressobj()
    try:
        raw = base64.b64decode(code + "=" * (-len(code) % 4), b"-_", validate=True)
        text = unpacker.decompress(raw, LARGEST_UNPACKED_LINK)
    except (ValueError, zlib.error):
        raise ValueError(
            "Some of its characters were changed or lost. Copy it again, whole."
        ) from None
    if unpacker.unconsumed_tail or len(text) == LARGEST_UNPACKED_LINK:
        raise ValueError("It unpacks to more than a link may hold.")
    if not unpacker.eof:
        raise ValueError("Its end is cut off. Copy it again, whole.")
    return text


def _shallow(value: Any, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return True
    entries = value.values() if isinstance(value, dict) else value
    return depth > 0 and all(_shallow(entry, depth - 1) for entry in entries)


def check_controls(controls: dict[str, Any]) -> None:
    if len(as_json(controls)) > LONGEST_CONTROLS or not _shallow(controls, 4):
        raise ValueError("Its controls are too long, or too deeply nested.")


def from_file(raw: bytes) -> Saved:
    if len(raw) > LARGEST_FILE:
        raise ValueError(f"It is larger than the limit of {LARGEST_FILE // 10**6} MB.")
    try:
        document = json.loads(raw)
        as_json(document)
    except json.JSONDecodeError as error:
        raise ValueError(
            f"It isn't a bayesviz scenario: it can't be read as JSON, at line {error.lineno}."
        ) from None
    except (ValueError, RecursionError):
        raise ValueError("It isn't a bayesviz scenario: it can't be read as JSON.") from None
    format.check(document if isinstance(document, dict) else {}, format.Versioned)
    version = document["version"]
    if not 1 <= version <= VERSION:
        raise ValueError(
            f"It has format version {version}, and this bayesviz reads versions 1 to {VERSION}."
        )
    format.check(document, format.DocumentJson)
    others = document.get("other_pages", {})
    for controls in document["controls"], *others.values():
        check_controls(controls)
    return Saved(Scenario.from_spec(document), document["page"], document["controls"], others)

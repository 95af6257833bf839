"""Links and scenario files. Both hold the same JSON document; docs/links.md describes it."""

import base64
import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from bayesviz.scenario.reading import Spec, take
from bayesviz.scenario.scenario import Scenario

VERSION = 1
LONGEST_LINK = 6000
LONGEST_LINKED_DATA = 3000
LARGEST_UNPACKED_LINK = 200_000
LARGEST_FILE = 20_000_000
MOST_CONTROLS = 100
# What the address holds when even the priors don't fit in it.
TOO_LARGE = "too-large"


@dataclass(frozen=True)
class Saved:
    scenario: Scenario
    page: str
    controls: dict[str, Any]


def _json(document: Any) -> bytes:
    def plain(value: Any) -> Any:
        whole = np.all(value == np.round(value)) and np.all(abs(value) < 2**53)
        return (value.astype(np.int64) if whole else value).tolist()

    return json.dumps(document, separators=(",", ":"), ensure_ascii=False, default=plain).encode()


def _pack(document: Any) -> str:
    return base64.urlsafe_b64encode(zlib.compress(_json(document))).decode().rstrip("=")


def _document(saved: Saved) -> Spec:
    return {
        "version": VERSION,
        **saved.scenario.spec,
        "page": saved.page,
        "controls": saved.controls,
    }


def fits_in_link(data: Spec) -> bool:
    rows = data.get("values", ())
    return len(rows) <= 10_000 and (len(rows) < 20 or len(_pack(data)) <= LONGEST_LINKED_DATA)


def travels(data: Spec) -> bool:
    """Whether a link carries these data: uploads only on request, and nothing too large."""
    return (data["source"] != "uploaded" or data.get("shared", False)) and fits_in_link(data)


def to_query(saved: Saved) -> dict[str, str]:
    document = _document(saved)
    if not travels(document["data"]):
        document["data"] = {"source": "withheld", "rows": len(document["data"]["values"])}
    packed = _pack(document)
    return {"s": packed if len(packed) <= LONGEST_LINK else TOO_LARGE}


def to_file(saved: Saved) -> bytes:
    return _json(_document(saved))


def from_query(query: Mapping[str, str]) -> Saved:
    packed = query["s"]
    if packed == TOO_LARGE:
        raise ValueError(
            "Its scenario was too large for an address. Open its scenario file instead."
        )
    if len(packed) > LONGEST_LINK:
        raise ValueError(f"It is longer than the limit of {LONGEST_LINK:,} characters.")
    unpacker = zlib.decompressobj()
    try:
        raw = base64.b64decode(packed + "=" * (-len(packed) % 4), b"-_", validate=True)
        text = unpacker.decompress(raw, LARGEST_UNPACKED_LINK)
    except (ValueError, zlib.error):
        raise ValueError(
            "Some of its characters were changed or lost. Copy it again, whole."
        ) from None
    if unpacker.unconsumed_tail or len(text) == LARGEST_UNPACKED_LINK:
        raise ValueError("It unpacks to more than a link may hold.")
    if not unpacker.eof:
        raise ValueError("Its end is cut off. Copy it again, whole.")
    return from_file(text)


def from_file(raw: bytes) -> Saved:
    if len(raw) > LARGEST_FILE:
        raise ValueError(f"It is larger than the limit of {LARGEST_FILE // 10**6} MB.")
    try:
        document = json.loads(raw)
        _json(document)
    except (ValueError, RecursionError):
        raise ValueError("It isn't a bayesviz scenario: it can't be read as JSON.") from None
    version = take(document, "version", int)
    if version != VERSION:
        raise ValueError(
            f"It has format version {version}, and this bayesviz reads version {VERSION}."
        )
    controls = take(document, "controls", dict, MOST_CONTROLS)
    if len(_json(controls)) > 20_000:
        raise ValueError("Its controls are too long.")
    return Saved(Scenario.from_spec(document), take(document, "page", str, 40), controls)

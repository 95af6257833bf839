"""Links and a file in format 1. They are on people's slides: add to them, but never edit them."""

import base64
import json
import zlib
from pathlib import Path

FOLDER = Path(__file__).parent / "version_1"
LINKS = json.loads((FOLDER / "links.json").read_text(encoding="utf-8"))
FILE = (FOLDER / "scenario.json").read_bytes()


def pack(raw):
    """The encoding as docs/reference/links.md gives it, without the package's help."""
    return base64.urlsafe_b64encode(zlib.compress(raw)).decode().rstrip("=")


def unpack(link):
    def refuse(word):
        raise AssertionError(f"{word} isn't JSON")

    return json.loads(zlib.decompress(base64.urlsafe_b64decode(link + "==")), parse_constant=refuse)

"""Keeping a visitor's words from being read as Markdown."""

import re

_MARKUP = re.compile(r"[\\`*_\[\]<>#|~$&]|:(?=\S)|^[-+]|^\d+(?=[.)](?: |$))")
# Addresses, :codes: and arrows are found after escapes are read, so they are broken invisibly.
_FOUND_LATER = re.compile(r"(?i):(?=[a-z/+-]|\d\w\w)|@|www|-(?=-|\\>)|[<>~](?=[-=])")


def _escaped(found: re.Match[str]) -> str:
    """A number that would start a list is escaped at the stop after it."""
    return f"{found[0]}\\" if found[0].isdigit() else f"\\{found[0]}"


def plain(text: str) -> str:
    """Escape text so that Markdown shows it as typed, and makes no link, image or emoji of it."""
    escaped = _MARKUP.sub(_escaped, " ".join(text.split()))
    return _FOUND_LATER.sub("\\g<0>\u2060", escaped)

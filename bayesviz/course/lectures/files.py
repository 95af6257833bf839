"""A lecture as a file, as a link, and by name."""

import json
import os
import re
import tomllib
from pathlib import Path
from typing import Any

from bayesviz.caching import kept, pickled_size
from bayesviz.course.lectures.lecture import Lecture
from bayesviz.scenario import links
from bayesviz.scenario.reading import Spec
from bayesviz.stats.numerics import while_in_use

LARGEST_FILE = 1_000_000
# The variable that names a host's own folder of lectures.
FOLDER = "BAYESVIZ_LECTURES"
SHIPPED = Path(__file__).parent / "shipped"
_NAME = re.compile(r"[\w-]{1,60}", re.ASCII)
_ADVICE = "Put text with backslashes between single quotes."
_HEADING = "# A bayesviz lecture. Write mathematics between single quotes, which keep backslashes."
# Between double quotes TOML reads \b, \f, \n, \r and \t as escapes, also where they begin TeX's
# \beta, \frac, \neq, \rho and \theta. In a copy of the file, each such escape is marked.
_ESCAPE, _MARK = re.compile(r"\\\\|\\([bfnrt])"), "\ue000"
_NEVER_MEANT = re.compile(rf"{_MARK}(?:[bfr]|t(?:heta|imes|ext|au|ilde))")
# A formula's new line may well begin with a one-letter symbol, but not with a word.
_COMMAND = re.compile(rf"{_MARK}(?:t[a-zA-Z]|n[eiu]|n[a-zA-Z]{{2}})")
_FORMULA = re.compile(r"\$\$.+?\$\$|\$(?!\s)[^$]+(?<!\s)\$(?!\d)", re.DOTALL)


def from_file(raw: bytes) -> Lecture:
    if len(raw) > LARGEST_FILE:
        raise ValueError(f"It is larger than the limit of {LARGEST_FILE // 10**6} MB.")
    if raw.lstrip().startswith(b"{"):
        raise ValueError("It is JSON, like a scenario file, which opens from Share.")
    try:
        text = raw.decode(json.detect_encoding(raw))
        document = tomllib.loads(text)
        _check_values(tomllib.loads(_ESCAPE.sub(_marked, text)))
    except UnicodeError:
        raise ValueError("It isn't text in UTF-8. Save it again in that encoding.") from None
    except tomllib.TOMLDecodeError as error:
        hint = f" {_ADVICE}" if "\\" in str(error) else ""
        raise ValueError(f"It can't be read as TOML: {str(error)[:200]}.{hint}") from None
    except RecursionError:
        raise ValueError("It is too deeply nested.") from None
    return Lecture.from_document(document)


def _check_values(value: Any) -> None:
    if isinstance(value, dict | list):
        for entry in value.values() if isinstance(value, dict) else value:
            _check_values(entry)
    elif not isinstance(value, str | int | float):
        raise ValueError(f"{value} is read as a date or a time. Put it between quotes.")
    elif isinstance(value, str):
        found = [_COMMAND.search(value, *formula.span()) for formula in _FORMULA.finditer(value)]
        if lost := _NEVER_MEANT.search(value) or next(filter(None, found), None):
            around = value[max(lost.start() - 20, 0) : lost.end() + 10].replace(_MARK, "\\")
            raise ValueError(f"A backslash would be lost in “{around}”. {_ADVICE}")


def _marked(escape: re.Match[str]) -> str:
    return rf"\ue000{escape[1]}" if escape[1] else escape[0]


def _quoted(text: str) -> str:
    """Control characters are written by number, which can't be mistaken for TeX."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + re.sub("[\x00-\x1f\x7f]", lambda found: rf"\u{ord(found[0]):04x}", escaped) + '"'


def _string(text: str) -> str:
    literal = text.replace("\n", "").isprintable() and "'''" not in text
    if literal and ("\n" in text or ("\\" in text and "'" in text)):
        return f"'''\n{text}'''"
    if literal and "\\" in text:
        return f"'{text}'"
    return _quoted(text)


def _key(key: str) -> str:
    return key if _NAME.fullmatch(key) else _quoted(key)


def _value(value: Any) -> str:
    match value:
        case str():
            return _string(value)
        case dict():
            return f"{{ {', '.join(_pairs(value))} }}" if value else "{}"
        case [dict(), dict(), *_] if all("name" in entry for entry in value):
            return "[\n" + "".join(f"    {_value(entry)},\n" for entry in value) + "]"
        case list() | tuple():
            return f"[{', '.join(map(_value, value))}]"
        case float() if value.is_integer() and abs(value) < 1e15:
            return str(int(value))
    return str(value).lower()


def _pairs(table: Spec) -> list[str]:
    return [f"{_key(key)} = {_value(value)}" for key, value in table.items() if value is not None]


def to_file(lecture: Lecture) -> bytes:
    """Laid out to be read and compared: a section for each scenario, step and question."""
    document = lecture.document
    lines = [_HEADING, *_pairs({key: document[key] for key in ("version", "title")})]
    for name, scenario in document["scenarios"].items():
        lines += ["", f"[scenarios.{_key(name)}]", *_pairs(scenario)]
    for step in document["steps"]:
        lines += ["", "[[steps]]", *_pairs(step | {"question": None})]
        if "question" in step:
            lines += ["", "[steps.question]", *_pairs(step["question"])]
    return "\n".join([*lines, ""]).encode()


def to_code(lecture: Lecture) -> str | None:
    """What a link holds, or None if the lecture is too large for one."""
    code = links.packed(lecture.document)
    return None if code == links.TOO_LARGE else code


@while_in_use
def from_code(code: str) -> Lecture:
    text = links.unpacked(code)
    try:
        document = json.loads(text)
        links.as_json(document)
    except (ValueError, RecursionError):
        raise ValueError("It doesn't hold a lecture.") from None
    return Lecture.from_document(document)


def by_name() -> dict[str, Path]:
    """The lectures that this copy serves. A host's own take the place of shipped ones."""
    folders = [SHIPPED, Path(os.environ.get(FOLDER) or "lectures")]
    paths = (path for folder in folders for path in sorted(folder.glob("*.toml")))
    return {path.stem: path for path in paths if _NAME.fullmatch(path.stem) and path.is_file()}


def named(name: str) -> Lecture:
    paths = by_name()
    if name not in paths:
        raise ValueError(f"This copy of bayesviz has no lecture named “{name[:60]}”.")
    try:
        return _read(paths[name], paths[name].stat().st_mtime_ns)
    except OSError:
        raise ValueError("The server can't read its file.") from None


@kept(2, size=lambda _, lecture: pickled_size(lecture.document))
def _read(path: Path, _modified: int) -> Lecture:
    with path.open("rb") as file:
        return from_file(file.read(LARGEST_FILE + 1))

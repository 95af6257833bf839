"""A lecture's words, which may come from anyone: paragraphs, lists, emphasis and mathematics.

Nothing else is markup, so there is no way to write a link, an image or HTML.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html.entities import name2codepoint
from typing import Literal

from bayesviz.course.lectures import measures
from bayesviz.course.lectures.subject import LeftOutError
from bayesviz.scenario.links import Saved
from bayesviz.text.escaping import plain

# As in Pandoc, "$5 and $10" is money.
_MATH = r"\$(?P<math>(?!\s)(?:\\.|[^\\$])+?)(?<!\s)\$(?!\d)"
_TOKEN = re.compile(rf"\\(?P<literal>[$*])|{_MATH}|(?P<stars>\*{{1,3}})")
_DISPLAYED = re.compile(r"(?<!\\)\$\$(.+?)\$\$", re.DOTALL)
_ITEM = re.compile(r"^[ \t]*(?:[-*]|(\d{1,2})\.)[ \t]+", re.MULTILINE)
_FIGURE = re.compile(r"\{\{([^{}]{1,80})\}\}")
_WORDY = re.compile(r"\s*[A-Za-z]{4}")
_COMMAND = re.compile(r"\\([A-Za-z]+|%)")
_SIGNS = {name: chr(code) for name, code in name2codepoint.items() if 0x391 <= code <= 0x3C9}
_SIGNS["%"] = "%"
MOST_FIGURES = 8
# Keeps one piece of Markdown from joining the next, and has no width.
_APART = "\u2060"


@dataclass(frozen=True)
class Span:
    text: str
    math: bool = False
    bold: bool = False
    italic: bool = False


@dataclass(frozen=True)
class Block:
    # A formula has one span.
    kind: Literal["paragraph", "bullet", "numbered", "formula"]
    spans: tuple[Span, ...]


def with_figures(text: str, view: Saved) -> str:
    """With each {{measure}} worked out for this view."""
    worked: dict[str, str] = {}

    def figure(found: re.Match[str]) -> str:
        name = found[1]
        if name not in worked and len(worked) < MOST_FIGURES and measures.parsed(name):
            try:
                worked[name] = measures.measure(name, view).text
            except LeftOutError:
                worked[name] = "(unavailable)"
            except ValueError:
                worked[name] = "undefined"
        return worked.get(name, found[0])

    return _FIGURE.sub(figure, text)


def figures(text: str) -> list[str]:
    """What looks like a {{measure}}. In TeX, two braces may hold a symbol."""
    return [name for name in _FIGURE.findall(text) if _WORDY.match(name) or measures.parsed(name)]


def _tex(typed: str) -> str:
    """A bare % would start a comment, and hide itself and the rest of the formula."""
    return re.sub(r"(\\.)|%", lambda found: found[1] or r"\%", " ".join(typed.split()))


def _spans(text: str) -> tuple[Span, ...]:
    text = " ".join(text.split())
    tokens, marks, opened = list(_TOKEN.finditer(text)), set(), dict[str, int]()
    # Stars are emphasis only in pairs that hug their words.
    for token in tokens:
        if stars := token["stars"]:
            before, after = text[: token.start()][-1:], text[token.end() :][:1]
            if stars in opened and before.strip():
                marks |= {opened.pop(stars), token.start()}
            elif after.strip() and not before.isalnum():
                opened[stars] = token.start()
    spans, at, bold, italic = [], 0, False, False
    for token in tokens:
        spans.append(Span(text[at : token.start()], False, bold, italic))
        if token.start() in marks:
            bold, italic = bold ^ (len(token[0]) > 1), italic ^ (len(token[0]) != 2)
        else:
            content = _tex(token["math"] or "") or token["literal"] or token[0]
            spans.append(Span(content, bool(token["math"]), bold, italic))
        at = token.end()
    return tuple(span for span in [*spans, Span(text[at:])] if span.text)


def blocks(text: str) -> Iterator[Block]:
    for place, piece in enumerate(_DISPLAYED.split(text)):
        if place % 2:
            yield Block("formula", (Span(_tex(piece), math=True),))
            continue
        for paragraph in re.split(r"\n\s*\n", piece):
            opening, *items = _ITEM.split(paragraph)
            if opening.strip():
                yield Block("paragraph", _spans(opening))
            for counted, item in zip(items[::2], items[1::2], strict=True):
                yield Block("numbered" if counted else "bullet", _spans(item))


def _inert(tex: str) -> str:
    """TeX ignores these spaces. They leave nothing that is Markdown, were it to be read as that."""
    tex = re.sub(r"\\?\$", r"\\text{\\textdollar}", tex).replace("`", "'")
    return re.sub(r"(?i)!(?=\[)|\](?=[(\[:])|[<:@]|www", r"\g<0> ", tex) + "{}"


def _marked(span: Span) -> str:
    words, stars = span.text.strip(), "*" * (2 * span.bold + span.italic)
    if span.math:
        return f"${_inert(span.text)}$"
    if not words:
        return " "
    if stars:
        # Stars beside punctuation would be read as stars.
        opening, closing = (_APART * (not edge.isalnum()) for edge in (words[0], words[-1]))
        inner = f"{stars}{opening}{plain(words)}{closing}{stars}"
    else:
        inner = plain(words)
    return " " * span.text.startswith(" ") + inner + " " * span.text.endswith(" ")


def _joined(spans: tuple[Span, ...]) -> str:
    written = ""
    for piece in map(_marked, spans):
        written += _APART * bool(written[-1:].strip() and piece[0] in "$*") + piece
    return written


def line(text: str) -> str:
    """As `markdown`, for a title or a label."""
    return _joined(_spans(text))


def bare(text: str) -> str:
    """For where no markup can be shown. Mathematics stays as typed, but for its Greek letters."""
    lines = ("".join(span.text for span in block.spans) for block in blocks(text))
    return _COMMAND.sub(lambda found: _SIGNS.get(found[1], found[0]), "\n".join(lines))


def markdown(text: str) -> str:
    """Markdown that shows this text, and can do nothing else."""
    written = []
    for block in blocks(text):
        if block.kind == "formula":
            written.append(f"$$\n{{}}{_inert(block.spans[0].text)}\n$$")
        else:
            start = {"paragraph": "", "bullet": "- ", "numbered": "1. "}[block.kind]
            written.append(start + _joined(block.spans))
    return "\n\n".join(written)

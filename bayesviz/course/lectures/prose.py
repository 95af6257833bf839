"""A lecture's words, which may come from anyone.

They can have paragraphs, lists, emphasis, mathematics, code and links to web pages. Nothing else is
markup, so there is no way to write an image or HTML, or to make a request without a click.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html.entities import name2codepoint
from typing import Literal
from urllib.parse import quote, urlsplit

from bayesviz.course.lectures import measures
from bayesviz.course.lectures.subject import LeftOutError
from bayesviz.scenario.links import Saved
from bayesviz.text.escaping import plain

# As in Pandoc, "$5 and $10" is money.
_MATH = r"\$(?P<math>(?!\s)(?:\\.|[^\\$`])+?)(?<!\s)\$(?!\d)"
# A host in plain letters, with no user's name before it, and a path whose brackets are paired.
_ADDRESS = r"https?://[A-Za-z0-9.-]+(?::\d+)?(?:[/?#](?:[^\s()]|\([^\s()]*\))*)?"
_LINK = rf"\[(?P<words>[^\[\]]+)\]\((?P<address>{_ADDRESS})\)"
_BARE_LINK = rf"(?P<bare>{_ADDRESS})(?<![.,;:!?*])(?![\w@-]|[.:]\w)"
_TOKEN = re.compile(
    rf"\\(?P<literal>[$*`\[])|`(?P<code>[^`]+)`|{_LINK}|{_BARE_LINK}|{_MATH}|(?P<stars>\*{{1,3}})"
)
_FENCED = re.compile(r"^```(\w*)[ \t]*\n(.*?)\n```[ \t]*$", re.DOTALL | re.MULTILINE)
# Streamlit draws some other languages, such as Mermaid, and a drawing can hold an image.
_LANGUAGES = ("python", "r")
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
    code: bool = False
    # The web page that it links to.
    address: str = ""


@dataclass(frozen=True)
class Block:
    # A formula has one span, and so has a block of code.
    kind: Literal["paragraph", "bullet", "numbered", "formula", "code"]
    spans: tuple[Span, ...]
    language: str = ""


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


def _spans_of_token(token: re.Match[str], bold: bool, italic: bool) -> list[Span]:
    if token["math"]:
        return [Span(_tex(token["math"]), True, bold, italic)]
    if token["code"]:
        return [Span(token["code"], code=True)]
    if token["bare"]:
        return [Span(token["bare"], address=token["bare"])]
    if address := token["address"]:
        # The reader sees where a link leads, whatever its words say.
        words, host = bare(token["words"]), urlsplit(address).hostname
        return [Span(words, False, bold, italic, address=address), Span(f" ({host})")]
    return [Span(token["literal"] or token[0], False, bold, italic)]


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
            spans += _spans_of_token(token, bold, italic)
        at = token.end()
    return tuple(span for span in [*spans, Span(text[at:])] if span.text)


def blocks(text: str) -> Iterator[Block]:
    """The text's paragraphs, list items, displayed formulas and blocks of code, in order."""
    at = 0
    for fenced in _FENCED.finditer(text):
        yield from _worded_blocks(text[at : fenced.start()])
        language = fenced[1].lower() if fenced[1].lower() in _LANGUAGES else "text"
        yield Block("code", (Span(fenced[2], code=True),), language)
        at = fenced.end()
    yield from _worded_blocks(text[at:])


def _worded_blocks(text: str) -> Iterator[Block]:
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


def _emphasised(span: Span) -> str:
    words = span.text.strip()
    if not (span.bold or span.italic):
        return plain(words)
    stars = ("**" if span.bold else "") + ("*" if span.italic else "")
    # Stars beside punctuation would be read as stars.
    opening, closing = ("" if edge.isalnum() else _APART for edge in (words[0], words[-1]))
    return f"{stars}{opening}{plain(words)}{closing}{stars}"


def _marked(span: Span, links: bool) -> str:
    if span.math:
        return f"${_inert(span.text)}$"
    if not span.text.strip():
        return " "
    if span.code:
        return f"`{span.text}`"
    written = _emphasised(span)
    if span.address and links:
        written = f"[{written}]({quote(span.address, safe='/:?#&=%+,;@')})"
    before = " " if span.text.startswith(" ") else ""
    after = " " if span.text.endswith(" ") else ""
    return before + written + after


def _joined(spans: tuple[Span, ...], links: bool) -> str:
    written = ""
    for span in spans:
        piece = _marked(span, links)
        # Also so that a "!" before a link makes no image of it.
        if written[-1:].strip() and piece[0] in "$*`[":
            written += _APART
        written += piece
    return written


def line(text: str) -> str:
    """As `markdown`, for a title or a label. A click there has another use, so it has no links."""
    return _joined(_spans(text), links=False)


def _bare_span(span: Span) -> str:
    if span.code:
        return span.text
    return _COMMAND.sub(lambda found: _SIGNS.get(found[1], found[0]), span.text)


def bare(text: str) -> str:
    """For where no markup can be shown. Mathematics stays as typed, but for its Greek letters."""
    return "\n".join("".join(map(_bare_span, block.spans)) for block in blocks(text))


def markdown(text: str) -> str:
    """Markdown that shows this text, and can do nothing else."""
    written = []
    for block in blocks(text):
        if block.kind == "formula":
            written.append(f"$$\n{{}}{_inert(block.spans[0].text)}\n$$")
        elif block.kind == "code":
            # No line of the code can end a fence that has more backticks than it has.
            code = block.spans[0].text
            fence = "`" * (3 + code.count("`"))
            written.append(f"{fence}{block.language}\n{code}\n{fence}")
        else:
            start = {"paragraph": "", "bullet": "- ", "numbered": "1. "}[block.kind]
            written.append(start + _joined(block.spans, links=True))
    return "\n\n".join(written)

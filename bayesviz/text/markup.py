"""Markdown and TeX as HTML. They may come from anyone, so there are no images or tags."""

import re
from collections.abc import Callable
from contextlib import suppress
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.dollarmath import dollarmath_plugin

# A few macros of one's own can expand to gigabytes, and a reference is a link.
_REFUSED = re.compile(r"\\([egx]?def|let|\w*command|Declare\w+|label|(eq)?ref)(?![a-zA-Z])")
# Any sign may open a group, and the converter's recursion could overflow the machine's stack.
MOST_SIGNS = 300


def _mathml(tex: str, options: dict[str, Any]) -> str:
    """TeX that can't be converted is shown as it was typed."""
    if not _REFUSED.search(tex) and len(re.findall(r"[^a-zA-Z0-9 .]", tex)) <= MOST_SIGNS:
        converter = LatexToMathML(
            macros={"allowbreak": "", "nobreak": ""}, allow_unreliable_rendering=True
        )
        with suppress(LatexError):
            return converter.convert_with_local_state(tex, displaystyle=options["display_mode"])
    return f"<code>{escape(tex)}</code>"


class _WebLinksOnly(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.startswith(("https://", "http://"))


def reader(mathematics: Callable[[str, dict[str, Any]], str]) -> MarkdownIt:
    """A converter from Markdown to HTML that writes TeX with this function."""
    return (
        _WebLinksOnly("zero")
        .enable(["escape", "emphasis", "list", "table", "newline", "backticks", "fence", "link"])
        .use(dollarmath_plugin, allow_labels=False, renderer=mathematics)
    )


_MARKDOWN = reader(_mathml)


def paragraphs(markdown: str) -> str:
    """As HTML, with mathematics as MathML."""
    return _MARKDOWN.render(markdown)


def line(markdown: str) -> str:
    """As `paragraphs`, for a title or a label."""
    return _MARKDOWN.renderInline(markdown)

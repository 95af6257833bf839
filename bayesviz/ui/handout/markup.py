"""Markdown and TeX as HTML. They may come from anyone, so only what is listed here gets through."""

import re
from html import escape, unescape
from typing import Any
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

_TAGS = re.compile(
    "math|m[ino]|m(row|text|space|frac|sqrt|root|style|padded|phantom|enclose|table|tr|td)"
    "|m(sub|sup|subsup|under|over|underover)"
)
_ATTRIBUTES = re.compile(
    "display(style)?|accent(under)?|fence|form|largeop|linethickness|[lr]space|m(in|ax)size|width"
    "|math(variant|color)|movablelimits|scriptlevel|separator|stretchy|columnalign|notation"
)
# A few macros of one's own can expand to gigabytes.
_DEFINITION = re.compile(r"\\(def|(re)?new(command|environment)|DeclareMathOperator)(?![a-zA-Z])")


def _written(node: Element) -> str:
    tag = node.tag if _TAGS.fullmatch(node.tag) else "mrow"
    attributes = "".join(
        f' {name}="{value}"'
        for name, value in node.items()
        if _ATTRIBUTES.fullmatch(name) and re.fullmatch(r"[\w .#%+-]*", value)
    )
    inside = escape(unescape(node.text or "")) + "".join(map(_written, node))
    return f"<{tag}{attributes}>{inside}</{tag}>"


def _mathml(tex: str, options: dict[str, Any]) -> str:
    """TeX that can't be read is shown as it was typed."""
    display, source = (
        "block" if options["display_mode"] else "inline",
        f"<code>{escape(tex)}</code>",
    )
    if _DEFINITION.search(tex):
        return source
    known = tex.replace(r"\nobreak", "").replace(r"\textdollar", "$")
    try:
        return _written(convert_to_element(known, display=display))
    except Exception:  # The library's errors have no common base.
        return source


_MARKDOWN = (
    MarkdownIt("zero")
    .enable(["escape", "emphasis", "list", "table", "newline"])
    .use(dollarmath_plugin, allow_labels=False, renderer=_mathml)
)


def paragraphs(markdown: str) -> str:
    return _MARKDOWN.render(markdown)


def line(markdown: str) -> str:
    return _MARKDOWN.renderInline(markdown)

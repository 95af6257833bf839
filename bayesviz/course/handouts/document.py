"""Sheets as one HTML file, with the dashboard's own scripts and styles inside it."""

import gzip
import re
from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from html import escape

from bayesviz.course.handouts.sheets import Sheet
from bayesviz.lesson.static_files import FILES, static_file

_IMPORT = re.compile(r'^import (?:(?:\* as )?(.+) from )?"(?:\.\.?/)+(.+\.js)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async )?(?:const|class|function\*?) (\w+))", re.MULTILINE)
_STYLES = "style.css", "components.css", "handout/handout.css"
_LICENCES = "vendor/LICENSE-vega", "vendor/LICENSE-vega-lite"


@cache
def _script() -> str:
    """A file can't import from itself, so each module becomes a function that gives its exports.

    One in `static/handout` stands in for the dashboard's of the same name.
    """
    modules: dict[str, str] = {}

    def imported(found: re.Match[str]) -> str:
        add(found[2])
        return f'const {found[1]} = modules["{found[2]}"];' if found[1] else ""

    def add(name: str) -> None:
        if name not in modules:
            own = f"handout/{name}" in FILES
            code = _IMPORT.sub(imported, static_file(f"handout/{name}" if own else name))
            exports = ", ".join(_EXPORT.findall(code))
            body = f"{_EXPORT.sub('', code)}\nreturn {{ {exports} }};"
            modules[name] = f'modules["{name}"] = await (async () => {{\n{body}\n}})();'

    add("sheets.js")
    return "\n".join(["const modules = {};", *modules.values()])


def _allowed(script: bytes) -> str:
    return f"'sha256-{b64encode(sha256(script).digest()).decode()}'"


@cache
def _frame() -> tuple[str, str]:
    """What every handout's head and foot hold. Its policy admits two scripts, and no request."""
    vega = FILES["vendor/vega.js.gz"]
    # Vega compiles a chart's expressions. They come from our designs, and hold nobody's words.
    scripts = f"{_allowed(_script().encode())} {_allowed(gzip.decompress(vega))} 'unsafe-eval'"
    policy = (
        f"default-src 'none'; script-src {scripts}; style-src 'unsafe-inline'; "
        "base-uri 'none'; form-action 'none'"
    )
    head = (
        f'<meta charset="utf-8">\n<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<style>\n{''.join(map(static_file, _STYLES))}</style>"
    )
    foot = (
        f"<!-- Vega and Vega-Lite:\n{''.join(map(static_file, _LICENCES))}-->\n"
        f'<script type="text/plain" id="vega">{b64encode(vega).decode()}</script>\n'
        f'<script type="application/json" id="glossary">{static_file("glossary.json")}</script>\n'
        f'<script type="module">{_script()}</script>'
    )
    return head, foot


def _page(title: str, body: str) -> bytes:
    head, foot = _frame()
    return (
        f'<!doctype html>\n<html lang="en"><head>{head}\n<title>{escape(title)}</title></head>\n'
        f'<body class="stApp"><main><noscript><p class="bv-message">The charts need JavaScript. '
        f"Open this file in a web browser.</p></noscript>\n{body}</main>\n"
        "<footer>Made with bayesviz. Each frame was worked out beforehand, and none is "
        f"interpolated.</footer>\n{foot}</body></html>\n"
    ).encode(errors="replace")


def of_chart(title: str, sheet: Sheet) -> bytes:
    return _page(title, f'<section class="lone"><h1>{sheet.title}</h1>{sheet.body}</section>')


def of_lecture(title: str, sheets: Sequence[Sheet]) -> bytes:
    numbered = list(enumerate(sheets, 1))
    contents = "".join(f'<li><a href="#step-{i}">{sheet.title}</a></li>' for i, sheet in numbered)
    steps = "\n".join(
        f'<div class="step" id="only-{i}"><section id="step-{i}">'
        f"<h2><span>{i}</span> {sheet.title}</h2>{sheet.body}</section></div>"
        for i, sheet in numbered
    )
    header = (
        f"<header><h1>{escape(title)}</h1><nav><ol>{contents}</ol></nav>"
        '<p class="actions"><button type="button" id="reveal">Show every answer</button></p>'
        "</header>"
    )
    return _page(title, f"{header}\n{steps}")


def size(file: bytes) -> str:
    return f"{len(file) / 1e6:.1f} MB"

"""Makes a first visit light and quick. The `bayesviz` command puts this in front of Streamlit.

Scripts are compressed once and kept, fonts are replaced by smaller ones, and the page names the
scripts that it will need, so that a browser needn't find them one round trip at a time.
"""

import gzip
import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from pathlib import Path, PurePosixPath

import streamlit as st
from starlette.datastructures import Headers
from starlette.responses import HTMLResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from bayesviz.ui import hosting
from bayesviz.ui.components import FILES, FOLDER, static_file

STREAMLIT = Path(str(files("streamlit"))) / "static"
OURS = f"component/{FOLDER}/"
TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".json": "application/json",
    ".gz": "application/gzip",
}
# A script's address changes when its content does. A font's may not.
KEEP_SCRIPT = {"Cache-Control": "public, immutable, max-age=31536000", "Vary": "Accept-Encoding"}
KEEP_FONT = {"Cache-Control": "public, max-age=604800"}
_IMPORT = re.compile(r'(?:from|import) ?"\./([\w.-]+\.js)"')


@cache
def _scripts() -> frozenset[str]:
    """The address of every script and style sheet."""
    streamlits = [path.relative_to(STREAMLIT).as_posix() for path in STREAMLIT.glob("static/*/*")]
    addresses = streamlits + [OURS + name for name in FILES]
    return frozenset(address for address in addresses if PurePosixPath(address).suffix in TYPES)


def _content(address: str) -> bytes:
    if address.startswith(OURS):
        return FILES[address.removeprefix(OURS)]
    return (STREAMLIT / address).read_bytes()


@cache
def _compressed(address: str) -> bytes:
    return gzip.compress(_content(address))


def _with_imports(address: str, seen: set[str]) -> Iterator[str]:
    """A script and all that it imports, except those in `seen`."""
    if address not in seen:
        seen.add(address)
        yield address
        for name in _IMPORT.findall(_content(address).decode()):
            yield from _with_imports(str(PurePosixPath(address).with_name(name)), seen)


@cache
def _page(for_a_phone_in_a_room: bool) -> str:
    """Streamlit's page, with the scripts to fetch early and the notice for an old browser."""
    page = (STREAMLIT / "index.html").read_text(encoding="utf-8")
    seen = set(re.findall(r"static/js/[\w.-]+", page))
    # Streamlit's scripts for our components and for our style sheets.
    first = sorted(a for a in _scripts() if re.match(r"static/js/(BidiComponent|Html)\.", a))
    first += [f"{OURS}page.js", f"{OURS}phone.js" if for_a_phone_in_a_room else f"{OURS}main.js"]
    links = [
        f'<link rel="modulepreload" crossorigin fetchpriority="low" href="./{address}">'
        for script in first
        for address in _with_imports(script, seen)
    ]
    # The font goes last, so that the main script gets the connection that is already open.
    for font in re.findall(r'<link\s+rel="preload"[^>]*>', page):
        page = page.replace(font, "")
        links.append(font)
    # Streamlit asks for these two before it connects.
    for address in "_stcore/health", "_stcore/host-config":
        links.append(f'<link rel="preload" as="fetch" crossorigin href="./{address}">')
    if not for_a_phone_in_a_room:
        # This runs after Streamlit's script, so Vega is fetched and read while that connects.
        links.append(f'<script type="module" src="./{OURS}chart.js"></script>')
    notice = f"<script>{static_file('old_browser.js')}</script>"
    return page.replace("</head>", f"{''.join(links)}</head>").replace(
        "</body>", f"{notice}</body>"
    )


def _response(address: str, scope: Scope) -> Response | None:
    """Our answer to a request, or None to leave it to Streamlit."""
    is_a_page = re.fullmatch(r"[a-z]*", address)
    if is_a_page:
        joining = address == "room" and scope["query_string"].startswith(b"join=")
        return HTMLResponse(_page(joining), headers={"Cache-Control": "no-cache"})
    if font := re.fullmatch(r"static/media/([\w-]+)\..*", address):
        smaller = FILES.get(f"vendor/fonts/{font[1]}.woff2")
        return Response(smaller, headers=KEEP_FONT, media_type="font/woff2") if smaller else None
    if address not in _scripts():
        return None
    kind = TYPES[PurePosixPath(address).suffix]
    if address.endswith(".gz") or "gzip" not in Headers(scope=scope).get("Accept-Encoding", ""):
        return Response(_content(address), headers=KEEP_SCRIPT, media_type=kind)
    headers = KEEP_SCRIPT | {"Content-Encoding": "gzip"}
    return Response(_compressed(address), headers=headers, media_type=kind)


def lighten(app: ASGIApp) -> ASGIApp:
    """The same app, with its pages, scripts and fonts served from here."""
    # The first visitor needn't wait for this.
    hosting.import_everything()
    base = st.get_option("server.baseUrlPath").strip("/")
    root = f"/{base}/" if base else "/"

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        response = None
        if scope.get("method") == "GET" and scope["path"].startswith(root):
            response = _response(scope["path"].removeprefix(root), scope)
        await (response or app)(scope, receive, send)

    return serve

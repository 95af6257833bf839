"""What is served to browsers, and other people's work among it."""

import gzip
import re

import pytest
from starlette.responses import PlainTextResponse

from bayesviz.ui import downloads
from bayesviz.ui.components import FILES, static_file
from benchmarks.serving import ROOT


def answer(path, **headers):
    """The headers and body that the command's server gives."""
    sent = []

    async def send(message):
        sent.append(message)

    listed = [(name.replace("_", "-").encode(), text.encode()) for name, text in headers.items()]
    scope = {"type": "http", "method": "GET", "path": path, "query_string": b"", "headers": listed}
    with pytest.raises(StopIteration):
        downloads.lighten(PlainTextResponse("Streamlit's"))(scope, None, send).send(None)
    return dict(sent[0]["headers"]), sent[1]["body"]


def test_a_script_is_compressed_only_for_a_browser_that_asks():
    path = f"/{downloads.OURS}part.js"
    headers, body = answer(path, accept_encoding="gzip, br")
    assert (headers[b"content-encoding"], gzip.decompress(body)) == (b"gzip", FILES["part.js"])
    assert answer(path)[1] == FILES["part.js"]


@pytest.mark.parametrize(
    "path", ["/_stcore/health", "/media/a.csv", "/static/js/../../config.py", "/static/js/none.js"]
)
def test_other_requests_are_left_to_streamlit(path):
    assert answer(path, accept_encoding="gzip")[1] == b"Streamlit's"


def test_the_cut_down_font_has_every_icon():
    """If not, run static/vendor/fonts/make.py."""
    sources = [*downloads.STREAMLIT.glob("static/js/*.js"), *ROOT.glob("pages/*.py")]
    text = b"".join(path.read_bytes() for path in [*sources, *ROOT.glob("bayesviz/**/*.py")])
    used = set(re.findall(rb":material/(\w+):", text))
    assert len(used) > 50
    assert used <= set(FILES["vendor/fonts/icons.txt"].split())


@pytest.mark.parametrize("library", ["d3-array", "d3-scale", "delaunator", "topojson-client"])
def test_the_libraries_inside_vega_have_their_notices(library):
    heading = rf"==== .*\b{library}\b.* ====\s+(ISC License\s+)?Copyright"
    assert re.search(heading, static_file("vendor/LICENSE-vega"))

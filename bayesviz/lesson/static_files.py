"""The scripts and style sheets in `ui/static/`, which the dashboard and handouts both use."""

from pathlib import Path

STATIC = Path(__file__).parents[1] / "ui" / "static"
# Read once, so that files that change under a running server never meet its older Python.
FILES = {
    path.relative_to(STATIC).as_posix(): path.read_bytes()
    for path in sorted(STATIC.rglob("*"))
    if path.is_file()
}


def static_file(name: str) -> str:
    """The text of a file in `static/`."""
    return FILES[name].decode().replace("\r\n", "\n")

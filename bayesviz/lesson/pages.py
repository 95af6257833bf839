"""Makes each file in `pages/` importable from here, as in `bayesviz.lesson.pages.update`."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the app inside the package, and a checkout has it beside the package.
APP_FOLDER = _PACKAGE / "dashboard" if (_PACKAGE / "dashboard").exists() else _PACKAGE.parent

__path__ = [str(APP_FOLDER / "pages")]

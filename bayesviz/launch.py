"""The `bayesviz` command."""

import os
import sys
from pathlib import Path


def main() -> None:
    """Start the dashboard on localhost. Flags go on to `streamlit run`, and outrank that.

    `bayesviz handout` writes a file instead.
    """
    from streamlit.web import cli

    package = Path(__file__).parent
    # A wheel carries the app inside the package; a checkout has it beside the package.
    installed = package / "dashboard" / "app.py"
    app = installed if installed.exists() else package.parent / "app.py"
    if sys.argv[1:2] == ["handout"]:
        from bayesviz.ui.course.handouts import command

        command.main(str(app), sys.argv[2:])
        return
    os.environ.setdefault("STREAMLIT_SERVER_ADDRESS", "localhost")
    sys.argv = ["streamlit", "run", str(app), *sys.argv[1:]]
    cli.main(prog_name="streamlit")

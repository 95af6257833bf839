"""The `bayesviz` command."""

import os
import sys
from pathlib import Path


def main() -> None:
    """Start the dashboard on localhost. Flags go on to `streamlit run`, and outrank that."""
    from streamlit.web import cli

    package = Path(__file__).parent
    # A wheel carries the app inside the package; a checkout has it beside the package.
    installed = package / "dashboard" / "app.py"
    app = installed if installed.exists() else package.parent / "app.py"
    os.environ.setdefault("STREAMLIT_SERVER_ADDRESS", "localhost")
    sys.argv = ["streamlit", "run", str(app), *sys.argv[1:]]
    cli.main(prog_name="streamlit")

"""The package's only Streamlit."""

from bayesviz.ui.shell import run_dashboard, start_from_page

__all__ = ["run_dashboard", "start_from_page"]

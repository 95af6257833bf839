"""The dashboard: `streamlit run app.py`."""

from bayesviz.freshness import drop_stale_code

drop_stale_code()

from bayesviz.ui import run_dashboard  # noqa: E402

run_dashboard()

"""The dashboard: `streamlit run app.py`."""

from bayesviz.ui import run_dashboard

run_dashboard()

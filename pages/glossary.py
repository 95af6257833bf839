"""Every term that the pages explain, with its other names."""

import json
from html import escape

import streamlit as st

from bayesviz.lesson.static_files import static_file
from bayesviz.ui.page import hint


def show() -> None:
    """Draw the page."""
    st.title("Glossary", anchor=False)
    hint(
        "On the other pages, these terms are tinted blue where they first appear. "
        "Point at one, tap it, or reach it with the Tab key to see what it means."
    )
    entries = []
    for entry in json.loads(static_file("glossary.json")):
        meaning = escape(entry["meaning"])
        if names := entry.get("other_names"):
            meaning += f" <small>Also called: {escape('; '.join(names))}.</small>"
        entries.append(f"<div><dt>{escape(entry['term'])}</dt><dd>{meaning}</dd></div>")
    st.html(f'<dl class="bv-glossary">{"".join(entries)}</dl>')


if __name__ == "__main__":
    from bayesviz.ui import start_from_page

    start_from_page()

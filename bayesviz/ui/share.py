"""The Share dialog: a link, its QR code, and scenario files."""

from dataclasses import replace
from urllib.parse import urlencode

import segno
import streamlit as st

from bayesviz.scenario import links
from bayesviz.ui import address
from bayesviz.ui.menu import HOME, LESSONS
from bayesviz.ui.session import current
from bayesviz.ui.widgets import bound, complain

# The most that a QR code holds.
LONGEST_QR = 2900


def _link() -> str:
    """Show the link, if there can be one, and what it leaves out."""
    session = current()
    data = session.scenario.data_spec
    if data["source"] == "uploaded" and links.fits_in_link(data):

        def share_data(shared: bool) -> None:
            session.edit(lambda scenario: replace(scenario, data_spec={**data, "shared": shared}))
            address.write()

        bound(
            st.checkbox,
            "Put the uploaded values in the link",
            "share-data",
            data.get("shared", False),
            share_data,
            help="Anyone who has the link can then read them.",
        )
    query = links.to_query(address.saved())
    if query["s"] == links.TOO_LARGE:
        st.warning("This scenario is too large for a link. Save it as a file instead.")
        return ""
    if not links.fits_in_link(data):
        st.warning(
            "These data are too large for a link, so it leaves them out. The scenario file "
            "has them."
        )
    elif not links.travels(data):
        st.info("The link leaves out your uploaded data. Whoever opens it is asked for them.")
    page = (st.context.url or "").rstrip("/") + "/" * (session.page == HOME)
    link = f"{page}?{urlencode(query)}"
    st.code(link, language=None)
    if link.startswith(("http://localhost", "http://127.")):
        st.caption(
            "This address works on this computer only. Share from a hosted copy to reach a class."
        )
    return link


def _qr_code(link: str) -> None:
    if len(link) <= LONGEST_QR:
        code = segno.make(link, error="l", micro=False).svg_inline(
            light="white", omitsize=True, border=3
        )
        svg = code.replace(
            "<svg", '<svg xmlns="http://www.w3.org/2000/svg" width="900" height="900"', 1
        )
        st.image(svg, width=540, alt="QR code of the link")
    else:
        st.caption("This link is too long for a QR code.")


def open_file(key: str) -> None:
    upload = st.file_uploader("Open a scenario file", type="json", key=key)
    if upload is not None:
        try:
            opened = links.from_file(upload.getvalue())
            current().page = opened.page
            address.restore(opened)
        except ValueError as error:
            complain(f"This file can't be opened. {error}")
        else:
            st.switch_page(LESSONS[opened.page].file)


@st.dialog("Share this scenario", width="large")
def share_dialog() -> None:
    left, right = st.columns(2)
    with left:
        link = _link()
        saved = address.saved()
        st.download_button(
            "Save as a scenario file",
            lambda: links.to_file(saved),
            "scenario.json",
            "application/json",
            on_click="ignore",
            help="It holds everything, the data included.",
        )
        open_file("open-scenario")
    if link:
        with right:
            _qr_code(link)

"""The dialog that gives a lecture away: its link, the link's QR code, and its file."""

import re
from urllib.parse import urlencode

import streamlit as st
from msgspec.structs import replace

from bayesviz.course.lectures import Lecture, files, uploads
from bayesviz.ui import menu
from bayesviz.ui.course.lectures import opening
from bayesviz.ui.dialogs import handout, share

SHORT_LINK = (
    "For a short link with a QR code, save the lecture as a file and have your host put it in the "
    "server's folder of lectures."
)


def file_name(lecture: Lecture) -> str:
    """One that a host can serve as it is."""
    return re.sub(r"[^a-z0-9]+", "-", lecture.title.lower()).strip("-")[:50] or "lecture"


def _consented(lecture: Lecture) -> Lecture:
    if not lecture.private:
        return lecture
    if st.checkbox(
        "Include my uploaded data",
        key="lecture-consent",
        help="Anyone who has the link or the file can read what it holds.",
    ):
        return uploads.released(lecture)
    st.info("Your uploaded data are left out, so the steps that use them will show only words.")
    return uploads.withheld(lecture)


def _link(lecture: Lecture, name: str) -> str:
    if name and name not in (opening.DRAFT, opening.FILE):
        query = {opening.NAME: name}
    elif code := files.to_code(lecture.revised(replace(s, note="") for s in lecture.steps)):
        query = {opening.CODE: code}
        st.caption(
            "The link holds the lecture without your notes. After a change, share a new link."
        )
    else:
        st.warning(
            "This lecture is too large for a link. Share its file instead. For a short link, ask "
            "your host to put the file in the server's folder of lectures."
        )
        return ""
    link = f"{share.page_address(menu.HOME)}?{urlencode(query)}"
    share.show_link(link)
    return link


@st.dialog("Share this lecture", width="large")
def share_dialog(lecture: Lecture, name: str) -> None:
    """`name` is the one that this copy serves it by, if any."""
    left, right = st.columns(2)
    with left:
        lecture = _consented(lecture)
        link = _link(lecture, name)
        st.download_button(
            "Save as a lecture file",
            lambda: files.to_file(lecture),
            f"{file_name(lecture)}.toml",
            "application/toml",
            on_click="ignore",
            help="Plain text, to edit by hand or keep in git. It holds the speaker's notes.",
        )
        handout.lecture(lecture, file_name(lecture), name not in ("", opening.DRAFT, opening.FILE))
    if link:
        with right:
            share.qr_code(link, SHORT_LINK)

"""The Share dialog: a link, its QR code, and scenario files."""

from urllib.parse import urlencode, urlsplit

import segno
import streamlit as st

from bayesviz.scenario import links
from bayesviz.scenario.links import Consent
from bayesviz.ui.menu import HOME, LESSONS
from bayesviz.ui.state import address
from bayesviz.ui.state.session import current
from bayesviz.ui.widgets.inputs import complain

# This makes a QR code 85 squares wide. Projected 1.7 m wide, a square is then about two pixels of
# a phone's camera at 15 m.
LONGEST_QR = 640
CONSENTS = {
    Consent.NOTHING: "Only the page and the model",
    Consent.SETTINGS: "My priors, names and settings, which can show the data's scale and labels",
    Consent.EVERYTHING: "All of that, and the data too",
}


def page_address(page: str) -> str:
    """Where this copy serves a page."""
    # In a frame, Streamlit gives the address of the site around it, where it can read that.
    seen, here = urlsplit(st.context.url or ""), current().route
    tail = "" if here == HOME else f"/{here}"
    root = seen.path.rstrip("/")
    if st.context.is_embedded or not root.endswith(tail):
        root = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    else:
        root = root.removesuffix(tail)
    return f"{seen.scheme}://{seen.netloc}{root}/{'' if page == HOME else page}"


def _link() -> str:
    """Show the link, if there can be one, and what it leaves out."""
    saved, consent = address.saved(), Consent.NOTHING
    from_upload = saved.scenario.from_upload
    if from_upload:
        consent = st.radio(
            "This scenario was made from an uploaded file. What may the link hold?",
            list(CONSENTS),
            format_func=CONSENTS.__getitem__,
            key="share-consent",
            help="Anyone who has a link can read what it holds.",
        )
    document = links.linked(saved, consent)
    query = {"s": links.packed(document)}
    if query["s"] == links.TOO_LARGE:
        st.warning("This scenario is too large for a link. Save it as a file instead.")
        return ""
    if from_upload and consent is not Consent.EVERYTHING:
        st.info("The link leaves out your data. Whoever opens it is asked for them.")
    elif document["data"] is links.WITHHELD:
        st.warning(
            "These data are too large for a link, so it leaves them out. The scenario file "
            "has them."
        )
    elif saved.scenario.own_data:
        st.info("This link holds your data, and anyone who has it can read them.")
    link = f"{page_address(saved.page)}?{urlencode(query)}"
    show_link(link)
    return link


def show_link(link: str) -> None:
    st.code(link, language=None)
    if link.startswith(("http://localhost", "http://127.")):
        st.caption(
            "This address works on this computer only. Share from a hosted copy to reach a class."
        )


def qr_code(link: str, shorter_way: str = "") -> None:
    """Show the link's QR code if a hall could scan it, or else say how to hand the link out."""
    if len(link) <= LONGEST_QR:
        code = segno.make(link, error="l", micro=False).svg_inline(
            light="white", omitsize=True, border=3
        )
        svg = code.replace(
            "<svg", '<svg xmlns="http://www.w3.org/2000/svg" width="900" height="900"', 1
        )
        st.image(svg, width=540, alt="QR code of the link")
    else:
        st.info(
            "This link is too long for a QR code that scans from the back of a room. Post the link "
            f"on your course page or in the class's chat instead. {shorter_way}"
        )


def open_file(key: str) -> None:
    upload = st.file_uploader("Open a scenario file", type="json", key=key)
    if upload is not None:
        try:
            opened = links.from_file(upload.getvalue())
            current().page = opened.page
            address.open_privately(opened)
        except ValueError as error:
            complain(f"This file can't be opened. {error}")
        else:
            st.switch_page(LESSONS[opened.page].file)


@st.dialog("Share this scenario", width="large")
def share_dialog() -> None:
    left, right = st.columns(2)
    with left:
        link = _link()
        saved = address.whole()
        st.download_button(
            "Save as a scenario file",
            lambda: links.to_file(saved),
            "scenario.json",
            "application/json",
            on_click="ignore",
            help="It holds everything: the data, and the controls of every page.",
        )
        open_file("open-scenario")
    if link:
        with right:
            qr_code(link)

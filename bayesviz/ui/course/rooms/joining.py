"""How students find a room: its address, its code and its QR code."""

from html import escape
from ipaddress import ip_address
from urllib.parse import urlencode, urlsplit

import segno
import streamlit as st

from bayesviz.caching import kept
from bayesviz.course.rooms.names import spaced
from bayesviz.course.rooms.room import Room
from bayesviz.ui import menu
from bayesviz.ui.dialogs.share import page_address

CODE, TICKET = "join", "t"


def phones_can_reach(address: str) -> bool:
    host = urlsplit(address).hostname or "localhost"
    try:
        return not (ip_address(host).is_loopback or ip_address(host).is_unspecified)
    except ValueError:
        return not f".{host}".endswith(".localhost")


def warn_if_unreachable() -> None:
    if not phones_can_reach(page_address(menu.ROOM.id)):
        st.warning(
            "**Phones can't reach this address,** which means “this computer”. Use a hosted copy. "
            "Or start this one with `--server.address 0.0.0.0`, open the room at your computer's "
            "network address, such as `192.168.1.20:8501/room`, and put the phones on that network."
        )


@kept(0.5)
def _qr_code(link: str) -> str:
    return segno.make(link, error="l", micro=False).png_data_uri(scale=12, border=2)


def card(room: Room, size: str) -> None:
    """The address, code and QR code, none of which gives control. "small", "medium" or "large"."""
    address = page_address(menu.ROOM.id)
    link = f"{address}?{urlencode({CODE: room.code, TICKET: room.ticket})}"
    where = f"<span>{escape(address.partition('://')[2])}</span>"
    how = "Locked: nobody new can join" if room.locked else f"Scan, or go to {where}"
    st.html(
        f'<div class="bv-join bv-{size}"><a href="{escape(link)}">'
        f'<img src="{_qr_code(link)}" alt="QR code to join the room"></a>'
        f"<p>{how}<b>{spaced(room.code)}</b></p></div>",
        width="stretch" if size == "large" else "content",
    )

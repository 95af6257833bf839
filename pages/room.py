"""A class's priors on the projector, or one student's on their phone."""

import streamlit as st

from bayesviz.course.rooms.names import read_code
from bayesviz.ui.course.rooms import joining, opening, ownership, phone, projector
from bayesviz.ui.widgets.inputs import complain


def show() -> None:
    """Draw a student's page, the lecturer's, or the way in."""
    code, hold = "", None
    try:
        if joining.CODE in st.query_params:
            code = read_code(st.query_params[joining.CODE])
        else:
            hold = ownership.held()
    except ValueError as error:
        complain(str(error))

    if code:
        phone.show(code)
    elif hold:
        projector.show(hold)
    else:
        opening.show()


if __name__ == "__main__":
    from bayesviz.ui import start_from_page

    start_from_page()

"""A class's priors on the projector, or one student's on their phone."""

import streamlit as st

from bayesviz import ui
from bayesviz.course.rooms.names import read_code
from bayesviz.ui.course.rooms import joining, opening, ownership, phone, projector

ui.begin()

code, hold = "", None
try:
    if joining.CODE in st.query_params:
        code = read_code(st.query_params[joining.CODE])
    else:
        hold = ownership.held()
except ValueError as error:
    ui.complain(str(error))

if code:
    phone.show(code)
elif hold:
    projector.show(hold)
else:
    opening.show()

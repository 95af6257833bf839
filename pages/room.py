"""A class's priors on the projector, or one student's on their phone."""

import streamlit as st

from bayesviz import ui
from bayesviz.rooms.names import read_code
from bayesviz.ui.rooms import joining, keeping, opening, phone, projector

ui.begin()

code, hold = "", None
try:
    if joining.CODE in st.query_params:
        code = read_code(st.query_params[joining.CODE])
    else:
        hold = keeping.held()
except ValueError as error:
    ui.complain(str(error))

if code:
    phone.show(code)
elif hold:
    projector.show(hold)
else:
    opening.show()

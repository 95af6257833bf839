"""Putting a figure on the page."""

from dataclasses import replace

import pyarrow as pa
import streamlit as st

from bayesviz.charts import Figure, vega
from bayesviz.escaping import plain
from bayesviz.ui import presenter
from bayesviz.ui.session import current


def new_figure(title: str, height: int = 380) -> Figure:
    """A blank figure that keeps to the axes now on screen. The title, unique on its page and free
    of live numbers, names it for screen readers and exports."""
    session = current()
    previous = session.axes.get(f"{session.page}:{title}", (None, None))
    if session.drawing_main and not session.main_figure:
        session.main_figure = title
        if frozen := presenter.frozen_axes():
            return Figure(title, height, previous=frozen, frozen=True)
    return Figure(title, height, previous=previous, frozen=session.held)


def _arrow(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return sink.getvalue().to_pybytes()


def show(figure: Figure, description: str, spoken_only: bool = False, small: bool = False) -> None:
    """Draw a figure, with a sentence that reads it aloud beneath, or for screen readers only.

    A `small` one has no room for a presenter's large type.
    """
    session = current()
    figure.description = description
    session.axes[f"{session.page}:{figure.title}"] = figure.x, figure.y
    session.figures[figure.title] = figure
    if figure.title == session.main_figure:
        whole, figure = figure, presenter.as_revealed(figure)
        session.concealing = figure is not whole
    elif session.concealing:
        figure = replace(figure, shapes=[], description="")
    tables = vega.tables(figure, presenter.ZOOM if session.presenting and not small else 1)
    spec = {**vega.spec(), "datasets": {name: _arrow(table) for name, table in tables.items()}}
    st.vega_lite_chart(spec=spec, height=figure.height, width="stretch", alt=figure.title)
    if not spoken_only:
        st.markdown(plain(figure.description or "What do you expect to see?"))

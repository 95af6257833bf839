"""Putting a figure on the page."""

import pyarrow as pa
import streamlit as st

from bayesviz.charts import Figure, vega
from bayesviz.escaping import plain
from bayesviz.ui.stage import stage


def new_figure(title: str, height: int = 380) -> Figure:
    return Figure(title, height, previous=stage().figure_axes.get(title, (None, None)))


def _arrow(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return sink.getvalue().to_pybytes()


def show(figure: Figure, description: str, spoken_only: bool = False, small: bool = False) -> None:
    figure.description = description
    stage().figure_axes[figure.title] = figure.x, figure.y
    stage().figures[figure.title] = figure
    tables = vega.tables(figure, 1)
    spec = {**vega.spec(), "datasets": {name: _arrow(table) for name, table in tables.items()}}
    st.vega_lite_chart(spec=spec, height=figure.height, width="stretch", alt=figure.title)
    if not spoken_only:
        st.markdown(plain(figure.description))

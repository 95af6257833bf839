"""The table view's controls, on a page of their own."""

from streamlit.testing.v1 import AppTest

from bayesviz.scenario.entry import Entry
from bayesviz.stats import models
from bayesviz.ui.sidebar import table_view


def page():
    import streamlit as st

    from bayesviz.ui.sidebar.table_view import show_reading

    state = st.session_state
    show_reading(state.entry, state.model, "view", lambda entry: state.update(entry=entry))


def test_answering_and_changing_roles(monkeypatch):
    def bound(widget, label, key, value, apply, **options):
        new = widget(label, index=options["options"].index(value), **options)
        if new != value:
            apply(new)

    def action(label, key, apply, **options):
        table_view.st.button(label, on_click=apply, **options)

    # The session's widgets have tests of their own.
    for name, plain in {"bound": bound, "action": action}.items():
        monkeypatch.setattr(table_view, name, plain)
    for name in "say", "note":
        monkeypatch.setattr(table_view, name, lambda *parts: None)
    app, model = AppTest.from_function(page, default_timeout=60), models.Binomial()
    app.session_state.model = model
    app.session_state.entry = Entry(b"ad,views,clicks\nA,100,5\nA,120,7\nB,9,1")

    def choose(label, option):
        next(box for box in app.selectbox if box.label == label).select(option)
        app.run().run()
        return app.session_state.entry.read(model).reading

    app.run().button[0].click().run()
    assert app.session_state.entry.read(model).reading.sizes.tolist() == [100, 120, 9]
    assert choose("Failures", "“views”").sizes.tolist() == [105, 127, 10]
    assert choose("Group", "None").groups is None
    assert choose("Group", "“ad”").groups.tolist() == ["A", "A", "B"]
    assert not app.exception

"""The links in the docs open, and show the figures that the lecturer's guide quotes."""

import re
from typing import get_args
from urllib.parse import parse_qsl, urlsplit

import pytest
from streamlit.testing.v1 import AppTest

import bayesviz as bv
from bayesviz.examples import EXAMPLES, FILES
from bayesviz.scenario import format, links
from bayesviz.scenario.priors import KINDS
from bayesviz.ui.menu import LESSONS
from tests.pages.driving import ROOT, assert_sound, session, text

GUIDE, FORMAT = (
    (ROOT / "docs" / name).read_text(encoding="utf-8") for name in ("teaching.md", "links.md")
)
ADDRESSES = dict(re.findall(r"^\[(\w+)\]: (\S+)$", GUIDE, re.MULTILINE))
STEPS = dict(re.findall(r"^\|.*?\]\[(\w+)\](.*)$", GUIDE, re.MULTILINE))


def visit(address):
    """Open an address in a new session, and check that the page took all of it."""
    url = urlsplit(address)
    assert url.netloc == "localhost:8501"
    page, query = url.path.strip("/"), dict(parse_qsl(url.query))
    app = AppTest.from_file(ROOT / "app.py", default_timeout=120)
    if page:
        app.switch_page(f"pages/{page}.py")
    app.query_params.update(query)
    assert_sound(app.run(), charts=int(page != "exercises"))
    if query:
        saved = links.from_query(query)
        assert session(app).page == saved.page
        assert session(app).scenario.spec == saved.scenario.spec
        shown = session(app).shown | {"presenting": session(app).presenting}
        assert saved.controls.items() <= shown.items()
    return app


def test_the_plan_fills_fifty_minutes_and_uses_every_link():
    assert STEPS.keys() == ADDRESSES.keys()
    starts, ends = zip(*re.findall(r"^\| (\d+)–(\d+) ", GUIDE, re.MULTILINE), strict=True)
    assert (*starts, "50") == ("0", *ends)


@pytest.mark.parametrize("step", STEPS)
def test_a_step_shows_what_the_guide_quotes(step):
    app = visit(ADDRESSES[step])
    figures = re.findall(r"\*\*(.+?)\*\*", STEPS[step])
    if "reveal it" in STEPS[step]:
        assert not any(figure in text(app) for figure in figures)
        app.button("reveal").click().run()
    for figure in figures:
        assert re.search(rf"(?<![\d.]){re.escape(figure)}(?![1-9])", text(app)), text(app)
    for label in re.findall(r"\*(Add \w+)\*", STEPS[step]):
        assert label in [button.label for button in app.button]


def test_the_formats_own_example_opens():
    names = {}
    exec(re.search(r"```python\n(.*?)```", FORMAT, re.DOTALL)[1], names)
    app = visit(names["link"])
    assert session(app).scenario.posterior.hyperparameters == {"alpha": 15, "beta": 7}


def test_the_format_lists_every_name():
    forms = (*get_args(format.Prior), *get_args(format.Data), format.Document, format.PriorEntry)
    fields = [field for form in forms for field in form.__struct_fields__]
    quoted = set(re.findall(r"`([^`\n]+)`", FORMAT))
    assert {*EXAMPLES, *FILES, *KINDS, *LESSONS, *fields} <= quoted
    for name, cells in re.findall(r"^\| `([\w-]+)` (\|(?:[^|\n]*\|){4})$", FORMAT, re.MULTILINE):
        model = bv.MODELS[name].starter()
        point = model.typical(model.nothing)
        declared = {f.name for f in [*model.hyper_fields(point), *model.summary_fields(point)]}
        assert set(re.findall(r"`(\w+)`", cells)) == {*declared, *model.constants}

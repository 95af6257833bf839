"""Published links still open, and the page about links is true."""

import re
import tomllib
from pathlib import Path
from typing import get_args
from urllib.parse import parse_qsl, urlsplit

import pytest
from streamlit.testing.v1 import AppTest

import bayesviz as bv
from bayesviz.examples import EXAMPLES, FILES
from bayesviz.scenario import format, links
from bayesviz.scenario.priors import KINDS
from tests.pages.driving import ROOT, assert_sound, session, text

FORMAT = (ROOT / "docs" / "reference" / "links.md").read_text(encoding="utf-8")
PUBLISHED = tomllib.loads(Path(__file__).with_name("version_1_links.toml").read_text("utf-8"))


def visit(address):
    """Open an address in a new session, and check that the page took all of it."""
    url = urlsplit(address)
    assert url.netloc == "localhost:8501"
    page, query = url.path.strip("/"), dict(parse_qsl(url.query))
    app = AppTest.from_file(ROOT / "app.py", default_timeout=120)
    if page:
        app.switch_page(f"pages/{page}.py")
    app.query_params.update(query)
    assert not app.run().exception
    if query:
        saved = links.from_query(query)
        assert session(app).page == saved.page
        assert session(app).scenario.spec == saved.scenario.spec
        shown = session(app).shown | {"presenting": session(app).presenting}
        # A fold that is shut needn't exist.
        wanted = {k: v for k, v in saved.controls.items() if v or not k.startswith("fold:")}
        assert wanted.items() <= shown.items()
    return app


@pytest.mark.parametrize("name", PUBLISHED)
def test_a_published_link_shows_its_figures(name):
    app, figures = visit(PUBLISHED[name]["address"]), PUBLISHED[name]["figures"]
    if name == "guess":
        assert not any(figure in text(app) for figure in figures)
        app.button("reveal").click().run()
    assert_sound(app, charts=int(name != "homework"))
    for figure in figures:
        assert re.search(rf"(?<![\d.]){re.escape(figure)}(?![1-9])", text(app)), text(app)


def test_the_formats_own_example_opens():
    names = {}
    exec(re.search(r"```python\n(.*?)```", FORMAT, re.DOTALL)[1], names)
    assert_sound(app := visit(names["link"]))
    assert session(app).scenario.posterior.hyperparameters == {"alpha": 15, "beta": 7}


def test_the_format_lists_every_name():
    forms = (
        *get_args(format.PriorJson),
        *get_args(format.DataJson),
        format.DocumentJson,
        format.PriorEntry,
    )
    fields = [field for form in forms for field in form.__struct_fields__]
    quoted = set(re.findall(r"`([^`\n]+)`", FORMAT))
    assert {*FILES, *KINDS, *fields} <= quoted
    examples = (ROOT / "docs" / "reference" / "models.md").read_text(encoding="utf-8")
    assert set(EXAMPLES) <= set(re.findall(r"`([^`\n]+)`", examples))
    for name, cells in re.findall(r"^\| `([\w-]+)` (\|(?:[^|\n]*\|){4})$", FORMAT, re.MULTILINE):
        model = bv.MODELS[name].starter()
        point = model.typical(model.nothing)
        declared = {f.name for f in [*model.hyper_fields(point), *model.summary_fields(point)]}
        assert set(re.findall(r"`(\w+)`", cells)) == {*declared, *model.constants}

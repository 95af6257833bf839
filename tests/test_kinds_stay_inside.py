"""Outside the kinds of data, no code asks which kind it has."""

import ast
from pathlib import Path
from typing import get_args

import bayesviz as bv
from bayesviz.stats import data
from bayesviz.stats.core.kind import Kind, Name
from bayesviz.tables.roles import LAYOUTS

ROOT = Path(bv.__file__).parents[1]
NAMES = {*get_args(Name), *get_args(Kind.__annotations__["picture"])}
CLASSES = set(data.__all__)


def questions(source):
    """The lines that test a kind's name, picture or class."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "isinstance":
            if {getattr(part, "id", None) for part in ast.walk(node)} & CLASSES:
                yield node.lineno
        elif isinstance(node, ast.Compare | ast.Match):
            texts = {part.value for part in ast.walk(node) if isinstance(part, ast.Constant)}
            if texts & NAMES and "kind" in ast.unparse(node):
                yield node.lineno


def test_such_questions_are_found():
    source = 'model.kind.name == "pairs"\nisinstance(kind, Labels)\nkind.picture in ("coins",)'
    assert list(questions(source)) == [1, 2, 3]


def test_none_is_asked():
    files = [*ROOT.glob("bayesviz/**/*.py"), *ROOT.glob("pages/*.py")]
    asked = {file: list(questions(file.read_text(encoding="utf-8"))) for file in files}
    assert not {file: lines for file, lines in asked.items() if lines}


def test_every_kind_has_a_layout():
    assert LAYOUTS.keys() == {family.starter().kind.name for family in bv.MODELS.values()}

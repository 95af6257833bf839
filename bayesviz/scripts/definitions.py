"""Cutting the files in `source` into named definitions."""

import ast
import re
from collections.abc import Callable
from functools import cache
from importlib.resources import files

Translate = Callable[[str], str]

# A top-level function or constant, in either language, with the comment above it.
_DEFINITION = re.compile(
    r"(?:^#.*\n)*^(?:def )?(\w+)(?:\(| =| <-).*\n(?:\n?(?:[ })].*)\n)*", re.MULTILINE
)
_SIGNATURE = re.compile(r"def \w+\([^)]*\) -> .*:$", re.MULTILINE)
_NOT_CODE = re.compile(r"""#.*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""")


@cache
def _text(path: str) -> str:
    return files("bayesviz.scripts").joinpath(f"source/{path}").read_text(encoding="utf-8")


def _without_types(signature: re.Match[str]) -> str:
    (function,) = ast.parse(f"{signature[0]} pass").body
    assert isinstance(function, ast.FunctionDef)
    for argument in function.args.args:
        argument.annotation = None
    return f"def {function.name}({ast.unparse(function.args)}):"


@cache
def definitions(path: str, translate: Translate = str) -> dict[str, str]:
    """A file's definitions as a script shows them, by name."""
    found = _DEFINITION.finditer(_SIGNATURE.sub(_without_types, _text(path)))
    return {match[1]: translate(match[0].rstrip()) for match in found}


def model_definitions(model_id: str, translate: Translate = str) -> dict[str, str]:
    """Those of a model's file, after those of the shared files that it imports."""
    own = model_id.replace("-", "_")
    shared = re.findall(r"^from \.(\w+) import", _text(f"models/{own}.py"), re.MULTILINE)
    each = (definitions(f"models/{name}.py", translate) for name in [*shared, own])
    return {name: text for found in each for name, text in found.items()}


def needed_by(code: str, known: dict[str, str]) -> set[str]:
    """The known definitions that this code uses, directly or through others."""
    needed = set[str]()
    while wanted := (_names_in(code) & known.keys()) - needed:
        needed |= wanted
        code = "\n".join(known[name] for name in wanted)
    return needed


def _names_in(code: str) -> set[str]:
    return set(re.findall(r"(?<![.$\w])\w+", _NOT_CODE.sub("", code)))

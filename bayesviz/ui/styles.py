"""The dashboard's style sheets, as one element."""

import re
from functools import cache
from importlib.resources import files
from urllib.parse import quote

# Later sheets overrule earlier ones.
_SHEETS = "components", "frame", "lecture", "room", "style", "phone", "presenter"


@cache
def styles(is_lesson: bool, presenting: bool) -> str:
    """The sheets in `static` that a page needs, as each rule slows every frame of a drag."""
    folder = files(__package__).joinpath("static")
    unused = ["lecture", "room"] * is_lesson + ["presenter"] * (not (is_lesson and presenting))
    names = [f"{name}.css" for name in _SHEETS if name not in unused]
    css = "".join(folder.joinpath(name).read_text(encoding="utf-8") for name in names)
    icon = quote(folder.joinpath("icon.svg").read_text(encoding="utf-8"))
    css = re.sub(r"(?s)/\*.*?\*/", "", css).replace("icon.svg", f"data:image/svg+xml,{icon}")
    return f"<style>{' '.join(css.split())}</style>"

"""The dashboard's style sheets, as one element."""

import re
from functools import cache
from urllib.parse import quote

from bayesviz.ui.components import static_file


@cache
def styles(is_lesson: bool, presenting: bool) -> str:
    """Only the sheets that a page needs, as each rule slows a drag. Later ones overrule earlier."""
    names = ["components", "frame"]
    if not is_lesson:
        names += ["lecture", "room"]
    names += ["style", "phone"]
    if is_lesson and presenting:
        names.append("presenter")
    css = "".join(static_file(f"{name}.css") for name in names)
    icon = quote(static_file("icon.svg"))
    css = re.sub(r"(?s)/\*.*?\*/", "", css).replace("icon.svg", f"data:image/svg+xml,{icon}")
    return f"<style>{' '.join(css.split())}</style>"

"""The dashboard's style sheets, as one element."""

import re
from functools import cache
from importlib.resources import files
from urllib.parse import quote

# These come last, so that they overrule the others.
_PHONE, _PRESENTER = "phone.css", "presenter.css"


@cache
def styles(presenting: bool) -> str:
    """Every sheet in `web`, with the icon in place of its name."""
    web = files(__package__).joinpath("web")
    names = sorted(file.name for file in web.iterdir() if file.name.endswith(".css"))
    names = [name for name in names if name not in (_PHONE, _PRESENTER)]
    names += [_PHONE, _PRESENTER] if presenting else [_PHONE]
    css = "".join(web.joinpath(name).read_text(encoding="utf-8") for name in names)
    icon = quote(web.joinpath("icon.svg").read_text(encoding="utf-8"))
    css = re.sub(r"(?s)/\*.*?\*/", "", css).replace("icon.svg", f"data:image/svg+xml,{icon}")
    return f"<style>{' '.join(css.split())}</style>"

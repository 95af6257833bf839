"""Groups from a file, with a real browser."""

import json

from tests.browser.acting import choose, click, go_to, in_address, shows, upload

FILE = b"team,won\n" + b"Zelda,yes\n" * 8 + b"Zelda,no\n" * 2 + b"Quentin,yes\nQuentin,no\n" * 5


def test_an_uploads_groups_are_compared_kept_and_private(visit):
    tab = visit("groups")
    shows(tab, "Treated above Control")
    click(tab, "File")
    upload(tab, FILE)
    click(tab, "A proportion")
    click(tab, "Use these data")
    shows(tab, "Zelda above Quentin")
    choose(tab, "Group A", "Quentin")
    tab.page.reload()
    shows(tab, "Quentin above Zelda")
    assert "Zelda" not in json.dumps([in_address(tab).scenario.spec, in_address(tab).controls])
    go_to(tab, "Update")
    shows(tab, "both groups together")

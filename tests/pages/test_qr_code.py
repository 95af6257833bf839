import segno
from streamlit.testing.v1 import AppTest

from bayesviz.examples import EXAMPLES
from bayesviz.scenario import Scenario, links
from bayesviz.ui.dialogs.share import LONGEST_QR


def shown(length):
    def page(link):
        from bayesviz.ui.dialogs.share import qr_code

        qr_code(link, "Or ask for a short one.")

    return AppTest.from_function(page, args=("h" * length,)).run()


def test_a_code_too_dense_for_a_hall_gives_way_to_other_ways():
    assert segno.make("h" * LONGEST_QR, error="l").symbol_size(border=0) == (85, 85)
    assert not shown(LONGEST_QR).info
    assert shown(LONGEST_QR + 1).info[0].value.endswith("instead. Or ask for a short one.")


def test_every_examples_link_has_a_code():
    for name in EXAMPLES:
        saved = links.Saved(Scenario.from_example(name), "update", {})
        address = "https://statistics.example.edu/bayesviz/exchangeability?s="
        assert len(address + links.to_query(saved)["s"]) <= LONGEST_QR, name

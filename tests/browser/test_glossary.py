"""Terms are explained where they first appear."""

from playwright.sync_api import expect

from bayesviz.scenario import Scenario
from tests.browser.acting import link

MARKED = "[...CSS.highlights.get('bv-term') ?? []]"


def middle_of(tab, term):
    found = f"{MARKED}.find((range) => String(range) === {term!r})?.getClientRects()[0]?.toJSON()"
    box = tab.page.wait_for_function(found, timeout=10_000).json_value()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_pointing_and_tabbing_explain_a_term(visit):
    tab = visit(link("predictive"), height=900)
    page, tip = tab.page, tab.page.locator("#bv-gloss")
    page.mouse.move(*middle_of(tab, "MAP"))
    expect(tip).to_contain_text("Also called: posterior mode.")
    page.keyboard.press("Escape")
    expect(tip).to_be_hidden()

    # The hint has it first, so the slider's label doesn't.
    marked = page.evaluate(f"{MARKED}.map(String)")
    assert "horizon" in marked
    assert "Horizon" not in marked
    page.locator(".bv-look-for").focus()
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Tab")
    expect(tip).to_contain_text("How much future data")
    expect(page.locator(".bv-look-for")).to_have_accessible_description(tip.text_content())


def test_a_tap_explains_a_term_and_a_visitors_words_stay_text(visit):
    words = {"story": "MAP is mean arterial pressure.", "parameter": "<b>MLE</b> of the map"}
    scenario = Scenario.from_example("chapter").with_nouns(words)
    tab = visit(link("update", scenario), width=390, height=844, has_touch=True)
    tip = tab.page.locator("#bv-gloss")
    tab.page.touchscreen.tap(*middle_of(tab, "likelihood"))
    expect(tip).to_contain_text("How probable the observed data are")
    expect(tip).to_be_in_viewport(ratio=1)
    expect(tab.page.locator("h1")).to_contain_text("<b>MLE</b>")
    assert not {"MAP", "map"} & set(tab.page.evaluate(f"{MARKED}.map(String)"))
    tab.page.touchscreen.tap(5, 100)
    expect(tip).to_be_hidden()


def test_a_drag_leaves_the_text_nodes_alone_and_the_terms_come_back(visit):
    tab = visit(link("sensitivity"))
    middle_of(tab, "credible intervals")
    sentence = tab.page.locator(".bv-sentence").first
    node, before = sentence.evaluate_handle("one => one.firstChild"), sentence.text_content()
    tab.wiggle(tab.slider("y, heads"), 0.5, centre=0.3)
    expect(sentence).not_to_have_text(before)
    assert sentence.evaluate("(one, node) => one.lastChild === node", node)
    tab.page.mouse.up()
    middle_of(tab.settle(), "median")

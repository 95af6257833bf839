"""What a visitor does, and sees."""

from urllib.parse import parse_qsl, urlencode, urlsplit

from playwright.sync_api import expect

from bayesviz.scenario import Scenario, links
from bayesviz.work import History
from benchmarks.browsing import CHART


def link(page, scenario="chapter", **controls):
    scenario = Scenario.from_example(scenario) if isinstance(scenario, str) else scenario
    query = urlencode(links.to_query(links.Saved(scenario, page, controls)))
    return f"{'' if page == 'update' else page}?{query}"


def in_address(tab):
    return links.from_query(dict(parse_qsl(urlsplit(tab.page.url).query)))


def in_storage(tab):
    """The scenario that the tab would come back to. The address lacks a person's own data."""
    texts = tab.page.evaluate("({...sessionStorage})")
    history = History.read_from({key.partition("locker:")[2]: text for key, text in texts.items()})
    return history.document.scenario


def shows(tab, text):
    expect(tab.page.locator(".stMain")).to_contain_text(text)


def box(tab, label):
    return tab.page.locator(f".bv-slider input[type=text][aria-label^='{label}']").first


def type_in(tab, label, text):
    box(tab, label).fill(text)
    box(tab, label).press("Enter")
    tab.settle()


def choose(tab, label, option):
    picker = tab.page.locator(f"input[role=combobox][aria-label*='{label}']").first
    # A scroll that is still under way would shut the list.
    picker.scroll_into_view_if_needed()
    tab.settle()
    picker.click()
    tab.page.get_by_role("option", name=option).first.click()
    tab.settle()


def click(tab, text):
    tab.page.get_by_text(text, exact=True).first.click()
    tab.settle()


def from_menu(tab, text):
    click(tab, "More")
    click(tab, text)


def go_to(tab, title):
    link = tab.page.locator(".st-key-masthead").get_by_role("link", name=title)
    if not link.count():
        click(tab, "More")
        link = tab.page.get_by_test_id("stPopoverBody").get_by_role("link", name=title)
    link.click()
    tab.settle()


def type_data(tab, text):
    tab.page.get_by_role("textbox", name="Values").fill(text)
    tab.page.keyboard.press("Control+Enter")
    tab.settle()


def upload(tab, content, name="class.csv", within=".stSidebar"):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    tab.page.locator(f"{within} input[type=file]").set_input_files(file)
    tab.settle()


def curves(tab):
    return (
        tab.page.locator(CHART)
        .first.locator(".mark-line.role-mark path, .mark-rect.role-mark path")
        .evaluate_all("paths => paths.map(p => p.getAttribute('d'))")
    )


def axes(tab):
    return (
        tab.page.locator(CHART)
        .first.locator(".role-axis")
        .evaluate_all("axes => axes.map(a => a.textContent)")
    )


def fits_the_screen(tab):
    """Wait until nothing in the page or the sidebar runs off the bottom of the window."""
    tab.page.wait_for_function(
        """() => [...document.querySelectorAll(".stElementContainer")]
          .every((one) => one.getBoundingClientRect().bottom <= innerHeight)""",
        timeout=10_000,
    )


def crossed_labels(tab):
    """The words in any chart that another label, a stem or a reference line runs through."""
    return tab.page.locator(CHART).evaluate_all(
        """charts => charts.flatMap(chart => {
          const boxes = (selector) => [...chart.querySelectorAll(selector)]
            .map(node => [node, node.getBoundingClientRect()]);
          const texts = boxes(".role-mark text").filter(([node]) => node.textContent);
          // A text's box has some blank above and below its letters.
          const meet = (a, b, blank) => a.left < b.right && a.right > b.left
            && a.top + blank < b.bottom && a.bottom - blank > b.top;
          const straight = boxes(".role-mark line")
            .filter(([, box]) => box.width < 6 || box.height < 6);
          return texts.filter(([node, box]) =>
            straight.some(([, line]) => meet(box, line, box.height / 4))
            || texts.some(([other, its]) => other !== node && meet(box, its, box.height / 3))
          ).map(([node]) => node.textContent);
        })"""
    )

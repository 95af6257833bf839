"""Writing a model in the browser."""

from tests.browser.acting import choose, click, in_address, shows, type_data


def write(tab, text):
    tab.page.get_by_role("textbox", name="The model").fill(text)
    tab.page.keyboard.press("Control+Enter")
    tab.settle()


def test_a_built_in_model_opens_as_its_formula_and_survives_a_mistake(visit):
    tab = visit()
    tab.page.locator("input[role=combobox][aria-label*='Model']").fill("Write")
    tab.page.keyboard.press("Enter")
    tab.settle()
    shows(tab, "[0.471, 0.836]")
    write(tab, "y ~ Binomial(n, theta)\ntheta ~ Bta(2, 2)")
    shows(tab, "Line 2: There is no distribution “Bta”. Did you mean Beta(a, b)?")
    shows(tab, "[0.471, 0.836]")
    write(tab, "y ~ Binomial(n, theta)\ntheta ~ Beta(1, 1)\nodds = theta / (1 - theta)")
    shows(tab, "[0.478, 0.854]")
    choose(tab, "Parameter", "odds")
    assert in_address(tab).scenario.parameter.name == "odds"

    write(tab, "wait ~ Exponential(rate)\nrate ~ Gamma(1, 10)")
    shows(tab, "The data have no column “wait”")
    click(tab, "Use it, and give it new data")
    type_data(tab, "4 7 >19")
    # Gamma(1 + 2, 10 + 30) has the mean 0.075.
    shows(tab, "0.075")

"""The sequential page's player, in a browser."""

from playwright.sync_api import expect

from tests.browser.acting import choose, click, go_to, link, shows, type_data


def paused_at(tab, step):
    player = tab.page.locator(".bv-player")
    player.get_by_role("slider").fill(str(step))
    expect(player).to_contain_text(f"After {step} of")
    return player


def test_the_chart_goes_to_a_new_observation_and_starts_afresh_on_another_example(visit):
    tab = visit(link("sequential"))
    player = paused_at(tab, 5)
    tab.page.get_by_role("button", name="Saw a head").click()
    expect(player).to_contain_text("After 21 of 21 flips. Saw a head")
    paused_at(tab.settle(), 5)
    choose(tab, "Example", "Coal")
    expect(player).to_contain_text("After 112 of 112")


def test_observations_can_be_typed_one_after_another(visit):
    tab = visit()
    click(tab, "Paste")
    type_data(tab, "171 165.5 180 158.5 175")
    go_to(tab, "Sequential updating")
    tab.page.get_by_role("textbox", name="Add an observation").click()
    for count, height in enumerate(["169", "183", "161"], 6):
        tab.page.keyboard.type(f"{height}\n")
        shows(tab, f"After {count} of {count}")
        tab.settle()

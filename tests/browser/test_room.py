"""A lecturer and students, each in a browser of their own."""

import shutil
from pathlib import Path

from playwright.sync_api import expect

from bayesviz.course.lectures import ChoiceQuestion, files
from bayesviz.course.rooms.names import read_code
from bayesviz.course.rooms.stores import RedisStore
from benchmarks import serving
from tests.browser.acting import shows

PHONE = {"width": 390, "height": 844}
# Community Cloud overrules config.toml with this, so that a visitor's runs may overlap.
AS_ON_CLOUD = {"STREAMLIT_RUNNER_FAST_RERUNS": "true"}


def press(tab, label):
    tab.page.get_by_role("button", name=label).first.click()


def join_link(tab):
    return tab.page.locator(".bv-join a").get_attribute("href")


def draw(tab, *points):
    """Points are shares of the pad's width and height."""
    pad, mouse = tab.page.locator(".bv-touched"), tab.page.mouse
    pad.wait_for()
    box = pad.bounding_box()
    for place, (x, y) in enumerate(points):
        mouse.move(box["x"] + x * box["width"], box["y"] + (1 - y) * box["height"])
        if not place:
            mouse.down()
    mouse.up()


def name(phone):
    return phone.page.locator(".bv-phone header b").inner_text()


def test_a_class_gives_priors_meets_data_and_outlives_a_restart(visit):
    with serving.streamlit() as server:
        lecturer = visit(f"{server.url}room")
        press(lecturer, "Set up a room")
        shows(lecturer, "Phones can't reach this address")
        press(lecturer, "Open the room")
        link, code = join_link(lecturer), lecturer.page.locator(".bv-join b").inner_text()
        assert lecturer.page.url == f"{server.url}room"

        sure = visit(link, **PHONE)
        press(sure, "Draw")
        draw(sure, (0.05, 0.5), (0.25, 0.5))
        press(sure, "Send my prior")
        vague = visit(f"{server.url}room", **PHONE)
        vague.page.get_by_role("textbox", name="The code").fill(code.lower())
        press(vague, "Join")
        draw(vague, (0.5, 0.1))
        shows(vague, "worth 2 flips")
        press(vague, "Send my prior")
        shows(vague, "✓ Sent")
        known_as = name(vague)
        vague.page.reload()
        shows(vague, "✓ Sent")
        assert name(vague) == known_as
        shows(lecturer, "Joined2Priors2")

        press(lecturer, "Close the entries")
        press(lecturer, "Collect a flip")
        for phone in sure, vague:
            press(phone, "A head")
        shows(lecturer, "2 heads in 2 flips. 2 of 2 have sent theirs. 1 of the priors gave")
        press(lecturer, "Saw a tail")
        shows(vague, "Your rank1 of 2Your mean0.6")
        press(lecturer, "Undo")
        shows(vague, "Your chance of a head next75%")
        shows(sure, "No amount of data")
        lecturer.page.wait_for_function(
            """[...document.querySelectorAll(".bv-crowd")].some((c) => c.width
              && c.getContext("2d").getImageData(0, 0, c.width, c.height).data.some(Boolean))"""
        )
        lecturer.page.get_by_role("slider", name="Frame").fill("0")
        shows(lecturer, "2 priors, before any data")
        assert "Traceback" not in server.log.read_text()

    with serving.running(server.process.args, server.port) as server:
        shows(vague, "There is no room")
        press(lecturer, "Restore the room")
        shows(vague, "Your chance of a head next75%")
        assert name(vague) == known_as
        press(lecturer, "Manage")
        with lecturer.page.expect_download() as download:
            press(lecturer, "Download the results")
        assert f'1,{known_as},"Beta(' in Path(download.value.path()).read_text()
        press(vague, "Forget everything")
        shows(vague, "Join a room")
        vague.page.wait_for_function("!('bayesviz:room-token' in localStorage)")
        assert "Traceback" not in server.log.read_text()


def test_phones_send_again_what_the_lecturers_copy_lacks(visit, need):
    need(shutil.which("redis-server"), "redis-server")
    with (
        serving.redis_server() as url,
        serving.streamlit(BAYESVIZ_REDIS_URL=url, **AS_ON_CLOUD) as server,
    ):
        lecturer, redis = visit(f"{server.url}room"), RedisStore(url)._client
        press(lecturer, "Set up a room")
        press(lecturer, "Open the room")
        link = join_link(lecturer)
        lecturer.go(f"{server.url}lectures")
        phone = visit(link, **PHONE)
        press(phone, "Send my prior")
        shows(phone, "✓ Sent")
        redis.flushdb()
        redis.config_set("requirepass", "made up for this test")
        redis.client_kill_filter(_type="normal", skipme=True)
        lecturer.go(f"{server.url}room")
        shows(lecturer, "can't be reached just now")
        redis.config_set("requirepass", "")
        shows(lecturer, "Students: 0. Priors: 0.")
        press(lecturer, "Restore the room")
        shows(lecturer, "Joined1Priors1")
        lecturer.page.get_by_role("button", name="Close the entries").dblclick(delay=100)
        for _ in range(5):
            press(lecturer, "Saw a tail")
        shows(phone, "0 heads in 5 flips")
        assert "Traceback" not in server.log.read_text()


def test_a_lectures_question_is_put_to_a_room_that_copies_share(visit, need):
    need(shutil.which("redis-server"), "redis-server")
    steps = files.named("chapter").steps
    place = next(i for i, step in enumerate(steps) if isinstance(step.question, ChoiceQuestion))
    right = steps[place].question.options.index(steps[place].question.answer)
    with (
        serving.redis_server() as url,
        serving.streamlit(BAYESVIZ_REDIS_URL=url, **AS_ON_CLOUD) as server,
    ):
        lecturer = visit(f"{server.url}lecture?lecture=chapter&present=1&step={place + 1}")
        press(lecturer, "Ask the room")
        ended, other_tab = join_link(lecturer), lecturer.page.context.new_page()
        other_tab.goto(f"{server.url}room")
        other_tab.get_by_text("End the room").click()
        other_tab.get_by_role("button", name="End it now").click()
        press(lecturer, "Ask the room")
        assert join_link(lecturer) != ended
        other_tab.close()
        phone = visit(join_link(lecturer), **PHONE)
        phone.page.locator(".bv-phone form div button").nth(right).click()
        shows(lecturer, "1 of 1 have answered")
        code = read_code(lecturer.page.locator(".bv-join b").inner_text())
        other_copy = RedisStore(url)
        other_copy.change(code, lambda room: room.joined("elsewhere"))
        shows(lecturer, "1 of 2 have answered")
        expect(phone.page.locator(".stMain")).not_to_contain_text("The answer")
        while lecturer.page.get_by_role("button", name="Stop asking the room").count():
            lecturer.page.keyboard.press("PageDown")
            lecturer.settle()
        shows(phone, "✓ Right")
        assert "Traceback" not in server.log.read_text()
        server.stop()
        assert other_copy.get(code).answers == {0: right}

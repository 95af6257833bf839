import pytest

from bayesviz.examples import EXAMPLES, summary
from bayesviz.scenario import Scenario
from bayesviz.ui.menu import LESSONS
from tests.pages.driving import assert_sound, open_page, session, text, with_menu_open

COIN = Scenario.from_example("chapter")


def write(app, key, words):
    app.session_state["words"] = True
    app.run().get_by_key(session(app).mirrors[f"noun:{key}"].key(f"noun:{key}")).set_value(words)
    return app.run()


def test_the_home_page_tells_the_story_with_its_source_and_one_thing_to_try():
    example, page = EXAMPLES["horse-kicks"], text(open_page("update", "horse-kicks"))
    assert example.story in page
    assert example.try_this in page
    assert "Source: Bortkiewicz (1898)." in page


def test_every_lesson_has_a_link():
    links = {link.proto.page for link in with_menu_open(open_page("update")).get("page_link")}
    assert links == {
        "" if name == "update" else name
        for name in [*LESSONS, "lecture", "lectures", "room", "glossary"]
    }


def test_changed_data_lose_the_examples_story_and_source():
    page = text(open_page("update", COIN.with_data(summary(successes=3, trials=9))))
    assert "The data are 3 heads in 9 flips." in page
    assert "14 times" not in page
    assert "Source" not in page


def test_a_suggestion_names_no_prior_that_is_gone():
    kicks = Scenario.from_example("horse-kicks")
    assert EXAMPLES["horse-kicks"].try_this not in text(open_page("update", kicks.without_prior()))


def test_a_new_noun_drops_the_old_plural_and_reaches_the_page():
    app = open_page("update", COIN.with_nouns({"trial": "person", "trials": "people"}))
    assert "14 successes in 20 people" in text(app)
    assert "14 successes in 20 journeys" in text(write(app, "trial", "journey"))


@pytest.mark.parametrize("key", ["story", "parameter", "success"])
def test_a_visitors_words_stay_text(key):
    typed = "![a](b) **c** <i>"
    app = write(open_page("update"), key, typed)
    assert_sound(app)
    assert typed in text(app)
    assert not any(typed in element.value for element in [*app.markdown, *app.title, *app.caption])

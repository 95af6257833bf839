"""One step of a lecture, which shows another page's view with words and a question."""

from bayesviz import ui
from bayesviz.ui.course.lectures import running

ui.begin()
running.show()

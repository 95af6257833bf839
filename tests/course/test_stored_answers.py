"""Right answers that a browser stored under version 0.2.0 still open, and are still right."""

import json
from pathlib import Path

from bayesviz.course.exercises import EXERCISES
from bayesviz.work.workbook import Attempt


def test_stored_answers_keep_their_marks():
    stored = json.loads(Path(__file__).with_name("answers_version_1.json").read_text())
    assert len(stored) == 33
    for key, entry in stored.items():
        _, _, title, seed = key.split(":")
        problem, attempt = EXERCISES[title].pose(int(seed)), Attempt(**entry)
        guesses, unread = attempt.guesses(problem)
        assert attempt.committed
        assert not unread
        assert all(verdict.right for verdict in problem.mark(guesses))

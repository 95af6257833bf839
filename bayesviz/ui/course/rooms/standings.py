"""The projector's numbers and words, for each step of the replay."""

from bayesviz.charts.frames import Frames
from bayesviz.charts.picture import Picture
from bayesviz.course.rooms.crowd import Standing
from bayesviz.course.rooms.results import results_of
from bayesviz.course.rooms.room import Room
from bayesviz.lesson.scene import Beside, Note, Number, Player, Scene, Table
from bayesviz.text.numbers import number, sentences, short_percent
from bayesviz.text.story import capital

LEADERS = 5


def scene(room: Room, picture: Picture) -> Scene:
    if room.entries_open or not room.entrants:
        return [
            picture,
            Number("Joined", str(room.present)),
            Number("Priors", str(len(room.entrants))),
        ]
    results, words = results_of(room), room.setting.words
    frames = [results.after(count) for count in results.steps]

    def caption(now: Standing) -> str:
        out = int(now.ruled_out.sum())
        sent = f"{len(room.sent_this_round)} of {room.present} have sent theirs."
        if now.seen.weight:
            data = f"{capital(words.data(now.seen))}."
        else:
            priors = "1 prior" if len(now.mean) == 1 else f"{len(now.mean)} priors"
            data = f"{priors}, before any data."
        return sentences(
            data,
            room.collecting and now is frames[-1] and sent,
            out > 0
            and f"{out} of the priors gave zero probability to the values that the data favour, "
            "and no data can change that.",
        )

    def leader(now: Standing, row: int) -> tuple[str, str, str]:
        if not now.seen.weight:
            return "–", "", ""
        place = now.order[row]
        share = short_percent(now.weight[place]) if len(now.mean) > 1 else "100%"
        return str(now.rank[place]), room.name(results.numbers[place]), share

    rows = [
        [Frames(cells) for cells in zip(*(leader(now, row) for now in frames), strict=True)]
        for row in range(min(LEADERS, len(results.numbers)))
    ]
    apart = Frames(number(now.disagreement, digits=2) for now in frames)
    at_first = Frames(
        f"Disagreement ({apart.values[0]} at first)" if now.seen.weight else "Disagreement"
        for now in frames
    )
    panel: Scene = [
        Number("Class average", Frames(number(*now.average_moments) for now in frames)),
        Number(at_first, apart),
        Table(["", "Predicted best", "Weight"], rows),
        Note(
            "The more probable a prior made the data, the greater its weight in the class average. "
            "Disagreement is the standard deviation of the students' means."
        ),
    ]
    return [Beside([[picture], panel], shares=(70, 1)), Player(Frames(map(caption, frames)))]

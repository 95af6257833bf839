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
        return sentences(
            f"{capital(words.data(now.seen))}."
            if now.seen.weight
            else f"{len(now.mean)} prior{'s' * (len(now.mean) > 1)}, before any data.",
            room.collecting and now is frames[-1] and sent,
            out > 0 and f"{out} ruled out what the data favour, and can never get there.",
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
        "Disagreement" + f", from {apart.values[0]}" * bool(now.seen.weight) for now in frames
    )
    panel: Scene = [
        Number("Class average", Frames(number(*now.average_moments) for now in frames)),
        Number(at_first, apart),
        Table(["", "Predicted best", "Weight"], rows),
        Note(
            "A weight is a prior's share of the evidence, and its say in the average. Disagreement "
            "is the sd of the students' means."
        ),
    ]
    return [Beside([[picture], panel], shares=(70, 1)), Player(Frames(map(caption, frames)))]

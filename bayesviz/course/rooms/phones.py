"""What a student's phone shows, and what their taps do. `ui/static/phone.js` draws it."""

from base64 import b64encode
from string import ascii_uppercase
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from bayesviz.charts.style import POSTERIOR, PRIOR
from bayesviz.course.lectures import prose
from bayesviz.course.lectures.questions import guess_hint
from bayesviz.course.rooms import plots
from bayesviz.course.rooms.crowd import SDS, Standing
from bayesviz.course.rooms.pictures import AVERAGE
from bayesviz.course.rooms.polls import Poll
from bayesviz.course.rooms.results import Results, results_of
from bayesviz.course.rooms.room import Room, Seat
from bayesviz.course.rooms.topic import KNOTS, MEANS, STRENGTHS, Prior, RoomSetting
from bayesviz.stats.numerics import ahead, quiet, remembered
from bayesviz.tables import read_number
from bayesviz.text.numbers import exact, number, percent
from bayesviz.text.story import capital

LONGEST_TEXT = 40


class Input(Struct):
    # The kind of act that it sends.
    act: str
    label: str = ""
    # Buttons, each with what it sends, or else a box with this hint.
    options: list[tuple[str, int]] = []
    hint: str = ""
    # What the room has from this student.
    given: Any = None


class PhoneScreen(Struct, omit_defaults=True):
    name: str = ""
    heading: str = ""
    words: str = ""
    warning: str = ""
    plot: plots.Plot | None = None
    numbers: list[tuple[str, str]] = []
    input: Input | None = None
    # Names what is being asked, so that an unsent entry is dropped when that changes.
    about: str = ""
    restored: str = ""


@remembered
@quiet
def offer(setting: RoomSetting) -> dict[str, Any]:
    """Every prior that can be dragged to, so that the curve follows a finger with no server."""
    places = np.indices((MEANS, STRENGTHS)).reshape(2, -1)
    priors, axis = setting.dragged(*places).marginal(), setting.axis
    sds = np.sort(np.concatenate([SDS, (SDS[1:] + SDS[:-1])[8:] / 2]))
    # The first and last points reach the ends, but stop short of a pole.
    x = priors.mean() + ahead([-np.inf, *sds, np.inf], priors.batch) * priors.std()
    shares = np.clip(np.rint(255 * axis.place(x)), 1, 254)
    density = priors.pdf(axis.at(shares / 255))
    heights = np.minimum(density / np.minimum(density.max(axis=0), 1.1 / priors.std()), 1.5)
    points = np.stack([shares, np.rint(170 * heights)]).T.astype(np.uint8)
    spread = float(axis.high - axis.low) / 10
    return {
        "points": b64encode(points.tobytes()).decode(),
        "means": [number(mean, spread) for mean in setting.means],
        "strengths": [f"worth {setting.words.size(n)}" for n in setting.strengths],
        "knots": KNOTS,
    }


def screen(room: Room, student: int) -> PhoneScreen:
    seat = room.seats[student]
    if seat.removed:
        return PhoneScreen(heading="The lecturer has removed your entry")
    if room.poll:
        shown = _question(room.poll, seat)
    elif room.topic is None:
        shown = PhoneScreen(heading="You're in", words="The next question will appear here.")
    elif room.entries_open:
        shown = PhoneScreen(
            heading=room.setting.question,
            plot=plots.blank_plot(room.setting.axis),
            input=Input("prior", given=seat.prior),
            about=_round(room),
        )
    else:
        shown = _standing(room, student)
        if room.collecting:
            shown.input, shown.about = _own_observation(room, student), _round(room)
    return replace(shown, name=room.name(student), restored=room.restored)


def _round(room: Room) -> str:
    return f"round {room.round}"


def has_formulas(poll: Poll) -> bool:
    """Such options are set above the buttons, which then show only letters."""
    return any("$" in option for option in poll.options)


def _question(poll: Poll, seat: Seat) -> PhoneScreen:
    plot = poll.plot
    if poll.solution:
        heading, _, words = (seat.verdict or "You gave no answer").partition(".")
        own = Input("sketch", given=seat.answer) if plot and seat.answer else None
        return PhoneScreen(
            "", heading, words.strip(), plot=plot, input=own, about=f"{poll.id} told"
        )
    if plot:
        return PhoneScreen(
            plot=plot, input=Input("sketch", "open", given=seat.answer), about=poll.id
        )
    letters_only = has_formulas(poll)
    options = [
        (letter if letters_only else f"{letter}\t{prose.bare(option)}", place)
        for place, (letter, option) in enumerate(zip(ascii_uppercase, poll.options, strict=False))
    ]
    hint = guess_hint(poll.kind == "chance")
    given = seat.answer if options or not isinstance(seat.answer, float) else exact(seat.answer)
    return PhoneScreen(input=Input("answer", "", options, hint, given), about=poll.id)


def _own_observation(room: Room, student: int) -> Input:
    words, own = room.setting.words, room.sent_this_round.get(student)
    label = f"Your own {words.trial.one}"
    if options := [(capital(text), value) for value, text in words.choices.items()]:
        return Input("observation", label, options, given=own and own.value)
    if words.counted:
        label = f"Your own count of {words.counted.many}"
    return Input("observation", label, [], words.values_axis, own and exact(own.value))


def _next_one(setting: RoomSetting, standing: Standing) -> str:
    words = setting.words
    if words.choices:
        return f"Your chance of {words.choices[1]} next"
    return f"{capital(words.outcome_axis(1))}: your chance of over {exact(standing.threshold)}"


@remembered
def _backdrop(results: Results) -> plots.Plot:
    return plots.blank_plot(results.axis)


def _standing(room: Room, student: int) -> PhoneScreen:
    setting = room.setting
    if not room.entrants:
        return PhoneScreen(heading=setting.question, words="The entries are closed.")
    results = results_of(room)
    first, last, axis = results.first, results.last, results.axis
    place, has_data = results.places.get(student), bool(last.seen.weight)
    top = 1.1 * last.peak[last.order[0]]
    curves = [("Class average", AVERAGE, last.average)]
    shown = PhoneScreen(
        heading=capital(setting.words.data(last.seen)) if has_data else setting.question
    )
    if place is None:
        shown.words = "The entries closed before you gave a prior, so this is the class average."
    else:
        top = max(top, 1.1 * last.peak[place])
        own = last.x[:, place], last.density[:, place]
        curves += [("Your prior", PRIOR, (first.x[:, place], first.density[:, place]))]
        if has_data:
            curves.append(("Your posterior", POSTERIOR, own))
        shown.numbers = [
            ("Your rank", f"{last.rank[place]} of {len(last.rank)}" if has_data else "–"),
            ("Your mean", number(last.mean[place], last.sd[place])),
            (_next_one(setting, last), percent(last.chance_above[place], approximate=True)),
        ]
        shown.words = (
            "Students are ranked by the probability that their prior gave to these data."
            if has_data
            else "No more priors can be sent. Next come the data."
        )
        if last.ruled_out[place]:
            shown.warning = (
                "Your prior gave zero probability to the values that the data favour. No amount of "
                "data can bring those values back."
            )
    lines = [plots.line(name, style, axis, top, *curve) for name, style, curve in curves]
    return replace(shown, plot=replace(_backdrop(results), lines=lines))


def acted(room: Room, token: str, act: str, value: Any, about: str) -> Room:
    """The room after what a phone sent. Raises ValueError, with a sentence for the student."""
    if act in ("answer", "sketch"):
        return room.with_answer(token, about, value)
    if about != _round(room):
        raise ValueError("That came too late: the lecturer has gone on.")
    if act == "observation":
        typed = str(value)[:LONGEST_TEXT].strip().removesuffix(room.setting.words.unit)
        return room.with_own_observation(token, read_number(typed))
    try:
        prior = msgspec.convert(value, Prior)
    except msgspec.ValidationError:
        raise ValueError("Draw a curve first.") from None
    return room.with_prior(token, prior)

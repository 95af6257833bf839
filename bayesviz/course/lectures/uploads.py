"""What a lecture holds of an upload leaves its browser tab only with consent."""

from msgspec.structs import replace

from bayesviz.course.lectures.lecture import Lecture, Step
from bayesviz.scenario import links
from bayesviz.scenario.reading import Spec


def _bare(step: Step) -> Step:
    """Its words stay. Its settings can show the data's scale and labels."""
    return replace(
        step, priors=[], prior="", parameter=0, group=None, controls={}, player=None, slider=""
    )


def withheld(lecture: Lecture) -> Lecture:
    """With nothing that was uploaded, or set since. Its steps then ask for their data."""
    scenarios = dict(lecture.scenarios)
    for name in lecture.uploads:
        spec = links.linked(links.Saved(lecture.shared[name], "", {}))
        scenarios[name] = {key: spec[key] for key in ("model", "priors", "data")}
    steps = (_bare(step) if step.scenario in lecture.uploads else step for step in lecture.steps)
    return lecture.revised(steps, scenarios)


def released(lecture: Lecture) -> Lecture:
    """With its uploads marked as given for anyone to have."""

    def shared(spec: Spec) -> Spec:
        spec = {key: value for key, value in spec.items() if key != "private"}
        if spec.get("data", {}).get("source") == "uploaded":
            spec["data"] = spec["data"] | {"shared": True}
        return spec

    given = {name: shared(lecture.scenarios[name]) for name in lecture.uploads}
    return lecture.revised(scenarios=lecture.scenarios | given)


def rejoined(public: Lecture, whole: Lecture) -> Lecture:
    """`public`, which another tab may have edited, with what it withholds of `whole`."""
    earlier = withheld(whole)
    names = [
        name
        for name in whole.uploads
        if name in public.shared
        and public.shared[name].withheld
        and public.shared[name].model.id == whole.shared[name].model.id
    ]
    originals = list(zip(earlier.steps, whole.steps, strict=True))

    def restored(step: Step) -> Step:
        for place, (bare, original) in enumerate(originals):
            same = (bare.scenario, bare.page, bare.title) == (step.scenario, step.page, step.title)
            if same and step.scenario in names:
                del originals[place]
                return step.showing(original)
        return step

    scenarios = public.scenarios | {name: whole.scenarios[name] for name in names}
    return public.revised(map(restored, public.steps), scenarios)

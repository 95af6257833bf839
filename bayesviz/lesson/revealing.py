"""Hiding a view's curves and conclusions, so that a class can guess first."""

from dataclasses import dataclass, replace

from bayesviz.charts.frames import each
from bayesviz.charts.picture import Picture
from bayesviz.lesson.scene import Item, Note, Number, Player, Scene, Sentence, Table, changed, items

ALL_CURVES = 99


@dataclass(frozen=True)
class Reveal:
    """How much of a lesson is shown so far."""

    # The title of the chart whose curves are revealed one at a time, and how many it has.
    main: str = ""
    total: int = 1
    curves: int = ALL_CURVES
    # Whether the conclusion is still to come, even if every curve is shown.
    holding_back: bool = False

    @property
    def concealing(self) -> bool:
        """Whether curves are hidden, so that nothing else may give the answer away."""
        return self.curves < (ALL_CURVES if self.holding_back else self.total)

    def applied_to(self, scene: Scene) -> Scene:
        """The scene without what is still hidden."""
        if self.holding_back:
            scene = _without_conclusion(scene)
        return self._concealed(scene) if self.concealing else scene

    def _concealed(self, scene: Scene) -> Scene:
        main = [i for i in items(scene) if isinstance(i, Picture) and i.title == self.main]
        colors = {color for p in main for color in list(p.series.values())[: self.curves]}
        first_sentence = next((i for i in items(scene) if isinstance(i, Sentence)), None)

        def hide(item: Item) -> Item:
            match item:
                case Picture() if item.title == self.main and item.series:
                    so_far = item.revealed(self.curves)
                    told = f"Shown so far: {', '.join(so_far.series) or 'only its axes'}."
                    return replace(so_far, description=told)
                case Picture():
                    shown = item.series and set(item.series.values()) <= colors
                    return item if shown else replace(item, tables={}, description="")
                case Number():
                    return item if item.color in colors else replace(item, value="?")
                case Player():
                    return replace(item, captions=each(lambda _: "", item.captions))
                case Sentence() if main and item is first_sentence:
                    return Sentence("What do you expect to see?")
            return Note("")

        return changed(scene, hide)


def _without_conclusion(scene: Scene) -> Scene:
    """Sentences above a player only name what it plays, so they stay."""
    listed = list(items(scene))
    start = next((i for i, item in enumerate(listed) if isinstance(item, Player)), 0)
    held = {id(item) for item in listed[start:] if isinstance(item, Sentence | Table)}
    return changed(scene, lambda item: Note("") if id(item) in held else item)

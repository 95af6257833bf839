"""The texts that a visitor's browser keeps: their work, answers, drafts and rooms' keys."""

from collections.abc import Mapping
from dataclasses import dataclass, field

# A key begins with the version of its text's format. With this ending, the text is kept only as
# long as its tab. Any other outlasts the tab.
TAB_ONLY = ":tab"
# A browser that is this many writes behind is no longer told of a removal.
REMOVALS_REMEMBERED = 2000


@dataclass
class Store:
    """This session's copy of the texts. Writes are numbered, so each is sent only once."""

    texts: dict[str, str] = field(default_factory=dict)
    # For each key that this session wrote, the number of its latest write.
    written: dict[str, int] = field(default_factory=dict)
    writes: int = 0
    # Whether the browser has refused a text, for want of room or by its settings.
    refused: bool = False

    def get(self, key: str) -> str:
        """The text, which is empty if there is none."""
        return self.texts.get(key, "")

    def put(self, key: str, text: str) -> None:
        """Write a text. An empty one removes the key."""
        if text == self.get(key):
            return
        self._set(key, text)
        self.writes += 1
        self.written[key] = self.writes
        if self.writes % REMOVALS_REMEMBERED == 0:
            recent = self.writes - REMOVALS_REMEMBERED
            self.written = {k: n for k, n in self.written.items() if n > recent or k in self.texts}

    def starting_with(self, prefix: str) -> dict[str, str]:
        """The texts whose keys begin in this way."""
        return {key: text for key, text in self.texts.items() if key.startswith(prefix)}

    def put_only(self, prefix: str, texts: Mapping[str, str]) -> None:
        """Make these the only texts whose keys begin in this way. Removals make room first."""
        for key in self.starting_with(prefix).keys() - texts.keys():
            self.put(key, "")
        for key, text in texts.items():
            self.put(key, text)

    def writes_after(self, number: int) -> list[tuple[int, str, str]]:
        """The number, key and text of each later write that still stands, in order."""
        return sorted((n, key, self.get(key)) for key, n in self.written.items() if n > number)

    def take_in(self, texts: Mapping[str, str], newer: bool = False) -> None:
        """Add what the browser holds. Unless that is `newer`, what was written here stands."""
        for key, text in texts.items():
            if newer or key not in self.written:
                self._set(key, text)
                self.written.pop(key, None)

    def _set(self, key: str, text: str) -> None:
        if text:
            self.texts[key] = text
        else:
            self.texts.pop(key, None)

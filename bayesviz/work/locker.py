"""Texts that the visitor's browser keeps for us, each under a key that begins with its version."""

import secrets
from dataclasses import dataclass, field

# A key with this ending is kept only as long as its tab. Any other outlasts the tab.
TAB_ONLY = ":tab"


@dataclass
class Locker:
    texts: dict[str, str] = field(default_factory=dict)
    # For each text that this session wrote, a name for that writing. Only those are sent.
    stamps: dict[str, str] = field(default_factory=dict)
    # Whether the browser has refused the latest, for want of room or by its settings.
    refused: bool = False

    def get(self, key: str) -> str:
        return self.texts.get(key, "")

    def put(self, key: str, text: str) -> None:
        """An empty text removes the key."""
        if text != self.get(key):
            self.texts[key], self.stamps[key] = text, secrets.token_hex(6)

    def take_in(self, kept: dict[str, str], newer: bool = False) -> None:
        """Add what the browser holds. Unless that is `newer`, what was written here stands."""
        for key, text in kept.items():
            if newer or key not in self.stamps:
                self.texts[key] = text
                self.stamps.pop(key, None)

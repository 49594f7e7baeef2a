"""English is written in the source; each other language is a JSON file that translates it phrase by phrase."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ..card import Card
from ..datasets.known import KNOWN_SETS
from ..errors import InputError
from ..phrases import Phrase

LANGUAGES = ("en", "zh")


@cache
def translations(code: str) -> dict[str, str]:
    """By their English."""
    return {} if code == "en" else json.loads(Path(__file__).with_name(f"{code}.json").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Language:
    code: str = "en"

    def __post_init__(self) -> None:
        if self.code not in LANGUAGES:
            raise InputError(f"The language must be one of {', '.join(LANGUAGES)}.")

    def __call__(self, template: str, /, **values: object) -> str:
        return self.word(Phrase(template, **values))

    def word(self, phrase: Phrase) -> str:
        return phrase.worded(translations(self.code))

    def class_name(self, card: Card, index: int) -> str:
        """A user's own names stay as they are."""
        return self(card.classes[index]) if card.dataset in KNOWN_SETS else card.classes[index]


ENGLISH = Language()

"""English is written in the source; each other language is a JSON file that translates it phrase by phrase."""

import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ..card import Card
from ..errors import InputError
from ..known_sets import KNOWN_SETS

LANGUAGES = ("en", "zh")


@cache
def catalogue(code: str) -> dict[str, dict[str, str]]:
    """Its "phrases" are looked up whole, and its "messages" matched against the text of an error."""
    if code == "en":
        return {"phrases": {}, "messages": {}}
    return json.loads(Path(__file__).with_name(f"{code}.json").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Language:
    code: str = "en"

    def __post_init__(self) -> None:
        if self.code not in LANGUAGES:
            raise InputError(f"The language must be one of {', '.join(LANGUAGES)}.")

    def __call__(self, english: str, /, **values: object) -> str:
        phrase = catalogue(self.code)["phrases"].get(english, english)
        return phrase.format(**values) if values else phrase

    def class_name(self, card: Card, index: int) -> str:
        """A user's own names stay as they are."""
        return self(card.classes[index]) if card.dataset in KNOWN_SETS else card.classes[index]

    def message(self, error: InputError) -> str:
        for english, translation in catalogue(self.code)["messages"].items():
            if found := re.fullmatch(re.sub(r"\\{(\w+)\\}", r"(?P<\1>.+?)", re.escape(english)), str(error)):
                return translation.format(**{name: self(value) for name, value in found.groupdict().items()})
        return str(error)


ENGLISH = Language()

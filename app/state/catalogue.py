"""What a server offers: its models, each with its pictures and scorecards. It is the same for every visitor."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ressdenet import Model
from ressdenet.evaluation.scorecard_file import Scorecard

from .scorecards import scorecards_of
from .tiles import Tiles
from .view_state import TAUGHT, checked_choice

TEACHING_MODEL = "photos"  # a taught model has its ConvCNP and its picture size


@dataclass(frozen=True)
class Offer:
    model: Model
    tiles: Tiles
    scorecards: list[Scorecard] = field(default_factory=list)
    is_bundled: bool = False

    @classmethod
    def bundled(cls, model: Model, tiles: Tiles | None = None) -> "Offer":
        return cls(model, tiles or Tiles(model.card), scorecards_of(model), is_bundled=True)


class Catalogue:
    def __init__(self, offers: Mapping[str, Offer], opening_model: str = "mnist", taught: Offer | None = None) -> None:
        self.offers, self.opening_model, self.taught = offers, opening_model, taught
        self.models = {name: offer.model for name, offer in offers.items()}
        self.test_sizes = {name: offer.tiles.test_size for name, offer in offers.items() if offer.tiles.test_size}

    def offer(self, name: object) -> Offer:
        """Until a visitor's taught model is ready, the teaching model stands in for its size, with no pictures."""
        if name == TAUGHT:
            stand_in = self.models[TEACHING_MODEL]
            return self.taught or Offer(stand_in, Tiles(stand_in.card, gallery=[]))
        return self.offers[checked_choice("model", name, self.offers)]

    def with_taught(self, offer: Offer | None) -> "Catalogue":
        """As one visitor sees it."""
        return Catalogue(self.offers, self.opening_model, offer) if offer else self

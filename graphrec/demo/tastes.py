"""The shoppers, and what each of them goes for."""

from dataclasses import dataclass
from random import Random

from graphrec.demo.wardrobe import AUDIENCES, Item

SHOPPERS = 200
PALETTES = ("blues", "black and white", "earth tones", "greens", "reds")

# Each style, and the seasons that it is worn in.
STYLES = {
    "office": ("warm", "cold"),
    "casual": ("warm", "cold"),
    "summer": ("warm",),
    "evening": ("warm", "cold"),
}


@dataclass(frozen=True)
class Taste:
    audience: str
    style: str
    palette: str

    def __str__(self) -> str:
        return f"{self.audience}'s {self.style} wear in {self.palette}"

    def liking(self, item: Item) -> float:
        """From 0, never looked at, to 1, just the thing."""
        if item.product.audience != self.audience:
            return 0
        style = 1 if self.style in item.product.styles else 0.08
        if item.color.family == self.palette:
            return style
        return style * (0.15 if item.color.neutral else 0.05)


@dataclass(frozen=True)
class Shopper:
    id: str
    taste: Taste
    visits: int


def random_taste(rng: Random) -> Taste:
    # In proportion to how much of the wardrobe each one has to choose from.
    [audience] = rng.choices(AUDIENCES, (3, 2))
    [style] = rng.choices(list(STYLES), (6, 6, 4, 3))
    [palette] = rng.choices(PALETTES, (5, 4, 4, 3, 3))
    return Taste(audience, style, palette)


def make_shoppers(showcase: Shopper, rng: Random) -> list[Shopper]:
    """Occasional visitors and regulars, with `showcase` in the place that its id names."""
    ids = (f"shopper-{number:03}" for number in range(1, SHOPPERS + 1))
    return [
        showcase if id == showcase.id else Shopper(id, random_taste(rng), rng.randint(2, 12))
        for id in ids
    ]

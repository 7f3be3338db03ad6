"""Looks put together the way a careful dresser would."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from random import Random

from graphrec.demo.tastes import STYLES, Shopper, Taste, random_taste
from graphrec.demo.timeline import DAYS, OPENING
from graphrec.demo.wardrobe import Item

LOOKS = 700
SHOPPERS_SHARE = 0.35
SHOWCASE_LOOKS = 6
_LEATHER_CUTS = ("boots", "heels", "loafers", "sandals", "handbag", "clutch", "briefcase", "belt")


@dataclass(frozen=True)
class Look:
    id: str
    items: tuple[Item, ...]
    taste: Taste
    creator: str | None
    created_at: datetime


def make_looks(
    items: Sequence[Item], shoppers: Sequence[Shopper], showcase: Item, taste: Taste, rng: Random
) -> list[Look]:
    """Distinct looks, oldest first. The first few dress `showcase` for `taste`."""
    stylist = _Stylist(items, rng)
    looks: list[Look] = []
    seen: set[frozenset[Item]] = set()
    while len(looks) < LOOKS:
        creator = None
        if len(looks) < SHOWCASE_LOOKS:
            wanted, start = taste, showcase
        elif rng.random() < SHOPPERS_SHARE:
            shopper = rng.choice(shoppers)
            wanted, start, creator = shopper.taste, None, shopper.id
        else:
            wanted, start = random_taste(rng), None
        pieces = stylist.dress(wanted, start)
        if pieces and frozenset(pieces) not in seen:
            seen.add(frozenset(pieces))
            created_at = OPENING + timedelta(days=DAYS * len(looks) / LOOKS)
            looks.append(Look(f"look-{len(looks) + 1:03}", pieces, wanted, creator, created_at))
    return looks


class _Stylist:
    def __init__(self, items: Sequence[Item], rng: Random) -> None:
        self.rng = rng
        self.rails: dict[tuple[str, str, str, str], list[Item]] = defaultdict(list)
        for item in items:
            product = item.product
            for style in product.styles:
                for season in STYLES[style]:
                    if product.season in (None, season):
                        self.rails[product.audience, style, season, product.slot].append(item)

    def dress(self, taste: Taste, top: Item | None) -> tuple[Item, ...]:
        """A look, or nothing where the first pieces leave no way to finish it."""
        season = self.rng.choice(STYLES[taste.style])
        worn = [top] if top else []

        def add(slot: str) -> bool:
            rail = self.rails[taste.audience, taste.style, season, slot]
            fitting = [item for item in rail if all(_agree(item, other) for other in worn)]
            if fitting:
                worn.extend(self.rng.choices(fitting, [_appeal(i, worn, taste) for i in fitting]))
            return bool(fitting)

        dress_chance = 0.5 if taste.style == "evening" else 0.22
        if top:
            covered = add("bottom")
        else:
            covered = self.rng.random() < dress_chance and add("one_piece")
            covered = covered or (add("top") and add("bottom"))
        if not (covered and add("shoes")):
            return ()
        extras = {"outerwear": 0.75 if season == "cold" else 0.2, "bag": 0.5, "accessory": 0.3}
        for slot, chance in extras.items():
            if self.rng.random() < chance:
                add(slot)
        return tuple(worn)


def _agree(one: Item, other: Item) -> bool:
    """The rules that no two pieces of a look may break."""
    a, b = one.color, other.color
    cuts = {one.product.cut, other.product.cut}
    if one.product.loud and other.product.loud:
        return False
    if not (a.neutral or b.neutral or a.family == b.family):
        return False
    if "belt" in cuts and cuts & {"dress", "skirt"}:
        return False
    if "shorts" in cuts and "outerwear" in (one.product.slot, other.product.slot):
        return False
    if cuts.issubset(_LEATHER_CUTS) and "black" in (a.name, b.name):
        return not {a.name, b.name} & {"brown", "tan", "navy"}
    if {one.product.slot, other.product.slot} == {"top", "bottom"}:
        if {a.name, b.name} == {"navy", "black"}:
            return False
        # Head to toe in one colour reads as a uniform, unless it is black.
        return a != b or a.name == "black"
    return True


def _appeal(item: Item, worn: Sequence[Item], taste: Taste) -> float:
    """The palette leads, and the other pieces echo what is already worn."""
    if not worn:
        return 12 if item.color.family == taste.palette else 1
    appeal = 2.0 if item.color.neutral else 1.0
    if item.color.family == worn[0].color.family:
        appeal *= 4 if item.product.slot == "bottom" else 2
    if item.product.slot in ("bag", "accessory") and any(item.color == w.color for w in worn):
        appeal *= 4
    return appeal

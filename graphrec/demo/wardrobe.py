"""What the demo shop sells, read from the tables in data/."""

import tomllib
import unicodedata
from dataclasses import dataclass, field
from importlib import resources
from typing import Any

from graphrec.domain import KINDS

AUDIENCES = ("women", "men")


@dataclass(frozen=True)
class Color:
    name: str
    rgb: str
    family: str
    neutral: bool = False


@dataclass(frozen=True)
class Product:
    id: str
    name: str = field(compare=False)
    audience: str = field(compare=False)
    cut: str = field(compare=False)
    category: str = field(compare=False)
    slot: str = field(compare=False)
    sizes: str = field(compare=False)
    blurb: str = field(compare=False)
    price: int = field(compare=False)
    styles: tuple[str, ...] = field(compare=False)
    season: str | None = field(compare=False)
    attributes: dict[str, str] = field(compare=False)

    @property
    def loud(self) -> bool:
        return self.attributes["pattern"] != "solid"


@dataclass(frozen=True)
class Item:
    """A product in one colour."""

    id: str
    product: Product = field(compare=False)
    color: Color = field(compare=False)

    @property
    def title(self) -> str:
        return f"{self.color.name.capitalize()} {self.product.name}"


def load_items() -> list[Item]:
    """Every item, with the colours of a product next to each other."""
    colors = {name: Color(name, **row) for name, row in _table("colors").items()}
    cuts = _table("cuts")
    items: list[Item] = []
    for audience in AUDIENCES:
        for row in _table(audience)["products"]:
            product = _product(audience, row, cuts[row["cut"]])
            items += (
                Item(_slug(f"{product.id} {name}"), product, colors[name]) for name in row["colors"]
            )
    return items


def _product(audience: str, row: dict[str, Any], cut: dict[str, Any]) -> Product:
    attributes = {"pattern": "solid", **cut.get("attributes", {})}
    attributes |= {kind: row[kind] for kind in KINDS if kind in row}
    if attributes.get("sleeve_length") == "sleeveless":
        attributes.pop("sleeve", None)
    return Product(
        id=_slug(f"{audience[0]} {row['name']}"),
        name=row["name"],
        audience=audience,
        cut=row["cut"],
        category=cut["category"],
        slot=cut["slot"],
        sizes=cut["sizes"],
        blurb=cut["blurb"],
        price=row["price"],
        styles=tuple(row["styles"]),
        season=row.get("season"),
        attributes=attributes,
    )


def _table(name: str) -> dict[str, Any]:
    return tomllib.loads(
        (resources.files(__package__) / "data" / f"{name}.toml").read_text("utf-8")
    )


def _slug(words: str) -> str:
    plain = unicodedata.normalize("NFKD", words).encode("ascii", "ignore").decode()
    return "-".join(plain.lower().split())

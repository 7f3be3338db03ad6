"""What the catalogue lacks, and what that costs."""

from dataclasses import dataclass

from graphrec.curate.listings import ItemRow, Listings, one_of
from graphrec.domain import AUDIENCES, SLOTS
from graphrec.paging import Page, window
from graphrec.workspace import Workspace

# The gaps of cypher/curate/gaps.cypher, the gravest first: a heading, and the effect or remedy.
GAPS = {
    "slot": ("No slot", "They are in no composed look. Correct the slot of those that are worn."),
    "stock": ("Wanted, but not for sale", "Looks or shoppers chose them. Lists leave them out."),
    "undescribed": ("Not in the catalogue", "Only looks or events name them. Import their rows."),
    "photo": ("No photo", "The model knows them only by their words and their shoppers."),
    "color": ("No color", "Looks cannot be matched by color. Run enrich, or correct them."),
    "price": ("No price", "They pass no budget and no price filter."),
    "title": ("No title", "They are shown under the name of their category."),
    "looks": ("In no look", "Add looks with them, so that the model learns what they go with."),
    "events": ("No interest yet", "Nobody has viewed, liked or bought them."),
}


@dataclass(frozen=True)
class Gap:
    name: str
    heading: str
    advice: str
    items: Page[ItemRow]  # The most used first.


@dataclass(frozen=True)
class Coverage:
    """What one audience can buy. Items of no audience count for each."""

    audience: str | None  # None in a catalogue that names no audience.
    items: dict[str, int]  # By slot.

    @property
    def lacking(self) -> list[str]:
        """The empty slots that keep its looks from being whole."""
        needed = ("shoes",) if self.items["one_piece"] else ("top", "bottom", "shoes")
        return [slot for slot in needed if not self.items[slot]]


class Gaps:
    def __init__(self, workspace: Workspace, listings: Listings) -> None:
        self._workspace, self._listings = workspace, listings

    def all(self, examples: int = 12) -> list[Gap]:
        """Each gap that some item has."""
        gaps = self._find(None, 1, examples)
        return [gap for gap in gaps.values() if gap.items.total]

    def get(self, name: str, page: int = 1, size: int = 50) -> Gap:
        return self._find(one_of(list(GAPS), name or "?", "gap"), page, size)[name]

    def coverage(self) -> list[Coverage]:
        rows = self._workspace.graph.read("curate/coverage")
        counts = {(row["audience"], row["slot"]): row["items"] for row in rows}
        named: list[str | None] = [
            name for name in AUDIENCES if any(row["audience"] == name for row in rows)
        ]
        return [
            Coverage(who, {s: sum(counts.get((a, s), 0) for a in {who, None}) for s in SLOTS})
            for who in (named or [None] if rows else [])
        ]

    def _find(self, only: str | None, page: int, size: int) -> dict[str, Gap]:
        rows = self._workspace.graph.read("curate/gaps", gap=only, **window(page, size))
        items = self._listings.rows(id for row in rows for id in row["ids"])
        pages = {
            row["gap"]: Page([items[i] for i in row["ids"] if i in items], row["total"], page, size)
            for row in rows
        }
        none: Page[ItemRow] = Page([], 0, page, size)
        return {name: Gap(name, *words, pages.get(name, none)) for name, words in GAPS.items()}

"""The look builder. A look is its address, so it can be shared, and Back undoes a step."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from graphrec.domain import SLOTS, completes, total_price
from graphrec.errors import InputError
from graphrec.looks.answers import MAX_PIECES
from graphrec.recommend.answers import Filters, Result
from graphrec.shop import Shop
from graphrec.shopping.browse import Search
from graphrec.web.fields import Fields, Price
from graphrec.web.pages import redirect, render, url
from graphrec.web.storefront.common import attempt
from graphrec.web.visitors import Member, TheShop, TheViewer

_OFFERED = 12

router = APIRouter()


@dataclass(frozen=True)
class Board:
    pieces: list[Result]
    budget: float | None
    gone: int  # How many of the pieces asked for are not for sale.

    @property
    def ids(self) -> list[str]:
        return [piece.id for piece in self.pieces]

    @property
    def open_slots(self) -> list[str]:
        if len(self.pieces) >= MAX_PIECES:
            return []
        worn = [piece.slot for piece in self.pieces]
        return [s for s in SLOTS if s != "other" and all(completes(w, s) for w in worn)]

    @property
    def price(self) -> float | None:
        return total_price(self.pieces)[0] if self.pieces else None

    def url(self, ids: Sequence[str] | None = None, **more: object) -> str:
        budget = self.budget and f"{self.budget:.10g}"
        return url("/look", piece=self.ids if ids is None else [*ids], budget=budget, **more)

    def without(self, piece: str) -> list[str]:
        return [id for id in self.ids if id != piece]


def _board(
    shop: TheShop,
    piece: Annotated[list[str] | None, Query(max_length=MAX_PIECES)] = None,
    budget: Price = None,
) -> Board:
    pieces = sorted(shop.browse.for_sale(piece or ()), key=lambda p: SLOTS.index(p.slot))
    return Board(pieces, budget or None, len({*(piece or ())}) - len(pieces))


TheBoard = Annotated[Board, Depends(_board)]


@router.get("/look")
def builder(
    request: Request,
    shop: TheShop,
    viewer: TheViewer,
    board: TheBoard,
    swap: str = "",
    slot: str = "",
    q: str = "",
) -> Response:
    user, ids = viewer.known, board.ids
    whole = len(ids) >= 2
    swapped = next((piece for piece in board.pieces if whole and piece.id == swap), None)
    slot = slot if slot in board.open_slots else next(iter(board.open_slots), "")
    offers = (
        _swaps(shop, user, board, swap) if swapped else _offers(shop, user, board, slot, q.strip())
    )
    return render(
        request,
        "shop/builder.html",
        board=board,
        judgement=shop.looks.judge(ids, user) if whole else None,
        swapped=swapped,
        slot=slot,
        q=q.strip(),
        offers=offers,
    )


@router.get("/look/fill")
def fill(request: Request, shop: TheShop, viewer: TheViewer, board: TheBoard) -> Response:
    try:
        looks = shop.looks.compose(viewer.known, board.ids, budget=board.budget, k=1, reasons=False)
    except InputError as clash:
        return redirect(request, board.url(), str(clash))
    if not looks.results:
        limit = "within this budget" if board.budget else "from what is in stock"
        return redirect(request, board.url(), f"We can’t finish this look {limit}.")
    ids = [item.id for item in looks.results[0].items]
    return redirect(request, board.url(ids), "This look is complete." * ({*ids} == {*board.ids}))


@router.post("/look/save")
def save(request: Request, shop: TheShop, account: Member, piece: Fields) -> Response:
    return attempt(
        request,
        lambda: shop.wardrobes.save_look(account.user, piece),
        url("/wardrobe", show="looks"),
        "The look is in your wardrobe.",
    )


def _swaps(shop: Shop, user: str | None, board: Board, piece: str) -> list[Result]:
    ids = board.ids
    try:
        looks = shop.looks.swap(ids, piece, user, budget=board.budget, k=_OFFERED, reasons=False)
    except InputError:  # The other pieces break a rule, which the page names.
        return []
    return [item for look in looks.results for item in look.items if item.id not in ids]


def _offers(shop: Shop, user: str | None, board: Board, slot: str, text: str) -> list[Result]:
    """Pieces to add: those of an open slot or, with a search, of any."""
    if text and board.open_slots:
        found = shop.browse.search(Search(text), user, size=200).page.entries
        fitting = [item for item in found if item.slot in board.open_slots]
        return [item for item in fitting if item.id not in board.ids][:_OFFERED]
    if not slot:
        return []
    room = None if board.budget is None else board.budget - (board.price or 0)
    filters = Filters(slot=slot, max_price=room)
    return shop.recommend(user, board.ids, filters, k=_OFFERED, reasons=bool(board.ids)).results

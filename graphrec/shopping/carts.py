"""Carts and checkout."""

from __future__ import annotations

import secrets
from collections.abc import Sequence
from typing import TYPE_CHECKING

from graphrec.errors import InputError, NotFoundError
from graphrec.recommend.answers import Result
from graphrec.shopping.cart import MAX_LINES, MAX_QUANTITY, Cart, Line
from graphrec.shopping.pieces import pieces_of
from graphrec.shopping.sizes import read_sizes
from graphrec.store.changes import Changes, publish
from graphrec.store.graph import Row, Run
from graphrec.writes.events import Event, Events
from graphrec.writes.ids import UserIds

if TYPE_CHECKING:
    from graphrec.recommend.live import Live
    from graphrec.recommend.shelf import Shelf
    from graphrec.workspace import Workspace


class Carts:
    """Each change is one transaction, and a user's changes take turns."""

    def __init__(self, workspace: Workspace, live: Live) -> None:
        self._workspace, self._live, self._events = workspace, live, Events(workspace)
        self._ids = UserIds(workspace)

    def of(self, user: str) -> Cart:
        return _cart(self._workspace.graph.read, self._live.recommender().shelf, self._rows(user))

    def count(self, user: str) -> int:
        known = self._live.recommender().shelf.place_of
        return sum(row["quantity"] for row in self._rows(user) if row["item"] in known)

    def add(self, user: str, item: str, sku: str | None = None) -> None:
        """One more piece. Its size may be left to choose later."""
        self._add(user, [(item, sku)])

    def add_look(self, user: str, items: Sequence[str]) -> None:
        """One piece of each item that the cart lacks."""
        had = {row["item"] for row in self._rows(user)}
        self._add(user, [(item, None) for item in dict.fromkeys(items) if item not in had])

    def change(self, user: str, line: str, quantity: int, sku: str | None = None) -> None:
        """Give a line another quantity, or size. A quantity of 0 removes it."""
        if not 0 <= quantity <= MAX_QUANTITY:
            raise InputError(f"Choose a quantity from 0 to {MAX_QUANTITY}.")
        shelf, user = self._live.recommender().shelf, self._ids.stored(user)

        def work(run: Run) -> None:
            rows = _locked(run, user)
            if not (row := next((row for row in rows if row["id"] == line), None)):
                raise NotFoundError("That is not in your cart any more.")
            row.update(quantity=quantity, sku=sku or row["sku"])
            _store(run, user, _checked(run, shelf, rows, [row] if quantity else []))

        self._workspace.graph.transaction(work)

    def hand_over(self, visitor: str, customer: str) -> int:
        """Move a visitor's lines into the cart of the customer who they turned out to be.

        Returns how many of the visitor's pieces did not fit.
        """
        visitor, customer = self._ids.stored(visitor), self._ids.stored(customer)

        def work(run: Run) -> int:
            if not (brought := _locked(run, visitor)):
                return 0
            _store(run, visitor, [])
            lines = _merged(_locked(run, customer) + brought)
            kept = [r | {"quantity": min(r["quantity"], MAX_QUANTITY)} for r in lines[:MAX_LINES]]
            _store(run, customer, kept)
            return sum(row["quantity"] for row in lines) - sum(row["quantity"] for row in kept)

        return self._workspace.graph.transaction(work)

    def check_out(self, user: str, order: str) -> None:
        """Buy the cart whose `order` this is: record purchases, take stock, and no payment.

        A second call with the same order does nothing.
        """
        shelf, user = self._live.recommender().shelf, self._ids.stored(user)

        def work(run: Run) -> Changes:
            rows = _locked(run, user)
            if run("shopping/order", user=user, order=order):
                return Changes(users=[user])
            items = [row["item"] for row in rows]
            [now] = run("shopping/lock_stock", items=items)
            cart = _cart(run, shelf, rows)
            if not cart.lines or cart.order != order:
                raise InputError("Your cart has changed. Look it over, then check out again.")
            if not cart.ready or any(line.item.id not in now["for_sale"] for line in cart.lines):
                raise InputError("Nothing was bought: a piece needs a size, or has sold out.")
            pieces = [line.item.id for line in cart.lines for _ in range(line.quantity)]
            purchases = [
                Event(user, "purchase", item, key=f"{order}-{n:03}", order_id=order)
                for n, item in enumerate(pieces)
            ]
            self._events.writer(purchases)(run)
            _store(run, user, [])
            return Changes(users=[user], items=_take_stock(run, cart))

        publish(self._workspace, work)

    def order(self, user: str, order: str) -> list[Result]:
        """The pieces of one of the user's own orders."""
        shelf, user = self._live.recommender().shelf, self._ids.stored(user)
        rows = self._workspace.graph.read("shopping/order", user=user, order=order)
        if not rows:
            raise NotFoundError("You have no such order.")
        return pieces_of(shelf, (row["item"] for row in rows))

    def _rows(self, user: str) -> list[Row]:
        return self._workspace.graph.read("shopping/cart", user=self._ids.stored(user))

    def _add(self, user: str, pieces: Sequence[tuple[str, str | None]]) -> None:
        shelf, user = self._live.recommender().shelf, self._ids.stored(user)
        shelf.places(item for item, _ in pieces)

        def work(run: Run) -> Changes:
            # The events come first, since they make the user if need be.
            changes, _ = self._events.writer([Event(user, "cart", item) for item, _ in pieces])(run)
            sizes, added = read_sizes(run, (item for item, _ in pieces)), []
            for item, sku in pieces:
                only = sizes[item][0].sku if len(sizes[item]) == 1 else None
                added.append({"id": secrets.token_hex(8), "item": item, "sku": sku or only})
            rows = _locked(run, user) + [row | {"quantity": 1} for row in added]
            _store(run, user, _checked(run, shelf, rows, added))
            return changes

        if pieces:
            publish(self._workspace, work)


def _locked(run: Run, user: str) -> list[Row]:
    run("shopping/lock_cart", user=user)
    return run("shopping/cart", user=user)


def _store(run: Run, user: str, rows: Sequence[Row]) -> None:
    run("shopping/set_cart", user=user, lines=[r | {"position": n} for n, r in enumerate(rows)])


def _cart(run: Run, shelf: Shelf, rows: Sequence[Row]) -> Cart:
    """Lines of items that have left the catalogue are left out."""
    sizes, lines = read_sizes(run, (row["item"] for row in rows)), []
    for row in rows:
        if (place := shelf.place_of.get(row["item"])) is not None:
            item, for_sale = shelf.result(place, 0.0, []), bool(shelf.for_sale[place])
            lines.append(
                Line(row["id"], item, row["sku"], row["quantity"], sizes[item.id], for_sale)
            )
    return Cart(lines)


def _merged(rows: Sequence[Row]) -> list[Row]:
    """One line for each size of each item."""
    lines: dict[tuple[str, str | None], Row] = {}
    for row in rows:
        line = lines.setdefault((row["item"], row["sku"]), row | {"quantity": 0})
        line["quantity"] += row["quantity"]
    return [line for line in lines.values() if line["quantity"]]


def _checked(run: Run, shelf: Shelf, rows: Sequence[Row], touched: Sequence[Row]) -> list[Row]:
    """The merged lines, if the shop can supply those that were touched."""
    lines = _merged([row for row in rows if row["item"] in shelf.place_of])
    if len(lines) > MAX_LINES:
        raise InputError(f"A cart holds {MAX_LINES} lines. Check out, or remove some first.")
    keys = {(row["item"], row["sku"]) for row in touched}
    for line in _cart(run, shelf, [r for r in lines if (r["item"], r["sku"]) in keys]).lines:
        if line.shortage:
            raise InputError(line.shortage)
        if line.quantity > MAX_QUANTITY:
            raise InputError(f"A cart holds at most {MAX_QUANTITY} of one piece.")
    return lines


def _take_stock(run: Run, cart: Cart) -> list[str]:
    """Returns the items whose stock fell."""
    rows = [
        {"item": line.item.id, "sku": size.sku, "properties": {"stock": size.left - line.quantity}}
        for line in cart.lines
        if (size := line.size) and size.left is not None
    ]
    if rows:
        run("import/variants", rows=rows)
    return [line.item.id for line in cart.lines if line.size and line.size.left is not None]

"""`Shop.users`: joining, exporting and erasing users."""

from dataclasses import dataclass, fields
from functools import partial
from typing import Any

from graphrec.domain import EVENTS
from graphrec.errors import InputError
from graphrec.store.changes import Changes, publish_with
from graphrec.store.erasures import digest_of
from graphrec.store.graph import Run
from graphrec.train.leftovers import Leftovers
from graphrec.workspace import Workspace
from graphrec.writes.ids import UserIds, not_found

_NAMES = {relationship: name for name, relationship in EVENTS.items()}


@dataclass(frozen=True)
class Erased:
    events: int
    outfits: int
    records: int  # What they owned: an account, logins, a cart, comments.


class Users:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._ids = workspace, UserIds(workspace)

    def join(self, visitor: str, customer: str) -> int:
        """Make all that is the visitor's the customer's. Returns how many events moved."""
        visitor = self._ids.stored(visitor, "visitor")
        customer = self._ids.stored(customer, "customer")
        if visitor == customer:
            raise InputError("The visitor and the customer have the same id. Give two.")
        ids = {"visitor": visitor, "customer": customer, "customer_digest": digest_of(customer)}

        def move(run: Run) -> tuple[Changes, int]:
            # A login is its user's, so it would open both accounts, even an administrator's.
            if all(run("accounts/by_user", user=user) for user in (visitor, customer)):
                raise InputError("Both users have an account, so they cannot be joined.")
            moved = run("writes/join", **ids)
            return Changes(users=[visitor, customer]), sum(row["events"] for row in moved)

        return publish_with(self._workspace, move, repeatable=True)

    def export(self, user: str) -> dict[str, Any]:
        """All that is stored of a user, ready for JSON, less the hashes of their secrets."""
        read = partial(self._workspace.graph.read, "writes/export_user")
        found = {stored: rows for stored in self._known_as(user) if (rows := read(user=stored))}
        if not found:
            raise not_found("user", [user])
        if len(found) > 1:  # Addresses are not verified, so these may be two people.
            raise InputError(
                f"A customer and an account have this address: {' and '.join(found)}. "
                "Export each by its id."
            )
        [(stored, rows)] = found.items()
        parts = {
            part: [_plain(row["facts"]) for row in rows if row["part"] == part]
            for part in ("events", "outfits", "records")
        }
        for event in parts["events"]:
            event["event"] = _NAMES.get(event["event"], event["event"])
        return {"user": stored, **parts}

    def erase(self, user: str) -> Erased:
        """Remove all that is stored of a user, and keep imports from bringing it back."""
        named = self._known_as(user)

        def remove(run: Run) -> tuple[Changes, Erased]:
            # A visitor's token, or a file of clicks, may have made a joined visitor anew.
            ids, gone = [*named, *run("writes/joined", users=named)[0]["ids"]], []
            for id in ids:
                require_another_admin(run, id)
                gone += run("writes/erase", user=id, digest=digest_of(id), again=False)
            touched = {*ids, *(other for row in gone for other in row["touched"])}
            counts = (sum(row[field.name] for row in gone) for field in fields(Erased))
            return Changes(touched, outfits=any(row["public"] for row in gone)), Erased(*counts)

        erased = publish_with(self._workspace, remove, repeatable=True)
        Leftovers(self._workspace.models.folder).clear()  # They hold the user's vectors.
        return erased

    def _known_as(self, user: str) -> list[str]:
        """An e-mail address names the imported customer, and a shopper's account that has it."""
        stored = self._ids.stored(user)
        accounts = self._workspace.graph.read("accounts/by_email", email=user.strip().lower())
        return [stored, *(row["user"] for row in accounts if row["account"]["role"] != "admin")]


def require_another_admin(run: Run, user: str) -> None:
    """Refuse to go on if, without this user, nobody could log in to the studio any more."""
    if run("accounts/active_admins")[0]["users"] == [user]:
        raise InputError("This is the only administrator. Add another one first.")


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {
            name: _plain(part)
            for name, part in sorted(value.items())
            if part is not None and not name.endswith("_hash")
        }
    if isinstance(value, list):
        return list(map(_plain, value))
    return value.to_native().isoformat() if hasattr(value, "to_native") else value

"""`Shop.events`: recording what users do."""

import hashlib
import json
import math
import time
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from graphrec.domain import EVENTS
from graphrec.errors import ConflictError, InputError
from graphrec.ingest.history import keyed
from graphrec.store.changes import Changes, publish_with
from graphrec.store.erasures import digest_of
from graphrec.store.graph import Row, Run
from graphrec.workspace import Workspace
from graphrec.writes.ids import UserIds, check_batch, checked_id, not_found

_HOUR = 3_600_000  # In milliseconds, like every time here.
_EARLIEST = datetime(1900, 1, 1, tzinfo=UTC)
_NAMES = {relationship: name for name, relationship in EVENTS.items()}


@dataclass(frozen=True)
class Event:
    user: str
    event: str  # view, like, dislike, cart or purchase.
    item: str | None = None
    outfit: str | None = None  # In place of an item.
    key: str | None = None  # Unique among this user's events. With one, a retry adds nothing.
    at: datetime | None = None  # Now, unless given. A time without a zone is in UTC.
    order_id: str | None = None
    visit_id: str | None = None
    rating: float | None = None


@dataclass(frozen=True)
class Recorded:
    new: int
    repeated: int  # Stored before, or from before their user's erasure.


@dataclass(frozen=True)
class _Checked:
    user: str
    key: str  # As stored. It depends on the user, so that nobody can use up another's keys.
    event_id: str | None  # As given.
    facts: Row  # None where nothing was given.


class Events:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._ids = workspace, UserIds(workspace)

    def record(self, events: Sequence[Event]) -> Recorded:
        """Store all of the events or none, and return once Neo4j has committed them."""
        if not events:
            return Recorded(0, 0)
        return publish_with(self._workspace, self.writer(events), repeatable=True)

    def writer(self, events: Sequence[Event]) -> Callable[[Run], tuple[Changes, Recorded]]:
        """Check the events, and give the work that stores them as part of a larger transaction."""
        check_batch("events", events)
        now = int(time.time() * 1000)
        distinct: dict[str, _Checked] = {}
        for event in (self._checked(event, now) for event in events):
            _require_same(event, distinct.setdefault(event.key, event).facts)

        def write(run: Run) -> tuple[Changes, Recorded]:
            changes, new = _write(list(distinct.values()), now, run)
            return changes, Recorded(new, len(events) - new)

        return write

    def undo(
        self, user: str, event: str, item: str | None = None, outfit: str | None = None
    ) -> bool:
        """Take back a like or a dislike, and say whether there was one."""
        if event not in ("like", "dislike"):
            raise InputError("Only a like or a dislike can be taken back.")
        user, target = self._ids.stored(user), _target(item, outfit)

        def remove(run: Run) -> tuple[Changes, bool]:
            [done] = run("writes/undo", user=user, type=EVENTS[event], **target)
            return Changes(users=[user]), done["removed"] > 0

        return publish_with(self._workspace, remove)

    def _checked(self, event: Event, now: int) -> _Checked:
        if event.event not in EVENTS:
            raise InputError(f"event must be one of {', '.join(EVENTS)}.")
        user, given = self._ids.stored(event.user), _optional_id("key", event.key)
        facts = {
            "type": EVENTS[event.event],
            **_target(event.item, event.outfit),
            "at": _milliseconds(event.at, now),
            "order_id": _optional_id("order_id", event.order_id),
            "visit_id": _optional_id("visit_id", event.visit_id),
            "rating": _rating(event.rating),
        }
        scoped = json.dumps([user, given or uuid.uuid4().hex]).encode()
        return _Checked(user, hashlib.sha256(scoped).hexdigest()[:32], given, facts)


def _write(events: Sequence[_Checked], now: int, run: Run) -> tuple[Changes, int]:
    users = sorted({event.user for event in events})  # One order of locks, so no deadlock.
    asked = [vars(event) | event.facts | {"digest": digest_of(event.user)} for event in events]
    before = {row["key"]: row for row in run("writes/before_events", users=users, rows=asked)}
    rows: list[list[Any]] = []
    returned, newest = set(), 0
    for event in events:
        facts, known = event.facts, before[event.key]
        at = now if facts["at"] is None else facts["at"]
        if known["stored"]:
            _require_same(event, known["stored"])
        elif not known["found"]:
            kind = "item" if facts["item"] else "outfit"
            raise not_found(kind, [facts[kind]])
        elif known["erased_at"] is None or facts["at"] is None or at > known["erased_at"]:
            rows.append(_row(event, at))
            if known["erased_at"] is not None:
                returned.add(event.user)
            # To the hour, since all writers would otherwise queue for the one state node.
            if (known["newest"] or 0) + _HOUR < at <= now:
                newest = max(newest, at)
    if rows:
        run("import/events", rows=rows)
    if len(rows) < len(events):
        run("writes/drop_bare_users", users=users)
    if returned:
        run("writes/returned", rows=list(returned))
    if newest:
        run("writes/newest_event", at=newest)
    # Also for a repeat: the first writer may have died between its commit and its signal.
    return Changes(users=users), len(rows)


def _row(event: _Checked, at: int) -> list[Any]:
    relationship, item, outfit, _, *further = event.facts.values()
    facts = (relationship, event.user, item, outfit, at, *further, None, _NAMES[relationship])
    return [*keyed(event.key, *facts), event.event_id]


def _require_same(event: _Checked, earlier: Row) -> None:
    """A detail that either leaves out, such as the time, is no difference."""
    for name, value in event.facts.items():
        optional = name not in ("item", "outfit") and None in (value, earlier[name])
        if value != earlier[name] and not optional:
            raise ConflictError(
                f"The key {event.event_id!r} is already that of an event with another "
                f"{'time' if name == 'at' else name}. "
                "Give each event a key of its own."
            )


def _target(item: str | None, outfit: str | None) -> Row:
    if (item is None) == (outfit is None):
        raise InputError("An event needs an item or an outfit, and not both.")
    return {"item": _optional_id("item", item), "outfit": _optional_id("outfit", outfit)}


def _optional_id(name: str, text: str | None) -> str | None:
    return None if text is None else checked_id(name, text)


def _milliseconds(at: datetime | None, now: int) -> int | None:
    if at is None:
        return None
    if not isinstance(at, datetime):
        raise InputError("at must be a datetime.")
    at = at if at.tzinfo else at.replace(tzinfo=UTC)
    if at < _EARLIEST or at.timestamp() * 1000 > now + 24 * _HOUR:
        raise InputError("at must be after 1900, and at most a day ahead. Check the clock.")
    return round(at.timestamp() * 1000)


def _rating(rating: float | None) -> float | None:
    if rating is None:
        return None
    if not isinstance(rating, int | float) or abs(rating) > 2**53 or math.isnan(rating):
        raise InputError("rating must be a number.")
    return float(rating)

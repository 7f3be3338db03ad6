"""Events are stored once, whole batches or nothing."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import neo4j
import pytest

from graphrec import Shop
from graphrec.errors import ConflictError, InputError, NotFoundError
from graphrec.store.schema import state
from graphrec.writes.events import Event, Recorded

BUY = Event("ann", "purchase", "a", key="k")


def test_a_key_makes_a_retry_harmless_and_without_one_each_event_counts(shop):
    assert shop.events.record([BUY, BUY]) == Recorded(1, 1)
    assert shop.events.record([BUY]) == Recorded(0, 1)
    assert shop.events.record([replace(BUY, key=None)] * 2) == Recorded(2, 0)
    assert shop.stats()["interactions"] == 3
    newest = state(shop.workspace.graph)["newest_event"].to_native()
    assert datetime.now(UTC) - newest < timedelta(hours=1)


def test_a_key_with_other_content_is_a_conflict_for_its_own_user_only(shop):
    shop.events.record([replace(BUY, order_id="1")])
    for other in ({"item": "b"}, {"event": "like"}, {"order_id": "2"}):
        with pytest.raises(ConflictError, match="'k'"):
            shop.events.record([Event("bob", "view", "a"), replace(BUY, **other)])
    assert (shop.stats()["users"], shop.stats()["interactions"]) == (1, 1)
    assert shop.events.record([replace(BUY, user="bob", item="b")]).new == 1


def test_a_commit_whose_answer_was_lost_is_not_doubled(shop, monkeypatch):
    commit = neo4j.Transaction._commit

    def lose_the_answer(transaction):
        monkeypatch.undo()
        commit(transaction)
        raise neo4j.exceptions.IncompleteCommit

    monkeypatch.setattr(neo4j.Transaction, "_commit", lose_the_answer)
    assert shop.events.record([replace(BUY, key=None)]) == Recorded(0, 1)
    assert shop.stats()["interactions"] == 1


def test_a_file_and_a_call_with_one_event_id_are_one_event(shop, folder_of):
    shop.events.record([BUY, replace(BUY, user="visitor", key="m", item="b")])
    shop.users.join("visitor", "ann")
    orders = folder_of(interactions="user_id,item_id,event_id\nann,a,k\nann,b,m\nann,c,n\n")
    shop.import_files(orders)
    assert shop.events.record([BUY, replace(BUY, key="n", item="c")]) == Recorded(0, 2)
    assert shop.stats()["interactions"] == 3
    assert shop.events.record([replace(BUY, user="bob", key="n")]).new == 1


def test_concurrent_first_events_of_a_user_are_each_stored_once(shop):
    events = [Event("new", "view", "a", key=str(n % 8)) for n in range(32)]
    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(lambda event: shop.events.record([event]).new, events)) == 8
    assert (shop.stats()["users"], shop.stats()["interactions"]) == (1, 8)


def test_bad_events_are_refused_and_nothing_is_stored(shop):
    for change in (
        {"event": "steal"},
        {"user": ""},
        {"user": 7},
        {"user": "\ud800"},
        {"key": "k" * 251},
        {"outfit": "both"},
        {"item": None},
        {"rating": float("nan")},
        {"at": datetime(2999, 1, 1)},
    ):
        with pytest.raises(InputError):
            shop.events.record([BUY, replace(replace(BUY, key="other"), **change)])
    with pytest.raises(InputError, match="1,000"):
        shop.events.record([BUY] * 1001)
    with pytest.raises(NotFoundError, match="'07'"):
        shop.events.record([BUY, Event("ann", "view", "07")])
    assert shop.stats()["users"] == 0


def test_activity_is_in_order_and_the_later_opinion_counts(shop, activity):
    done = ["view 7", "view 007", "view 7", "like a", "dislike a", "dislike b", "cart b"]
    shop.events.record(
        [Event("ann", *text.split(), at=datetime(2020, 1, n)) for n, text in enumerate(done, 1)]
    )
    assert activity("ann")[:4] == ([], ["b"], ["007", "7"], ["a"])
    assert shop.events.undo("ann", "dislike", "a")
    assert not shop.events.undo("ann", "dislike", "a")
    assert activity("ann").liked == ["a", "b"]
    assert activity("nobody") is None


def test_an_address_is_hashed_with_a_key_that_lasts(shop, activity):
    shop.events.record([replace(BUY, user="Ann@example.com")])
    stored = Shop(shop.workspace.folder).user_id("ann@example.com")
    assert "@" not in stored
    assert activity(stored).bought == ["a"]

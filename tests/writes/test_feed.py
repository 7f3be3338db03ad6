"""The change feed, and the activity that a server holds by it."""

from graphrec.recommend.activities import HeldActivities
from graphrec.store.changes import Changes, Feed, note_change, tidy
from graphrec.store.signals import Signals
from graphrec.store.waiting import at_once
from graphrec.writes.events import Event


def news(feed):
    with feed.news() as changes:
        return changes


def test_a_change_that_commits_after_a_later_one_is_not_missed(shop):
    graph = shop.workspace.graph
    feed = Feed(graph, "revision")
    assert news(feed) is None

    def slow_write(run):
        note_change(run, users=["slow"])
        graph.transaction(lambda run: note_change(run, users=["quick"]))
        assert news(feed).users == {"quick"}

    graph.transaction(slow_write)
    assert news(feed).users == {"slow"}
    assert news(feed) == Changes()


def test_a_reader_behind_the_pruned_feed_reads_all_anew(shop):
    graph = shop.workspace.graph
    news(feed := Feed(graph, "revision"))
    shop.catalog.hide("a")
    tidy(graph, seconds=0)
    assert not graph.read_text("MATCH (n:GraphrecChange|GraphrecBatch) RETURN n")
    assert news(feed) is None


def test_held_activity_is_true_before_and_after_catching_up(shop, folder_of, activity):
    held = HeldActivities(shop.workspace.graph, Signals(shop.workspace.folder))
    held.catch_up()
    users = ["ann", "bob", "nobody", None]
    for write in (
        lambda: shop.events.record([Event("ann", "purchase", "a"), Event("ann", "dislike", "7")]),
        lambda: shop.import_files(folder_of(interactions="user_id,item_id\nbob,007\n")),
        lambda: shop.users.join("ann", "bob"),
        lambda: shop.users.erase("bob"),
    ):
        before = held.of(users)
        write()
        true = list(map(activity, users))
        assert held.of(users) == true != before
        held.catch_up()
        with at_once():
            assert held.of(users) == true


def test_users_beyond_the_limit_are_read_when_asked_for(shop):
    held = HeldActivities(shop.workspace.graph, Signals(shop.workspace.folder), most=2)
    held.catch_up()
    shop.events.record([Event(user, "like", "a") for user in "wxyz"])
    held.catch_up()
    assert [found.liked for found in held.of(list("wxyz"))] == [["a"]] * 4
    shop.workspace.graph.down = True
    assert held.of(list("wxyz")).count(None) == 2

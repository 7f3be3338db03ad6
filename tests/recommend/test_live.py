"""A server's view of the graph and of the live model."""

import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from graphrec import Shop
from graphrec.errors import ModelError, NotFoundError, UnreachableError
from graphrec.recommend.answers import Filters
from graphrec.recommend.live import MustWait
from graphrec.recommend.trends import Trends
from graphrec.writes.events import Event
from tests.serving import wait_for

FAN = "navy-fan-0"


def listed(shop, user=FAN):
    return [result.id for result in shop.recommend(user, k=5, reasons=False).results]


@pytest.fixture(scope="module")
def writer(new_trained_shop):
    return new_trained_shop()


@pytest.fixture(scope="module")
def worker(writer):
    """Another process's view of the same workspace."""
    with Shop(writer.workspace.folder) as shop, shop.live.follow():
        assert shop.live.ready, shop.live.problem
        yield shop


def test_a_list_needs_no_query(worker):
    with worker.live.at_once():
        assert worker.recommend(FAN, reasons=False).personal


def test_the_event_loop_does_not_wait_for_another_threads_first_count(worker):
    trends = Trends(worker.workspace.graph)
    with trends._counting, worker.live.at_once(), pytest.raises(MustWait):
        trends.refresh()


def test_a_write_shows_in_another_workers_next_answer(writer, worker):
    for write in (
        lambda item: writer.events.record([Event(FAN, "purchase", item)]),
        lambda item: writer.events.record([Event(FAN, "dislike", item)]),
        lambda item: writer.catalog.set_stock([{"id": item, "stock": 0}]),
        writer.catalog.hide,
        writer.catalog.remove_item,
    ):
        best = listed(worker)[0]
        write(best)
        assert best not in listed(worker), write
        assert best not in listed(writer)


def test_an_erased_user_is_unknown_at_once(writer, worker):
    assert worker.recommend("red-fan-0", reasons=False).personal
    writer.users.erase("red-fan-0")
    assert not worker.recommend("red-fan-0", reasons=False).personal
    assert listed(worker, "red-fan-0") == listed(worker, None)


def test_writes_and_imports_from_another_machine_arrive(writer, worker, tmp_path, folder_of):
    shutil.copy(writer.workspace.folder / "graphrec.toml", tmp_path)
    with Shop(tmp_path) as elsewhere:
        for write in (
            lambda item: elsewhere.events.record([Event(FAN, "purchase", item)]),
            elsewhere.catalog.hide,
            lambda item: elsewhere.import_files(
                folder_of(interactions=f"user_id,item_id\n{FAN},{item}")
            ),
        ):
            write(best := listed(worker)[0])
            wait_for(lambda: best not in listed(worker))


def test_models_are_swapped_under_load_and_a_damaged_one_is_not(writer, worker):
    models, done = writer.workspace.models, []

    def ask():
        versions = set()
        while not done:
            versions.add(worker.recommend(FAN, reasons=False).model)
            time.sleep(0.005)
        return versions

    with ThreadPoolExecutor(1) as pool:
        asking = pool.submit(ask)
        try:
            shutil.copy(models.path(1), models.path(2))
            models.promote(2)
            wait_for(lambda: worker.live.version == 2)
            models.path(3).write_bytes(b"damaged")
            models.promote(3)
            wait_for(lambda: worker.live.problem)
            assert worker.recommend(FAN, model=1, reasons=False).model == 1
            assert worker.live.version == 2
            models.rollback()
            models.rollback()
            wait_for(lambda: worker.live.version == 1 and not worker.live.problem)
        finally:
            done.append(True)
        assert asking.result() <= {1, 2}


def test_an_item_written_while_serving_is_scored_from_its_content(writer, worker):
    row = {"id": "new", "title": "navy top", "category": "Top", "color": "navy"}
    writer.catalog.put_items([row])
    assert worker.recommend(FAN, filters=Filters(only=["new"]), reasons=False).results

    def scored():
        assert not worker.live.problem
        return worker.live.recommender().model.item_numbers(["new"])[0] >= 0

    wait_for(scored)


def test_a_swap_waits_for_nothing_and_the_server_then_refreshes_the_model(writer, worker):
    writer.catalog.put_items([{"id": "newer", "title": "red top", "category": "Top"}])
    version = writer.add_model(writer.workspace.models.path(1))
    with writer.workspace.writing():  # As a long import would.
        worker.promote(version, refresh=False)
        assert worker.rollback(refresh=False) == 1
        worker.promote(version, refresh=False)

    def refreshed():
        assert not worker.live.problem
        served = worker.live.recommender()
        named = served.graph.read_text("MATCH ()-[p:GOES_WITH]->() RETURN DISTINCT p.model AS v")
        scored = served.model.item_numbers(["newer"])[0] >= 0
        return served.version == version and scored and named == [{"v": version}]

    wait_for(refreshed)


def test_a_rollback_succeeds_though_new_items_cannot_be_scored(writer, monkeypatch):
    def fail(*_):
        raise ModelError("The encoder is missing.")

    monkeypatch.setattr("graphrec.newcomers.score_new_items", fail)
    models = writer.workspace.models
    before = models.live()
    writer.promote(writer.add_model(models.path(1)))
    assert models.live() != before
    assert writer.rollback() == models.live() == before


def test_a_server_waits_for_a_model_and_outlives_its_database(
    writer, tmp_path, folder_of, monkeypatch
):
    def still_down(*_):
        raise UnreachableError("Not yet.")

    items = "item_id,slot\n" + "".join(f"navy-top-{n},top\n" for n in range(5))
    with Shop(tmp_path) as shop, shop.live.follow():
        try:
            assert not shop.live.ready
            with pytest.raises(NotFoundError, match="no live model"):
                listed(shop)
            shop.import_files(folder_of(items=items))
            shop.workspace.models.promote(shop.add_model(writer.workspace.models.path(1)))
            wait_for(lambda: shop.live.ready)
            before = listed(shop, None)

            with monkeypatch.context() as patch:
                patch.setattr("graphrec.recommend.live.recover", still_down)
                shop.workspace.server._process().kill()
                wait_for(lambda: shop.live.degraded)
                assert shop.recommend().degraded
                assert listed(shop, None) == before
                with pytest.raises(UnreachableError):
                    shop.catalog.hide(before[0])

            wait_for(lambda: not shop.live.degraded)
            shop.catalog.hide(before[0])
            assert listed(shop, None) == before[1:]

            shop.workspace.server.stop()
            wait_for(lambda: "has been stopped" in (shop.live.problem or ""))
        finally:
            shop.workspace.server.stop()

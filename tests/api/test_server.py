"""`graphrec serve` with two workers and a Neo4j of its own, under load and through crashes."""

import json
import socket
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from itertools import count

import httpx
import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.graphs import QUICK
from tests.serving import Served, client, wait_for

USER = "navy-fan-0"


class Site:
    def __init__(self, shop):
        self.shop, (_, self.secret) = shop, shop.keys.create("tests", ["admin"])
        self.server = Served(shop, workers=2)

    def client(self, secret=None):
        return client(self.server.url, secret or self.secret)

    def workers(self):
        return [p for p in self.server.process.children() if "spawn_main" in str(p.cmdline())]

    @contextmanager
    def client_of_each_worker(self):
        """A connection stays with the worker that accepted it, so the other is held meanwhile."""
        with ExitStack() as stack:
            clients = []
            for other in self.workers():
                other.suspend()
                try:
                    clients.append(stack.enter_context(self.client()))
                    clients[-1].get("/healthz")
                finally:
                    other.resume()
            yield clients


class Load:
    """Readers, and writers that send each event again until it is acknowledged."""

    def __init__(self, site, user):
        self._site, self._user = site, user
        self._stopped, self._pool = threading.Event(), ThreadPoolExecutor()
        self.acknowledged, self.reads, self.writes, self.seen = [], Counter(), Counter(), Counter()

    def __enter__(self):
        self._tasks = [self._pool.submit(self._write, writer) for writer in "abc"]
        self._tasks += [self._pool.submit(self._read, reasons) for reasons in (True, False)]
        self.go_on()
        return self

    def __exit__(self, *_):
        self._stopped.set()
        for task in self._tasks:
            task.result()

    def go_on(self):
        enough = len(self.acknowledged) + 20
        wait_for(lambda: len(self.acknowledged) >= enough)

    def check_that_each_event_is_stored_once(self):
        with self._site.client() as api:
            events = api.get(f"/v1/users/{self._user}").json()["events"]
        stored = Counter(event["visit_id"] for event in events)
        assert stored.keys() >= set(self.acknowledged)
        assert set(stored.values()) == {1}

    def _write(self, writer):
        with self._site.client() as api:
            for key in (f"{writer}{n}" for n in count()):
                event = {"user": self._user, "event": "view", "item": "dress"}
                while not self._send(api, "events", event | {"key": key, "visit_id": key}):
                    if self._stopped.is_set():
                        return
                self.acknowledged.append(key)
                if self._stopped.is_set():
                    return

    def _read(self, reasons):
        with self._site.client() as api:
            while not self._stopped.is_set():
                if answer := self._send(api, "recommend", {"user": USER, "reasons": reasons}):
                    assert (len(answer["results"]), answer["personal"]) == (10, True)
                    self.seen.update(
                        [answer["model"], "degraded" if answer["degraded"] else "whole"]
                    )

    def _send(self, api, path, body):
        statuses = self.writes if path == "events" else self.reads
        self._stopped.wait(0.1)
        try:
            response = api.post(f"/v1/{path}", json=body)
        except httpx.TransportError:
            statuses["no answer"] += 1
            return None
        statuses[response.status_code] += 1
        return response.json() if response.is_success else None


@pytest.fixture(scope="module")
def site(new_trained_shop):
    with ExitStack() as stack:
        shop = new_trained_shop(neo4j_uri="", neo4j_password="")
        stack.callback(shop.db.stop)
        site = Site(shop)
        stack.callback(lambda: site.server.kill())
        yield site


def listed(api):
    answer = api.post("/v1/recommend", json={"user": "red-fan-0", "k": 100, "reasons": False})
    return [result["id"] for result in answer.json()["results"]]


def test_a_write_or_a_revocation_shows_in_the_next_answer_of_every_worker(site):
    with site.client_of_each_worker() as clients:
        for writer in clients:
            bought, disliked, sold_out = listed(writer)[:3]
            for event, item in (("purchase", bought), ("dislike", disliked)):
                writer.post("/v1/events", json={"user": "red-fan-0", "event": event, "item": item})
                assert not any(item in listed(api) for api in clients)
            writer.put("/v1/stock", json={"stock": [{"item_id": sold_out, "stock": 0}]})
            assert not any(sold_out in listed(api) for api in clients)
        key, secret = site.shop.keys.create("brief", ["read"])
        headers = {"Authorization": f"Bearer {secret}"}
        assert [api.get("/v1/rules", headers=headers).status_code for api in clients] == [200] * 2
        site.shop.keys.revoke(key.id)
        assert [api.get("/v1/rules", headers=headers).status_code for api in clients] == [401] * 2


def test_metrics_add_up_and_logs_name_requests_but_no_secret(site):
    key, secret = site.shop.keys.create("pages", ["storefront"])
    token = site.shop.keys.tokens.sign(key.id, "ann@shop.example")
    headers = {"Authorization": f"Bearer {secret}", "X-User-Token": token, "X-Request-ID": "mine"}
    with site.client_of_each_worker() as clients:
        for api in clients:
            api.post("/v1/new-in", headers=headers).raise_for_status()
            api.get("/v1/users/ann@shop.example")
        families = text_string_to_metric_families(clients[0].get("/metrics").text)
    labels = {"method": "POST", "route": "/v1/new-in", "status": "200"}
    assert [s.value for family in families for s in family.samples if s.labels == labels] == [2]
    *whole, _being_written = site.server.log.split("\n")
    lines = [json.loads(line) for line in whole]
    mine = [line for line in lines if line.get("request_id") == "mine"]
    assert {(line["worker"], line["key"]) for line in mine} == {
        (worker.pid, key.id) for worker in site.workers()
    }
    assert not [text for text in (secret, site.secret, token, "ann@") if text in site.server.log]


def test_training_and_rollback_fail_no_request(site):
    def serves(version):
        wait_for(lambda: all(api.get("/readyz").json()["model"] == version for api in clients))
        load.go_on()

    with Load(site, "during-swaps") as load:
        assert site.shop.train(settings=QUICK | {"epochs": 8}).live
        with site.client_of_each_worker() as clients:
            serves(2)
            assert clients[0].post("/v1/models/rollback").json() == {"model": 1}
            serves(1)
            assert clients[1].post("/v1/models/2/promote").json() == {"model": 2}
            serves(2)
            models = clients[0].get("/v1/models").json()["models"]
    assert [(model["version"], model["live"]) for model in models] == [(1, False), (2, True)]
    assert load.reads.keys() == load.writes.keys() == {200}
    assert load.seen.keys() == {1, 2, "whole"}
    load.check_that_each_event_is_stored_once()
    assert not [m for worker in site.workers() for m in worker.memory_maps() if "torch" in m.path]


def test_lists_go_on_and_no_event_is_lost_when_neo4j_is_killed(site):
    with Load(site, "during-outage") as load:
        site.shop.workspace.server._process().kill()
        wait_for(lambda: load.seen["degraded"] and load.writes[503])
        load.go_on()
        with site.client_of_each_worker() as clients:
            wait_for(lambda: not any(api.get("/readyz").json()["degraded"] for api in clients))
    assert (load.reads.keys(), load.writes.keys()) == ({200}, {200, 503})
    load.check_that_each_event_is_stored_once()


def test_no_event_is_lost_when_the_api_is_killed(site):
    with Load(site, "during-crash") as load:
        workers = site.workers()
        workers[0].kill()
        load.go_on()
        site.server.kill()
        wait_for(lambda: load.writes["no answer"] > 5)
        site.server = Served(site.shop, port=site.server.port)
        load.go_on()
    assert load.writes.keys() == {200, "no answer"}
    load.check_that_each_event_is_stored_once()


def test_a_taken_port_is_a_plain_error(site, cli):
    assert (
        "another --host or --port"
        in cli(site.shop, "serve", "--port", site.server.port, status=1).stderr
    )


def test_a_stop_lets_the_request_in_progress_finish(site):
    head = (
        f"POST /v1/trending HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer {site.secret}\r\n"
        "Expect: 100-continue\r\nContent-Length: 2\r\n\r\n"
    )
    with socket.create_connection(("127.0.0.1", site.server.port), timeout=60) as connection:
        connection.sendall(head.encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 100")
        site.server.process.terminate()
        wait_for(lambda: "Shutting down" in site.server.log)
        connection.sendall(b"{}")
        assert connection.recv(100).startswith(b"HTTP/1.1 200")
    assert site.server.process.wait(60) == 0


def test_workers_stop_when_their_supervisor_is_killed(site):
    site.server.kill()
    site.server = Served(site.shop)
    [worker] = site.workers()
    site.server.process.kill()
    with suppress(psutil.NoSuchProcess):
        wait_for(lambda: worker.status() == psutil.STATUS_ZOMBIE)
    socket.create_server(("127.0.0.1", site.server.port)).close()

"""The managed server. A start is slow, so the tests take one server through its life in order."""

import json
import shutil
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from urllib.parse import urlsplit

import psutil
import pytest
import requests

from graphrec import Shop
from graphrec.errors import DatabaseError


def processes(shop):
    home = f"--home-dir={shop.workspace.server.home}"
    return [p for p in psutil.process_iter(["cmdline"]) if home in (p.info["cmdline"] or [])]


@pytest.fixture(scope="module")
def managed(tmp_path_factory):
    shop = Shop(tmp_path_factory.mktemp("managed") / "my shöp")
    yield shop
    shop.db.stop()


def test_status_and_stop_start_and_make_nothing(tmp_path, cli):
    idle = Shop(tmp_path / "idle")
    assert "stopped" in cli(idle, "db", "status").stdout
    assert not idle.db.stop()
    assert not idle.workspace.folder.exists()


def test_a_stale_pid_file_never_leads_to_another_process(tmp_path):
    server = Shop(tmp_path).workspace.server
    (server.home / "run").mkdir(parents=True)
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, cwd=server.home) as bystander:
        (server.home / "run/neo4j.pid").write_text(str(bystander.pid))
        (server.home / "ports.json").write_text('{"bolt": 0, "http": 0}')
        assert not server.running()
        assert not server.stop()
        assert bystander.poll() is None


def test_two_commands_started_at_once_share_one_server(managed, cli, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda _: cli(managed, "db", "start", "--json"), range(2)))
    first, second = (json.loads(run.stdout) for run in runs)
    assert first == second
    assert first["running"]
    assert len(processes(managed)) == 1


def test_two_workspaces_run_side_by_side(managed, shop, folder_of):
    managed.import_files(folder_of(items="item_id\na\n"))
    assert (managed.stats()["items"], shop.stats()["items"]) == (1, 0)


def test_the_server_is_private(managed, cli):
    status = managed.db.start()
    assert status.password_file.stat().st_mode & 0o777 == 0o600
    [process] = processes(managed)
    shown = cli(managed, "db", "status").stdout + " ".join(process.cmdline())
    assert status.password_file.read_text() not in shown
    listening = {c.laddr.ip for c in process.net_connections() if c.status == psutil.CONN_LISTEN}
    assert {address.removeprefix("::ffff:") for address in listening} == {"127.0.0.1"}


def test_the_browser_is_served(managed, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    page = requests.get(managed.db.start().browser, timeout=60)
    assert "Neo4j Browser" in page.text
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]


def test_a_lost_password_file_is_named(managed):
    path = managed.db.start().password_file
    aside = path.rename(path.with_name("aside"))
    try:
        with pytest.raises(DatabaseError, match=r"password file .* is missing"):
            managed.db.start()
    finally:
        aside.rename(path)


def occupy(port):
    """A killed process lets go of its port a moment after it shows as gone."""
    for _ in range(300):
        with suppress(OSError):
            return socket.create_server(("127.0.0.1", port))
        time.sleep(0.1)
    raise TimeoutError(f"port {port} stays in use")


def test_data_survive_a_kill_and_a_port_that_is_taken_meanwhile(managed, folder_of):
    managed.import_files(folder_of(items="item_id\na\n"))
    before = managed.db.status()
    managed.workspace.disconnect()
    [process] = processes(managed)
    process.kill()
    with suppress(psutil.NoSuchProcess):
        while process.num_threads() > 1:
            time.sleep(0.1)
    assert not managed.db.status().running
    assert managed.workspace.server.crashed()
    # As after a reboot, the pid that Neo4j noted is by now another process's.
    (managed.workspace.server.home / "run/neo4j.pid").write_text(str(psutil.Process().pid))
    with occupy(urlsplit(before.uri).port):
        after = managed.db.start()
    assert after.uri != before.uri
    assert after.browser == before.browser
    assert managed.stats()["items"] == 1


def test_a_server_whose_workspace_was_deleted_can_still_be_stopped(managed):
    managed.db.start()
    shutil.rmtree(managed.workspace.folder)
    assert not managed.db.status().running
    assert managed.db.stop()
    assert not processes(managed)
    assert not managed.workspace.folder.exists()


def test_a_server_that_cannot_start_says_why(tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPHREC_SERVER_HEAP", "1k")
    with pytest.raises(DatabaseError, match=r"(?s)did not start.*heap"):
        Shop(tmp_path).db.start()

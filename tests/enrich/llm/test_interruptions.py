"""A real process, stopped by real signals with four answers kept and three calls in flight."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.enrich.llm.shop import shirts
from tests.scripted_llm import sensible

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

PROGRAM = """
import signal, sys
from pathlib import Path
from graphrec.cache import Cache
from graphrec.enrich.llm.enricher import LlmEnricher
from graphrec.enrich.llm.settings import LlmSettings
from graphrec.photos import PhotoStore
from tests.enrich.llm.shop import shirts

signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits "ignore".
url, folder = sys.argv[1], Path(sys.argv[2])
settings = LlmSettings(url=url, model="scripted", concurrency=3, requests_per_minute=0)
LlmEnricher(settings, Cache(folder / "llm.sqlite"), PhotoStore(folder), None).extract(shirts(12))
"""


@pytest.fixture
def halfway(llm, tmp_path):
    llm.script, llm.respond = [sensible] * 4, llm.held
    command = [sys.executable, "-c", PROGRAM, llm.url, str(tmp_path)]
    root = Path(__file__).parents[3]
    with subprocess.Popen(command, cwd=root, stderr=subprocess.PIPE, text=True) as process:
        try:
            llm.wait_for(7)
            yield process
        finally:
            process.kill()


def press_ctrl_c(process):
    process.send_signal(signal.SIGINT)
    assert any("Waiting for the calls" in line for line in process.stderr)


def test_after_kill_9_no_finished_call_is_repeated(llm, enricher, halfway):
    halfway.send_signal(signal.SIGKILL)
    halfway.wait()
    llm.released.set()
    outcome = enricher().extract(shirts(12))
    assert (outcome.calls, len(outcome.answered)) == (8, 12)
    assert {r.text for r in llm.requests[:4]}.isdisjoint(r.text for r in llm.requests[7:])


def test_ctrl_c_keeps_the_calls_in_flight_and_starts_no_more(llm, enricher, halfway):
    press_ctrl_c(halfway)
    llm.released.set()
    assert halfway.wait(20) != 0
    assert (len(llm.requests), enricher().plan_extraction(shirts(12)).calls) == (7, 5)


def test_a_second_ctrl_c_does_not_wait(enricher, halfway):
    press_ctrl_c(halfway)
    halfway.send_signal(signal.SIGINT)
    assert halfway.wait(20) != 0
    assert enricher().plan_extraction(shirts(12)).calls == 8

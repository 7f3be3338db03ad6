import os

import pytest

from graphrec.cache import Cache
from graphrec.enrich.llm.enricher import LlmEnricher
from graphrec.enrich.llm.settings import LlmSettings
from graphrec.photos import PhotoStore
from tests.scripted_llm import ScriptedLlm


@pytest.fixture(autouse=True)
def no_ambient_openai(monkeypatch):
    for name in [name for name in os.environ if name.startswith("OPENAI_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def llm():
    with ScriptedLlm() as server:
        yield server


@pytest.fixture
def photos(tmp_path):
    return PhotoStore(tmp_path / "photos")


@pytest.fixture
def enricher(llm, photos, tmp_path):
    """Makes enrichers that share a cache, as successive commands in a workspace do."""

    def make(max_calls=None, **settings):
        quick = {"url": llm.url, "model": llm.model, "requests_per_minute": 0, "backoff": 0}
        cache = Cache(tmp_path / "llm.sqlite")
        return LlmEnricher(LlmSettings(**quick | settings), cache, photos, max_calls)

    return make

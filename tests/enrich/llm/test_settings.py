import pytest

from graphrec.enrich.llm.settings import LlmSettings
from graphrec.errors import InputError
from graphrec.options import override

HERE, THERE = "http://127.0.0.1:1/v1", "http://127.0.0.1:2/v1"


def test_a_key_in_the_environment_configures_nothing(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "ambient")
    assert not LlmSettings().configured
    assert LlmSettings(model="m").configured


def test_settings_are_filled_from_text_and_hide_their_keys():
    values = {"key": "hush", "similarity_key": "hush", "timeout": "1.5", "photos": "no"}
    settings = override(LlmSettings(), values, "test")
    assert (settings.timeout, settings.photos) == (1.5, False)
    assert "hush" not in repr(settings) + repr(settings.similarity())


@pytest.mark.parametrize(
    ("given", "base_url", "keys"),
    [
        ({}, "", ("ambient", "ambient")),
        ({}, HERE, ("ambient", "ambient")),
        ({"url": HERE}, "", ("", "")),
        ({"url": HERE, "similarity_url": THERE}, THERE, ("", "ambient")),
        ({"url": HERE, "key": "k\n"}, "", ("k", "k")),
        ({"url": HERE, "key": "k", "similarity_url": HERE + "/other"}, "", ("k", "k")),
        ({"url": HERE, "key": "k", "similarity_url": THERE}, "", ("k", "")),
        ({"url": HERE, "similarity_url": THERE, "similarity_key": "s"}, "", ("", "s")),
    ],
)
def test_a_key_belongs_to_the_host_it_was_given_for(monkeypatch, given, base_url, keys):
    monkeypatch.setenv("OPENAI_API_KEY", "ambient")
    monkeypatch.setenv("OPENAI_BASE_URL", base_url)
    settings = LlmSettings(model="m", **given)
    assert (settings.extraction().key, settings.similarity().key) == keys


@pytest.mark.parametrize(
    "given",
    [
        {"url": "localhost:1/hush"},
        {"url": "http://me:hush@127.0.0.1:1/v1"},
        {"url": HERE + "?key=hush"},
        {"url": "http://127.0.0.1:hush"},
        {"url": HERE, "key": "hush\nhush"},
        {"concurrency": 0},
        {"timeout": float("nan")},
    ],
)
def test_unusable_settings_are_refused_without_quoting_a_secret(given):
    with pytest.raises(InputError) as refusal:
        LlmSettings(model="m", **given).extraction()
    assert "hush" not in str(refusal.value)

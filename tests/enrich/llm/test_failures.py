import logging
import threading
import time
from email.utils import formatdate

import pytest

from graphrec.enrich.llm.failures import retry_after
from graphrec.errors import GraphrecError
from tests.enrich.llm.shop import all_alike, items, picture, shirts, vocabulary
from tests.scripted_llm import Response, ScriptedLlm, error, say, sensible

KEY = "sk-test-0123456789abcdef"


@pytest.mark.parametrize(
    "response", [error(429, "Slow"), error(503, "Busy"), Response("", 0), Response("<html>")]
)
def test_a_passing_failure_is_retried(llm, enricher, response):
    llm.script = [response, response]
    outcome = enricher().extract(shirts(1))
    assert (outcome.calls, outcome.answered, outcome.failures) == (3, {"0"}, {})


def test_a_time_out_is_retried_and_then_left_open(llm, enricher):
    llm.script = [llm.held, llm.held]
    outcome = enricher(timeout=1, retries=1).extract(shirts(1))
    assert (outcome.calls, outcome.failures) == (2, {"time-out": 1})
    llm.wait_for(2)
    assert enricher().extract(shirts(1)).answered == {"0"}


def test_retry_after_is_obeyed(llm, enricher):
    llm.script = [error(429, "Slow", retry_after="0.3")]
    assert len(enricher().extract(shirts(3)).answered) == 3
    assert llm.requests[1].at - llm.requests[0].at >= 0.3


def test_a_call_outlasts_a_rate_limit_while_others_get_through(llm, enricher):
    limited = error(429, "Slow", retry_after="0.001")

    def starve_one(request):
        seen = [r.text for r in list(llm.requests)]
        others_to_come = 29 - sum(text != seen[1] for text in seen)
        if request.text != seen[1] or not others_to_come:
            return sensible(request)
        llm.wait_for(len(seen) + min(3, others_to_come))
        return limited

    llm.script, llm.respond = [sensible], starve_one
    outcome = enricher(concurrency=2, retries=2).extract(shirts(30))
    assert (len(outcome.answered), outcome.failures) == (30, {})


def test_an_answer_that_cannot_be_saved_stops_the_spending(llm, enricher, tmp_path):
    def spoil_the_cache(request):
        (tmp_path / "llm.sqlite").unlink()
        (tmp_path / "llm.sqlite").mkdir()
        return sensible(request)

    llm.script = [spoil_the_cache]
    with pytest.raises(GraphrecError, match=r"llm\.sqlite"):
        enricher().extract(shirts(5))
    assert len(llm.requests) == 1


def test_retry_after_comes_in_several_forms():
    assert retry_after({"retry-after-ms": "250", "retry-after": "1"}) == 0.25
    assert 50 < retry_after({"retry-after": formatdate(time.time() + 60, usegmt=True)}) <= 60
    assert [retry_after({"retry-after": text}) for text in ("soon", "-1", "nan")] == [None] * 3


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (say(None, refusal="I can't"), "refusal"),
        (say(None, "content_filter"), "refusal"),
        (say("Sorry, I cannot help."), "invalid answer"),
        (say("{}"), "invalid answer"),
        (say("", "length"), "cut off"),
        (error(400, "Context too long"), "request rejected"),
    ],
)
def test_a_failure_is_never_cached_as_no_attribute(llm, enricher, response, cause):
    llm.script = [response]
    first = enricher().extract(shirts(3))
    assert (len(first.answered), first.failures, first.stopped) == (2, {cause: 1}, None)
    second = enricher().extract(shirts(3))
    assert (second.calls, len(second.rows)) == (1, 3)


@pytest.mark.parametrize(
    ("response", "remedy"),
    [
        (error(429, "You exceeded your quota", "insufficient_quota"), "Add credit"),
        (error(402, "Pay"), "Add credit"),
        (error(401, "Who?"), "GRAPHREC_LLM_KEY"),
        (error(403, "Not yours"), "may use scripted"),
        (error(404, "No such model"), "model's name"),
        (error(307, "Moved", location="/v1/elsewhere"), "the url"),
        (error(429, "Daily limit", retry_after="7200"), "120 minutes"),
    ],
)
def test_a_lasting_failure_stops_the_run_and_keeps_what_was_paid(llm, enricher, response, remedy):
    llm.script, llm.respond = [sensible, sensible], lambda _: response
    outcome = enricher(concurrency=1).extract(shirts(9))
    assert (outcome.calls, len(llm.requests), len(outcome.rows)) == (3, 3, 2)
    assert remedy in outcome.stopped


@pytest.mark.parametrize("response", [error(500, "Oops"), say("Hello!"), Response("", 0)])
def test_an_endpoint_that_fails_every_call_stops_the_run_early(llm, enricher, response):
    llm.respond = lambda _: response
    outcome = enricher().extract(shirts(500))
    assert outcome.stopped and outcome.calls == len(llm.requests) <= 24


def test_items_that_are_always_declined_do_not_block_new_ones(llm, enricher):
    llm.respond = lambda request: sensible(request) if "Red" in request.text else say(None)
    enricher().extract(shirts(10))
    catalogue = items(*shirts(10).to_dict("records"), *({"title": f"Red {n}"} for n in range(3)))
    llm.requests.clear()
    assert len(enricher(concurrency=1).extract(catalogue).answered) == 3
    assert all("Red" in request.text for request in llm.requests[:3])


@pytest.mark.parametrize("parameter", ["max_tokens", "response_format", "temperature"])
def test_a_refused_parameter_costs_one_request(llm, enricher, parameter):
    refusal = error(400, f"Unsupported parameter: '{parameter}'")
    llm.respond = lambda request: refusal if parameter in request.body else sensible(request)
    outcome = enricher(retries=0, reasoning_tokens=1000).extract(shirts(5))
    assert (outcome.calls, len(outcome.answered)) == (6, 5)
    body = llm.requests[-1].body
    assert body["max_completion_tokens" if parameter == "max_tokens" else "max_tokens"] == 1300


def test_openai_is_told_not_to_store_and_others_are_not(llm, enricher, monkeypatch):
    enricher().extract(shirts(1))
    monkeypatch.setattr("graphrec.enrich.llm.settings.Endpoint.is_openai", True)
    enricher().extract(shirts(2))
    other, openai = (request.body for request in llm.requests)
    assert "store" not in other and openai["store"] is False
    assert "max_completion_tokens" in openai and "max_tokens" not in openai


def test_a_model_without_vision_stops_the_run_but_one_bad_photo_does_not(llm, enricher, photos):
    catalogue = shirts(3).assign(photo=photos.add(picture()))
    llm.script = [error(400, "image_url is only supported by certain models.")]
    blind = enricher().extract(catalogue)
    assert blind.calls == 1 and "photos = false" in blind.stopped

    llm.script = [error(400, "Invalid image.")]
    outcome = enricher().extract(catalogue)
    assert (outcome.failures, len(outcome.answered)) == ({"photo rejected": 1}, 2)


def test_the_cap_counts_retries_and_spans_every_step(llm, enricher):
    llm.script = [error(500, "Oops")]
    capped = enricher(max_calls=5, concurrency=8)
    outcome = capped.extract(shirts(20))
    assert (len(outcome.answered), "--max-calls 5" in outcome.stopped) == (4, True)
    assert capped.rate(vocabulary(color=3), all_alike).stopped
    assert len(llm.requests) == 5
    assert enricher(max_calls=16).extract(shirts(20)).stopped is None


def test_calls_overlap_up_to_the_concurrency(llm, enricher):
    together = threading.Barrier(3, timeout=10)

    def in_threes(request):
        together.wait()
        return sensible(request)

    llm.script, llm.respond = [sensible], in_threes
    assert len(enricher(concurrency=3, retries=0).extract(shirts(7)).answered) == 7


def test_requests_keep_to_the_rate_limit(enricher):
    start = time.monotonic()
    enricher(requests_per_minute=600).extract(shirts(5))
    assert time.monotonic() - start >= 0.4


def test_a_key_that_the_server_echoes_goes_nowhere(llm, enricher, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    llm.script = [
        say(f'{{"color": "{KEY}", "{KEY}": "red"}}'),
        error(400, f"Bad request from {KEY}"),
        say(KEY, refusal=KEY),
        error(403, f"Key {KEY[:16]}... is barred"),
    ]
    outcome = enricher(key=KEY, concurrency=1).extract(shirts(4))
    assert "barred" in outcome.stopped and "Bad request" in caplog.text
    kept = (tmp_path / "llm.sqlite").read_bytes().decode("latin-1")
    assert KEY[8:16] not in caplog.text + repr(outcome) + kept


def test_each_endpoint_sees_only_its_own_credentials(llm, enricher, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", llm.url)
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"api-key: {KEY}\nAuthorization: Bearer {KEY}")
    with ScriptedLlm() as other:
        split = enricher(similarity_url=other.url, similarity_model="rater")
        split.extract(shirts(1))
        split.rate(vocabulary(color=2), all_alike)
    assert llm.requests[0].headers["authorization"] == f"Bearer {KEY}"
    assert other.requests[0].body["model"] == "rater"
    assert KEY not in repr(other.requests)


def test_the_probe_spends_no_tokens(llm, enricher):
    assert f"scripted at {llm.url}" in enricher().probe()
    assert [request.path for request in llm.requests] == ["/v1/models"]


def test_the_probe_names_cause_and_remedy(llm, enricher):
    def complaint(**settings):
        with pytest.raises(GraphrecError) as raised:
            enricher(**settings).probe()
        return str(raised.value)

    assert "offers: scripted" in complaint(similarity_model="absent")
    assert "ends in /v1" in complaint(url=llm.url.removesuffix("/v1"))
    llm.script = [Response("", 0), Response("<html>")]
    assert "cannot be reached" in complaint()
    assert "lists no models" in complaint()
    llm.key = "right"
    assert "refused the key" in complaint(key=KEY) and KEY not in complaint(key=KEY)

"""The way in: estimate, extract, rate, check and probe, under one cap on calls."""

import dataclasses
import threading
from collections.abc import Sequence

import pandas as pd

from graphrec.cache import Cache
from graphrec.enrich.llm.calls import Call, CallError, StopError
from graphrec.enrich.llm.client import Client
from graphrec.enrich.llm.extraction import Extraction
from graphrec.enrich.llm.failures import redact
from graphrec.enrich.llm.gate import Gate
from graphrec.enrich.llm.outcome import Agreement, Estimate, Outcome
from graphrec.enrich.llm.pairs import Likeness, Pair, draw, every_pair, promising_pairs
from graphrec.enrich.llm.rating import Ratings
from graphrec.enrich.llm.runner import Run
from graphrec.enrich.llm.settings import Endpoint, LlmSettings
from graphrec.errors import InputError
from graphrec.photos import PhotoStore
from graphrec.progress import examples

SAMPLE = 100
_PAIR = dict.fromkeys(Pair._fields, "str")


class LlmEnricher:
    """`max_calls` caps the HTTP requests of all methods together, retries included.

    An endpoint's failures are reported in the outcome, beside the answers that did arrive.
    Ctrl-C waits for the calls in flight, keeps their answers, and raises KeyboardInterrupt.
    """

    def __init__(
        self, settings: LlmSettings, cache: Cache, photos: PhotoStore, max_calls: int | None = None
    ) -> None:
        if not settings.configured:
            raise InputError("No LLM is named. Set [llm] model, or GRAPHREC_LLM_MODEL.")
        if max_calls is not None and max_calls < 0:
            raise InputError(f"--max-calls must be at least 0, not {max_calls}.")
        self._settings, self._cache, self._photos = settings, cache, photos
        self._gate = Gate(settings.requests_per_minute, max_calls)
        self._reader, self._rater = settings.extraction(), settings.similarity()
        self._clients: dict[Endpoint, Client] = {}
        self._batched = Ratings(self._rater.model, cache, singly=False)
        self._single = Ratings(self._rater.model, cache, singly=True)

    def plan_extraction(self, items: pd.DataFrame) -> Estimate:
        return _estimate(self._reader, self._extraction(items).open_calls())

    def extract(self, items: pd.DataFrame) -> Outcome:
        """Rows of [item_id, kind, name]."""
        extraction = self._extraction(items)
        outcome = self._run(self._reader, extraction.open_calls(), "Reading attributes")
        rows, answered = extraction.results()
        return dataclasses.replace(outcome, rows=rows, answered=answered)

    def plan_similarity(
        self, values: pd.DataFrame, likeness: Likeness, one_pair_per_call: bool = False
    ) -> Estimate:
        return _estimate(self._rater, self._rating_calls(values, likeness, one_pair_per_call))

    def rate(
        self, values: pd.DataFrame, likeness: Likeness, one_pair_per_call: bool = False
    ) -> Outcome:
        """Rows of [kind, a, b, score], a < b, for every pair of `values` that has an answer."""
        calls = self._rating_calls(values, likeness, one_pair_per_call)
        outcome = self._run(self._rater, calls, "Rating similarity")
        scores = (self._single if one_pair_per_call else self._batched).known(every_pair(values))
        rows = _table([(*pair, score) for pair, score in scores.items()], score="float")
        return dataclasses.replace(outcome, rows=rows)

    def plan_check(
        self, values: pd.DataFrame, likeness: Likeness, sample: int = SAMPLE, seed: int = 0
    ) -> Estimate:
        return _estimate(self._rater, self._check_calls(*_sample(values, likeness, sample, seed)))

    def check_similarity(
        self, values: pd.DataFrame, likeness: Likeness, sample: int = SAMPLE, seed: int = 0
    ) -> Agreement:
        """Rate `sample` pairs singly, half of them skipped ones, and compare with the batched."""
        asked, skipped = _sample(values, likeness, sample, seed)
        outcome = self._run(self._rater, self._check_calls(asked, skipped), "Checking similarity")
        batched = self._batched.known(asked + skipped)
        rows = [
            (*pair, pair not in batched, batched.get(pair, 0.0), single)
            for pair, single in self._single.known(asked + skipped).items()
            if pair in batched or pair in skipped
        ]
        outcome.rows = _table(rows, skipped="bool", batched="float", single="float")
        return Agreement(**vars(outcome))

    def probe(self) -> str:
        """Check that each endpoint answers, takes its key and offers its model."""
        uses = {"attributes": self._reader, "similarity": self._rater}
        for endpoint in dict.fromkeys(uses.values()):
            if endpoint.model:
                self._require_model(endpoint)
        return "; ".join(f"{use}: {e.model} at {e.url}" for use, e in uses.items() if e.model)

    def _require_model(self, endpoint: Endpoint) -> None:
        try:
            self._gate.enter(threading.Event())
            offered = self._client(endpoint).models()
        except (CallError, StopError) as error:
            raise InputError(str(error)) from None
        # Ollama lists name:latest, and Gemini models/name, for a name that they take bare.
        spellings = {endpoint.model, f"{endpoint.model}:latest", f"models/{endpoint.model}"}
        if spellings.isdisjoint(offered):
            raise InputError(
                f"{endpoint.url} does not list the model {endpoint.model}. "
                f"Name one that it offers: {redact(examples(offered), endpoint.key) or 'none'}."
            )

    def _extraction(self, items: pd.DataFrame) -> Extraction:
        model = self._reader.model
        photos = self._photos if self._settings.photos else None
        return Extraction(items if model else items.head(0), model, self._cache, photos)

    def _rating_calls(self, values: pd.DataFrame, likeness: Likeness, singly: bool) -> list[Call]:
        if singly:
            return self._single.open_calls(every_pair(values))
        return self._batched.open_calls(promising_pairs(values, likeness))

    def _check_calls(self, asked: list[Pair], skipped: list[Pair]) -> list[Call]:
        return self._batched.open_calls(asked) + self._single.open_calls(asked + skipped)

    def _run(self, endpoint: Endpoint, calls: Sequence[Call], label: str) -> Outcome:
        if not calls:
            return Outcome()
        run = Run(self._client(endpoint), self._gate, self._cache, self._settings)
        return run.make(calls, label)

    def _client(self, endpoint: Endpoint) -> Client:
        if endpoint not in self._clients:
            self._clients[endpoint] = Client(endpoint, self._settings, self._photos)
        return self._clients[endpoint]


def _estimate(endpoint: Endpoint, calls: Sequence[Call]) -> Estimate:
    input_tokens = output_tokens = 0
    for call in calls:
        question = call.question()
        input_tokens += question.input_tokens
        output_tokens += question.expected_tokens
    return Estimate(endpoint.model, endpoint.url, len(calls), input_tokens, output_tokens)


def _sample(
    values: pd.DataFrame, likeness: Likeness, size: int, seed: int
) -> tuple[list[Pair], list[Pair]]:
    """Pairs that batching asks for, and pairs that it skips: half each, as far as they last."""
    promising = set(promising_pairs(values, likeness))
    others = (pair for pair in every_pair(values) if pair not in promising)
    skipped = draw(others, max(size // 2, size - len(promising)), seed)
    return draw(promising, size - len(skipped), seed), skipped


def _table(rows: Sequence[tuple[object, ...]], **dtypes: str) -> pd.DataFrame:
    columns = _PAIR | dtypes
    return pd.DataFrame(sorted(rows), columns=list(columns)).astype(columns)

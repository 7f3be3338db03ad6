"""Making many calls at once, keeping each answer as it arrives, and knowing when to give up."""

import random
import sqlite3
import threading
import time
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait

from graphrec.cache import Cache
from graphrec.enrich.llm.calls import Call, CallError, PassingError, RephraseError, Reply, StopError
from graphrec.enrich.llm.client import Client
from graphrec.enrich.llm.failures import RATE_LIMIT, UNREACHABLE
from graphrec.enrich.llm.gate import Gate
from graphrec.enrich.llm.outcome import Outcome
from graphrec.enrich.llm.settings import LlmSettings
from graphrec.errors import InputError
from graphrec.progress import bar, log

PATIENCE = 10  # Requests in a row that bring nothing, before the run stops.
LONGEST_BACKOFF = 60


class Run:
    """One pass over a list of calls. Its outcome has no rows: the answers are in the cache."""

    def __init__(self, client: Client, gate: Gate, cache: Cache, settings: LlmSettings) -> None:
        self._client, self._gate, self._cache, self._settings = client, gate, cache, settings
        self._outcome = Outcome()
        self._replies = 0
        self._fruitless = 0
        self._stop = threading.Event()
        self._lock = threading.RLock()

    def make(self, calls: Sequence[Call], label: str) -> Outcome:
        calls_before = self._gate.calls
        flying: set[Future[None]] = set()
        width = 1  # The first call goes alone: a wrong key or parameter then costs one request.
        try:
            with bar(label, len(calls), "calls") as progress:
                queue = iter(self._failed_last(calls))
                while True:
                    while len(flying) < width and not self._stop.is_set():
                        if (call := next(queue, None)) is None:
                            break
                        self._launch(call, flying)
                    if not flying:
                        break
                    landed, flying = wait(flying, return_when=FIRST_COMPLETED)
                    for future in landed:
                        future.result()
                    progress.update(len(landed))
                    width = self._settings.concurrency
        finally:
            self._stop.set()
            if flying:
                log.warning("Waiting for the calls already paid for. Ctrl-C abandons them.")
                wait(flying)
        self._outcome.calls = self._gate.calls - calls_before
        return self._outcome

    def _failed_last(self, calls: Sequence[Call]) -> list[Call]:
        """Questions that always fail must not end every later run before it reaches new ones."""
        failed_at = self._cache.get(_failure_key(call) for call in calls)
        return sorted(calls, key=lambda call: float(failed_at.get(_failure_key(call), 0)))

    def _note_failure(self, call: Call) -> None:
        self._cache.put({_failure_key(call): str(time.time()).encode()})

    def _launch(self, call: Call, flying: set[Future[None]]) -> None:
        """Start a call on a daemon thread. An executor's would outlast a second Ctrl-C."""
        future: Future[None] = Future()

        def work() -> None:
            try:
                self._settle(call)
                future.set_result(None)
            except (sqlite3.Error, OSError) as error:
                message = f"Answers cannot be saved in {self._cache.path}: {error}."
                future.set_exception(InputError(f"{message} Check the disk and the permissions."))
            except Exception as error:
                future.set_exception(error)

        thread = threading.Thread(target=work, daemon=True)
        try:
            thread.start()
        finally:  # Ctrl-C may come while the thread starts, and the call is paid for all the same.
            if thread.ident is not None:
                flying.add(future)

    def _settle(self, call: Call) -> None:
        try:
            reply = self._ask(call)
            reading = call.read(reply)
            if reading.entries:
                self._cache.put(reading.entries)
            with self._lock:
                self._replies += 1
                self._outcome.input_tokens += reply.input_tokens
                self._outcome.output_tokens += reply.output_tokens
                if reading.complete or reading.progress:
                    self._fruitless = 0
            if not reading.complete:
                raise _shortfall(reply)
        except CallError as failure:
            self._count(failure)
            self._note_failure(call)
        except StopError as reason:
            self._halt(str(reason))

    def _ask(self, call: Call) -> Reply:
        question, retries, replies = call.question(), 0, self._replies
        while True:
            request = self._client.request_for(question)
            self._gate.enter(self._stop)
            try:
                return self._client.send(request)
            except RephraseError:
                continue
            except StopError:
                self._note_failure(call)  # Some hosts answer 403 to just one product.
                raise
            except PassingError as failure:
                if failure.cause == RATE_LIMIT and replies != self._replies:
                    # Others get through: this call is only waiting for its turn.
                    retries, replies = 0, self._replies
                backoff = min(self._settings.backoff * 2**retries, LONGEST_BACKOFF)
                if failure.retry_after is not None or failure.cause == RATE_LIMIT:
                    self._gate.pause(failure.retry_after or backoff)
                    backoff = 0
                if retries == self._settings.retries:
                    raise
                retries += 1
                self._stop.wait(backoff * random.uniform(1, 1.25))

    def _count(self, failure: CallError) -> None:
        with self._lock:
            failures = self._outcome.failures
            failures[failure.cause] = failures.get(failure.cause, 0) + 1
            retried = isinstance(failure, PassingError)
            self._fruitless += 1 + (self._settings.retries if retried else 0)
            if failure.cause == UNREACHABLE:
                self._halt(str(failure))
            elif self._fruitless >= PATIENCE:
                self._halt(f"{self._fruitless} requests in a row failed. {failure}")
            elif failures[failure.cause] == 1:
                log.warning("%s", failure)

    def _halt(self, reason: str) -> None:
        with self._lock:
            if not self._stop.is_set():
                self._outcome.stopped = reason
                self._stop.set()


def _failure_key(call: Call) -> str:
    return f"failed/{call.key}"


def _shortfall(reply: Reply) -> CallError:
    if reply.cut_off and not reply.refused:
        advice = "If the model thinks before it answers, raise [llm] reasoning_tokens."
        return CallError("cut off", f"An answer was cut off. {advice}")
    if reply.refused or not reply.text.strip():
        return CallError("refusal", "The model declined to answer. Another model may not.")
    return CallError("invalid answer", "An answer did not follow the format. Try a larger model.")

"""Work for the LLM, each part done only after its cost has been approved."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import pandas as pd

from graphrec.enrich.llm.enricher import LlmEnricher
from graphrec.enrich.llm.outcome import Agreement, Estimate, Outcome
from graphrec.enrich.similarity import likeness
from graphrec.workspace import Workspace


@dataclass
class Spending:
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    failures: dict[str, int] = field(default_factory=dict)  # Questions left open, by cause.
    stopped: str | None = None  # Why it ended early, with the remedy.


class PaidWork:
    def __init__(
        self,
        workspace: Workspace,
        approve: Callable[[Estimate], bool],
        max_calls: int | None,
        pair_per_call: bool = False,
    ) -> None:
        parts = (workspace.llm_settings, workspace.paid_answers, workspace.photos)
        self._paying, self._cached_only = LlmEnricher(*parts, max_calls), LlmEnricher(*parts, 0)
        self._likeness = partial(likeness, encoders=workspace.encoders)
        self._approve, self._pair_per_call = approve, pair_per_call
        self.spending = Spending()

    def attributes(self, items: pd.DataFrame) -> Outcome:
        outcome = self._enricher(self._paying.plan_extraction(items)).extract(items)
        outcome.rows = outcome.rows.assign(source="llm", method="llm")
        self._count(outcome)
        return outcome

    def similarities(self, values: pd.DataFrame) -> pd.DataFrame:
        question = (values, self._likeness, self._pair_per_call)
        outcome = self._enricher(self._paying.plan_similarity(*question)).rate(*question)
        self._count(outcome)
        return outcome.rows.assign(source="llm")

    def agreement(self, values: pd.DataFrame) -> Agreement:
        enricher = self._enricher(self._paying.plan_check(values, self._likeness))
        agreement = enricher.check_similarity(values, self._likeness)
        self._count(agreement)
        return agreement

    def _enricher(self, estimate: Estimate) -> LlmEnricher:
        """After a refusal or a stop, answers that were paid for earlier are still used."""
        if not self.spending.stopped and estimate.calls and not self._approve(estimate):
            self.spending.stopped = "The calls were not approved. Add --yes, or use --offline."
        return self._cached_only if self.spending.stopped else self._paying

    def _count(self, outcome: Outcome) -> None:
        spent = self.spending
        spent.calls += outcome.calls
        spent.input_tokens += outcome.input_tokens
        spent.output_tokens += outcome.output_tokens
        spent.stopped = spent.stopped or outcome.stopped
        for cause, count in outcome.failures.items():
            spent.failures[cause] = spent.failures.get(cause, 0) + count

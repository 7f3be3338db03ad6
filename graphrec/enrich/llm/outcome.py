"""What work with an LLM is expected to cost, and what came of it."""

import math
from dataclasses import dataclass, field

import pandas as pd

CLOSE = 0.2  # Two ratings at most this far apart agree.
ALIKE = 0.5  # A skipped pair that is rated this high should not have been skipped.


@dataclass(frozen=True)
class Estimate:
    """The calls that the cache cannot answer. Tokens are approximate, and retries come on top."""

    model: str
    url: str
    calls: int
    input_tokens: int
    output_tokens: int

    def __str__(self) -> str:
        return (
            f"{self.calls:,} {'call' if self.calls == 1 else 'calls'} to {self.model} at "
            f"{self.url}: about {self.input_tokens:,} input and {self.output_tokens:,} "
            "output tokens"
        )


@dataclass(eq=False)
class Outcome:
    rows: pd.DataFrame = field(default_factory=pd.DataFrame)  # Cached answers included.
    answered: frozenset[str] = frozenset()  # Extraction: the items with all eight kinds settled.
    calls: int = 0  # HTTP requests, retries included.
    input_tokens: int = 0  # As the endpoint counted them; 0 if it does not say.
    output_tokens: int = 0
    failures: dict[str, int] = field(default_factory=dict)  # Cause to questions left open.
    stopped: str | None = None  # Why the run ended early, with the remedy.


class Agreement(Outcome):
    """`rows` is [kind, a, b, skipped, batched, single]. With no rows, each figure is NaN."""

    @property
    def mean_difference(self) -> float:
        return float(self._differences().mean())

    @property
    def share_close(self) -> float:
        return float((self._differences().round(6) <= CLOSE).mean())

    @property
    def spearman(self) -> float:
        batched, single = self.rows["batched"], self.rows["single"]
        if min(batched.nunique(), single.nunique()) < 2:
            return math.nan
        return float(batched.corr(single, method="spearman"))

    @property
    def wrongly_skipped(self) -> int:
        return int((self.rows["skipped"] & (self.rows["single"] >= ALIKE)).sum())

    def __str__(self) -> str:
        if self.rows.empty:
            return "No pair has both a batched and a single rating."
        ranks = "" if math.isnan(self.spearman) else f", Spearman {self.spearman:.2f}"
        return (
            f"Of {len(self.rows):,} pairs rated singly, {self.share_close:.0%} are within {CLOSE} "
            f"of their batched rating (mean difference {self.mean_difference:.2f}{ranks}). "
            f"Of the {self.rows['skipped'].sum():,} skipped ones, {self.wrongly_skipped:,} were "
            f"rated {ALIKE} or more."
        )

    def _differences(self) -> pd.Series:
        return (self.rows["batched"] - self.rows["single"]).abs()

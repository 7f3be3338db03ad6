"""The Python facade. The command line can do nothing that this cannot.

Steps are imported where they are used, so that a quick command never waits for torch.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from graphrec.database import Database
from graphrec.loaders.subgraph import Subgraph
from graphrec.recommend.answers import Explanation, Filters, Recommendations
from graphrec.versions import Versions
from graphrec.workspace import Workspace

if TYPE_CHECKING:
    import pandas as pd
    from torch_geometric.data import HeteroData

    from graphrec.demo import DemoShop
    from graphrec.doctor import Finding
    from graphrec.enrich.llm.outcome import Estimate
    from graphrec.enrich.paid import PaidWork
    from graphrec.enrich.step import CheckReport, EnrichReport
    from graphrec.evaluate.report import Evaluation
    from graphrec.ingest.report import ImportReport

_EVERYTHING, _ANYTHING = Subgraph(), Filters()


def _decline(estimate: Estimate) -> bool:
    return False


class Shop(Versions):
    """One workspace. Its Neo4j starts on first use, and runs on until `db.stop()`."""

    def __init__(self, workspace: str | Path | None = None) -> None:
        self.workspace = Workspace(workspace)
        self.db = Database(self.workspace)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.workspace.disconnect()

    def import_files(
        self,
        *paths: str | Path,
        mapping: str | Path | None = None,
        dry_run: bool = False,
        sync: bool = False,
        skip_bad_rows: bool = False,
    ) -> ImportReport:
        """Check the files, folders or URLs, then add or update what they hold.

        `sync` says that they hold the whole catalogue, and hides the items that they lack.
        """
        from graphrec.ingest.plan import plan_import
        from graphrec.ingest.step import preview, run_import, terms_of

        terms = terms_of(self.workspace, sync, skip_bad_rows)
        plan = plan_import(paths, str(mapping) if mapping else None, terms)
        if dry_run:
            return preview(self.workspace, plan)
        with self.workspace.writing():
            report = run_import(self.workspace.graph, plan, self.workspace.photos)
            self._try_to_score_new_items(self.workspace.models.live())
        return report

    def user_id(self, user: str) -> str:
        """The id under which a user is stored: an e-mail address's keyed hash, or else itself."""
        return self.workspace.customers().user_id(user)

    def stats(self) -> dict[str, int]:
        return self.workspace.graph.read("stats")[0]

    def enrich(
        self,
        *,
        offline: bool = False,
        approve: Callable[[Estimate], bool] = _decline,
        max_calls: int | None = None,
        pair_per_call: bool = False,
    ) -> EnrichReport:
        """Find attributes, similarities and families. A paid call needs `approve` to agree."""
        from graphrec.enrich.step import run_enrich

        with self.workspace.writing():
            paid = self._paid_work(offline, approve, max_calls, pair_per_call)
            return run_enrich(self.workspace.graph, self.workspace.encoders, paid)

    def check_attributes(
        self,
        *,
        offline: bool = False,
        approve: Callable[[Estimate], bool] = _decline,
        max_calls: int | None = None,
    ) -> CheckReport:
        """Judge the extractors by the catalogue's own labels."""
        from graphrec.enrich.step import run_check

        with self.workspace.writing():
            paid = self._paid_work(offline, approve, max_calls, False)
            return run_check(self.workspace.graph, self.workspace.encoders, paid)

    def hetero_data(self, part: Subgraph = _EVERYTHING, *, features: bool = True) -> HeteroData:
        """The graph for PyTorch Geometric."""
        from graphrec.export import load_graph

        return load_graph(self.workspace, part, features)

    def export(
        self,
        path: str | Path,
        part: Subgraph = _EVERYTHING,
        format: str | None = None,
        *,
        k: int = 5,
    ) -> str:
        """Write the graph, or `k` partners for each item, and return the format that was used."""
        from graphrec.deliver.formats import choose_format, export

        format = choose_format(path, format)
        export(self.workspace, Path(path), format, part, k, self.live.recommender)
        return format

    def evaluate(
        self,
        *questions: str | Path,
        k: Sequence[int] = (10, 20),
        slot: str | None = None,
        model: int | None = None,
        report: str | Path | None = None,
    ) -> Evaluation:
        """Figures beside popularity, on the given questions or else on the rows marked `test`."""
        from graphrec.evaluate.step import run_evaluation

        files, page = [Path(file) for file in questions], Path(report) if report else None
        return run_evaluation(self.live.recommender(model), files, k, slot, page, self.workspace)

    def recommend(
        self,
        user: str | None = None,
        given: Sequence[str] = (),
        filters: Filters = _ANYTHING,
        *,
        k: int = 10,
        model: int | None = None,
        reasons: bool = True,
    ) -> Recommendations:
        """The best items for a user, to go with the given items, or both; each with reasons."""
        recommender = self.live.recommender(model)
        return recommender.recommend(user and self.user_id(user), given, filters, k, reasons)

    def recommend_together(
        self,
        users: Sequence[str | None],
        given: Sequence[str] = (),
        filters: Filters = _ANYTHING,
        *,
        k: int = 10,
        reasons: bool = True,
    ) -> list[Callable[[], Recommendations]]:
        """Rank for several users at once. Each function then finds one list's reasons."""
        ids = [user and self.user_id(user) for user in users]
        return self.live.recommender().recommend_together(ids, given, filters, k, reasons)

    def recommend_for_all(
        self,
        given: Sequence[str] = (),
        filters: Filters = _ANYTHING,
        *,
        k: int = 10,
        model: int | None = None,
    ) -> Iterator[pd.DataFrame]:
        """Frames of user_id, rank, id and score, which together cover every user."""
        return self.live.recommender(model).for_all_users(
            given, filters, k, self.workspace.settings.device
        )

    def score(self, rows: pd.DataFrame | str | Path, *, model: int | None = None) -> pd.DataFrame:
        """The rows of user_id, context and candidate, or those of a file, each with its score."""
        from graphrec.loaders.questions import as_queries, read_rows_to_score

        rows = read_rows_to_score(Path(rows)) if isinstance(rows, str | Path) else rows
        queries = as_queries(rows, self.workspace.customers().user_id)
        return rows.assign(score=self.live.recommender(model).score(*queries))

    def explain(
        self,
        item: str,
        user: str | None = None,
        given: Sequence[str] = (),
        *,
        model: int | None = None,
    ) -> Explanation:
        """Every reason for an item with its evidence, and the terms of its score."""
        return self.live.recommender(model).explain(item, user and self.user_id(user), given)

    def demo(self) -> DemoShop:
        """Generate a small shop, import it and train on it."""
        from graphrec.showcase import install_demo

        shop = install_demo(self.workspace)
        self.train()
        return shop

    def remove_demo(self) -> None:
        from graphrec.showcase import remove_demo

        remove_demo(self.workspace)

    def doctor(self) -> list[Finding]:
        from graphrec.doctor import examine

        return examine(self.workspace)

    def _paid_work(self, offline: bool, *terms: Any) -> PaidWork | None:
        if offline or not self.workspace.llm_settings.configured:
            return None
        from graphrec.enrich.paid import PaidWork

        return PaidWork(self.workspace, *terms)

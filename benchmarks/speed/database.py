"""H&M's week: into the graph against LOAD CSV, and out of it against the driver's `to_df`."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import neo4j
import pandas as pd

from benchmarks.speed.setting import Setting
from benchmarks.speed.timing import Figures, Result, Stopwatch, apart, graphrec
from graphrec import Shop
from graphrec.store.catalog import read_items
from graphrec.store.graph import Graph, cypher

# It is spared what `import` must do: checks, working out keys, and looking for stored rows.
_LOAD_CSV = (
    """LOAD CSV WITH HEADERS FROM 'file:///keyed.csv' AS row
    WITH DISTINCT row.user_id AS id
    CALL (id) { MERGE (:User {id: id}) } IN TRANSACTIONS OF 10000 ROWS""",
    """LOAD CSV WITH HEADERS FROM 'file:///keyed.csv' AS row
    CALL (row) {
      MATCH (user:User {id: row.user_id}), (item:Item {id: row.item_id})
      CREATE (user)-[:PURCHASED {key: row.key, digest: toInteger(row.digest),
                                 at: datetime(row.timestamp)}]->(item)
    } IN TRANSACTIONS OF 10000 ROWS""",
)
_EVENTS_BY_ROW = """
MATCH (user:User)-[event:VIEWED|LIKED|DISLIKED|CARTED|PURCHASED]->(target:Item|Outfit)
RETURN type(event) AS type, target:Outfit AS on_outfit,
  coalesce(event.split = 'valid', false) AS valid,
  user.id AS user, target.id AS target, event.at.epochSeconds AS at, event.order_id AS order,
  event.visit_id AS visit, event.rating AS rating"""


def run(setting: Setting) -> Iterator[Result]:
    files = _write_files(setting)
    with setting.workspace("load-csv") as workspace:
        shutil.copytree(files, workspace / "neo4j/import", dirs_exist_ok=True)
        graphrec(workspace, "import", files / "items.csv")
        peer, expected = apart(load_csv, workspace), _counts(workspace)
    with setting.workspace("import") as workspace:
        graphrec(workspace, "import", files / "items.csv")
        mine = graphrec(workspace, "import", files / "interactions.csv")
        assert _counts(workspace) == expected
        yield Result("import of the purchases, against LOAD CSV", mine, peer, 1)
        mine, peer = (apart(to_hetero, workspace, way) for way in ("pages", "to_df"))
        assert mine["fingerprint"] == peer["fingerprint"]
        yield Result("graph to HeteroData, against to_df", mine, peer, 1 / 10)


def load_csv(workspace: str) -> Figures:
    graph = Shop(workspace).workspace.graph
    with neo4j.GraphDatabase.driver(graph.uri, auth=graph.auth) as driver, driver.session() as s:
        watch = Stopwatch(Path(workspace))
        for statement in _LOAD_CSV:
            s.run(statement).consume()
        return {"seconds": watch.seconds}


def to_hetero(workspace: str, way: str) -> Figures:
    """The best of three, by when Java has compiled the queries."""
    from graphrec.loaders.hetero import read_hetero
    from graphrec.loaders.snapshot import fingerprint

    graph, times = Shop(workspace).workspace.graph, []
    source = _ByRow(graph.uri, *graph.auth) if way == "to_df" else graph
    for _ in range(3):
        watch = Stopwatch(Path(workspace))
        data = read_hetero(source, read_items(source))
        times.append(watch.seconds)
    return {"seconds": min(times), "fingerprint": fingerprint(data)}


class _ByRow(Graph):
    """The same tables, as a record for each row."""

    def table(self, name: str, /, **parameters: Any) -> pd.DataFrame:
        if name == "export/event_lists":
            events = self._frame(_EVENTS_BY_ROW)
            return events.groupby(["type", "on_outfit", "valid"], as_index=False).agg(list)
        names = self.read(name, after="", limit=0)[0]["columns"]
        columns = ", ".join(f"row[{n}] AS `{column}`" for n, column in enumerate(names))
        return self._frame(f"CALL () {{ {cypher(name)} }} UNWIND rows AS row RETURN {columns}")

    def _frame(self, query: str) -> pd.DataFrame:
        with self._session("READ") as session:
            return session.run(query, after="", limit=2**31 - 1).to_df().astype(object)


def _counts(workspace: Path) -> dict[str, int]:
    return json.loads(graphrec(workspace, "stats", "--json")["printed"])


def _write_files(setting: Setting) -> Path:
    folder, names = setting.folder("purchases"), {"customer_id": "user_id", "article_id": "item_id"}
    rows = pd.read_csv(setting.data / "hm/transactions_one_week.csv.gz", dtype=str)
    rows = rows.rename(columns=names | {"t_dat": "timestamp"})[[*names.values(), "timestamp"]]
    rows.to_csv(folder / "interactions.csv", index=False)
    rows[["item_id"]].drop_duplicates().to_csv(folder / "items.csv", index=False)
    hashes = pd.util.hash_pandas_object(rows)
    keyed = rows.assign(key=hashes.map("{0:016x}{0:016x}".format), digest=hashes // 2)
    keyed.to_csv(folder / "keyed.csv", index=False)
    return folder

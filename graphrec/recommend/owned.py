"""What users have bought or disliked."""

from collections.abc import Sequence

from graphrec.model.activity import Activity
from graphrec.store.graph import Graph


class Activities:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    def of(self, users: Sequence[str | None]) -> list[Activity | None]:
        rows = self._graph.read("serve/owned", users=list({*users} - {None}))
        had = {row["user"]: Activity(row["bought"], disliked=row["disliked"]) for row in rows}
        return [had.get(user) for user in users]

"""A connection to the graph. Queries are named files in cypher/; values are always parameters."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

import neo4j
import pandas as pd
from neo4j import exceptions

from graphrec.errors import DatabaseError, UnreachableError
from graphrec.progress import bar
from graphrec.store.retries import UNREACHABLE, with_retries
from graphrec.store.waiting import about_to_wait

CYPHER = Path(__file__).parent.parent / "cypher"
_BATCH = 10_000
_PAGE = 2_500
_PLAN_ONCE = "\n// Plan once.\n"

Row = dict[str, Any]
Run = Callable[..., list[Row]]
Result = TypeVar("Result")


@cache
def cypher(name: str) -> str:
    """The text of cypher/NAME.cypher."""
    return (CYPHER / f"{name}.cypher").read_text(encoding="utf-8")


def batches(rows: Sequence[Any], label: str) -> Iterator[Sequence[Any]]:
    """Rows for one transaction at a time, with progress."""
    with bar(f"Writing {label}", len(rows), "rows") as progress:
        for start in range(0, len(rows), _BATCH):
            yield (batch := rows[start : start + _BATCH])
            progress.update(len(batch))


class Graph:
    """Any number of threads may share one."""

    def __init__(self, uri: str, username: str, password: str, database: str = "") -> None:
        _require_address(uri)
        self.uri = uri
        self.auth = (username, password)
        self.database = database or None
        self.watched = False  # Whether someone will call `reconnect` while it is `down`.
        self.down = False  # While it is, every query fails at once.
        self._driver = self._connect(uri)

    def close(self) -> None:
        self._driver.close()

    def reconnect(self, uri: str) -> None:
        """End the time `down`, if Neo4j answers at this address."""
        if uri != self.uri:
            old, self._driver, self.uri = self._driver, self._connect(uri), uri
            old.close()
        with self._plain_errors(), self._session("READ") as session:
            _fetch(session, cypher("schema/state"), {})
        self.down = False

    def read(self, name: str, /, **parameters: Any) -> list[Row]:
        return self.read_text(cypher(name), **parameters)

    def read_text(self, query: str, /, **parameters: Any) -> list[Row]:
        return self._call("READ", lambda session: _fetch(session, query, parameters), True)

    def plan(self, query: str, /, **parameters: Any) -> list[str]:
        """The steps in which Neo4j would run a query. Nothing is run."""
        sent = _as_sent(f"EXPLAIN {query}", parameters)
        plan = self._call("WRITE", lambda session: session.run(*sent).consume().plan, True)
        return list(_steps(plan or {}))

    def write(self, name: str, /, **parameters: Any) -> list[Row]:
        return self.transaction(lambda run: run(name, **parameters))

    def write_repeatable(self, name: str, /, **parameters: Any) -> list[Row]:
        """A write that may run twice. It takes one round trip, so no lock waits for us."""
        return self._call("WRITE", lambda session: _fetch(session, cypher(name), parameters), True)

    def write_text(self, *statements: str) -> None:
        """Run statements that take no parameters, in one transaction."""
        self._commit(lambda tx: [_fetch(tx, text, {}) for text in statements], False)

    def write_batches(self, name: str, rows: Sequence[Any], label: str, **parameters: Any) -> None:
        for batch in batches(rows, label):
            self.write(name, rows=batch, **parameters)

    def transaction(self, work: Callable[[Run], Result], repeatable: bool = False) -> Result:
        """Call `work(run)` in one write transaction, again if Neo4j asks for a retry.

        Work that is `repeatable` is also tried again when the answer to its commit was lost.
        """

        def attempt(tx: neo4j.Transaction) -> Result:
            return work(lambda name, **parameters: _fetch(tx, cypher(name), parameters))

        return self._commit(attempt, repeatable)

    def table(self, name: str, /, **parameters: Any) -> pd.DataFrame:
        """All pages of a query that returns one record of `columns`, `rows` and its `last` id.

        One record a page is ten times as fast to read as one a row.
        """
        rows, after = [], ""
        while after is not None:
            [page] = self.read(name, after=after, limit=_PAGE, **parameters)
            rows += page["rows"]
            after = page["last"]
        return pd.DataFrame(rows, columns=page["columns"], dtype=object)

    def _connect(self, uri: str) -> neo4j.Driver:
        with self._plain_errors():
            driver = neo4j.GraphDatabase.driver(
                uri,
                auth=self.auth,
                connection_timeout=5,
                telemetry_disabled=True,
                notifications_min_severity="OFF",
            )
            try:
                driver.verify_connectivity()
            except BaseException:
                driver.close()
                raise
        return driver

    def _commit(self, work: Callable[[neo4j.Transaction], Result], repeatable: bool) -> Result:
        def attempt(session: neo4j.Session) -> Result:
            with session.begin_transaction() as tx:
                return work(tx)

        return self._call("WRITE", attempt, repeatable)

    def _call(self, mode: str, work: Callable[[neo4j.Session], Result], repeatable: bool) -> Result:
        about_to_wait()
        if self.down:
            raise self._unreachable()

        def attempt() -> Result:
            with self._session(mode) as session:
                return work(session)

        with self._plain_errors():
            return with_retries(attempt, repeatable)

    def _session(self, mode: str) -> neo4j.Session:
        driver = self._driver
        routed = isinstance(driver, neo4j.Neo4jDriver)  # A cluster must read our own writes.
        return driver.session(
            database=self.database,
            default_access_mode=mode,
            fetch_size=-1,
            bookmark_manager=driver.execute_query_bookmark_manager if routed else None,
        )

    def _unreachable(self) -> UnreachableError:
        return UnreachableError(
            f"Neo4j at {self.uri} cannot be reached. Check that it runs, and NEO4J_URI."
        )

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except exceptions.AuthError as error:
            raise DatabaseError(
                f"Neo4j at {self.uri} refused the login. Check NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from error
        except exceptions.ConfigurationError as error:
            raise DatabaseError(f"NEO4J_URI cannot be used: {error}") from error
        except UNREACHABLE as error:
            self.down = self.watched
            raise self._unreachable() from error
        except exceptions.DriverError as error:
            raise DatabaseError(f"Neo4j at {self.uri} could not be asked: {error}") from error
        except exceptions.Neo4jError as error:
            if error.code == "Neo.ClientError.Database.DatabaseNotFound":
                raise DatabaseError(
                    f"Neo4j at {self.uri} has no database {self.database!r}. Check NEO4J_DATABASE."
                ) from error
            raise DatabaseError(f"Neo4j at {self.uri} answered: {error.message}") from error


def _require_address(uri: str) -> None:
    """The driver takes a missing host for localhost. The URI may hold a secret: never quote it."""
    with suppress(ValueError):
        parts = urlsplit(uri)
        known = parts.scheme.partition("+")[0] in ("bolt", "neo4j")
        if known and parts.hostname and parts.port != 0 and "@" not in uri:
            return
    raise DatabaseError(
        "NEO4J_URI must look like bolt://host:7687 or neo4j+s://host. "
        "The login goes in NEO4J_USERNAME and NEO4J_PASSWORD."
    )


def _as_sent(query: str, parameters: Row) -> tuple[str, Row]:
    if _PLAN_ONCE not in query:
        return query, parameters
    # Neo4j plans afresh for each type and rough size of each parameter, which takes seconds for a
    # large query. It does not look inside a map.
    return re.sub(r"\$(?=\w)", "$all.", query), {"all": parameters}


def _fetch(tx: neo4j.Transaction | neo4j.Session, query: str, parameters: Row) -> list[Row]:
    result = tx.run(*_as_sent(query, parameters))
    keys = result.keys()
    return [dict(zip(keys, record, strict=True)) for record in result]


def _steps(plan: Row) -> Iterator[str]:
    for child in plan.get("children", []):
        yield from _steps(child)
    if plan:
        yield f"{plan['operatorType'].partition('@')[0]} {plan['args'].get('Details', '')}"

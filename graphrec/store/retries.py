"""When to ask Neo4j again. The driver's own policy waits half a minute for a dead server."""

import random
import time
from collections.abc import Callable
from typing import TypeVar

from neo4j import exceptions

Result = TypeVar("Result")

UNREACHABLE = (
    exceptions.ServiceUnavailable,
    exceptions.SessionExpired,
    exceptions.DatabaseUnavailable,
)
_PATIENCE = 30  # Seconds, for a deadlock or for a cluster that is choosing its leader.
_RECONNECTIONS = 2  # A pooled connection may have died long ago.
_DELETED_MEANWHILE = "Neo.ClientError.Statement.EntityNotFound"


def with_retries(attempt: Callable[[], Result], repeatable: bool) -> Result:
    """`repeatable` says that the attempt does no harm if it was committed before."""
    deadline, failures = time.monotonic() + _PATIENCE, 0
    while True:
        try:
            return attempt()
        except (exceptions.DriverError, exceptions.Neo4jError) as error:
            if time.monotonic() > deadline or not _may_pass(error, failures, repeatable):
                raise
        time.sleep(min(1, 0.005 * 2**failures) * random.uniform(0.5, 1))
        failures += 1


def _may_pass(
    error: exceptions.DriverError | exceptions.Neo4jError, failures: int, repeatable: bool
) -> bool:
    if isinstance(error, exceptions.IncompleteCommit) and not repeatable:
        return False
    if isinstance(error, exceptions.ServiceUnavailable | exceptions.DatabaseUnavailable):
        return failures < _RECONNECTIONS
    if isinstance(error, exceptions.Neo4jError) and error.code == _DELETED_MEANWHILE:
        return failures < 5
    return error.is_retryable()

"""Model versions."""

from dataclasses import dataclass

from graphrec.api.bodies import Version
from graphrec.api.endpoint import Group, TheCaller
from graphrec.errors import UnreachableError
from graphrec.model.card import Card
from graphrec.shop import Shop

route = Group("models", writes=True)


@dataclass(frozen=True)
class StoredModel:
    version: int
    live: bool
    card: Card


@dataclass(frozen=True)
class Models:
    models: list[StoredModel]


@dataclass(frozen=True)
class LiveModel:
    model: int


@route("GET /v1/models", "admin")
def list_models(caller: TheCaller) -> Models:
    """The stored versions, with how each did in validation."""
    return Models([StoredModel(v.version, v.live, v.card) for v in caller.shop.models()])


@route("POST /v1/models/{version}/promote", "admin")
def promote_model(caller: TheCaller, version: Version) -> LiveModel:
    """Make a version live. Each worker answers with the old one until it has loaded this."""
    _with_database(caller.shop).promote(version, refresh=False)
    caller.note(f"Made model {version} live")
    return LiveModel(version)


@route("POST /v1/models/rollback", "admin")
def roll_back_model(caller: TheCaller) -> LiveModel:
    """Make live the version that was live before."""
    version = _with_database(caller.shop).rollback(refresh=False)
    caller.note(f"Rolled back to model {version}")
    return LiveModel(version)


def _with_database(shop: Shop) -> Shop:
    """A worker cannot load another model without Neo4j."""
    if shop.live.degraded:
        raise UnreachableError("A model cannot be changed while Neo4j is down.")
    return shop

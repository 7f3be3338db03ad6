"""The ids that a caller gives, checked and in the form in which they are stored."""

from collections.abc import Sequence, Sized

from filelock import FileLock

from graphrec.customers import Customers
from graphrec.errors import InputError, NotFoundError
from graphrec.ingest.step import settle_customer_key
from graphrec.loaders.checks import MAX_ID
from graphrec.progress import examples
from graphrec.store.graph import Run
from graphrec.workspace import Workspace

MAX_BATCH = 1_000


def checked_id(name: str, text: object) -> str:
    if not isinstance(text, str) or not text.strip() or len(text) > MAX_ID:
        raise InputError(f"{name} must be text of 1 to {MAX_ID} characters.")
    return checked_text(name, text)


def checked_text(name: str, text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise InputError(f"{name} is not valid Unicode.") from None
    return text


def check_batch(things: str, batch: Sized) -> None:
    if len(batch) > MAX_BATCH:
        raise InputError(f"At most {MAX_BATCH:,} {things} can be written at once. Import a file.")


def require_items(run: Run, ids: Sequence[str]) -> None:
    known = set(run("writes/known_items", ids=list(ids))[0]["ids"])
    if unknown := [item for item in dict.fromkeys(ids) if item not in known]:
        raise not_found("item", unknown)


def not_found(kind: str, ids: Sequence[str]) -> NotFoundError:
    return NotFoundError(f"There is no {kind} {examples(list(map(repr, ids)))}. Check the id.")


class UserIds:
    """Hashes an e-mail address as an import would, with a key that is saved before its use."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._customers: Customers | None = None

    def stored(self, user: object, name: str = "user") -> str:
        text = checked_id(name, user)
        if self._customers is None:
            if "@" not in text:
                return text
            graph = self._workspace.graph
            with FileLock(self._workspace.folder / "customer.lock"):  # Workers need one key.
                customers = self._workspace.customers()
                if customers.user_id(text) == text:
                    return text
                settle_customer_key(graph, customers)
            self._customers = customers
        return self._customers.user_id(text)

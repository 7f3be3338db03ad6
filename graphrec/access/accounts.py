"""Shoppers' and administrators' accounts, and their logins."""

import hashlib
import re
import secrets
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Self

from graphrec.access.journal import Journal
from graphrec.access.passwords import hash_password, matches
from graphrec.access.throttle import Limit
from graphrec.errors import InputError, NotFoundError
from graphrec.paging import Page, window
from graphrec.store.graph import Row, Run
from graphrec.workspace import Workspace
from graphrec.writes.users import Users, require_another_admin

LOGIN_LASTS = {"shopper": timedelta(days=30), "admin": timedelta(hours=12)}
MAX_EMAIL, MAX_NAME = 254, 60

_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")
_REGISTRATIONS = Limit("new accounts", most=20, minutes=60)
# The tight limit is on the pair, so that a stranger cannot lock the owner out with a few guesses.
_BY_PAIR = Limit("attempts", most=5, minutes=15)
_BY_CLIENT = Limit("attempts", most=30, minutes=15)
_BY_ACCOUNT = Limit("attempts", most=60, minutes=60)


@dataclass(frozen=True)
class Account:
    user: str  # The id of its User node.
    email: str
    name: str
    role: str  # shopper or admin.
    disabled: bool
    created_at: datetime
    last_login: datetime | None

    @property
    def admin(self) -> bool:
        return self.role == "admin"

    @property
    def signature(self) -> str:
        """Its name in the journal, where a shopper's address would outlive their erasure."""
        return self.email if self.admin else self.user

    @classmethod
    def of(cls, row: Row) -> Self:
        stored, last_login = row["account"], row["account"].get("last_login")
        return cls(
            user=row["user"],
            email=stored["email"],
            name=stored["name"],
            role=stored["role"],
            disabled=stored["disabled"],
            created_at=stored["created_at"].to_native(),
            last_login=last_login.to_native() if last_login else None,
        )


@dataclass(frozen=True)
class Login:
    account: Account
    token: str = field(repr=False)  # Only its hash is stored.
    lasts: timedelta


class Accounts:
    """`client` is a network address; attempts are limited by it."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._journal = Journal(workspace)

    def register(self, email: str, password: str, name: str = "", *, client: str = "") -> Login:
        """Make a shopper's account, and log it in."""
        if client:
            _REGISTRATIONS.spend(self._workspace.graph, client)
        return self._start_login(self._create(email, password, name, "shopper"))

    def add_admin(self, email: str, password: str, name: str = "") -> Account:
        """Never promotes a shopper: anyone may have registered with that address."""
        return Account.of(self._create(email, password, name, "admin"))

    def log_in(self, email: str, password: str, *, client: str = "") -> Login:
        if row := self._verified(_normal(email), password, client):
            return self._start_login(row)
        raise InputError("The e-mail address or the password is wrong.")

    def logged_in(self, token: str) -> Account | None:
        """Whose login this is, while it lasts."""
        rows = self._workspace.graph.read("accounts/logged_in", token_hash=_digest(token))
        return Account.of(rows[0]) if rows else None

    def log_out(self, token: str) -> None:
        self._workspace.graph.write("accounts/end_login", token_hash=_digest(token))

    def confirm(self, user: str, password: str, *, client: str = "") -> None:
        """Raise unless this is the user's password."""
        if not self._verified(self.get(user).email, password, client):
            raise InputError("That is not your current password.")

    def change_password(self, user: str, current: str, new: str, *, client: str = "") -> Login:
        """End every login of the account, and start a new one."""
        self.confirm(user, current, client=client)
        return self._start_login(self._set(user, password_hash=hash_password(new)))

    def set_password(self, user: str, password: str) -> None:
        """For a forgotten password. It ends every login of the account."""
        self._set(user, password_hash=hash_password(password))

    def disable(self, user: str, disabled: bool = True) -> None:
        """A disabled account keeps its data, and cannot log in."""
        self._set(user, disabled=disabled)

    def remove(self, user: str) -> None:
        """Erase the account with all that its user did."""
        self.disable(user)
        Users(self._workspace).erase(user)

    def get(self, user: str) -> Account:
        return _only(self._workspace.graph.read("accounts/by_user", user=user), user)

    def by_email(self, email: str) -> Account:
        return _only(self._workspace.graph.read("accounts/by_email", email=_normal(email)), email)

    def page(
        self, page: int = 1, size: int = 50, *, role: str | None = None, search: str = ""
    ) -> Page[Account]:
        """Newest first. `search` is part of an address or a name, or a whole user id."""
        [found] = self._workspace.graph.read(
            "accounts/page", role=role, search=search.strip(), **window(page, size)
        )
        return Page([Account.of(row) for row in found["rows"]], found["total"], page, size)

    def _create(self, email: str, password: str, name: str, role: str) -> Row:
        email, name = _normal(email), " ".join(name.split())
        if len(email) > MAX_EMAIL or not email.isprintable() or not _EMAIL.fullmatch(email):
            raise InputError("Give an e-mail address such as name@example.com.")
        if len(name) > MAX_NAME:
            raise InputError(f"Give a name of at most {MAX_NAME} characters.")
        # Addresses are not verified, so one must never lead to an imported customer's history.
        user = f"a-{secrets.token_hex(12)}"
        properties = {"name": name, "role": role, "password_hash": hash_password(password)}
        rows = self._workspace.graph.write(
            "accounts/create", user=user, email=email, properties=properties
        )
        if not rows:
            raise InputError(f"{email} already has an account. Use another address.")
        return rows[0]

    def _verified(self, email: str, password: str, client: str) -> Row | None:
        graph, email = self._workspace.graph, email[: MAX_EMAIL + 1]
        limits = {_BY_CLIENT: [client], _BY_PAIR: [client, email], _BY_ACCOUNT: [email]}
        for limit, who in limits.items():
            limit.spend(graph, *who)
        row = next(iter(graph.read("accounts/by_email", email=email)), None)
        if not matches(password, row["account"]["password_hash"] if row else None) or not row:
            # What was typed as an unknown address may well be a password.
            name = Account.of(row).signature if row else "unknown"
            self._journal.note("login", name, f"Failed to log in{_origin(client)}")
            return None
        for limit, who in limits.items():
            limit.refund(graph, *who)
        return row

    def _start_login(self, row: Row) -> Login:
        account, token = Account.of(row), secrets.token_urlsafe(32)
        lasts = LOGIN_LASTS[account.role]
        if not self._workspace.graph.write(
            "accounts/start_login",
            user=account.user,
            password_hash=row["account"]["password_hash"],
            token_hash=_digest(token),
            until=datetime.now(UTC) + lasts,
        ):
            raise InputError("This account is disabled. Ask the shop's staff.")
        self._journal.note("login", account.signature, "Logged in")
        return Login(account, token, lasts)

    def _set(self, user: str, **properties: object) -> Row:
        def change(run: Run) -> Row:
            if properties.get("disabled"):
                require_another_admin(run, user)
            _only(rows := run("accounts/change", user=user, properties=properties), user)
            return rows[0]

        return self._workspace.graph.transaction(change)


def _only(rows: list[Row], name: str) -> Account:
    if not rows:
        raise NotFoundError(f"{name!r} has no account.")
    return Account.of(rows[0])


def _normal(email: str) -> str:
    return email.strip().lower()


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def _origin(client: str) -> str:
    return f" from {client}" if client else ""

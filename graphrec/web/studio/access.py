"""Administrators, keys with the snippet's tag, and the journal."""

from fastapi import APIRouter, Response

from graphrec.access.journal import KINDS
from graphrec.access.keys import SCOPES
from graphrec.errors import GraphrecError
from graphrec.web.fields import Field
from graphrec.web.studio.desk import REFUSALS, Desk, Fields, TheDesk

router = APIRouter()


@router.get("/admins")
def admins(desk: TheDesk, page: int = 1) -> Response:
    return _admins_page(desk, page=page)


@router.post("/admins")
def add_admin(desk: TheDesk, email: Field = "", password: Field = "", name: Field = "") -> Response:
    try:
        account = desk.shop.accounts.add_admin(email, password, name)
    except REFUSALS as refusal:
        return _admins_page(desk, refusal, email=email, name=name)
    return desk.done(f"Added the administrator {account.email}", "/studio/admins")


@router.get("/keys")
def keys(desk: TheDesk) -> Response:
    return _keys_page(desk)


@router.post("/keys")
def create_key(desk: TheDesk, scopes: Fields, name: Field = "", origins: Field = "") -> Response:
    """The answer is the only place where the secret is ever shown."""
    try:
        key, secret = desk.shop.keys.create(name, scopes, origins.replace(",", " ").split())
    except REFUSALS as refusal:
        return _keys_page(desk, refusal, name=name, chosen=scopes, origins=origins)
    desk.note(f"Made the key {key.id}, “{key.name}”, for {', '.join(key.scopes)}")
    return _keys_page(desk, made=key, secret=secret)


@router.post("/key/revoke")
def revoke_key(desk: TheDesk, id: Field) -> Response:
    desk.shop.keys.revoke(id)
    return desk.done(f"Revoked the key {id}", "/studio/keys")


@router.get("/journal")
def journal(desk: TheDesk, page: int = 1, kind: str = "") -> Response:
    return desk.page("journal", entries=desk.shop.journal.page(page, kind=kind), kinds=KINDS)


def _admins_page(
    desk: Desk, refusal: GraphrecError | None = None, page: int = 1, email: str = "", name: str = ""
) -> Response:
    admins = desk.shop.accounts.page(page, role="admin")
    return desk.page("admins", refusal, admins=admins, email=email, name=name)


def _keys_page(desk: Desk, refusal: GraphrecError | None = None, **shown: object) -> Response:
    blank = {"name": "", "chosen": ["storefront"], "origins": "", "made": None, "secret": ""}
    return desk.page("keys", refusal, keys=desk.shop.keys.all(), scopes=SCOPES, **blank | shown)

"""Users and their comments."""

from fastapi import APIRouter, Response

from graphrec.errors import NotFoundError
from graphrec.web.fields import Field
from graphrec.web.studio.desk import Switch, TheDesk

_HIDDEN = {"shown": False, "hidden": True}

router = APIRouter()


@router.get("/users")
def users(desk: TheDesk, page: int = 1, search: str = "") -> Response:
    return desk.page("users", users=desk.shop.studio.listings.users(page, search=search))


@router.post("/user/disable")
def disable_user(desk: TheDesk, id: Field, disabled: Switch, back: Field = "") -> Response:
    name = desk.shop.accounts.get(id).signature
    desk.shop.accounts.disable(id, disabled)
    return desk.done(f"{'Disabled' if disabled else 'Enabled'} the account of {name}", back)


@router.post("/user/erase")
def erase_user(desk: TheDesk, id: Field, back: Field = "") -> Response:
    try:
        name = f"the user {desk.shop.accounts.get(id).signature}"
    except NotFoundError:
        name = "a user"  # A customer's own id must not live on in the journal.
    desk.shop.users.erase(id)
    return desk.done(f"Erased {name}", back)


@router.get("/comments")
def comments(desk: TheDesk, page: int = 1, search: str = "", status: str = "") -> Response:
    found = desk.shop.comments.page(page, 50, hidden=_HIDDEN.get(status), search=search)
    items = desk.shop.studio.listings.rows(comment.item for comment in found.entries)
    return desk.page("comments", comments=found, items=items, statuses=list(_HIDDEN))


@router.post("/comment/hide")
def hide_comment(desk: TheDesk, id: Field, hidden: Switch, back: Field = "") -> Response:
    desk.shop.comments.hide(id, hidden)
    return desk.done(f"{'Hid' if hidden else 'Restored'} the comment {id}", back)


@router.post("/comment/remove")
def remove_comment(desk: TheDesk, id: Field, back: Field = "") -> Response:
    desk.shop.comments.remove(id)
    return desk.done(f"Removed the comment {id}", back)

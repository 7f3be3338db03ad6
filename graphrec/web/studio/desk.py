"""What every route of the studio works with."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Form, Request, Response

from graphrec.errors import GraphrecError, InputError, NotFoundError
from graphrec.web.failures import status_of
from graphrec.web.pages import local, redirect, render
from graphrec.web.visitors import Admin, TheShop

REFUSALS = (InputError, NotFoundError)  # A form shows these beside what was typed.


@dataclass
class Desk:
    request: Request
    shop: TheShop
    admin: Admin

    def page(
        self, name: str, refusal: GraphrecError | None = None, /, **context: object
    ) -> Response:
        status, problem = (status_of(refusal), str(refusal)) if refusal else (200, "")
        return render(self.request, f"studio/{name}.html", status, problem=problem, **context)

    def note(self, action: str) -> None:
        self.shop.journal.note("admin", self.admin.signature, action)

    def done(self, action: str, back: str) -> Response:
        """Put an action in the journal, and tell of it on the page at `back`."""
        self.note(action)
        return redirect(self.request, local(back, "/studio"), f"{action}.")


TheDesk = Annotated[Desk, Depends()]
Fields = Annotated[list[str], Form(default_factory=list)]
Switch = Annotated[bool, Form()]

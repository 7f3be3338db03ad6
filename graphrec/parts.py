"""The parts of the Python facade, each imported when it is first used."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from graphrec.workspace import Workspace

if TYPE_CHECKING:
    from graphrec.access.accounts import Accounts
    from graphrec.access.journal import Journal
    from graphrec.access.keys import Keys
    from graphrec.curate.facade import Studio
    from graphrec.looks.facade import Looks
    from graphrec.recommend.lists import Lists
    from graphrec.recommend.live import Live
    from graphrec.recommend.rules import Rules
    from graphrec.shopping.browse import Browse
    from graphrec.shopping.carts import Carts
    from graphrec.shopping.comments import Comments
    from graphrec.shopping.wardrobes import Wardrobes
    from graphrec.writes.catalog import Catalog
    from graphrec.writes.events import Events
    from graphrec.writes.users import Users


class Parts:
    workspace: Workspace

    @cached_property
    def live(self) -> Live:
        """The live model over the graph as it is now."""
        from graphrec.recommend.live import Live

        return Live(self.workspace)

    @cached_property
    def lists(self) -> Lists:
        """Similar, bought together, trending, new in, varied, and next in a visit."""
        from graphrec.recommend.lists import Lists

        return Lists(self.workspace, self.live)

    @cached_property
    def looks(self) -> Looks:
        """Compose, swap within and judge whole looks."""
        from graphrec.looks.facade import Looks

        return Looks(self.workspace, self.live)

    @cached_property
    def rules(self) -> Rules:
        """Merchandisers' pins, boosts and bans."""
        from graphrec.recommend.rules import Rules

        return Rules(self.workspace)

    @cached_property
    def events(self) -> Events:
        """Record what users do."""
        from graphrec.writes.events import Events

        return Events(self.workspace)

    @cached_property
    def catalog(self) -> Catalog:
        """Change single items, stock and outfits."""
        from graphrec.writes.catalog import Catalog

        return Catalog(self.workspace)

    @cached_property
    def users(self) -> Users:
        """Join, export and erase users."""
        from graphrec.writes.users import Users

        return Users(self.workspace)

    @cached_property
    def keys(self) -> Keys:
        """Keys for the HTTP API."""
        from graphrec.access.keys import Keys

        return Keys(self.workspace)

    @cached_property
    def accounts(self) -> Accounts:
        """Shoppers' and administrators' logins."""
        from graphrec.access.accounts import Accounts

        return Accounts(self.workspace)

    @cached_property
    def journal(self) -> Journal:
        """The log of errors, logins and administrators' actions."""
        from graphrec.access.journal import Journal

        return Journal(self.workspace)

    @cached_property
    def browse(self) -> Browse:
        """Pages of the catalogue."""
        from graphrec.shopping.browse import Browse

        return Browse(self.workspace, self.live)

    @cached_property
    def carts(self) -> Carts:
        """Carts and checkout."""
        from graphrec.shopping.carts import Carts

        return Carts(self.workspace, self.live)

    @cached_property
    def wardrobes(self) -> Wardrobes:
        """What a shopper bought, liked and styled."""
        from graphrec.shopping.wardrobes import Wardrobes

        return Wardrobes(self.workspace, self.live)

    @cached_property
    def comments(self) -> Comments:
        """What shoppers say of items."""
        from graphrec.shopping.comments import Comments

        return Comments(self.workspace)

    @cached_property
    def studio(self) -> Studio:
        """Listings, gaps, jobs and the graph explorer."""
        from graphrec.curate.facade import Studio

        return Studio(self.workspace, self.live)

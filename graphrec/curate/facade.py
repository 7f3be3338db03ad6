"""`shop.studio`."""

from graphrec.curate.explorer import Explorer
from graphrec.curate.gaps import Gaps
from graphrec.curate.jobs import Jobs
from graphrec.curate.listings import Listings
from graphrec.recommend.live import Live
from graphrec.workspace import Workspace


class Studio:
    def __init__(self, workspace: Workspace, live: Live) -> None:
        self.listings = Listings(workspace)
        self.gaps = Gaps(workspace, self.listings)
        self.jobs = Jobs(workspace)
        self.explorer = Explorer(workspace, live)

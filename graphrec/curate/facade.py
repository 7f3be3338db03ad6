"""`shop.studio`."""

from graphrec.curate.explorer import Explorer
from graphrec.curate.jobs import Jobs
from graphrec.recommend.live import Live
from graphrec.workspace import Workspace


class Studio:
    def __init__(self, workspace: Workspace, live: Live) -> None:
        self.jobs = Jobs(workspace)
        self.explorer = Explorer(workspace, live)

"""`Shop.train`: from the graph or a snapshot to a stored model, warm or fresh, alone or not."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from torch_geometric.data import HeteroData

from graphrec.device import choose_device, out_of_memory_suppressed, reusing_memory
from graphrec.errors import InputError
from graphrec.loaders.snapshot import fingerprint, load_snapshot
from graphrec.loaders.subgraph import Subgraph
from graphrec.model.config import TrainConfig
from graphrec.model.model import Model
from graphrec.model.registry import Version
from graphrec.progress import log
from graphrec.train.assembly import Assembly
from graphrec.train.checkpoints import Checkpoints, unless_unwritable
from graphrec.train.fit import (
    Fitted,
    fit_resumably,
    reproducibly,
    with_smaller_steps,
    without_bare_nodes,
)
from graphrec.train.kept import Kept
from graphrec.train.leftovers import Leftovers
from graphrec.train.team import Team, joined, own_device, planned_team
from graphrec.train.warm import NeedsFreshStart, WarmRetrain
from graphrec.workspace import Workspace


def training_data(workspace: Workspace, snapshot: Path | None) -> HeteroData:
    if snapshot:
        return load_snapshot(snapshot)
    from graphrec.export import load_graph

    return load_graph(workspace, Subgraph())


@dataclass(frozen=True)
class Training:
    workspace: Workspace
    snapshot: Path | None
    make_live: Callable[[int, HeteroData], None]  # With the database.

    def run(self, config: TrainConfig, preset: str, device: str | None, fresh: bool) -> Version:
        if planned_team().size > 1 and not self.snapshot:
            raise InputError("Several processes train from a snapshot. Give --snapshot FILE.")
        chosen = own_device(choose_device(device or self.workspace.settings.device))
        erasures, data = self._erasures(), training_data(self.workspace, self.snapshot)
        assembly = Assembly(without_bare_nodes(data), config, preset, chosen)
        with joined(chosen) as team:
            checkpoints = self._checkpoints(assembly, team)
            live = self.workspace.models.live_model() if team.leads else None
            warm = None if fresh or team.size > 1 else self._warm(assembly, live, checkpoints)
            if team.leads and not warm:
                self._leftovers.kept.unlink(missing_ok=True)
            fitted = warm or fit_resumably(assembly, live, checkpoints)
            has_rival = bool(live and live.card.learned)
            return team.from_leader(lambda: self._store(fitted, has_rival, data, erasures))

    @property
    def _leftovers(self) -> Leftovers:
        return Leftovers(self.workspace.models.folder)

    def _checkpoints(self, assembly: Assembly, team: Team) -> Checkpoints:
        settings = zlib.crc32(repr((assembly.config, assembly.preset)).encode())
        own = f"{fingerprint(assembly.data):08x}{settings:08x}"
        if team.from_leader(lambda: own) != own:
            raise InputError("This process has another snapshot or settings than the first one.")
        if not team.leads:
            return Checkpoints(None, team)
        with self.workspace.writing():
            return Checkpoints(self._leftovers.checkpoints(own), team)

    def _warm(
        self, assembly: Assembly, live: Model | None, checkpoints: Checkpoints
    ) -> Fitted | None:
        models, config = self.workspace.models, assembly.config
        # Where memory ran out, the live model has the smaller steps that did fit.
        same = [c for c in with_smaller_steps(config) if live and live.card.config == asdict(c)]
        if not live or not same or config.grcn:
            return None
        assembly = replace(assembly, config=same[0])
        version = live.card.started_from or models.resolve(None)
        start, kept = None, Kept.load(self._leftovers.kept)
        with suppress(InputError):
            start = models.load(version) if live.card.started_from else live
        if not (start and kept and kept.trained_at == start.card.trained_at):
            return None
        try:
            with out_of_memory_suppressed(), reproducibly(), reusing_memory():
                own = checkpoints.within(f"from model {version}")
                return Fitted(WarmRetrain(assembly, start, kept, own).run(version))
        except NeedsFreshStart as reason:
            log.info(f"Training afresh, since {reason}")
        return None

    def _store(
        self, fitted: Fitted | None, has_rival: bool, data: HeteroData, erasures: object
    ) -> Version:
        assert fitted
        models, card = self.workspace.models, fitted.model.card
        with self.workspace.writing():
            version = models.add(fitted.model)
            self._leftovers.clear_checkpoints()
            if has_rival and card.clearly_worse:
                log.warning(f"Model {version} is clearly worse than {card.comparison['rival']}")
                return models.describe(version)
            if self.snapshot:
                models.promote(version)
                self.workspace.ask_for_refresh()
            else:
                self.make_live(version, data)
            if fitted.kept:
                with unless_unwritable():
                    fitted.kept.save(self._leftovers.kept)
            if self._erasures() != erasures:  # While it trained.
                self._leftovers.clear()
        return models.describe(version)

    def _erasures(self) -> dict[str, int]:
        if self.snapshot:
            return {}
        from graphrec.store.erasures import erasures

        return erasures(self.workspace.graph)

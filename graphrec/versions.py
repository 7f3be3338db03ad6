"""The facade's verbs for a model's life: train it, make it live, keep it up, take it back."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from graphrec.errors import GraphrecError, InputError
from graphrec.model.config import make_config
from graphrec.model.registry import Version
from graphrec.parts import Parts
from graphrec.progress import log

if TYPE_CHECKING:
    import pandas as pd
    from torch_geometric.data import HeteroData

MODELS_KEPT = 7


class Versions(Parts):
    def train(
        self,
        *,
        preset: str = "default",
        settings: Mapping[str, object] | None = None,
        device: str | None = None,
        snapshot: str | Path | None = None,
        graph: bool = True,
        fresh: bool = False,
    ) -> Version:
        """Fit a model, store it, and make it live unless it is clearly worse.

        After a few new rows it goes on from the last training, unless it is to be `fresh`.
        With a snapshot, no database is used.
        """
        config = make_config(preset, {**(settings or {}), **({} if graph else {"graph": False})})

        from graphrec.training import Training

        source = Path(snapshot) if snapshot else None
        return Training(self.workspace, source, self._make_live).run(config, preset, device, fresh)

    def score_new_items(self) -> int:
        """Score the items that the live model has not seen from their content, and count them."""
        from graphrec.newcomers import score_new_items

        version = self.workspace.models.live()
        return score_new_items(self.workspace, version) if version else 0

    def sweep(
        self,
        grids: Sequence[Mapping[str, Sequence[object]]],
        *,
        preset: str = "default",
        seeds: int = 1,
        device: str | None = None,
        snapshot: str | Path | None = None,
    ) -> Iterator[pd.DataFrame]:
        """Validation figures for each combination of each grid's values. No model is stored."""
        from graphrec.device import choose_device
        from graphrec.train.sweep import expand, run_sweep
        from graphrec.training import training_data

        trials = expand(grids, preset)
        chosen = choose_device(device or self.workspace.settings.device)
        data = training_data(self.workspace, Path(snapshot) if snapshot else None)
        return run_sweep(data, trials, seeds, chosen)

    def models(self) -> list[Version]:
        return self.workspace.models.versions()

    def add_model(self, path: str | Path) -> int:
        """Store a model file that was trained elsewhere. `promote` makes it live."""
        from graphrec.model.model import Model

        model = Model.load(Path(path))
        with self.workspace.writing():
            version = self.workspace.models.add(model)
            self._try_to_score_new_items(version)
        return version

    def promote(self, version: int, *, refresh: bool = True) -> None:
        """Make a version live at once. Then `refresh_model`, or else leave that to a server."""
        models = self.workspace.models
        models.describe(models.resolve(version))  # This refuses a damaged file.
        models.promote(version)
        self._after_swap(refresh)

    def rollback(self, *, refresh: bool = True) -> int:
        """Like `promote`, for the model that was live before. Returns its version."""
        version = self.workspace.models.rollback()
        self._after_swap(refresh)
        return version

    def prune_models(self, keep: int = MODELS_KEPT) -> list[int]:
        """Delete old versions, and return their numbers. The live one and the one before stay."""
        if keep < 1:
            raise InputError("Keep at least one model, so that no version number is used again.")
        with self.workspace.writing():
            return self.workspace.models.prune(keep)

    def refresh_model(self) -> int:
        """Score and count the live model's new items, and make the pairings that model's."""
        from graphrec.recommend.pairings import pairings_are_stale

        with self.workspace.writing():
            count, version = self.score_new_items(), self.workspace.models.live()
            if version and pairings_are_stale(self.workspace.graph, version):
                self._write_pairings()
        return count

    def _try_to_score_new_items(
        self, version: int | None, catalog: HeteroData | None = None
    ) -> None:
        from graphrec.newcomers import score_new_items

        if version:
            with _or_later("New items"):
                score_new_items(self.workspace, version, catalog)

    def _after_swap(self, refresh: bool) -> None:
        if not refresh:
            self.workspace.ask_for_refresh()
            return
        with _or_later("New items and pairings"):
            self.refresh_model()

    def _make_live(self, version: int, catalog: HeteroData) -> None:
        self._try_to_score_new_items(version, catalog)
        self.workspace.models.promote(version)
        with _or_later("Pairings"):
            self._write_pairings()

    def _write_pairings(self) -> None:
        from graphrec.recommend.pairings import write_pairings

        write_pairings(self.live.recommender(self.workspace.models.live()))


@contextmanager
def _or_later(things: str) -> Iterator[None]:
    """For what follows work that has succeeded, and must not seem to fail."""
    try:
        yield
    except GraphrecError as error:
        log.warning(f"{things} wait for `graphrec models refresh`: {error}")

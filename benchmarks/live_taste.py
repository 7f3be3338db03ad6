"""Lists for visitors and new users: python -m benchmarks.live_taste WORKSPACE

The workspace has a trained model and purchases marked test, as benchmarks.accuracy leaves
hm-week. With --left-out, a second model is trained without half of the test users.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.sparse as sparse
import torch

from graphrec import Shop, metrics
from graphrec.evaluate.held_out import HeldOut, Queries
from graphrec.loaders.subgraph import keep_only
from graphrec.model.config import make_config
from graphrec.model.evidence import one_hot
from graphrec.model.factors import NOBODY
from graphrec.model.model import Model, padded
from graphrec.model.ranking import best_of, chunks, marks, rank, rank_next, without
from graphrec.recommend.recommender import Recommender
from graphrec.train.examples import build_visits
from graphrec.train.fit import fit
from graphrec.train.visits import train_visit_model

K = 12


class Visits:
    """Each customer's test purchases of several items: one is held out, the rest are clicks."""

    def __init__(self, recommender: Recommender) -> None:
        self.ids, random = recommender.shelf.ids, np.random.default_rng(0)
        events = recommender.graph.table("evaluate/test_events").query("event == 'purchase'")
        events = events.assign(place=self.ids.get_indexer(events.target))
        bought = events.groupby("user").place.unique()
        visits = [random.permutation(np.sort(items)) for items in bought if len(items) > 1]
        self.answers = np.array([visit[0] for visit in visits])
        self.clicks = padded([visit[1:] for visit in visits], max(map(len, visits)))
        self.barred = marks(list(self.clicks), len(self.ids))

    def hits(self, places: np.ndarray) -> np.ndarray:
        return (places == self.answers[:, None]).any(1)

    def by_model(self, model: Model) -> np.ndarray:
        numbers = np.append(model.item_numbers(self.ids), NOBODY)
        return self.hits(
            rank_next(model, numbers[self.clicks], numbers[:-1], self.barred, K).places
        )

    def by_item_neighbours(self, model: Model) -> np.ndarray:
        """The sum of the clicks' cosines with each item, over the customers who bought them."""
        assert model.history is not None
        bought = (model.history[:, model.item_numbers(self.ids)] > 0).astype(np.float32)
        unit = bought @ sparse.diags_array(1 / np.sqrt(bought.sum(0).clip(1)))
        scores = (one_hot(self.clicks, len(self.ids)) @ unit.T @ unit).tocsr()
        lists = [
            best_of(without(self.barred[rows], scores[rows].toarray()), K).places
            for rows in chunks(np.arange(len(self.answers)), 500)
        ]
        return self.hits(np.concatenate(lists))


def with_visit_model(shop: Shop, model: Model) -> Model:
    data = shop.hetero_data(features=False)
    data = keep_only(
        data, {"item": torch.from_numpy(pd.Index(data["item"].id).isin(model.item_ids))}
    )
    rows, config = build_visits(data, 0), make_config("default", {})
    visits = train_visit_model(rows, model.factors.slots[:-1], config, torch.device("cpu"))
    return replace(model, visits=visits, rankers={})


def recall(recommender: Recommender, model: Model, queries: Queries) -> np.ndarray:
    users, field = list(queries.users), queries.field
    view = model.knowing(users, recommender.activities.of(users))
    asked = view.user_numbers(users), queries.context, view.item_numbers(field.ids)
    places = rank(view, *asked, field.owned(users), K).places
    return queries.answers[np.arange(len(users))[:, None], places].sum(1) / queries.answers.sum(1)


def show(title: str, values: dict[str, np.ndarray]) -> None:
    """Ratios are to the first."""
    figures = metrics.summarize(list(values.values()), np.arange(len(next(iter(values.values())))))
    print(f"\n| {title} | recall@{K} | ratio |\n| --- | --- | --- |")
    for name, f in zip(values, figures, strict=True):
        ratio = f.value / figures[0].value
        print(f"| {name} | {f.value:.3f} ({f.low:.3f}–{f.high:.3f}) | {ratio:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--left-out", action="store_true")
    given = parser.parse_args()
    with Shop(given.workspace) as shop:
        recommender = shop.live.recommender()
        live, visits = recommender.model, Visits(recommender)
        systems = {
            "item neighbours": visits.by_item_neighbours(live),
            "default": visits.by_model(live),
        }
        systems["scorer alone"] = visits.by_model(replace(live, rankers={}))
        systems["visit model alone"] = visits.by_model(with_visit_model(shop, live))
        show(f"{len(visits.answers):,} visits", systems)
        if given.left_out:
            queries = HeldOut(recommender).next_choices(on_outfit=False)
            assert queries
            queries, data = queries[np.arange(0, len(queries), 2)], shop.hetero_data()
            kept = torch.from_numpy(~pd.Index(data["user"].id).isin(queries.users))
            config = make_config("default", {})
            other = fit(keep_only(data, {"user": kept}), config, "default", torch.device("cpu"))
            models = {"trained": live, "left out": other}
            show(
                f"{len(queries):,} users",
                {n: recall(recommender, m, queries) for n, m in models.items()},
            )


main()

"""What the cap on colours costs in recall, and what each list costs in time.

    python benchmarks/lists.py WORKSPACE

WORKSPACE is trained, and has events marked `test`. docs/lists.md has the figures.
"""

import argparse
import time
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from graphrec import Filters, Shop, metrics
from graphrec.evaluate.held_out import HeldOut

K, CAPS, REQUESTS = 12, (0, 3, 2, 1), 200


def recall_by_cap(shop: Shop) -> None:
    recommender = shop.live.recommender()
    queries = HeldOut(recommender).next_choices(on_outfit=False)
    if queries is None:
        raise SystemExit("The workspace has no events marked `test`.")
    rows, recalls = np.arange(len(queries))[:, None], {}
    print(f"recall@{K} of {len(queries):,} users")
    for cap in CAPS:
        places = recommender.rank(list(queries.users), (), Filters(per_product=cap), K).places
        hits = queries.answers[rows, places].toarray() & (places >= 0)
        recalls[cap] = metrics.top_k(hits, queries.answers.sum(1))[f"recall@{K}"]
        recall, loss = metrics.summarize([recalls[cap], recalls[cap] - recalls[0]], queries.groups)
        most = np.mean([np.bincount(recommender.shelf.products[row] + 1).max() for row in places])
        print(
            f"  cap {cap or 'none':>4}: {recall.value:.4f}, {loss.value:+.4f} "
            f"({loss.low:+.4f} to {loss.high:+.4f}); {most:.1f} colours of one product at most"
        )


def milliseconds(ask: Callable[[int], object]) -> str:
    """The medians over distinct requests, by the clock and of this thread's processor time."""
    times = []
    for n in range(REQUESTS):
        start = time.perf_counter(), time.thread_time()
        ask(n)
        times.append((time.perf_counter() - start[0], time.thread_time() - start[1]))
    return "{:7.2f} ({:5.2f})".format(*1000 * np.median(times, axis=0))


def time_lists(shop: Shop) -> None:
    model, random = shop.live.recommender().model, np.random.default_rng(0)
    users: Sequence[str] = random.choice(np.array(model.user_ids, object), REQUESTS).tolist()
    uses = model.uses[: len(model.item_ids)].astype(float)
    items = random.choice(np.array(model.item_ids, object), REQUESTS, p=uses / uses.sum()).tolist()
    lists = {
        "for a user": lambda n, **how: shop.recommend(users[n], **how),
        "goes with": lambda n, **how: shop.recommend(users[n], [items[n]], **how),
        "varied": lambda n, **how: shop.lists.varied(users[n], **how),
        "next": lambda n, **how: shop.lists.next_items([items[n - 1], items[n]], **how),
        "similar": lambda n, **how: shop.lists.similar(items[n], **how),
        "bought together": lambda n, **how: shop.lists.bought_together(items[n], **how),
        "trending": lambda n, **how: shop.lists.trending(users[n], **how),
        "new in": lambda n, **how: shop.lists.new_in(users[n], **how),
    }
    print(
        "median ms (and of that, Python's processor time) for ten results, without and with reasons"
    )
    for name, ask in lists.items():
        plain, explained = (milliseconds(partial(ask, reasons=on)) for on in (False, True))
        print(f"  {name:<16}{plain}{explained}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace")
    parser.add_argument("--only", choices=["recall", "time"])
    arguments = parser.parse_args()
    with Shop(arguments.workspace) as opened:
        if arguments.only != "time":
            recall_by_cap(opened)
        if arguments.only != "recall":
            with opened.live.follow():
                time_lists(opened)

"""How well looks are judged, and how long they take beside a list, in a trained workspace.

python -m benchmarks.looks WORKSPACE [--skip-auc]
"""

import argparse
import statistics
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial

import numpy as np

from graphrec import Shop
from graphrec.domain import SLOTS

_REQUESTS, _RESAMPLES = 60, 1000


def family(category: str | None) -> str:
    """A category's first two levels, which on Mango are its product family."""
    return ">".join((category or "").split(">")[:2])


def report_auc(shop: Shop) -> None:
    """Each test outfit against itself with every piece swapped for another of its family."""
    shelf, random = shop.live.recommender().shelf, np.random.default_rng(0)
    outfits = shop.workspace.graph.table("evaluate/test_outfits")["items"]
    outfits = [sorted(items) for items in outfits if 2 <= len(items) <= 12]
    if not outfits:
        return print("No outfits are marked test, so there is no AUC.")
    draws = {
        "evenly": list(shelf.place_of),
        "as often as test outfits use them": [item for items in outfits for item in items],
    }
    family_of = {item.id: family(item.category) for item in shelf.items}
    real = np.array([shop.looks.judge(items, reasons=False).score for items in outfits])
    for how, items in draws.items():
        members = defaultdict(list)
        for item in items:
            members[family_of[item]].append(item)
        scores = []
        for outfit in outfits:
            swapped: list[str] = []
            for item in outfit:
                others = [o for o in members[family_of[item]] if o not in (*outfit, *swapped)]
                swapped.append(others[random.integers(len(others))] if others else item)
            scores.append(shop.looks.judge(swapped, reasons=False).score)
        wins = (np.sign(real - scores) + 1) / 2
        low, high = np.quantile(
            random.choice(wins, (_RESAMPLES, len(wins))).mean(1), (0.025, 0.975)
        )
        print(
            f"AUC of {len(wins)} test outfits, pieces drawn {how}: "
            f"{wins.mean():.3f} ({low:.3f} to {high:.3f}) against its own swap, "
            f"{(np.sign(real[:, None] - scores).mean() + 1) / 2:.3f} against all swaps"
        )
    return None


def report_speed(shop: Shop) -> None:
    """Lists and looks take turns on the same requests, so that noise hits both alike."""
    recommender, random = shop.live.recommender(), np.random.default_rng(0)
    shelf, users = recommender.shelf, recommender.model.user_ids
    garments = shelf.ids[shelf.for_sale & (shelf.slots <= SLOTS.index("outerwear"))]
    items = [[item] for item in random.choice(garments, _REQUESTS)]
    requests = {
        "for anyone": [(None, [])] * _REQUESTS,
        "around an item": [(None, given) for given in items],
    }
    if len(users):
        askers = [users[n] for n in random.integers(len(users), size=_REQUESTS)]
        requests["for a user"] = [(user, []) for user in askers]
        requests["both"] = list(zip(askers, items, strict=True))
    print(f"{'request':16}{'reasons':9}{'list ms':>8}{'looks ms':>10}{'ratio':>7}")
    for name, asked in requests.items():
        for reasons in (True, False):
            calls = partial(shop.recommend, k=10), partial(shop.looks.compose, k=5)
            times = [[_ms(call, *request, reasons=reasons) for call in calls] for request in asked]
            a_list, looks = map(statistics.median, zip(*times, strict=True))
            print(f"{name:16}{reasons!s:9}{a_list:8.1f}{looks:10.1f}{looks / a_list:7.1f}")


def _ms(call: Callable[..., object], *arguments: object, **options: object) -> float:
    start = time.perf_counter()
    call(*arguments, **options)
    return 1000 * (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace")
    parser.add_argument("--skip-auc", action="store_true", help="Leave the test outfits unread.")
    arguments = parser.parse_args()
    with Shop(arguments.workspace) as shop, shop.live.follow():
        report_speed(shop)
        if not arguments.skip_auc:
            report_auc(shop)


if __name__ == "__main__":
    main()

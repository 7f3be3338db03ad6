"""What a server's live state costs: `python -m benchmarks.live WORKSPACE`, on a trained one."""

import statistics
import sys
import time

from graphrec import Shop


def main(workspace: str) -> None:
    with Shop(workspace) as shop:
        users = shop.workspace.graph.table("serve/users").id.tolist()
        started = time.perf_counter()
        with shop.live.follow(), shop.live.at_once():
            print(f"load and warm, {len(users):,} users: {time.perf_counter() - started:.1f} s")
            took = []
            for user in users:
                started = time.perf_counter()
                shop.live.recommender().activities.of([user])
                took.append(time.perf_counter() - started)
        cuts = statistics.quantiles(took, n=100)
        print(
            f"recommender and activity: median {cuts[49] * 1e6:.1f} µs, p99 {cuts[98] * 1e6:.1f} µs"
        )


if __name__ == "__main__":
    main(sys.argv[1])

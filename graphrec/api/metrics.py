"""Prometheus metrics. No label comes from a request's own text, so their number is bounded."""

import os

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

from graphrec.shop import Shop

_SECONDS = (0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)


class Metrics:
    def __init__(self, shop: Shop) -> None:
        self._shop = shop
        self._registry = own = CollectorRegistry()
        self.requests = Counter(
            "graphrec_requests", "Requests answered.", ["method", "route", "status"], registry=own
        )
        self.seconds = Histogram(
            "graphrec_request_seconds", "Time to answer.", ["route"], buckets=_SECONDS, registry=own
        )
        self.answers = Counter(
            "graphrec_answers", "Lists and looks given.", ["personal", "degraded"], registry=own
        )
        self.events = Counter("graphrec_events", "New events stored.", registry=own)
        self._model, self._degraded = (
            Gauge(f"graphrec_{name}", meaning, multiprocess_mode="mostrecent", registry=own)
            for name, meaning in (
                ("model_version", "The live model; 0 if there is none."),
                ("degraded", "1 while Neo4j cannot be reached."),
            )
        )

    def text(self) -> bytes:
        """The sums of all workers, which share their counts through a folder."""
        self._model.set(self._shop.live.version or 0)
        self._degraded.set(self._shop.live.degraded)
        if not os.environ.get("PROMETHEUS_MULTIPROC_DIR"):
            return generate_latest(self._registry)
        MultiProcessCollector(shared := CollectorRegistry())
        return generate_latest(shared)

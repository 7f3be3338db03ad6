"""One JSON object a line on standard error, for graphrec and its libraries alike."""

import logging
import sys

import structlog
from structlog import processors, stdlib
from structlog.typing import Processor

log = structlog.get_logger()


def configure_logs() -> None:
    """Tracebacks show no variables, which may hold keys."""
    common: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        processors.add_log_level,
        processors.TimeStamper("iso", key="time"),
        processors.format_exc_info,
    ]
    as_json = processors.JSONRenderer()
    structlog.configure(
        [*common, as_json],
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
        cache_logger_on_first_use=True,
    )
    handler = logging.StreamHandler()
    handler.setFormatter(stdlib.ProcessorFormatter(as_json, foreign_pre_chain=common))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    logging.getLogger("neo4j").setLevel(logging.CRITICAL)  # graphrec reports an outage once.
    logging.getLogger("graphrec").handlers.clear()
    for name in ("graphrec", "uvicorn.error"):
        logging.getLogger(name).setLevel(logging.INFO)

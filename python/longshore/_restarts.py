"""Restarts a query whose schema has evolved."""

from collections.abc import Callable

from pyspark.errors import StreamingQueryException
from pyspark.sql.streaming.query import StreamingQuery

# A source evolves at most once per batch, so more restarts indicate a stale DataFrame.
_MAX_RESTARTS_WITHOUT_PROGRESS = 10


def is_cured_by_restart(failure: BaseException) -> bool:
    """Whether a query stopped only because its schema has evolved."""
    text = str(failure)
    return "[UNKNOWN_FIELD_EXCEPTION." in text and "automatic retry: true" in text


def run_with_restarts(start: Callable[[], StreamingQuery]) -> StreamingQuery:
    """Starts a query and waits for its end, starting it again whenever its schema has evolved.

    Spark cannot change the schema of a running query, so `start` must call load() each time.
    Returns the last run, and raises any failure that a restart does not resolve.
    """
    idle_restarts = 0
    while True:
        query = start()
        try:
            query.awaitTermination()
            return query
        except StreamingQueryException as failure:
            idle_restarts = idle_restarts + 1 if query.lastProgress is None else 0
            if not is_cured_by_restart(failure) or idle_restarts > _MAX_RESTARTS_WITHOUT_PROGRESS:
                raise

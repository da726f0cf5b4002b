"""Longshore for PySpark: the jar that provides format("cloudFiles"), and the restart helper."""

from longshore._restarts import is_cured_by_restart, run_with_restarts
from longshore._session import configure, get_jar_path

__all__ = ["configure", "get_jar_path", "is_cured_by_restart", "run_with_restarts"]

"""How many cores one parse may use."""

import os

_limit: int | None = None


def limit_cores(count: int) -> None:
    """For a process that shares the machine with others. Models that are already loaded keep their threads."""
    global _limit
    _limit = count


def cores() -> int:
    return _limit or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)

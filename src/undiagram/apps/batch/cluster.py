"""Runs a batch on Ray Data. Jobs go out and outcomes come back; each node reads and writes the files itself."""

import json
import logging
import os
import textwrap
from argparse import ArgumentTypeError
from collections.abc import Generator
from dataclasses import asdict, astuple
from functools import cache, partial
from pathlib import Path
from typing import Any

from undiagram.apps.batch.places import Place
from undiagram.apps.batch.settings import Settings
from undiagram.apps.batch.urls import Url
from undiagram.apps.batch.work import Outcome, Work
from undiagram.apps.batch.workers import Worker
from undiagram.apps.jobs import Job
from undiagram.errors import InputError

# A task for each job keeps every core busy to the end, but Ray's cost for a task counts in a very large batch.
_MOST_TASKS = 5000


def _as_text(job: Job) -> str:
    """A node has another working folder, so paths are made absolute."""
    return json.dumps(
        vars(job), default=lambda place: astuple(place) if isinstance(place, Url) else f"{place.absolute()}"
    )


def _from_text(text: str) -> Job:
    def place(value: str | list[str]) -> Place:
        return Path(value) if isinstance(value, str) else Url(*value)

    job = json.loads(text)
    outputs: dict[str, Place | None] = {format: place(value) for format, value in job["outputs"].items()}
    return Job(place(job["source"]), outputs, place(job["tagged_stem"]), job["is_named"])


@cache
def _worker() -> Worker:
    """Ray retries for ever a task whose process dies. That suits a lost node, but not a file that crashes us."""
    return Worker(core_count=1)


@cache
def _digest_here(settings: Settings, _expected: str) -> str:
    return settings.digest()


def _do_row(row: dict[str, Any], work: Work) -> dict[str, str]:
    job = _from_text(row["job"])
    if _digest_here(work.settings, work.settings_digest) == work.settings_digest:
        _worker().begin(work, job)
        outcome = _worker().outcome()
    else:
        outcome = Outcome("failed", [f"{job.name}: its node has another release of undiagram, or other weights"])
    return {"outcome": json.dumps(asdict(outcome))}


def _cause(error: Exception) -> str:
    """An error from a node holds a whole traceback."""
    return textwrap.shorten((str(error).strip() or repr(error)).splitlines()[-1], 240, placeholder="...")


def _connect(address: str) -> None:
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    # By itself, Ray tries a wrong address twenty times, for many minutes.
    os.environ.setdefault("RAY_NUM_REDIS_GET_RETRIES", "2")
    try:
        import ray.data
    except ImportError as error:
        raise ArgumentTypeError(f"--ray needs pip install 'undiagram[ray]' ({error})") from error
    try:
        ray.init(address, include_dashboard=False, logging_level=logging.ERROR, log_to_driver=False)
    except Exception as error:  # its many kinds share no narrower base
        raise ArgumentTypeError(f"{address}: cannot use this Ray cluster ({_cause(error)})") from error
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    context = ray.data.DataContext.get_current()
    context.enable_progress_bars = context.print_on_execution_start = False


def on_cluster(work: Work, jobs: list[Job], address: str, most_at_once: int | None) -> Generator[Outcome, None, None]:
    """The outcomes, as they come. A lost node's tasks run again on another, which skips what they had finished."""
    _connect(address)
    import ray.data

    try:
        rows = ray.data.from_items([{"job": _as_text(job)} for job in jobs], override_num_blocks=_MOST_TASKS)
        done = rows.map(partial(_do_row, work=work), num_cpus=1, compute=ray.data.TaskPoolStrategy(most_at_once))
        for row in done.iter_rows():
            yield Outcome(**json.loads(row["outcome"]))
    except Exception as error:
        raise InputError(f"{address}: the cluster could not finish the batch ({_cause(error)})") from error
    finally:
        ray.shutdown()

"""``undiagram parse``."""

import sys
from argparse import ArgumentTypeError, Namespace
from collections import Counter
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import get_args

from tqdm import tqdm

from undiagram.apps.batch.settings import Settings
from undiagram.apps.batch.work import Outcome, State, Work
from undiagram.apps.jobs import Job, plan_jobs
from undiagram.apps.options import say
from undiagram.choice import split_choice
from undiagram.errors import InputError
from undiagram.files import is_descriptor
from undiagram.formats import FOR_EDITORS
from undiagram.runtime.tesseract import checked_language

_WARNED_STATUS = 3


def _report(message: str) -> None:
    with tqdm.external_write_mode(file=sys.stderr):
        say(message)


def _stays_here(job: Job) -> bool:
    """Another process has neither this one's standard streams nor the pipes that a shell gave it."""
    return not job.tagged_stem or not job.source or (isinstance(job.source, Path) and is_descriptor(job.source))


def _outcomes(work: Work, jobs: list[Job], count: int | None, address: str | None) -> Generator[Outcome, None, None]:
    movable = [job for job in jobs if not _stays_here(job)]
    if movable and address:
        from undiagram.apps.batch.cluster import on_cluster

        yield from on_cluster(work, movable, address, count)
    elif movable and count:
        from undiagram.apps.batch.workers import in_workers

        yield from in_workers(work, movable, count)
    yield from map(work, filter(_stays_here, jobs) if address or count else jobs)


def _check_gpu(is_on_cluster: bool) -> None:
    from undiagram.runtime.models import providers_for  # slow to import

    if is_on_cluster:
        raise ArgumentTypeError("--ray runs on the cluster's CPUs; leave out --device cuda")
    try:
        providers_for("cuda")
    except InputError as error:
        raise ArgumentTypeError(str(error)) from error


def run(arguments: Namespace) -> int:
    if arguments.device == "cuda":
        _check_gpu(arguments.ray is not None)
    try:
        language = None if arguments.language is None else checked_language(arguments.language)
    except InputError as error:
        raise ArgumentTypeError(str(error)) from error
    weights = replace(arguments.weights, device=arguments.device, language=language)
    inputs, choices = zip(*map(split_choice, arguments.inputs), strict=True)
    choice = next((each for each in choices if each.page), None)
    pages = choice.pages if choice else arguments.pages
    settings = Settings(
        weights=weights, selector=arguments.selector, pages=pages, pixels=arguments.pixels, kind=arguments.kind
    )
    try:
        jobs = plan_jobs(list(inputs), arguments.to, arguments.output, arguments.sources)
        is_batch = bool(jobs[0].tagged_stem)
        work = Work(settings, settings.digest() if is_batch else "", arguments.force, choice, arguments.tidy)
    except OSError as error:
        raise ArgumentTypeError(f"{error.filename}: {error.strerror}") from error
    if arguments.tidy and not jobs[0].outputs.keys() & FOR_EDITORS:
        raise ArgumentTypeError(f"--tidy needs one of the formats {', '.join(FOR_EDITORS)}")
    if choice and (is_batch or arguments.pages):
        raise ArgumentTypeError("FILE#PAGE names a single result; for a folder of results, use --pages alone")
    if arguments.ray is not None and not is_batch:
        raise ArgumentTypeError("--ray needs a folder that every node can write to: add -o FOLDER")
    if arguments.ray is not None and (not arguments.ray or set("/@?") & set(arguments.ray)):
        raise ArgumentTypeError("--ray takes auto or HOST:PORT, on a node of the cluster; Ray Data has no client mode")
    counts, warned = Counter[State](), 0
    try:
        with closing(_outcomes(work, jobs, arguments.jobs, arguments.ray)) as outcomes:
            for outcome in tqdm(outcomes, total=len(jobs), unit="file", disable=None if len(jobs) > 1 else True):
                counts[outcome.state] += 1
                warned += outcome.has_warnings
                for message in outcome.messages:
                    _report(message)
    except InputError as error:
        _report(str(error))
        return 1
    if counts["unchanged"] or ((counts["partly parsed"] or warned) and len(jobs) > 1):
        summary = ", ".join(f"{counts[state]} {state}" for state in get_args(State) if counts[state])
        _report(f"{summary}; {warned} with warnings" if warned else summary)
    if counts["failed"] or counts["partly parsed"] or counts["passed over"] == len(jobs):
        return 1
    return _WARNED_STATUS if warned and arguments.strict else 0

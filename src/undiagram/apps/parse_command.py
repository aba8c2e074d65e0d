"""``undiagram parse``."""

import sys
from argparse import ArgumentTypeError

from tqdm import tqdm

from undiagram.apps.jobs import Job, plan_jobs
from undiagram.errors import InputError
from undiagram.formats import write_file
from undiagram.formats.common import one_line
from undiagram.formats.text import shows_a_diagram
from undiagram.selection import SelectorName
from undiagram.sources.images import read_picture
from undiagram.weight_folders import Weights


def _report(message: str) -> None:
    tqdm.write(one_line(f"undiagram: {message}"), file=sys.stderr)


def _run_job(job: Job, weights: Weights, selector: SelectorName) -> None:
    name = str(job.source or "standard input")
    picture = read_picture(job.source or sys.stdin.buffer.read(), name)
    from undiagram.pipeline import loaded_parser  # slow to import, so bad input is refused first

    diagram = loaded_parser(weights).parse(picture, selector)
    if not shows_a_diagram(diagram):
        _report(f"{name}: no diagram found")
    for format, path in job.outputs.items():
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_file(path, diagram.export(format))
        else:
            sys.stdout.buffer.write(diagram.export(format).encode())
            sys.stdout.buffer.flush()


def run(
    inputs: list[str], formats: list[str] | None, output: str | None, weights: Weights, selector: SelectorName
) -> int:
    try:
        jobs = plan_jobs(inputs, formats, output)
    except OSError as error:
        raise ArgumentTypeError(f"{error.filename}: {error.strerror}") from error
    status = 0
    for job in tqdm(jobs, unit="picture", disable=None if len(jobs) > 1 else True):
        try:
            _run_job(job, weights, selector)
        except BrokenPipeError:
            raise
        except InputError as error:
            _report(str(error))
            status = 1
        except OSError as error:
            _report(f"{error.filename or 'standard output'}: cannot write: {str(error.strerror).lower()}")
            status = 1
    return status

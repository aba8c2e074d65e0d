"""One job, from its input to its files. It is the same in this process, in a worker and on a cluster."""

import hashlib
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from undiagram.apps.batch.results import Results
from undiagram.apps.batch.settings import Settings
from undiagram.apps.jobs import Job
from undiagram.apps.keeping.named import write_named
from undiagram.apps.keeping.rule import Report, digest_of
from undiagram.apps.options import write_out
from undiagram.choice import Choice, chosen_diagram
from undiagram.documents import DamageError, Found
from undiagram.errors import InputError, cause_of, input_errors
from undiagram.formats import SUFFIXES, notices
from undiagram.formats.common import warning_in_words
from undiagram.formats.text import shows_a_diagram

State = Literal["parsed", "partly parsed", "unchanged", "passed over", "failed"]

_MOST_WARNINGS_TOLD = 5  # of one diagram


@dataclass(frozen=True)
class Outcome:
    state: State
    messages: list[str]
    has_warnings: bool = False


def _source(job: Job) -> Path | bytes:
    """A file on disk is left there, since it may be large. Anything else can be read only once, or only slowly."""
    with input_errors(job.name):
        if job.source is None:
            return sys.stdin.buffer.read()
        return job.source if isinstance(job.source, Path) and job.source.is_file() else job.source.read_bytes()


def _input_digest(source: Path | bytes, name: str) -> str:
    if isinstance(source, bytes):
        return digest_of(source)
    with input_errors(name), source.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _report_warnings(found: Found, name: str, report: Report) -> None:
    place, warnings = f"{name}#{found.label}" if found.tag else name, found.diagram.warnings
    for warning in warnings[:_MOST_WARNINGS_TOLD]:
        report(f"{place}: warning: {warning_in_words(warning)}")
    if (more := len(warnings) - _MOST_WARNINGS_TOLD) > 0:
        report(f"{place}: and {more} more warning{'s' * (more > 1)}; --to graph lists them all")


def _lacks_extra(error: BaseException | None) -> bool:
    return error is not None and (isinstance(error, ImportError) or _lacks_extra(error.__cause__))


@dataclass(frozen=True)
class Work:
    settings: Settings
    settings_digest: str  # made once for the batch
    force: bool
    choice: Choice | None = None  # for the one result of a single input
    tidy: bool = False

    def _diagrams(self, job: Job, source: Path | bytes, report: Report) -> Iterator[Found]:
        shows_one = False
        for found in self.settings.diagrams_in(source, job.name):
            shows_one |= shows_a_diagram(found.diagram)
            yield found
        if not shows_one:
            report(f"{job.name}: no diagram found")

    def _to_one_place(self, job: Job, report: Report) -> tuple[State, bool]:
        if self.choice:
            found = self.settings.diagrams_in(_source(job), job.name)
            diagrams: Iterator[Found] = iter([Found(chosen_diagram(found, job.name, self.choice, report), "")])
        else:
            diagrams = self._diagrams(job, _source(job), report)
        if not (first := next(diagrams, None)):
            return "failed", False
        ((format, place),) = job.outputs.items()
        content = first.diagram.export(format, tidy=self.tidy).encode()
        for notice in notices(format, content.decode()):
            report(f"{job.name}: {notice}")
        if place:
            write_named(place, SUFFIXES[format], content, report)
        else:
            write_out(content.decode())
        _report_warnings(first, job.name, report)
        try:
            if second := next(diagrams, None):
                if second.damage_before:
                    report(second.damage_before)
                report(f"{job.name}: this is only its first diagram; -o FOLDER writes them all")
        except InputError as error:  # the result that was asked for is whole
            report(str(error))
        return "parsed", bool(first.diagram.warnings)

    def _to_folder(self, job: Job, report: Report) -> tuple[State, bool]:
        source = _source(job)
        results = Results(job, _input_digest(source, job.name), self.settings_digest + "tidy" * self.tidy, report)
        if not self.force and results.are_current():
            results.note_any_move()
            return "unchanged", results.has_warnings
        count = 0
        try:
            for found in self._diagrams(job, source, report):
                results.add(found, self.tidy)
                _report_warnings(found, job.name, report)
                count += 1
        except DamageError as error:
            if not count:
                raise
            results.finish(self.settings.pages, error.pages)
            report(f"{error}; the rest gave {count} diagram{'s' * (count > 1)}")
            return "partly parsed", results.has_warnings
        except BaseException:
            results.break_off()
            raise
        results.finish(self.settings.pages)
        return "parsed", results.has_warnings

    def __call__(self, job: Job) -> Outcome:
        messages: list[str] = []
        try:
            state, has_warnings = (self._to_folder if job.tagged_stem else self._to_one_place)(job, messages.append)
            return Outcome(state, messages, has_warnings)
        except BrokenPipeError:
            raise
        except InputError as error:
            if not job.is_named and _lacks_extra(error):
                return Outcome("passed over", [f"{error}; passed over"])
            cause = str(error)
        except OSError as error:
            cause = f"{error.filename or job.name}: cannot write: {cause_of(error)}"
        except Exception as error:  # a fault of ours costs one file, and not the rest of the batch
            cause = f"{job.name}: could not be parsed ({error!r})"
        return Outcome("failed", [*messages, cause])

"""Keeps one input's files in the output folder, and their record, in step."""

import re
from collections.abc import Set
from contextlib import suppress
from functools import partial
from pathlib import Path

from undiagram.apps.batch.names import TAG
from undiagram.apps.batch.places import Place, content_if_any, write
from undiagram.apps.batch.records import File, Written, quoted, read_record, record_place, unquoted, write_record
from undiagram.apps.batch.same_input import described, entry_for
from undiagram.apps.jobs import Job
from undiagram.apps.keeping.rule import Report, Standing, digest_of, is_link, make_room, set_aside, stands_in_for
from undiagram.documents import Found
from undiagram.formats import SUFFIXES, notices
from undiagram.sources.pages import Pages

_MOST_ANNOUNCED = 100  # diagrams of one input, since each costs a write of the whole record


def _page_of(tag: str) -> int:
    return int(match[1]) if (match := re.fullmatch(TAG, tag)) else 1


class Results:
    def __init__(self, job: Job, input_digest: str, settings_digest: str, report: Report) -> None:
        assert job.tagged_stem
        self._job, self._report, self._folder = job, report, job.tagged_stem.parent
        self._content, self._made_from = input_digest, digest_of((input_digest + settings_digest).encode())
        self._record_place = record_place(self._folder, job.source.name if job.source else "")
        self._entries = read_record(self._record_place, lambda format, tag: job.output(format, tag).name)
        self._as_read = [entry.model_copy(deep=True) for entry in self._entries]
        self._entry = entry_for(described(job.source, input_digest, self._folder), self._entries, self._folder)
        self._formats = {format: self._entry.formats.setdefault(format, Written()) for format in job.outputs}
        self._has_begun = False

    def _places(self, format: str, files: dict[str, File], tag: str | None = None) -> dict[str, Place]:
        """Of the files with this tag, or any, that have a name which this job could give them."""
        return {
            name: self._folder / unquoted(name)
            for name, file in files.items()
            if tag in (None, file.tag)
            and stands_in_for(unquoted(name), self._job.output(format, file.tag), SUFFIXES[format])
        }

    def _intact(self, format: str, files: dict[str, File]) -> dict[str, File]:
        held = {name: content_if_any(place) for name, place in self._places(format, files).items()}
        return {name: files[name] for name, content in held.items() if digest_of(content or b"") == files[name].sha256}

    def are_current(self) -> bool:
        return all(
            written.made_from == self._made_from and self._intact(format, written.results) == written.results
            for format, written in self._formats.items()
        )

    @property
    def has_warnings(self) -> bool:
        return any(written.warnings for written in self._formats.values())

    def note_any_move(self) -> None:
        """An input that has moved must still be known after its next change."""
        if self._entries != self._as_read:
            with suppress(OSError):  # a folder that is current need not be writable
                write_record(self._record_place, self._entries)

    def _begin(self) -> None:
        """Until the input has been read to its end, all its files are earlier ones."""
        if self._has_begun:
            return
        self._has_begun = True
        is_another_stream = self._entry.address is None and self._entry.content not in (self._content, None)
        for format, written in self._entry.formats.items():
            if format in self._formats:
                written.earlier |= written.results | self._intact(format, written.pending)
                written.made_from, written.results, written.warnings = None, {}, 0
            if is_another_stream:
                for file in (*written.earlier.values(), *written.results.values(), *written.pending.values()):
                    file.other_input = True
        self._entry.content = self._content

    def _claims_of_others(self, format: str, name: str) -> list[Written]:
        others = (entry.formats.get(format, Written()) for entry in self._entries if entry is not self._entry)
        return [written for written in others if name in written.results | written.earlier | written.pending]

    def _judge(self, format: str, content: bytes, place: Place, held: bytes) -> Standing:
        written, name = self._formats[format], quoted(place.name)
        is_announced = name in written.pending and written.pending[name].sha256 == digest_of(content)
        if is_announced and not isinstance(place, Path) and content.startswith(held):
            return "ours"  # a store may have left half of it
        if not (file := written.earlier.get(name)):
            return "taken" if self._claims_of_others(format, name) else "unknown"
        if file.sha256 != digest_of(held):
            return "edited"
        return "earlier" if file.other_input else "ours"

    def _take_over(self, format: str, name: str) -> None:
        """The name was vacant, so whoever had it has lost that result."""
        for written in self._claims_of_others(format, name):
            written.made_from = None
            for files in (written.results, written.earlier, written.pending):
                files.pop(name, None)

    def add(self, found: Found, tidy: bool = False) -> None:
        """The record announces each file before it is written, so a kill between the two leaves it known as ours."""
        self._begin()
        planned = []
        for format, written in self._formats.items():
            usual, content = self._job.output(format, found.tag), found.diagram.export(format, tidy=tidy).encode()
            for notice in notices(format, content.decode()):
                self._report(f"{self._job.name}: {notice}")
            last = self._places(format, written.earlier, found.tag)
            judge = partial(self._judge, format, content)
            place = make_room(usual, SUFFIXES[format], content, judge, self._report, last.values())
            self._take_over(format, name := quoted(place.name))
            written.pending[name] = File(tag=found.tag, sha256=digest_of(content))
            planned.append((written, last, place, content))
        if len(written.results) < _MOST_ANNOUNCED:
            write_record(self._record_place, self._entries)
        for written, last, place, content in planned:
            if not is_link(place):  # it already leads to this content
                write(place, content)
            for name in last:
                del written.earlier[name]
            written.results[quoted(place.name)] = written.pending.pop(quoted(place.name))
            written.warnings += len(found.diagram.warnings)

    def break_off(self) -> None:
        """Remembers which files are ours, without calling the input done."""
        if any(written.results for written in self._formats.values()) and self._has_begun:
            write_record(self._record_place, self._entries)

    def _remove_outdated(self, format: str, written: Written, pages: Pages | None, damaged: Set[int | None]) -> None:
        for name, place in self._places(format, written.earlier).items():
            page = _page_of(written.earlier[name].tag)
            if (pages is None or page in pages) and not damaged & {page, None}:
                if not is_link(place) and (held := content_if_any(place)) is not None:
                    if (standing := self._judge(format, b"", place, held)) == "ours":
                        place.unlink()
                    else:
                        set_aside(place, held, standing, self._report)
                del written.earlier[name]

    def finish(self, pages: Pages | None, damaged: Set[int | None] = frozenset()) -> None:
        """Removes the diagrams that these pages no longer hold, and only then calls the input done.

        Damaged pages keep their earlier results, and the next run tries them again.
        """
        self._begin()
        for format, written in self._formats.items():
            self._remove_outdated(format, written, pages, damaged)
            written.made_from, written.pending = None if damaged else self._made_from, {}
        write_record(self._record_place, self._entries)

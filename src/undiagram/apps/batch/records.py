"""The record of what the inputs of one name gave. Later releases must open it: docs/batches.md describes the format."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import quote, unquote_to_bytes

from pydantic import BaseModel, Field

from undiagram.apps.batch.names import TAG
from undiagram.apps.batch.places import Place, content_if_any, write
from undiagram.apps.keeping.rule import digest_of
from undiagram.validation import read_json

_FOLDER = ".undiagram"
_Tag = Annotated[str, Field(pattern=f"^({TAG})?$")]


def quoted(name: str) -> str:
    """JSON has no room for a file name's bytes that are not UTF-8."""
    return quote(os.fsencode(name))


def unquoted(text: str) -> str:
    return os.fsdecode(unquote_to_bytes(text))


class File(BaseModel):
    tag: _Tag = ""
    sha256: str
    other_input: bool = False  # standard input has since held something else


class Written(BaseModel):
    """One input's files in one format, by their quoted names."""

    made_from: str | None = None  # None until all of the input has been read
    results: dict[str, File] = {}
    earlier: dict[str, File] = {}  # from pages that the last run did not read, or under names that it did not use
    pending: dict[str, File] = {}  # about to be written
    warnings: int = 0  # in all of ``results``


class Entry(BaseModel):
    """One input. Version 1 did not say which, and so has none of the first three."""

    content: str | None = None  # its digest
    address: str | None = None  # a digest of its full path or URL
    path: str | None = None  # quoted, and relative to the folder of the results
    formats: dict[str, Written] = {}


class _Record(BaseModel):
    version: Literal[2]
    inputs: list[Entry]


class _WrittenByTag(BaseModel):
    made_from: str | None = None
    results: dict[_Tag, str] = {}
    earlier: dict[_Tag, str] = {}


class _FirstRecord(BaseModel):
    version: Literal[1]
    formats: dict[str, _WrittenByTag]


def record_place(folder: Place, input_name: str) -> Place:
    """The name is a digest, so that it is never too long and no search for results or pictures finds it."""
    return folder / _FOLDER / digest_of(os.fsencode(input_name))[:32]


def _migrated(record: _FirstRecord, name_of: Callable[[str, str], str]) -> Entry:
    def files(format: str, digests: dict[str, str]) -> dict[str, File]:
        return {quoted(name_of(format, tag)): File(tag=tag, sha256=digest) for tag, digest in digests.items()}

    formats = {
        format: Written(made_from=old.made_from, results=files(format, old.results), earlier=files(format, old.earlier))
        for format, old in record.formats.items()
    }
    return Entry(formats=formats)


def read_record(place: Place, name_of: Callable[[str, str], str]) -> list[Entry]:
    """``name_of`` gives a result's usual name, from its format and its tag.

    A record that is missing, damaged or of an unknown version vouches for nothing.
    """
    try:
        record = read_json(content_if_any(place) or b"")
        if isinstance(record, dict) and record.get("version") == 1:
            return [_migrated(_FirstRecord.model_validate(record), name_of)]
        return _Record.model_validate(record).inputs
    except (ValueError, KeyError):  # the second is for an unknown format
        return []


def recorded_results(folder: Place) -> set[str]:
    """The digest of each file that the folder's records vouch for."""
    if not (records := folder / _FOLDER).is_dir():
        return set()
    names = [path.name for path in records.iterdir()] if isinstance(records, Path) else records.names_below()
    entries = (entry for name in names for entry in read_record(records / name, lambda format, tag: format + tag))
    return {
        file.sha256
        for entry in entries
        for written in entry.formats.values()
        for file in (*written.results.values(), *written.earlier.values(), *written.pending.values())
    }


def write_record(place: Place, entries: list[Entry]) -> None:
    write(place, _Record(version=2, inputs=entries).model_dump_json(exclude_defaults=True).encode() + b"\n")

"""The index file: an SQLite database of files, their diagrams and their vectors."""

import os
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from undiagram.diagram.parse_graph import ParseGraph
from undiagram.errors import InputError
from undiagram.formats import dpg
from undiagram.search import space
from undiagram.search.diagrams import embed_diagram, features

FORMAT_VERSION = 2
_APPLICATION_ID = int.from_bytes(b"undi")
NAME_IN_A_FOLDER = "undiagram.index"
# The graph is kept so that vectors can be recomputed without parsing again. Copies of a file share their diagrams.
_TABLES = (
    "CREATE TABLE IF NOT EXISTS files (path BLOB PRIMARY KEY, stamp TEXT NOT NULL, digest BLOB NOT NULL) WITHOUT ROWID",
    "CREATE TABLE contents (digest BLOB PRIMARY KEY, parser TEXT NOT NULL) WITHOUT ROWID",
    """CREATE TABLE diagrams (
        digest BLOB NOT NULL, position INTEGER NOT NULL, page INTEGER, number INTEGER, caption TEXT NOT NULL,
        space INTEGER NOT NULL, axes BLOB NOT NULL, weights BLOB NOT NULL, graph BLOB NOT NULL,
        PRIMARY KEY (digest, position)
    )""",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)
# Version 1 had one diagram for each file.
_OLD_DIAGRAMS = """SELECT digest, 0 AS position, NULL AS page, NULL AS number, '' AS caption,
space, axes, weights, graph FROM parses"""
_MIGRATION = (
    f"INSERT INTO diagrams {_OLD_DIAGRAMS}",
    "INSERT INTO contents SELECT digest, parser FROM parses",
    "DROP TABLE parses",
    # It held only a TIFF's first page and an SVG's pixels, so these are read again where they are still there.
    """UPDATE contents SET parser = '' WHERE digest IN (SELECT digest FROM files WHERE CAST(path AS TEXT) LIKE '%.tif'
    OR CAST(path AS TEXT) LIKE '%.tiff' OR CAST(path AS TEXT) LIKE '%.svg')""",
)


Key = tuple[bytes, int]  # a content's digest, and a diagram's position in it


class Entry(NamedTuple):
    graph: ParseGraph
    page: int | None = None
    number: int | None = None  # on that page; None for the diagram that stands for its file


class Location(NamedTuple):
    path: str
    page: int | None
    number: int | None
    caption: str
    key: Key


def _packed_vector(graph: ParseGraph) -> tuple[bytes, bytes]:
    axes, weights = space.hashed(embed_diagram(graph))
    return axes.tobytes(), weights.tobytes()


def _unpacked(graph: bytes) -> ParseGraph:
    return dpg.read(zlib.decompress(graph), ParseGraph)


class Store:
    """Changes are saved by the next ``commit``."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._run, self.commit = database.execute, database.commit

    def files(self) -> dict[str, tuple[str, bytes]]:
        """The stamp and the digest of each path or URL."""
        return {os.fsdecode(path): (s, d) for path, s, d in self._run("SELECT path, stamp, digest FROM files")}

    def parsed_by(self, parser: str) -> set[bytes]:
        return {digest for (digest,) in self._run("SELECT digest FROM contents WHERE parser = ?", (parser,))}

    def put_file(self, path: str, stamp: str, digest: bytes) -> None:
        self._run("REPLACE INTO files VALUES (?, ?, ?)", (os.fsencode(path), stamp, digest))

    def put_diagrams(self, digest: bytes, parser: str, entries: Iterable[Entry]) -> None:
        """All that this content holds, which may be none."""
        self._run("REPLACE INTO contents VALUES (?, ?)", (digest, parser))
        self._run("DELETE FROM diagrams WHERE digest = ?", (digest,))
        for position, (graph, page, number) in enumerate(entries):
            caption, packed = graph.origin.caption if graph.origin else "", zlib.compress(dpg.render(graph).encode())
            row = (digest, position, page, number, caption, space.VERSION, *_packed_vector(graph), packed)
            self._run("INSERT INTO diagrams VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)

    def remove_file(self, path: str) -> None:
        self._run("DELETE FROM files WHERE path = ?", (os.fsencode(path),))

    def _packed_graph(self, key: Key) -> bytes:
        if not (row := self._run("SELECT graph FROM diagrams WHERE digest = ? AND position = ?", key).fetchone()):
            raise KeyError(key)
        return bytes(row[0])

    def _recomputed_vector(self, key: Key) -> tuple[bytes, bytes]:
        return _packed_vector(_unpacked(self._packed_graph(key)))

    def features(self, key: Key) -> tuple[space.Feature, ...]:
        """Raises a KeyError if that diagram has been dropped."""
        return tuple(features(_unpacked(self._packed_graph(key))))

    def tidy(self) -> None:
        """Drops the diagrams that no file has, and renews the vectors of another release."""
        for table in ("contents", "diagrams"):
            self._run(f"DELETE FROM {table} WHERE digest NOT IN (SELECT digest FROM files)")
        for key in self._run("SELECT digest, position FROM diagrams WHERE space != ?", (space.VERSION,)).fetchall():
            row = (space.VERSION, *self._recomputed_vector(key), *key)
            self._run("UPDATE diagrams SET space = ?, axes = ?, weights = ? WHERE digest = ? AND position = ?", row)

    def vectors(self) -> Iterator[tuple[Location, bytes, bytes]]:
        """Where each diagram is, and the two arrays of ``space.hashed`` as bytes."""
        rows = self._run(
            "SELECT path, page, number, caption, digest, position, space, axes, weights "
            "FROM files JOIN diagrams USING (digest) ORDER BY path, position"
        )
        for path, page, number, caption, digest, position, version, *vector in rows:
            axes, weights = vector if version == space.VERSION else self._recomputed_vector((digest, position))
            yield Location(os.fsdecode(path), page, number, caption, (digest, position)), axes, weights


def _bring_up_to_date(database: sqlite3.Connection) -> None:
    """In one transaction, and the version is read within it, since another run may be doing the same."""
    database.execute("BEGIN IMMEDIATE")
    if (version := database.execute("PRAGMA user_version").fetchone()[0]) < FORMAT_VERSION:
        for statement in _TABLES + (_MIGRATION if version else ()):
            database.execute(statement)
    database.commit()


@contextmanager
def opened(path: Path, may_create: bool = False) -> Iterator[Store]:
    """Only with ``may_create`` is an index of an earlier version rewritten."""
    path = path / NAME_IN_A_FOLDER if path.is_dir() else path
    if path.exists() and not path.is_file():  # SQLite would wait on a pipe, and put its journal beside a device
        raise InputError(f"{path}: not an index that undiagram made")
    if may_create:
        path.parent.mkdir(parents=True, exist_ok=True)
    elif not path.exists():
        raise InputError(f"{path}: no such index; make one with undiagram index")
    try:
        # Even a search opens it for writing if it may, to roll back what a killed run left half done.
        with closing(sqlite3.connect(path.absolute(), timeout=60)) as database:
            pragmas = ("application_id", "user_version", "page_count")
            application, version, pages = (database.execute(f"PRAGMA {pragma}").fetchone()[0] for pragma in pragmas)
            if application != _APPLICATION_ID and (pages or not may_create):
                raise InputError(f"{path}: not an index that undiagram made")
            if version > FORMAT_VERSION:
                raise InputError(f"{path}: index version {version} needs a newer release of undiagram")
            if version < FORMAT_VERSION and may_create:
                _bring_up_to_date(database)
            elif version < FORMAT_VERSION:
                database.execute("PRAGMA temp_store = MEMORY")
                database.execute(f"CREATE TEMP VIEW diagrams AS {_OLD_DIAGRAMS}")
            yield Store(database)
    except (sqlite3.Error, zlib.error) as error:
        raise InputError(f"{path}: the index cannot be used ({error})") from error

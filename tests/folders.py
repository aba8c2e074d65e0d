"""Files for tests of the command."""

import errno
import os
import time
from contextlib import suppress
from pathlib import Path


def put(name, content=b""):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content)


def files_in(folder):
    return sorted(path.relative_to(folder).as_posix() for path in Path(folder).rglob("*") if path.is_file())


def results_in(folder):
    """The content of each file but the records."""
    return {name: Path(folder, name).read_bytes() for name in files_in(folder) if ".undiagram/" not in name}


def stamps_in(folder):
    """A stamp changes when its file is written again."""
    return {
        name: (status := Path(folder, name).stat(), status.st_ino, status.st_mtime_ns)[1:]
        for name in results_in(folder)
    }


def wait_until(condition, seconds=600):
    """Returns the condition's first true value. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return value


class Gate:
    """An input that holds up whoever reads it, so that a test can strike in the middle of a batch."""

    def __init__(self, path):
        self._path, self._content = Path(path), Path(path).read_bytes()
        self._path.unlink()
        os.mkfifo(path)
        self._pipe = None

    def is_reached(self):
        try:
            self._pipe = self._pipe or os.open(self._path, os.O_WRONLY | os.O_NONBLOCK)
        except OSError as error:
            assert error.errno == errno.ENXIO  # no reader yet
        return self._pipe is not None

    def open(self):
        """Feeds the reader if it still lives, and leaves a plain file for any other."""
        put(plain := self._path.with_name(".plain"), self._content)
        plain.replace(self._path)
        os.set_blocking(self._pipe, True)
        with suppress(BrokenPipeError), os.fdopen(self._pipe, "wb") as pipe:
            pipe.write(self._content)

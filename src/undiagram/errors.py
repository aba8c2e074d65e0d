"""The one error that callers need to catch."""

import os
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """A picture, a saved diagram or a folder cannot be used. The message is one line that names it and the cause."""


@contextmanager
def reading(path: str | os.PathLike[str]) -> Iterator[None]:
    """Turns a failure to open or understand a file into an ``InputError`` that names it."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{os.fspath(path)}: {str(error.strerror).lower()}") from error
    except ValueError as error:
        raise InputError(f"{os.fspath(path)}: {error}") from error


@contextmanager
def loading(model: str) -> Iterator[None]:
    """The same for a model from the hub, whose libraries raise many kinds of error, each of many lines."""
    try:
        yield
    except Exception as error:
        cause = textwrap.shorten(str(error), 240, placeholder="...") or type(error).__name__
        raise InputError(f"{model}: the model could not be loaded ({cause})") from error

"""The ``undiagram`` command. Heavy modules are imported by the subcommand that needs them."""

import argparse
import atexit
import gc
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from undiagram.apps import (
    ask_command,
    compare_command,
    eval_command,
    mcp_command,
    options,
    parse_arguments,
    probe_command,
    search_commands,
    serve_command,
    steps_command,
    train_command,
)
from undiagram.errors import InputError, cause_of
from undiagram.runtime.cores import follow_quota

_URL_AS_A_PATH = re.compile(r"(\w+::)*[A-Za-z][\w+.-]+:/")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {options.shown(message)}\n")


class _ShowVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object) -> None:
        from importlib.metadata import version

        options.write_out(f"undiagram {version('undiagram')}\n")
        parser.exit()


def _build_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="undiagram", description="Read a diagram and return its graph.", allow_abbrev=False)
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    parse_arguments.add_arguments(
        commands.add_parser("parse", help="read the diagrams in pictures, documents and sources", allow_abbrev=False)
    )
    ask_command.add_arguments(commands.add_parser("ask", help="answer a question about a diagram", allow_abbrev=False))
    search_commands.add_index(commands.add_parser("index", help="make a folder searchable", allow_abbrev=False))
    search_commands.add_search(commands.add_parser("search", help="find diagrams in an index", allow_abbrev=False))
    compare_command.add_arguments(
        commands.add_parser("compare", help="tell how two diagrams differ", allow_abbrev=False)
    )
    serve_command.add_arguments(
        commands.add_parser("serve", help="review parses in a browser (needs undiagram[web])", allow_abbrev=False)
    )
    mcp_command.add_arguments(
        commands.add_parser("mcp", help="offer tools to an MCP client (needs undiagram[mcp])", allow_abbrev=False)
    )
    probe_command.add_arguments(
        commands.add_parser("probe", help="measure vision encoders (needs undiagram[probe])", allow_abbrev=False)
    )
    steps_command.add_arguments(commands.add_parser("steps", help="draw each step of a parse", allow_abbrev=False))
    train_command.add_arguments(commands.add_parser("train", help="train the models (needs undiagram[train])"))
    eval_command.add_arguments(
        commands.add_parser("eval", help="score the parser or the answers (needs undiagram[eval])")
    )
    return parser


def _refuse_urls_as_paths(arguments: argparse.Namespace) -> None:
    """Or a folder would be made that has the URL's password in its name."""
    for path in vars(arguments).values():
        if isinstance(path, Path) and _URL_AS_A_PATH.match(path.as_posix()) and not os.path.lexists(path):
            raise argparse.ArgumentTypeError(f"{path.parts[0]}//...: only a local path can be given here")


def _run(argv: Sequence[str] | None) -> int:
    parser = _build_parser()
    arguments = parser.parse_args(argv)
    try:
        _refuse_urls_as_paths(arguments)
        status: int = arguments.run(arguments)
    except argparse.ArgumentTypeError as error:
        parser.error(str(error))
    if not status:
        sys.stdout.flush()
    return status


def _replace_closed_streams() -> None:
    """Python has None for one that the caller closed. Input is then empty, and writing a result fails."""
    for name, flags, mode in (("stdin", os.O_RDONLY, "r"), ("stdout", os.O_RDONLY, "w"), ("stderr", os.O_WRONLY, "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, flags), mode))


def _drop_unwritable_output() -> None:
    """Python would complain again when it flushes at exit."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def main(argv: Sequence[str] | None = None) -> int:
    _replace_closed_streams()
    follow_quota()
    atexit.register(gc.freeze)  # a last search for garbage would add a tenth to a short run
    try:
        return _run(argv)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 1
    except OSError as error:
        return options.failed(f"{error.filename}: {cause_of(error)}" if error.filename else cause_of(error))
    except InputError as error:
        return options.failed(str(error))
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        return options.failed(f"stopped by {type(error).__name__}: {error} (PYTHONDEVMODE=1 shows where)")
    finally:
        _drop_unwritable_output()

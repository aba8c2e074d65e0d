"""What several subcommands share: argument types, options, and the way they fail."""

import argparse
import subprocess
from collections.abc import Callable
from pathlib import Path

from undiagram.errors import InputError
from undiagram.weight_folders import Weights

PROPOSAL_SOURCES = ("pixels", "simulated")


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number above zero, not {text!r}")
    return int(text)


def _weights(text: str) -> Weights:
    try:
        return Weights.checked(Path(text))
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def add_weights(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--weights", type=_weights, default=Weights(), metavar="DIR", help="use what undiagram train wrote there"
    )


def guarded(step: Callable[[argparse.Namespace], None], work: str, extra: str) -> Callable[[argparse.Namespace], int]:
    """The step, failing with one line where its input is unusable or its extra is not installed."""

    def run(arguments: argparse.Namespace) -> int:
        try:
            step(arguments)
        except ImportError as error:
            raise argparse.ArgumentTypeError(f"{work} needs pip install 'undiagram[{extra}]' ({error})") from error
        except BrokenPipeError:
            raise
        except OSError as error:
            cause = f"{error.filename}: {str(error.strerror).lower()}" if error.filename else str(error)
            raise argparse.ArgumentTypeError(cause) from error
        except (InputError, subprocess.CalledProcessError) as error:
            raise argparse.ArgumentTypeError(str(error)) from error
        return 0

    return run

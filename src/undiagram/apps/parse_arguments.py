"""The arguments of ``undiagram parse``."""

import argparse

from undiagram.apps import options
from undiagram.formats import SUFFIXES
from undiagram.selection import DEFAULT_SELECTOR, SELECTOR_NAMES


def _format_list(text: str) -> list[str]:
    names = list(dict.fromkeys(text.lower().replace(",", " ").split()))
    if not names or not set(names) <= set(SUFFIXES):
        raise argparse.ArgumentTypeError(f"unknown format in {text!r}; choose from {', '.join(SUFFIXES)}")
    return names


def _parse(arguments: argparse.Namespace) -> int:
    from undiagram.apps.parse_command import run

    return run(arguments.inputs, arguments.to, arguments.output, arguments.weights, arguments.selector)


def add_arguments(parse: argparse.ArgumentParser) -> None:
    parse.add_argument(
        "inputs", nargs="+", metavar="INPUT", help="an image, a folder of images, or - for standard input"
    )
    parse.add_argument(
        "--to",
        type=_format_list,
        metavar="FORMAT[,FORMAT...]",
        help=f"{', '.join(SUFFIXES)} (default: as the output's name ends, or mermaid)",
    )
    parse.add_argument("-o", "--output", metavar="FILE_OR_FOLDER", help="where to write (default: standard output)")
    parse.add_argument(
        "--selector",
        choices=SELECTOR_NAMES,
        default=DEFAULT_SELECTOR,
        help="chooses among the candidate relationships (default: %(default)s)",
    )
    options.add_weights(parse)
    parse.set_defaults(run=_parse)

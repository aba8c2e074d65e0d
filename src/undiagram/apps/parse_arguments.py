"""The arguments of ``undiagram parse``."""

import argparse

from undiagram.apps import options
from undiagram.diagram.kind import KINDS
from undiagram.formats import FOR_EDITORS, SUFFIXES
from undiagram.selection import DEFAULT_SELECTOR, SELECTOR_NAMES
from undiagram.sources.pages import Pages, read_page_ranges
from undiagram.weight_folders import DEVICES


def _format_list(text: str) -> list[str]:
    names = list(dict.fromkeys(text.lower().replace(",", " ").split()))
    if not names or not set(names) <= set(SUFFIXES):
        raise argparse.ArgumentTypeError(f"unknown format in {text!r}; choose from {', '.join(SUFFIXES)}")
    return names


def _pages(text: str) -> Pages:
    try:
        return read_page_ranges(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def _parse(arguments: argparse.Namespace) -> int:
    from undiagram.apps.parse_command import run

    return run(arguments)


def add_arguments(parse: argparse.ArgumentParser) -> None:
    parse.add_argument(
        "inputs",
        nargs="+",
        metavar="INPUT",
        help="an image, a document, a diagram's source, a folder, a URL, or - for standard input; "
        "FILE#PAGE or FILE#PAGE.NUMBER is one diagram of several",
    )
    parse.add_argument(
        "--to",
        type=_format_list,
        metavar="FORMAT[,FORMAT...]",
        help=f"{', '.join(SUFFIXES)} (default: as the output's name ends, or mermaid)",
    )
    parse.add_argument("-o", "--output", metavar="FILE_OR_FOLDER", help="where to write (default: standard output)")
    parse.add_argument("--tidy", action="store_true", help=f"align boxes and links, in {', '.join(FOR_EDITORS)}")
    parse.add_argument(
        "--kind", type=str.lower, choices=KINDS, help="read it as this kind of diagram (default: as it looks)"
    )
    parse.add_argument(
        "--language", metavar="CODE", help="read another script with Tesseract: rus, ell, ara, kor, hin, rus+eng..."
    )
    parse.add_argument(
        "--selector",
        choices=SELECTOR_NAMES,
        default=DEFAULT_SELECTOR,
        help="chooses among the candidate relationships (default: %(default)s)",
    )
    options.add_weights(parse)
    parse.add_argument("--device", choices=DEVICES, default="cpu", help="cuda needs onnxruntime-gpu (default: cpu)")
    parse.add_argument("--pages", type=_pages, metavar="RANGES", help="read only these of a document, as in 1,3-5,9-")
    parse.add_argument("--pixels", action="store_true", help="parse the pixels, whatever else the file states")
    parse.add_argument("--strict", action="store_true", help="exit with status 3 if any result has a warning")
    options.add_sources(parse)
    parse.add_argument("--jobs", type=options.positive, metavar="N", help="read N files at a time, each in a process")
    parse.add_argument("--force", action="store_true", help="also redo the results in FOLDER that are still current")
    parse.add_argument("--ray", metavar="ADDRESS", help="run the batch on this Ray cluster (needs undiagram[ray])")
    parse.set_defaults(run=_parse)

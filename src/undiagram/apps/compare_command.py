"""``undiagram compare``."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from undiagram.apps import options
from undiagram.errors import InputError, input_errors

if TYPE_CHECKING:
    from undiagram.search.comparison import Alignment, Comparison, Link


def _spelled(link: "Link") -> str:
    at_source, at_target = (end and f"[{end}]" for end in (link.source_end, link.target_end))
    line = f"{at_source}{'->' if link.directed else '--'}{at_target}"
    course = f"{link.source or '(unnamed)'} {line} {link.target or '(unnamed)'}"
    return course + f" ({link.label})" * bool(link.label)


def _as_text(found: "Comparison") -> str:
    from undiagram.errors import one_line

    lines = [
        f"node F1 {found.node_f1:.3f}, link F1 {found.link_f1:.3f}",
        *(f"missing node: {name or '(unnamed)'}" for name in found.missing_nodes),
        *(f"extra node: {name or '(unnamed)'}" for name in found.extra_nodes),
        *(f"respelled: {first} is now {second}" for first, second in found.respelled),
        *(f"missing row: {name}: {row}" for name, row in found.missing_rows),
        *(f"extra row: {name}: {row}" for name, row in found.extra_rows),
        *(f"moved: {name or '(unnamed)'} from {a or 'no lane'} to {b or 'no lane'}" for name, a, b in found.moved),
    ]
    for kind in ("missing", "extra", "reversed", "reordered"):
        lines += [f"{kind}: {_spelled(link)}" for link in getattr(found, kind)]
    for kind in ("relabelled", "remarked"):
        lines += [f"{kind}: {_spelled(first)} is now {_spelled(second)}" for first, second in getattr(found, kind)]
    return "".join(f"{one_line(line)}\n" for line in lines)


def _write_picture(found: "Alignment", path: Path) -> None:
    from undiagram.apps.difference_picture import render
    from undiagram.apps.keeping.named import write_named

    with input_errors(path):
        write_named(path, ".svg", render(found).encode(), options.say)


def _compare(arguments: argparse.Namespace) -> int:
    from undiagram.apps.batch.places import is_same_file
    from undiagram.apps.one_input import typed_input
    from undiagram.search.comparison import Alignment

    try:
        if (picture := arguments.diff) and picture.suffix.lower() != ".svg":
            raise InputError(f"{picture}: the name of the picture must end in .svg")
        sides = list(map(typed_input, (arguments.first, arguments.second)))
        if picture and any(isinstance(side.source, Path) and is_same_file(picture, side.source) for side in sides):
            raise InputError(f"{picture}: the picture would overwrite an input")
        first, second = (side.plain_graph(arguments.weights, options.say) for side in sides)
        alignment = Alignment(first, second, arguments.by_meaning)
        found = alignment.comparison()
        options.write_out(json.dumps(asdict(found), indent=1) + "\n" if arguments.json else _as_text(found))
        if picture:
            _write_picture(alignment, picture)
    except InputError as error:  # status 2, so that a check can tell this from a low score
        raise argparse.ArgumentTypeError(str(error)) from error
    score, name = min((found.link_f1, "link_f1"), (found.node_f1, "node_f1"))
    if arguments.fail_under and score < arguments.fail_under:
        return options.failed(f"{name} is {score:.3f}, which is under {arguments.fail_under:g}")
    return 0


def add_arguments(compare: argparse.ArgumentParser) -> None:
    compare.add_argument("first", metavar="A", help=f"what is expected: a saved graph, or {options.ONE_DIAGRAM}")
    compare.add_argument("second", metavar="B", help="what was drawn, or the new version, in the same ways")
    compare.add_argument("--json", action="store_true", help="print JSON instead of text")
    compare.add_argument(
        "--fail-under", type=options.share, metavar="F1", help="exit with 1 if node or link F1 is lower, such as 0.9"
    )
    compare.add_argument("--by-meaning", action="store_true", help="also pair names that are worded differently")
    compare.add_argument("--diff", type=Path, metavar="FILE.svg", help="draw the differences")
    options.add_weights(compare)
    compare.set_defaults(run=_compare)

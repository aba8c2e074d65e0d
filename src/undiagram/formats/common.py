"""What several formats need."""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict

from undiagram.diagram.origin import Origin
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.warning import ParseWarning
from undiagram.errors import one_line

ORIGIN_DETAILS = {"method", "caption", "embedded_source"}  # new in version 2 of dpg, and left out where empty
FRAGILE_SPACE = r"^ | $|(?<= ) |[^\S ]"  # white space that a reader would drop, or turn into a plain space
# What ends an XML comment, starts a directive of Mermaid's or a block comment of PlantUML's, or marks a PDF.
_ACTS_IN_COMMENTS = re.compile(r"-(?=-)|%(?=%|PDF-)|/(?=')|'(?=/)")


def as_json(document: dict[str, object]) -> str:
    """JSON with one record to a line, which keeps it readable and its diffs short."""

    def compact(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    def laid_out(value: object) -> str:
        if value and isinstance(value, list):
            return "[\n  " + ",\n  ".join(map(compact, value)) + "\n ]"
        if value and isinstance(value, dict) and all(isinstance(record, dict) for record in value.values()):
            return (
                "{\n  " + ",\n  ".join(f"{compact(key)}: {compact(record)}" for key, record in value.items()) + "\n }"
            )
        return compact(value)

    return "{\n" + ",\n".join(f" {compact(key)}: {laid_out(value)}" for key, value in document.items()) + "\n}\n"


def origin_record(origin: Origin) -> dict[str, object]:
    return {name: value for name, value in asdict(origin).items() if value or name not in ORIGIN_DETAILS}


def origin_in_words(graph: ParseGraph) -> Iterator[str]:
    if graph.origin and graph.origin.page:
        yield f"Found on page {graph.origin.page}."
    if graph.origin and graph.origin.exact:
        yield "Read exactly from its source."


def warning_in_words(warning: ParseWarning) -> str:
    box = ", ".join(f"{value:.0f}" for value in warning.box)
    return one_line(f"{warning.message} ({warning.code} at [{box}])")


def warnings_as_comments(graph: ParseGraph) -> Iterator[str]:
    """One line each, which is inert after any format's comment sign."""
    for warning in graph.warnings:
        yield _ACTS_IN_COMMENTS.sub(r"\g<0> ", f"Warning: {warning_in_words(warning)}")


def xml_comments(graph: ParseGraph) -> str:
    """To follow the root element, where no reader mistakes them for its children."""
    return "".join(f"<!-- {comment} -->\n" for comment in warnings_as_comments(graph))

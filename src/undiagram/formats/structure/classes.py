"""A class diagram's lines in the syntax that Mermaid and PlantUML share."""

from collections.abc import Callable

from undiagram.formats.structure.links import Link

_MARKS = {"arrow": ("<", ">"), "triangle": ("<|", "|>"), "diamond": ("o", "o"), "filled-diamond": ("*", "*")}


def marks_of(link: Link) -> tuple[str, str]:
    """Left and right of the line."""
    return _MARKS.get(link.ends[0].marker, ("", ""))[0], _MARKS.get(link.ends[1].marker, ("", ""))[1]


def relation(link: Link, line: str, numbers: list[str], label: str) -> str:
    """``numbers`` are the two multiplicities. They and the label are escaped already, and may be empty."""
    words = link.edge.source, numbers[0], line, numbers[1], link.edge.target, label and f": {label}"
    return " ".join(filter(None, words))


def rows_in_words(link: Link, quoted: Callable[[str], str]) -> str:
    """For a comment, as neither language can end a line on any row. Empty where it ends on none."""
    ends = zip((link.edge.source, link.edge.target), link.ends, strict=True)
    rows = [f"row {quoted(end.row)} of {id_}" for id_, end in ends if end.row]
    return f"The next line ends on {' and '.join(rows)}." if rows else ""

"""What all of Mermaid's dialects share: front matter, directives, comments and the opening word."""

import re
from collections.abc import Callable

from undiagram.sources.stated.graph import StatedGraph

_FRONT_MATTER = re.compile(r"\s*+---[ \t]*+\n(.*?)^[ \t]*+---[ \t]*+$", re.M | re.S)
_DIRECTIVE_OR_COMMENT = re.compile(r"%%\{.*?(?:\}%%|\Z)|^[ \t]*+%%(?!\{)[^\n]*+", re.M | re.S)
_TITLE_COMMENT = re.compile(r'%% Title: (".*")\n')  # where our export keeps a title that Mermaid would read as markup
_DIALECT = re.compile(
    r"\s*+((?:flowchart|graph)(?:-elk)?(?=[ \t]*+(?:[;\n<>^]|$|%%|(?:TB|TD|BT|BR|LR|RL|v)\b))"
    r"|(?:(?:sequence|class|state|er|requirement)Diagram(?:-v2)?|C4[A-Z]\w++|gitGraph|quadrantChart|[A-Za-z-]+-beta)\b"
    r"|(?:agentflow|architecture|block|eventmodeling|gantt|ishikawa|journey|kanban|mindmap|packet|pie|sankey|timeline"
    r"|treemap|xychart|zenuml)(?=[ \t]*+(?:\n|$|title|showData|horizontal|vertical|LR|TD)))"
)


def _split(source: str) -> tuple[str, str]:
    """The front matter, and the statements on the lines where they stand."""

    def line_ends(match: re.Match[str]) -> str:
        return "\n" * match[0].count("\n")

    if front := _FRONT_MATTER.match(source):
        source = line_ends(front) + source[front.end() :]
    return front[1] if front else "", _DIRECTIVE_OR_COMMENT.sub(line_ends, source)


def dialect_of(source: str) -> str | None:
    opening = _DIALECT.match(_split(source)[1])
    return opening[1] if opening else None


def read(source: str) -> StatedGraph:
    from undiagram.sources.text import classes, entities, flowchart, sequence, states  # slow to import
    from undiagram.sources.text.mermaid_text import settings, shown

    readers: dict[str, Callable[[str], StatedGraph]] = {
        "flowchart": flowchart.read_flowchart,
        "graph": flowchart.read_flowchart,
        "sequenceDiagram": sequence.SequenceReader.read,
        "classDiagram": classes.ClassReader.read,
        "erDiagram": entities.EntityReader.read,
        "stateDiagram": states.StateReader.read,
    }
    if (dialect := re.sub("-(elk|v2)$", "", dialect_of(source) or "")) not in readers:
        raise ValueError(
            f"it is a Mermaid {dialect[:40]}, and only flowcharts and sequence, class, ER and state diagrams are read"
        )
    front_matter, statements = _split(source)
    graph, comment = readers[dialect](statements), _TITLE_COMMENT.match(source)
    title = shown(comment[1]) if comment else settings(front_matter, "the front matter").get("title", "")
    graph.title = graph.title or title
    return graph

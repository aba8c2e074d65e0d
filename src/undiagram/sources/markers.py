"""Which way a line between classes or entities leads."""

from undiagram.diagram.relationships import LinkEnd, Marker

_POINTED: dict[Marker, int] = {"triangle": 3, "arrow": 2, "diamond": 1, "filled-diamond": 1}


def heads_for(ends: tuple[LinkEnd, LinkEnd]) -> tuple[bool, bool]:
    """At most one: a triangle before an arrow, and that before a diamond. A crow's foot is no head."""
    start, stop = (_POINTED.get(end.marker, 0) for end in ends)
    return start > stop, stop >= max(start, 1)

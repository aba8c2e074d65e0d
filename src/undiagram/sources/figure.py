"""What a file offers to be read."""

from dataclasses import dataclass
from xml.etree.ElementTree import Element

from undiagram.diagram.fields import Box
from undiagram.sources.images import Picture


@dataclass(frozen=True, kw_only=True)
class Figure:
    """A picture, a page from draw.io, or a picture with the pages of which it shows one."""

    picture: Picture | None = None
    drawio_pages: tuple[Element, ...] = ()
    may_be_retouched: bool = False  # since those pages were embedded
    page: int | None = None
    box: Box | None = None  # on that page, in points
    stands_for_file: bool = False  # if not, it is one of a document's, and may well be no diagram

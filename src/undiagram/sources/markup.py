"""XML and HTML from a file that nobody has checked."""

from contextlib import suppress
from html.parser import HTMLParser
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

SVG = "{http://www.w3.org/2000/svg}"
MOST_XML_BYTES = 50_000_000
TOO_MUCH_XML = f"it holds more than the limit of {MOST_XML_BYTES // 1_000_000} MB of XML"
_FARTHEST = 10_000_000
_BREAKING = {"br", "div", "p", "li", "tr", "td", "th", "hr", "pre", "h1", "h2", "h3", "h4", "h5", "h6"}


def read_xml(content: bytes | str) -> Element:
    """ElementTree loads no outside entity, and its parser stops entities that multiply."""
    if len(content) > MOST_XML_BYTES:
        raise ValueError(TOO_MUCH_XML)
    try:
        return ElementTree.fromstring(content.lstrip())
    except (ElementTree.ParseError, LookupError) as error:
        raise ValueError(f"the XML is cut short or damaged ({error})") from error


def number(text: str | None, default: float = 0) -> float:
    """Real files hold "NaN" and "undefined", which the programs that wrote them pass over."""
    with suppress(ValueError):
        if abs(value := float((text or "").removesuffix("px"))) < _FARTHEST:
            return value
    return default


def local_name(name: str) -> str:
    return name.rpartition("}")[2]


class _Words(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines = [""]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag.rpartition(":")[2] in _BREAKING:
            self.lines.append("")

    def handle_data(self, data: str) -> None:
        if not self.cdata_elem:  # a script or a style sheet is not shown
            self.lines[-1] += data


def lines_of_html(html: str) -> list[str]:
    """What a browser would show, without empty lines."""
    words = _Words()
    words.feed(html.replace("<![", "<!"))  # the parser gives up on a marked section that it does not know
    words.close()
    return [" ".join(line.split()) for line in words.lines if line.strip()]

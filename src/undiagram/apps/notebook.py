"""How a diagram shows in Jupyter."""

import base64
import html
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from undiagram.result import Diagram


def as_html(diagram: "Diagram") -> str:
    """The overlay is an image, as inline SVGs would share their ids. MathJax leaves the text in a ``pre`` alone."""
    overlay = base64.b64encode(diagram.export("svg").encode()).decode()
    summary, _, sentences = html.escape(diagram.export("text")).partition("\n")
    return (
        f'<img src="data:image/svg+xml;base64,{overlay}" alt="{summary}" style="max-width: 100%; max-height: 600px">\n'
        f'<details><summary>{summary}</summary><pre style="white-space: pre-wrap">{sentences}</pre></details>'
    )

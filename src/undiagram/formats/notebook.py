"""How a diagram shows in Jupyter."""

import base64
import html


def as_html(svg: str, description: str) -> str:
    """The overlay is an image, as inline SVGs would share their ids. MathJax leaves the text in a ``pre`` alone."""
    overlay = base64.b64encode(svg.encode()).decode()
    summary, _, sentences = html.escape(description).partition("\n")
    return (
        f'<img src="data:image/svg+xml;base64,{overlay}" alt="{summary}" style="max-width: 100%; max-height: 600px">\n'
        f'<details><summary>{summary}</summary><pre style="white-space: pre-wrap">{sentences}</pre></details>'
    )

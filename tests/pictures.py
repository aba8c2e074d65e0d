"""Pictures that tests draw, with Graphviz: a renderer that the detector never trained on."""

import io
import subprocess
from functools import cache

from PIL import Image

FLOWCHART = """
    node [shape=box]
    Start [shape=ellipse]; Valid [shape=diamond]
    Start -> "Read the\\norder" -> Valid
    Valid -> Ship [label=" yes"]; Valid -> Reject [label=" no"]
    Ship -> Archive; Reject -> Archive
"""
FLOWCHART_LINKS = [
    "Read the order > Valid", "Reject > Archive", "Ship > Archive", "Start > Read the order", "Valid > Reject",
    "Valid > Ship",
]  # fmt: skip


@cache
def png(statements, dpi=96, ink="black", paper="white"):
    look = f'fontname="DejaVu Sans", color="{ink}", fontcolor="{ink}"'
    source = (
        f'digraph {{ graph [dpi={dpi}, pad=0.2, bgcolor="{paper}", {look}] node [{look}] edge [{look}] {statements} }}'
    )
    return subprocess.run(["dot", "-Tpng"], input=source.encode(), capture_output=True, check=True).stdout


def image(statements=FLOWCHART, **look):
    return Image.open(io.BytesIO(png(statements, **look))).convert(
        "RGBA" if look.get("paper") == "transparent" else "RGB"
    )


def encoded(picture, format, **options):
    file = io.BytesIO()
    picture.save(file, format, **options)
    return file.getvalue()

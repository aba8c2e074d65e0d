"""Pictures that tests draw, with Graphviz and Pillow: renderers that the detector never trained on."""

import io
import subprocess
from functools import cache

from PIL import Image, ImageDraw, ImageFont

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


def labelled_cell():
    """A titled drawing with four leader lines, drawn large and reduced so that they are smooth."""
    page = Image.new("RGB", (1680, 1140), "white")
    pen, font = ImageDraw.Draw(page), ImageFont.load_default(45)
    pen.text((840, 90), "Parts of a cell", "black", ImageFont.load_default(78), "mm")
    pen.ellipse((450, 240, 1230, 1050), "#f3d9a4", "#a9743a", 18)
    pen.ellipse((570, 420, 810, 660), "#8e5ea2", "#4b2a5a", 6)
    pen.ellipse((870, 660, 1110, 870), "#a8d8ea", "#3d7e9a", 6)
    for x, y in ((900, 390), (660, 810), (1050, 510), (780, 900)):
        pen.ellipse((x, y, x + 84, y + 42), "#e07a5f", "#8c3b26", 6)
    for name, start, stop in (
        ("Nucleus", (330, 420), (690, 540)),
        ("Cytoplasm", (330, 840), (600, 750)),
        ("Membrane", (1350, 330), (1140, 390)),
        ("Vacuole", (1350, 870), (990, 765)),
    ):
        side = 1 if start > stop else -1
        pen.line([start, stop], "black", 3)
        pen.text((start[0] + 12 * side, start[1]), name, "black", font, "lm" if side > 0 else "rm")
    return page.reduce(3)


def encoded(picture, format, **options):
    file = io.BytesIO()
    picture.save(file, format, **options)
    return file.getvalue()

"""draw.io files that tests write."""

import base64
import io
import struct
import zlib
from urllib.parse import quote
from xml.sax.saxutils import quoteattr

from PIL import Image, ImageDraw


def shape(id_, label, x, y, width=100, height=40, style="", parent="1", extra=""):
    return (
        f'<mxCell id="{id_}" value={quoteattr(label)} style="{style}" parent="{parent}" vertex="1" {extra}>'
        f'<mxGeometry x="{x}" y="{y}" width="{width}" height="{height}" as="geometry"/></mxCell>'
    )


def line(source, target, label="", style="", inside="", id_=None):
    ends = " ".join(f'{side}="{end}"' for side, end in (("source", source), ("target", target)) if end)
    return (
        f'<mxCell id="{id_ or f"{source}-{target}"}" value={quoteattr(label)} style="{style}" parent="1" edge="1" '
        f'{ends}><mxGeometry relative="1" as="geometry">{inside}</mxGeometry></mxCell>'
    )


def model(*cells):
    return f'<mxGraphModel><root><mxCell id="0"/><mxCell id="1" parent="0"/>{"".join(cells)}</root></mxGraphModel>'


def deflated(text):
    return zlib.compress(text.encode(), wbits=-15)


def mxfile(*models, compressed=False):
    pages = [base64.b64encode(deflated(quote(each))).decode() if compressed else each for each in models]
    return f"<mxfile>{''.join(f'<diagram>{page}</diagram>' for page in pages)}</mxfile>"


A, B = shape("a", "Cause", 300, 200), shape("b", "Effect", 500, 300)
PAIR = model(A, B, line("a", "b"))
OTHER = model(shape("a", "Top", 0, 0, 60, 90), shape("b", "Bottom", 0, 200, 60, 90), line("a", "b"))


def exported(kind, content, zoom=1, margin=0):
    """A picture of the boxes and the line of PAIR, without their texts, and with one chunk of text."""
    picture, file = (
        Image.new("RGB", (round(300 * zoom) + 2 * margin + 1, round(140 * zoom) + 2 * margin + 1), "white"),
        io.BytesIO(),
    )
    pen = ImageDraw.Draw(picture)
    for draw, box in ((pen.rectangle, (0, 0, 100, 40)), (pen.rectangle, (200, 100, 300, 140))):
        draw([value * zoom + margin for value in box], outline="black")
    pen.line([value * zoom + margin for value in (90, 40, 210, 100)], "black")
    picture.save(file, "PNG")
    chunk = struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))
    return file.getvalue()[:33] + chunk + file.getvalue()[33:]


def with_source(source, **look):
    return exported(b"tEXt", b"mxfile\0" + quote(source).encode(), **look)


def links(diagram):
    names = {node.id: node.label for node in diagram.nodes}
    return sorted(
        f"{names[edge.source]} {'>' if edge.directed else '-'} {names[edge.target]}"
        + f": {edge.label}" * bool(edge.label)
        for edge in diagram.edges
    )

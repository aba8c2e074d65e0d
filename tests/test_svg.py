"""What is read from an SVG's geometry, text and styles."""

import base64
import io
import pickle
import random
import re
import tomllib
import zlib
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import resvg_py
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from PIL.PngImagePlugin import PngInfo

import undiagram
from undiagram import InputError, geometry
from undiagram.sources import markup, plantuml
from undiagram.sources.files import figures_in
from undiagram.sources.svg import limits, pixels, resvg
from undiagram.sources.svg.colors import WHITE, color_of, hex_on

HTML = 'xmlns="http://www.w3.org/1999/xhtml"'
SQUARE = 'width="10" height="10"'
BOX = f'<rect id="box" {SQUARE}/>'


def svg(inside, root='width="200" height="100"', before=""):
    namespaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"{before}<svg {namespaces} {root}>{inside}</svg>".encode()


def figure(content, **options):
    (found,) = figures_in(content, "x", **options)
    return found


def read(*parts, **options):
    return figure(svg(*parts, **options)).drawing


def lines(drawing):
    return [[line.text for line in text.lines] for text in drawing.texts]


def ink(content):
    """The box of the dark pixels, on the page."""
    picture = figure(content, pixels=True).draw()
    return geometry.bounds(np.argwhere(picture.pixels.max(2) < 128)[:, ::-1] / picture.reduction)


@pytest.mark.parametrize(
    ("inside", "box"),
    [
        ('<rect x="10%" y="1em" width="0.5in" height="15pt" rx="4"/>', (20, 16, 68, 36)),
        ('<circle cx="50" cy="50" r="20"/>', (30, 30, 70, 70)),
        ('<ellipse cx="50" cy="50" rx="30" ry="10" transform="rotate(90 50 50)"/>', (40, 20, 60, 80)),
        ('<polygon points="10,10 40-0 , 20 3e1"/>', (10, 0, 40, 30)),
        ('<path d="m10 50a20 20 0 0140 0z"/>', (10, 30, 50, 50)),
        ('<path d="M10 10h20v20 L oops 90 90"/>', (10, 10, 30, 30)),
        (f'<g transform="translate(20) scale(2,3)"><g transform="skewX(45)">{BOX}</g></g>', (20, 0, 60, 30)),
        (f'<g style="transform: translate(30px, 5px)">{BOX}</g>', (30, 5, 40, 15)),
        (f'<defs>{BOX}</defs><use xlink:href="#box" x="5" y="7" transform="scale(2)"/>', (10, 14, 30, 34)),
        (f'<symbol id="s" viewBox="0 0 10 10">{BOX}</symbol><use href="#s" width="80" height="40"/>', (20, 0, 60, 40)),
        (
            f'<svg x="9" width="80" height="40" viewBox="0 0 10 10" preserveAspectRatio="none">{BOX}</svg>',
            (9, 0, 89, 40),
        ),
        (f'<switch><circle r="9" systemLanguage="fr"/>{BOX}<circle r="50"/></switch>', (0, 0, 10, 10)),
        (f'<clipPath id="c">{BOX}</clipPath><rect x="5" width="50" height="50" clip-path="url(#c)"/>', (5, 0, 10, 10)),
        (
            f'<g class="SlideGroup"><g visibility="hidden">{BOX}</g><g visibility="hidden"><circle r="50"/></g></g>',
            (0, 0, 10, 10),
        ),
    ],
)
def test_a_shape_is_where_it_is_drawn(inside, box):
    (blob,) = read(inside).blobs
    assert blob.box == pytest.approx(box, abs=0.2)
    assert ink(svg(inside)) == pytest.approx(box, abs=0.5)


@given(st.floats(0.1, 50), st.floats(-1000, 1000), st.floats(0, 360))
def test_a_view_box_and_a_transform_that_undo_each_other_change_nothing(zoom, offset, angle):
    circle = f'<circle cx="60" cy="50" r="30" transform="rotate({angle} 60 50)"/>'
    root = f'width="200" height="100" viewBox="{offset} 0 {200 * zoom} {100 * zoom}"'
    (blob,) = read(f'<g transform="translate({offset}) scale({zoom})">{circle}</g>', root).blobs
    assert geometry.lengths(blob.outline - (60, 50)) == pytest.approx(30, abs=0.05)


@pytest.mark.parametrize(
    "inside",
    [
        f'<g display="none">{BOX}</g>',
        f'<g style="visibility: hidden">{BOX}<text y="20">No</text></g>',
        f'<g opacity="0">{BOX}</g>',
        f'<rect {SQUARE} fill="none" stroke="red" stroke-width="0"/><rect {SQUARE} fill="transparent"/>',
        f'<rect x="300" {SQUARE}/><text y="-20">No</text>',
        f'<clipPath id="c">{BOX}</clipPath><g clip-path="url(#c)"><circle cx="50" r="9"/><text x="50">No</text></g>',
        f"<defs>{BOX}</defs><symbol>{BOX}</symbol><mask>{BOX}</mask><title>No</title>",
        '<switch><g requiredFeatures="x"/><a><text y="20">Text is not SVG</text></a></switch>',
        '<g id="loop"><use href="#loop"/></g><use href="other.svg#box"/>',
    ],
)
def test_what_does_not_show_is_left_out(inside):
    drawing = read(inside)
    assert (drawing.blobs, drawing.strokes, drawing.texts) == ([], [], [])


@pytest.mark.parametrize(
    ("sheet", "attributes", "fill"),
    [
        ("g > .a { fill: red } rect { fill: blue }", 'fill="green"', "#ff0000"),
        (".a { fill: red }", 'style="fill: blue"', "#0000ff"),
        (".a { fill: red !important }", 'style="fill: blue"', "#ff0000"),
        ("g { fill: red } .a:hover { fill: blue }", 'style="fill: undefined"', "#ff0000"),
        ("@media (prefers-color-scheme: dark) { .a { fill: red } }", 'fill="blue"', "#0000ff"),
        (":root { --a: var(--b, var(--c)); --c: #0f0 }", 'fill="var(--a)"', "#00ff00"),
        ("g { --a: var(--b); --b: var(--a) }", 'fill="var(--a, red)"', "#ff0000"),
        ("g { color: hsl(240 100% 50%) }", 'fill="currentColor"', "#0000ff"),
        ("", 'style="fill: light-dark(var(--paper, #ff0), rgb(0, 0, 0))"', "#ffff00"),
        ("g { opacity: 0.5 }", 'fill="red" fill-opacity="40%"', "#ffcccc"),
        ("stop { stop-color: red } stop + stop { stop-color: blue }", 'fill="url(#again)"', "#800080"),
    ],
)
def test_styles_cascade_in_both_readings(sheet, attributes, fill):
    gradient = '<linearGradient id="g"><stop/><stop offset="1"/></linearGradient><linearGradient id="again" href="#g"/>'
    found = figure(
        svg(f'<style>{sheet}</style>{gradient}<g><rect class="a" width="100" height="50" {attributes}/></g>')
    )
    assert [blob.fill for blob in found.drawing.blobs] == [fill]
    assert found.draw().pixels[200, 400] == pytest.approx(list(bytes.fromhex(fill[1:])), abs=3)


def test_colours_are_computed():
    assert hex_on(color_of("color-mix(in srgb, red 20%, blue)"), WHITE) == "#3300cc"
    opposite = "color(from {} srgb-linear clamp(0, (0.5 - r) * 1e9, 1) calc(1 - g) 0 / 1)"
    assert [hex_on(color_of(opposite.format(each)), WHITE) for each in ("black", "white")] == ["#ffff00", "#000000"]


def test_the_page_has_a_colour():
    line = '<path d="M10 10H90" stroke="#eee"/>'
    assert read(line).background == "#000000"
    assert read(line, 'viewBox="0 0 99 99" style="background: #123456"').background == "#123456"
    drawing = read('<rect width="100%" height="100%" fill="#123456"/>' + line)
    assert (drawing.background, drawing.blobs) == ("#123456", [])


def test_open_paths_are_strokes_unless_they_show_a_fill():
    drawing = read(
        '<g stroke="red" transform="scale(2)"><path d="M1 1H30" stroke-dasharray="4 2"/>'
        '<path d="M1 9H30V20" fill="white" stroke-dasharray="0 0 38 2"/><path d="M40 9H70V20" fill="blue"/></g>'
    )
    assert [(stroke.width, stroke.dashed) for stroke in drawing.strokes] == [(2, True), (2, False)]
    assert [(blob.fill, blob.border, blob.layer) for blob in drawing.blobs] == [("#0000ff", "#ff0000", 3)]


@pytest.mark.parametrize(
    ("inner", "rule", "fill"),
    [("h9v9h-9", "evenodd", None), ("v9h9v-9", "nonzero", None), ("h9v9h-9", "nonzero", "#000000")],
)
def test_a_hole_has_no_fill(inner, rule, fill):
    outer, hole = read(f'<path d="M0 0h50v50H0zm20 20{inner}z" fill-rule="{rule}"/>').blobs
    assert (outer.fill, hole.fill, hole.layer) == ("#000000", fill, outer.layer)


def test_a_shape_painted_in_steps_is_one():
    shape = 'd="M10 10H90L50 60z"'
    bands = "".join(f'<rect y="{y}" width="99" height="80" fill="rgb({100 + 2 * y},0,0)"/>' for y in range(11))
    (blob,) = read(f'<clipPath id="c"><path {shape}/></clipPath><g clip-path="url(#c)">{bands}</g>').blobs
    assert (len(blob.outline), blob.fill) == (3, "#6e0000")
    (blob,) = read(f'<path {shape} fill="red"/><path {shape} fill="none" stroke="blue"/>').blobs
    assert (blob.fill, blob.border) == ("#ff0000", "#0000ff")


@pytest.mark.parametrize(
    ("content", "mark", "tip"),
    [
        ('<path d="M0 0L10 5L0 10z"/>', "arrow", 10),
        ('<path d="M0 0L10 5L0 10" fill="none" stroke="black"/>', "arrow", 10),
        ('<circle cx="5" cy="5" r="5"/>', "dot", 10),
        ('<path d="M0 5L5 2L10 5L5 8z"/>', "diamond", 10),
        (
            '<g fill="none" stroke="black"><circle cx="-3" cy="5" r="2"/><path d="M0 5Q5 0 10 5Q5 10 0 5"/></g>',
            "other",
            0,
        ),
        ('<path d="M0 0L10 5L0 10z" fill="none"/>', "none", 0),
    ],
)
def test_markers_become_marks_and_the_path_reaches_their_tips(content, mark, tip):
    size = 'viewBox="0 0 10 10" markerWidth="10" markerHeight="10" refX="5" refY="5"'
    marker = f'<marker id="m" {size} orient="auto-start-reverse">{content}</marker>'
    drawing = read(
        marker
        + '<path d="M50 20V60H150" style="marker: url(#m); marker-mid: none" fill="none" stroke="red" '
        + 'stroke-width="2"/>'
    )
    (stroke,) = drawing.strokes
    assert (stroke.marks, drawing.blobs) == ((mark, mark), [])
    assert stroke.path[[0, -1]] == pytest.approx(np.array([(50, 20 - tip), (150 + tip, 60)]), abs=0.2)


def test_pictures_are_placed_without_being_decoded():
    image = '<image id="i" width="30" height="20" href="data:image/svg+xml,damaged"/>'
    filled = '<pattern id="p"><use href="#i"/></pattern><rect x="90" width="40" height="40" fill="url(#p)"/>'
    blobs = read(f'<g transform="translate(5 5)">{image}</g>{filled}').blobs
    assert [(blob.kind, blob.box) for blob in blobs] == [("picture", (5, 5, 35, 25)), ("picture", (90, 0, 130, 40))]


def sketched(*segments):
    rng, curves = random.Random(0), []
    for start, end in np.repeat(np.array(segments, float), 2, axis=0):
        points = [
            start + share * (end - start) + (rng.uniform(-1, 1), rng.uniform(-1, 1)) for share in (0, 0.3, 0.6, 1)
        ]
        curves.append("M{:.2f} {:.2f} C{:.2f} {:.2f}, {:.2f} {:.2f}, {:.2f} {:.2f}".format(*np.ravel(points)))
    return f'<path d="{" ".join(curves)}" stroke="blue" fill="none"/>'


def test_a_sketch_is_read_as_what_it_stands_for():
    corners = [(10, 10), (90, 10), (90, 60), (10, 60)]
    hatching = sketched(*(((x, 60), (x + 20, 10)) for x in range(10, 71, 6)))
    drawing = read(
        hatching + sketched(*zip(corners, np.roll(corners, -1, 0), strict=True)) + sketched(((95, 30), (180, 30)))
    )
    (blob,), (stroke,) = drawing.blobs, drawing.strokes
    assert blob.box == pytest.approx((10, 10, 90, 60), abs=1)
    assert (blob.fill, blob.border) == ("#b2b2ff", "#0000ff")
    assert geometry.bounds(stroke.path) == pytest.approx((95, 30, 180, 30), abs=1)


@pytest.mark.parametrize(
    "attributes",
    [
        'x="20" y="50"',
        'x="100" y="50" text-anchor="middle" dominant-baseline="central"',
        'x="190" y="20" text-anchor="end" dominant-baseline="hanging"',
        'x="20" dx="1em" y="20" dy="1.5em" letter-spacing="2"',
        'x="20" y="50" textLength="150" lengthAdjust="spacingAndGlyphs"',
        'transform="translate(50 95) rotate(-90)"',
        'x="20" y="50" style="font: 18pt Arimo"',
    ],
)
def test_a_text_has_the_box_of_its_ink(attributes):
    content = svg(f'<text font-family="Arimo" {attributes}>  Hägar\n  (2)</text>')
    (text,) = figure(content).drawing.texts
    assert text.text == "Hägar (2)"
    assert text.box == pytest.approx(ink(content), abs=3)


@pytest.mark.parametrize(
    ("inside", "expected"),
    [
        (
            '<text y="20"><tspan x="9">One</tspan><tspan x="9" dy="1.2em">t<tspan fill="red">wo</tspan></tspan></text>',
            [["One", "two"]],
        ),
        (
            '<text y="20">One<tspan x="120">two</tspan><tspan x="0" y="80">three</tspan></text>',
            [["One"], ["two"], ["three"]],
        ),
        ('<text y="20" xml:space="preserve">One        two</text>', [["One"], ["two"]]),
        ('<text y="20" x="0 6 18 24" font-family="Courier" font-size="10">toit</text>', [["to it"]]),
        ('<text y="20" textLength="30">One</text><text x="34" y="20">two</text>', [["One two"]]),
        ('<text y="20">CO<tspan dy="4" font-size="70%">2</tspan></text>', [["CO2"]]),
        ('<text y="20" stroke="white">Halo</text><text y="20">Halo</text>', [["Halo"]]),
        (
            '<font horiz-adv-x="1000"><font-face font-family="f"/><glyph unicode="i"/></font>'
            '<text y="20" font-family="f">i<tspan x="16">i</tspan></text>',
            [["ii"]],
        ),
        (
            '<flowRoot><flowRegion><rect width="70" height="90"/></flowRegion>'
            "<flowPara>Read the order</flowPara></flowRoot>",
            [["Read the", "order"]],
        ),
    ],
)
def test_letters_become_lines_and_texts(inside, expected):
    assert lines(read(inside)) == expected


def test_a_text_follows_its_path():
    path = '<defs><path id="p" d="M50 0V100"/></defs>'
    (text,) = read(
        path + '<text text-anchor="middle"><textPath href="#p" startOffset="50%">Down</textPath></text>'
    ).texts
    start, end = text.lines[0].quad[:2]
    assert geometry.unit(end - start) == pytest.approx((0, 1))
    assert geometry.centre(text.box) == pytest.approx((55, 50), abs=1)


@pytest.mark.parametrize(("align", "middle"), [("center", 50), ("flex-start", 64.4), ("flex-end", 35.6)])
def test_a_draw_io_label_is_read_whole_and_in_its_place(align, middle):
    outer = f"display: flex; align-items: unsafe {align}; justify-content: unsafe center; width: 58px; height: 1px"
    inner = "display: inline-block; font-size: 12px; font-family: Helvetica; line-height: 1.2"
    html = (
        f'<div {HTML} style="{outer}; padding-top: 49.5px; margin-left: 71px">'
        f'<div style="font-size: 0; text-align: center"><div style="{inner}">Read <b>the</b> order</div></div></div>'
    )
    label = f'<foreignObject width="100%" height="100%" requiredFeatures="x">{html}</foreignObject>'
    content = svg(f'<switch>{label}<text x="100" y="54">Read t...</text></switch>')
    drawing = figure(content).drawing
    assert lines(drawing) == [["Read the", "order"]]
    assert geometry.centre(drawing.texts[0].box) == pytest.approx((100, middle), abs=1.5)
    assert drawing.texts[0].box == pytest.approx(ink(content), abs=3)


def test_a_mermaid_label_is_read_as_a_web_page_holds_it():
    html = f'<div {HTML} style="display: table-cell; white-space: nowrap; line-height: 1.5; text-align: center">'
    label = f'<foreignObject width="56" height="48">{html}<p>Receive<br>an&nbsp;order</p></div></foreignObject>'
    content = f'<svg viewBox="0 0 200 100"><style>p {{ margin: 0 }}</style><a xlink:href="x">{label}</a></svg>'
    drawing = figure(content.encode()).drawing
    assert lines(drawing) == [["Receive", "an order"]]
    assert drawing.texts[0].box == pytest.approx((0, 5, 56, 45), abs=1)


def test_accents_are_drawn_on_a_machine_without_fonts(monkeypatch):
    monkeypatch.setattr(resvg_py, "svg_to_bytes", partial(resvg_py.svg_to_bytes, skip_system_fonts=True))
    monkeypatch.setattr(pixels, "render", resvg.render)  # in this process
    plain, accented = (
        ink(svg(f'<text y="50" font-family="Arial" font-size="40">{each}</text>')) for each in ("ue", "üé")
    )
    assert accented[1] < plain[1] - 4
    assert accented[2] == pytest.approx(plain[2], abs=0.5)


def test_nothing_is_rendered_until_it_is_asked_for(monkeypatch):
    place = '<mxGeometry x="500" y="300" width="120" height="60" as="geometry"/>'
    cell = f'<mxCell id="a" value="Stated" vertex="1">{place}</mxCell>'
    source = base64.b64encode(f"<mxGraphModel><root>{cell}</root></mxGraphModel>".encode()).decode()
    content = svg(
        '<rect x="40" y="20" width="120" height="60" fill="red"/>', f'viewBox="0 0 200 100" content="{source}"'
    )
    with monkeypatch.context() as patch:
        patch.delattr(pixels, "render")
        (node,) = undiagram.parse(content).nodes
        found = figure(content)
    assert (node.label, node.box) == ("Stated", pytest.approx((40, 20, 160, 80), abs=2))
    assert pickle.loads(pickle.dumps(found.draw))().size == found.drawing.size


def test_the_web_extra_has_all_that_an_svg_needs():
    extras = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"][
        "optional-dependencies"
    ]
    assert "undiagram[documents]" in extras["web"] and "undiagram[svg]" in extras["documents"]


SOURCE = "@startuml\nPrüfen --> Senden\n@enduml"
REPORT = "\n\nPlantUML version 1.2020.02"


def packed(text):
    digits = base64.b64encode(zlib.compress(text.encode(), wbits=-15)).decode().replace("=", "A")
    usual = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
    return digits.translate(str.maketrans(usual, "0123456789" + usual[:52] + "-_"))


@pytest.mark.parametrize(
    ("inside", "source"),
    [
        (f"<?plantuml-src {packed('Prüfen --> Senden')}?>", SOURCE),
        (f"<!--SRC=[{packed('Prüfen --> Senden').replace('-', '- ')}]-->", SOURCE),
        (f"<!--MD5=[{'0' * 32}]\nlink--><!--MD5=[{'0' * 32}]\n{SOURCE.replace('--', '- -')}{REPORT}-->", SOURCE),
        (f"<!--\n{SOURCE.replace('--', '- -')}{REPORT}-->", SOURCE),
        (f"<?plantuml-src {packed('Prüfen --> Senden')[:9]}?>", ""),
        (f"<?plantuml-src {packed(' ' * 2 * plantuml.MOST_SOURCE_BYTES)}?>", ""),
    ],
    ids=["instruction", "packed comment", "comment", "oldest", "cut short", "too long"],
)
def test_plantuml_source_is_kept_from_an_svg(inside, source):
    assert figure(svg(inside)).embedded_source == source


@pytest.mark.parametrize("add", [PngInfo.add_itxt, PngInfo.add_text])
def test_plantuml_source_is_kept_from_a_png(add):
    add(info := PngInfo(), "plantuml", SOURCE + REPORT, zip=True)
    Image.new("RGB", (9, 9)).save(file := io.BytesIO(), "PNG", pnginfo=info)
    assert figure(file.getvalue()).embedded_source == SOURCE


def test_illustrator_may_abbreviate_addresses_and_styles():
    doctype = '<!DOCTYPE svg [<!ENTITY ns_ai "http://ns.example/ai/"><!ENTITY st0 "fill:#FF0000;">]>'
    inside = f'<switch><foreignObject requiredExtensions="&ns_ai;"/><rect {SQUARE} style="&st0;"/></switch>'
    assert [blob.fill for blob in read(inside, 'xmlns:i="&ns_ai;"', doctype).blobs] == ["#ff0000"]


def multiplied(levels):
    groups = (f'<g id="g{level}">' + f'<use href="#g{level - 1}"/>' * 10 + "</g>" for level in range(1, levels + 1))
    return f'<defs><rect id="g0" {SQUARE}/>{"".join(groups)}</defs><use href="#g{levels}"/>'


@pytest.mark.parametrize("as_pixels", [False, True])
@pytest.mark.parametrize(
    ("inside", "doctype", "cause"),
    [
        ("&a;", '<!ENTITY a "words">', "entities are not read"),
        ("&a;", '<!ENTITY b "x:y"><!ENTITY a "x:&b;&b;">', "entities are not read"),
        ("&a;", '<!ENTITY a "x:&#38;a;">', "entities are not read"),
        ("&a;", '<!ENTITY a SYSTEM "missing.txt">', "entities are not read"),
        ("&a;" * 300, f'<!ENTITY a "x:{"y" * 400}">', "limit of 50 MB"),
        ("<g/>" * 300, f'<!ATTLIST g a CDATA "{"y" * 400}">', "limit of 50 MB"),
        (multiplied(9), "", "limit of 1,000,000 elements"),
        ("".join(f'<use id="u{n}" href="#u{n + 1}"/>' for n in range(300)), "", "nested deeper"),
    ],
    ids=["words", "nested", "escaped", "outside", "repeated", "defaults", "copies", "chain"],
)
def test_nothing_multiplies(inside, doctype, cause, as_pixels, monkeypatch):
    monkeypatch.setattr(markup, "MOST_XML_BYTES", 100_000)
    with pytest.raises(InputError, match=rf"\Aimage: .*{cause}.*\Z"):
        undiagram.parse(svg(inside, before=f"<!DOCTYPE svg [{doctype}]>"), pixels=as_pixels)


def test_too_much_geometry_is_read_as_pixels(monkeypatch):
    monkeypatch.setattr(limits, "MOST_STEPS", 2000)
    found = figure(svg(multiplied(2)))
    assert (found.drawing, found.draw().size) == (None, (200, 100))
    with pytest.raises(InputError, match="more work than the limit"):
        undiagram.parse(svg("<style>x g g g g g g { fill: red }</style>" + "<g>" * 60 + "</g>" * 60))


def test_damaged_values_never_crash_the_reader():
    whole = svg(
        "<style>.a { font: 9px/2 x; --c: color(from red srgb calc(1 - r) g b); padding: 1px 2px }</style>"
        '<marker id="m" viewBox="0 0 9 9" orient="auto"><path d="M0 0L9 4L0 9z"/></marker>'
        '<clipPath id="c"><circle cx="50" cy="50" r="45"/></clipPath><g class="a" clip-path="url(#c)" stroke="red">'
        '<path id="p" d="M9 9a5 5 0 0 1 9 9q9 9 30 0zl90 9" fill="var(--c)" marker-end="url(#m)" marker-mid="url(#m)"/>'
        '<svg width="50" height="50" viewBox="0 0 9 9"><use href="#p" transform="rotate(30) scale(2)"/></svg>'
        '<text x="9 19" y="30" textLength="40">ab<textPath href="#p" startOffset="9%">cd</textPath></text></g>'
        f'<foreignObject width="50" height="20"><table {HTML} class="a"><tr><td>e f</td></tr></table></foreignObject>'
        + sketched(((10, 10), (90, 10)), ((90, 10), (90, 60)))
    ).decode()
    rng, words = random.Random(0), ["0", "-1", "1e308", "1e-320", "NaN", "", "(", "%", "9" * 400, "none", "m", "c", "p"]
    spans, read_whole = [match.span() for match in re.finditer(r"(?<![</\w])[\w.]++(?![=\w])", whole)], 0
    for _ in range(120):
        content = whole
        for start, end in sorted(rng.sample(spans, 4), reverse=True):
            content = content[:start] + rng.choice(words) + content[end:]
        try:
            read_whole += bool(figure(content.encode()).drawing)
        except InputError as error:
            assert re.fullmatch("x: (the XML is|not a PNG).*", str(error))
    assert read_whole > 80

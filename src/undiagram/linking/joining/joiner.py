"""The order in which a drawing's paths are joined."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import shapely

from undiagram import geometry
from undiagram.diagram.view import holds
from undiagram.drawing.drawing import Drawing
from undiagram.drawing.parts import FoundBlob, FoundText, Object, Stroke
from undiagram.linking.joining import backgrounds, heads, pieces, repeats, things
from undiagram.linking.joining.axes import mark_axes
from undiagram.linking.joining.compartments import merge_compartments
from undiagram.linking.joining.ends import Ends, StrokeEnd
from undiagram.linking.joining.filled_lines import read_filled_lines
from undiagram.linking.joining.junctions import dissolve_junction_dots, find_junctions
from undiagram.linking.joining.loops import close_loops
from undiagram.linking.joining.nets import Link, find_links
from undiagram.linking.joining.page import Page
from undiagram.linking.joining.text_blocks import join_text_blocks

_STEPS = (
    backgrounds.drop_soft_shadows,
    pieces.fill_hatching,
    pieces.merge_borders,
    pieces.join_dashes,
    repeats.merge_repeated_blobs,
    read_filled_lines,
    repeats.merge_repeated_strokes,
    heads.find_heads,
    close_loops,
    repeats.merge_repeated_blobs,
    backgrounds.drop_backgrounds,
    heads.find_lone_heads,
    dissolve_junction_dots,
    mark_axes,
    join_text_blocks,
    merge_compartments,
    things.merge_icons,
)


@dataclass(frozen=True)
class Joined:
    page: Page
    links: list[Link]
    homes: dict[FoundText, FoundBlob]
    containers: set[FoundBlob]
    loose: list[Stroke]  # connectors that made no link
    ends: dict[Stroke, list[StrokeEnd]]  # of each connector


def _is_plausible(link: Link, page: Page, ends: Ends) -> bool:
    if link.is_glued:
        return True
    source, target, arrow = link.source, link.target, link.arrow
    if page.has_axes and not {source, target} <= ends.named:
        return False  # a chart's notes point at its data
    if source is target:
        middle = shapely.Point(geometry.points_at(arrow.path, np.array([arrow.length / 2]))[0])
        is_loop = source.polygon.distance(middle) > 0.3 * page.em and arrow.straightness < 0.8
        return is_loop and (arrow.head_count > 0 or (len(link.strokes) == 1 and isinstance(source, FoundBlob)))
    if arrow.head_count:
        return True
    # A bare line from a container's border to what is in it is a divider, and one between numbers is an axis.
    pairs = (source, target), (target, source)
    is_divider = any(a in ends.containers and isinstance(a, FoundBlob) and holds(a.box, b.box) for a, b in pairs)
    is_numeric = any(isinstance(end, FoundText) and not any(map(str.isalpha, end.text)) for end in (source, target))
    return not is_divider and not (is_numeric and len(link.strokes) > 1)


def _containers(page: Page, ends: Ends, links: list[Link]) -> set[FoundBlob]:
    """Also what is drawn around something that a link ends on."""
    index, containers = page.blob_index(), set(ends.containers)
    for thing in {end for link in links for end in (link.source, link.target)}:
        around = index.within(shapely.Point(geometry.centre(thing.box)))
        containers.update(blob for blob in around if blob.kind == "outline" and holds(blob.box, thing.box))
    return containers


def _with_ends_on_shapes(page: Page, ends: Ends, links: list[Link]) -> list[Link]:
    """A line that ends on an ornament in a named shape, or on a port or a marker at its side, ends on that shape."""
    index, text_counts = page.blob_index(), Counter(ends.homes.values())

    def shape_of(thing: Object, other: Object) -> Object:
        if isinstance(thing, FoundText) or thing in text_counts or thing.kind == "shape":
            return thing
        is_tiny = max(geometry.size(thing.box)) < things.LARGEST_PORT * page.em
        for shape in index.within(thing.polygon, 0.5 * page.em):
            is_named_leaf = shape in text_counts and shape not in ends.containers
            is_part = is_tiny or (holds(shape.box, thing.box) and text_counts[shape] < 3)
            if is_named_leaf and is_part and not holds(shape.box, other.box):
                return shape
        return thing

    return [replace(k, source=shape_of(k.source, k.target), target=shape_of(k.target, k.source)) for k in links]


def with_heads(drawing: Drawing) -> Page:
    """Only the first steps, after which each line has its marks."""
    page = Page(drawing)
    for step in _STEPS[: _STEPS.index(heads.find_heads) + 1]:
        step(page)
    return page


def join(drawing: Drawing) -> Joined:
    """Raises a ValueError for a drawing whose parts are too densely stacked."""
    page = Page(drawing)
    for step in _STEPS:
        step(page)
    find_junctions(page, ends := Ends(page))
    links = _with_ends_on_shapes(page, ends, find_links(ends.of, page.em))
    links = [link for link in links if _is_plausible(link, page, ends)]
    used = {stroke for link in links for stroke in link.strokes}
    loose = [stroke for stroke in ends.of if stroke not in used and stroke.length > page.em]
    return Joined(page, links, ends.homes, _containers(page, ends, links), loose, ends.of)

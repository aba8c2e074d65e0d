"""Reduces the outlines to the things that a line can end on: named shapes, containers and icons."""

from collections import defaultdict
from dataclasses import replace

import shapely

from undiagram import geometry
from undiagram.diagram.view import holds
from undiagram.drawing.parts import FoundBlob, FoundText, Stroke
from undiagram.drawing.stated import stated_blob
from undiagram.linking.joining.nearby import Nearby, components
from undiagram.linking.joining.page import Page

_TOUCH = 0.15
_LARGEST_ICON = 7
LARGEST_PORT = 1.6


def names_on(page: Page) -> dict[FoundBlob, list[FoundText]]:
    names = defaultdict(list)
    for text, home in page.homes().items():
        names[home].append(text)
    return dict(names)


def _stick_figures(page: Page, unnamed: set[FoundBlob]) -> list[tuple[FoundBlob, Stroke]]:
    """Short bare lines that touch each other, and no blob but one that has no name."""
    short = [stroke for stroke in page.strokes if stroke.is_bare and stroke.length < 5 * page.em]
    index, blobs, pairs = Nearby(short, [stroke.line for stroke in short]), page.blob_index(), []
    touching = [(stroke, other) for stroke in short for other in index.within(stroke.line, _TOUCH * page.em)]
    for group in components(short, touching):
        box = geometry.union(stroke.box for stroke in group)
        near = {blob for stroke in group for blob in blobs.within(stroke.line, _TOUCH * page.em)}
        met = [blob for blob in near if not holds(blob.box, geometry.grown(box, page.em))]
        is_small = max(geometry.size(box)) < _LARGEST_ICON * page.em
        if len(group) > 2 and is_small and len(met) == 1 and met[0] in unnamed:
            pairs += [(met[0], stroke) for stroke in group]
    return pairs


def merge_icons(page: Page) -> None:
    """Outlines with no text of their own that touch each other are one picture, or part of a shape beside them."""
    names, index = names_on(page), page.blob_index()
    around_names = {blob for text in page.texts for blob in index.within(shapely.Point(geometry.centre(text.box)))}
    loose = [blob for blob in page.blobs if blob.kind in ("outline", "picture") and blob not in names]
    unnamed = {blob: None for blob in loose if blob not in around_names or blob.kind == "picture"}
    pairs: list[tuple[FoundBlob | Stroke, FoundBlob | Stroke]] = [*_stick_figures(page, set(unnamed))]
    ends = page.end_index()

    def are_one(blob: FoundBlob, other: FoundBlob) -> bool:
        """A frame is not part of the icons in it, nor a scene of the pictures that arrows link on it."""
        outer, inner = sorted((blob, other), key=lambda each: -geometry.area(each.box))
        if outer.kind == inner.kind == "picture" and geometry.share_inside(inner.box, outer.box) < 0.5:
            return False
        is_large = max(geometry.size(outer.box)) > _LARGEST_ICON * page.em and holds(outer.box, inner.box)
        arrows = (stroke for stroke in ends.within(inner.polygon, 0.5 * page.em) if "arrow" in stroke.marks)
        return not (is_large and any(arrows))

    for blob in unnamed:
        near = index.within(blob.polygon, _TOUCH * page.em)
        pairs += [(blob, other) for other in near if other in unnamed and other is not blob and are_one(blob, other)]
    icons = []
    for parts in components(list[FoundBlob | Stroke](unnamed), pairs):
        blobs = [part for part in parts if isinstance(part, FoundBlob)]
        icon = largest = max(blobs, key=lambda blob: blob.polygon.area)
        if len(parts) > 1:
            shapes = [part.polygon if isinstance(part, FoundBlob) else part.line for part in parts]
            hull = shapely.get_coordinates(shapely.GeometryCollection(shapes).convex_hull)
            outline = hull[:-1] if len(hull) > 3 else largest.outline
            page.merge(parts, icon := stated_blob(outline, "picture", fill=largest.fill, layer=largest.layer))
        icons.append(icon)
    page.blobs = [blob for blob in page.blobs if blob not in unnamed] + icons
    page.drop_merged()
    _merge_faces(page, icons, names)


def _merge_faces(page: Page, unnamed: list[FoundBlob], names: dict[FoundBlob, list[FoundText]]) -> None:
    """A cylinder's lid, or the sides of a 3D box: unnamed, and on a named shape's border."""
    index, faces, texts = page.blob_index(), defaultdict(list), page.text_index()
    for blob in (blob for blob in unnamed if blob.kind != "picture" or blob.fill):
        if max(geometry.size(blob.box)) < LARGEST_PORT * page.em:
            continue
        near = [other for other in index.within(blob.polygon, 0.05 * page.em) if other in names]
        on_border = [other for other in near if other.polygon.exterior.distance(blob.polygon) <= 0.05 * page.em]
        if len(on_border) == 1 and blob.polygon.area < 0.7 * (shape := on_border[0]).polygon.area:
            is_captioned = any(text not in names[shape] for text in texts.within(blob.polygon, 0.3 * page.em))
            if shape.kind == "outline" and not (is_captioned and blob.kind == "picture"):
                faces[shape].append(blob)
    for shape, parts in faces.items():
        hull = shapely.GeometryCollection([blob.polygon for blob in (shape, *parts)]).convex_hull
        is_larger = 1.02 * shape.polygon.convex_hull.area < hull.area < 1.6 * shape.polygon.area
        outline = shapely.get_coordinates(hull)[:-1] if is_larger else shape.outline
        page.merge([shape, *parts], whole := replace(shape, outline=outline, box=geometry.bounds(outline)))
        page.blobs.append(whole)
    page.drop_merged()

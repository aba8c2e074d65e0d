"""What each end of a stroke leads to, if no other stroke takes it on."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import shapely

from undiagram import geometry
from undiagram.diagram.view import holds
from undiagram.drawing.parts import FoundBlob, FoundText, Object, Stroke
from undiagram.geometry import Array
from undiagram.linking.joining.nearby import Nearby
from undiagram.linking.joining.page import Page

TOUCH = 0.35
_BARE_REACH, ARROW_REACH, _FARTHEST = 1.3, 2.5, 6
_TEXT_PENALTY, _CONTAINER_PENALTY = 0.3, 0.25


@dataclass(eq=False)
class StrokeEnd:
    stroke: Stroke
    side: int
    point: Array
    outward: Array
    is_head: bool
    thing: Object | None = None
    gap: float = np.inf  # to the thing, in ems
    is_glued: bool = False
    junction: tuple[Stroke, float] | None = None  # the stroke that it runs into, and how far along that


def heads_of(stroke: Stroke) -> tuple[bool, bool]:
    """A dot or a diamond is no head where the other end has a point."""
    wanted = ("arrow",) if "arrow" in stroke.marks or stroke.marks[0] == stroke.marks[1] else ("dot", "diamond")
    return stroke.marks[0] in wanted, stroke.marks[1] in wanted


class Ends:
    def __init__(self, page: Page) -> None:
        self._page, self._em, self.homes = page, page.em, page.homes()
        self._blobs, self._texts = page.blob_index(), page.text_index()
        self.named = set(self.homes.values())
        self.containers = {blob for blob in page.blobs if blob.kind == "container"}
        for blob in self.named:
            around = self._blobs.within(shapely.Point(geometry.centre(blob.box)))
            self.containers.update(other for other in around if other.kind == "outline" and holds(other.box, blob.box))
        self.containers |= self._frames()
        icons = (blob for blob in page.blobs if blob not in self.named and blob not in self.containers)
        self._envelopes = {icon: envelope for icon in icons if (envelope := self._with_caption(icon))}
        self._icons = Nearby(list(self._envelopes), list(self._envelopes.values()))
        self.of = {
            stroke: [self._end(stroke, side, is_head) for side, is_head in enumerate(heads_of(stroke))]
            for stroke in page.strokes
            if not self._is_ornament(stroke)
        }

    def _frames(self) -> set[FoundBlob]:
        """Outlines in which lines run from one text to another, as round a tree of bare words."""
        counts = Counter[FoundBlob]()
        for stroke in self._page.strokes:
            first, last = (self._texts.within(shapely.Point(end), self._em) for end in stroke.path[[0, -1]])
            home = self.homes.get(first[0]) if first and last and not set(first) & set(last) else None
            if home and home is self.homes.get(last[0]) and home.polygon.exterior.distance(stroke.line) > self._em / 2:
                counts[home] += 1
        return {home for home, count in counts.items() if count > 1 and home.kind == "outline"}

    def _with_caption(self, icon: FoundBlob) -> shapely.Polygon | None:
        """Layout programs end lines on the box round an icon and the caption below it."""
        x0, _, x1, bottom = icon.box
        below = self._texts.within(shapely.Point((x0 + x1) / 2, bottom + self._em / 2), self._em / 2)
        centred = [text for text in below if abs(text.box[0] + text.box[2] - x0 - x1) < self._em]
        return shapely.box(*geometry.union([icon.box, centred[0].box])) if centred else None

    def _is_ornament(self, stroke: Stroke) -> bool:
        """A bare line within one shape is a divider, an underline or part of its look; so is one along a border."""
        if not stroke.is_bare:
            return False
        samples = shapely.points(geometry.points_at(stroke.path, np.linspace(0, stroke.length, 5)))
        for blob in self._blobs.within(samples[2], TOUCH * self._em):
            is_leaf = blob not in self.containers
            distances = shapely.distance(blob.polygon if is_leaf else blob.polygon.exterior, samples)
            if distances.max() < min(TOUCH * self._em, 0.25 * stroke.length):
                return True
        return False

    def _end(self, stroke: Stroke, side: int, is_head: bool) -> StrokeEnd:
        path = stroke.towards(side)
        end = StrokeEnd(stroke, side, path[-1], geometry.end_direction(path, 0.6 * self._em), is_head)
        if (anchor := stroke.anchors[side]) and not isinstance(thing := self._page.current(anchor), Stroke):
            end.thing, end.gap, end.is_glued = thing, 0, True
            return end
        reach = _BARE_REACH * self._em
        if "arrow" in stroke.marks:
            usual = min(ARROW_REACH * self._em, 1.5 * stroke.length)
            reach = max(reach, usual, min(max(0.5 * stroke.length, 3 * stroke.width), _FARTHEST * self._em))
        point, ray = shapely.Point(end.point), shapely.LineString([end.point, end.point + reach * end.outward])
        costs: dict[Object, float] = {b: self._blob_cost(end, ray, b) for b in self._blobs.within(point, reach)}
        costs |= {text: self._text_cost(end, ray, text) for text in self._texts.within(point, reach)}
        for icon in self._icons.within(point, reach):
            envelope = self._envelopes[icon]
            gap = 0 if envelope.intersects(point) else self._gap(end, ray, envelope.exterior)
            costs[icon] = min(costs.get(icon, np.inf), gap + 2 * TOUCH * self._em)
        best = min(costs, key=lambda each: costs[each] + 0.2 * self._em * self._rank(end, each), default=None)
        if best and costs[best] <= reach:
            end.thing, end.gap = best, max(0, costs[best]) / self._em
        return end

    def _rank(self, end: StrokeEnd, thing: Object) -> float:
        """From 0 to 1. Of things that an end touches alike, it means the small one, or the one that it faces."""
        aside = abs((geometry.centre(thing.box) - end.point) @ geometry.perpendicular(end.outward))
        return float(1 - 1 / (1 + (aside + 0.05 * geometry.area(thing.box) ** 0.5) / self._em))

    def _gap(self, end: StrokeEnd, ray: shapely.LineString, border: shapely.LinearRing) -> float:
        point = shapely.Point(end.point)
        if (distance := float(border.distance(point))) < 0.15 * self._em:
            return distance
        nearest = shapely.get_coordinates(shapely.shortest_line(point, border))[1]
        ahead = float(geometry.unit(nearest - end.point) @ end.outward)
        detour = np.inf if ahead < -0.5 and distance > TOUCH * self._em else 1.5 + 3 * (1 - ahead)
        hit = border.intersection(ray)
        sideways = detour * max(distance - end.stroke.width / 2, 0.4 * distance)
        return min(sideways, np.inf if hit.is_empty else float(hit.distance(point)))

    def _blob_cost(self, end: StrokeEnd, ray: shapely.LineString, blob: FoundBlob) -> float:
        path = end.stroke.towards(end.side)
        is_in, is_far_end_in = shapely.intersects_xy(blob.polygon, path[[-1, 0]]).tolist()
        is_within = (
            is_in and is_far_end_in and blob.polygon.intersects(end.stroke.line.interpolate(0.5, normalized=True))
        )
        if is_in and not is_within and blob not in self.containers:
            return min(float(blob.polygon.exterior.distance(shapely.Point(end.point))), 0.3 * self._em)
        gap = self._gap(end, ray, blob.polygon.exterior)
        if is_within:
            return gap + _CONTAINER_PENALTY * self._em if gap < TOUCH * self._em else np.inf
        if is_in and gap > 0.15 * self._em:  # it came into a container, and ends there unless something lies ahead
            return min(gap + _CONTAINER_PENALTY * self._em, ARROW_REACH * self._em)
        return gap

    def _text_cost(self, end: StrokeEnd, ray: shapely.LineString, text: FoundText) -> float:
        home, stroke = self.homes.get(text), end.stroke
        if isinstance(text.holder, Stroke) or text.role in ("title", "other") or (text.holder and home):
            return np.inf
        if home and home not in self.containers:
            inside = shapely.intersects_xy(home.polygon, stroke.path[[0, -1]]).all()
            if not (inside and "arrow" in stroke.marks):
                return np.inf
        # A text that the line passes is its label, and not its end.
        from_end = stroke.line.project(text.polygon.centroid)
        if (stroke.length - from_end if end.side else from_end) > 0.5 * self._em:
            return np.inf
        is_in = text.polygon.intersects(shapely.Point(end.point))
        return (0 if is_in else self._gap(end, ray, text.polygon.exterior)) + _TEXT_PENALTY * self._em

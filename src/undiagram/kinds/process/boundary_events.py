"""Events on a task's border. The detector takes one for a part of its task, so it is sought where a line starts."""

from dataclasses import replace

import numpy as np

from undiagram import geometry
from undiagram.drawing.parts import FoundBlob
from undiagram.geometry import Array, Box
from undiagram.kinds.contrast import at
from undiagram.kinds.draft import Draft
from undiagram.linking.constituents import End

_RADII = np.arange(9.0, 34)  # pixels
_AHEAD, _ASIDE = np.arange(-14.0, 9, 1.5), np.arange(-3.0, 4, 1.5)  # of the circle's edge, from the traced end
_AROUND = np.array([(np.cos(angle), np.sin(angle)) for angle in np.linspace(0, 2 * np.pi, 24, endpoint=False)])
_LEAST_CONTRAST, _LEAST_SHARE = 25, 0.9
_SCORE = 0.85


def _darkest(pixels: Array, points: Array) -> Array:
    darkest: Array = at(pixels, points).min(-1).astype(int)
    return darkest


def _ring(pixels: Array, tail: End, task: Box) -> Box | None:
    """The largest circle that starts the line and has its middle on the task's border."""
    radii, ahead, aside = (each.ravel() for each in np.meshgrid(_RADII, _AHEAD, _ASIDE))
    middles = tail.point + np.outer(radii + ahead, tail.outward) + np.outer(aside, geometry.perpendicular(tail.outward))
    fits = (np.abs(geometry.box_distances(middles, task)) < 0.3 * radii) & (radii < 0.45 * min(geometry.size(task)))
    radii, middles = radii[fits], middles[fits]
    on, inside, outside = (
        _darkest(pixels, middles[:, None] + (radii[:, None, None] + shift) * _AROUND) for shift in (0, -1, 3)
    )
    is_ring = (outside - np.minimum(on, inside) > _LEAST_CONTRAST).mean(1) >= _LEAST_SHARE
    if not is_ring.any():
        return None
    best = np.argmax(radii * is_ring)
    return geometry.grown(geometry.spot(middles[best]), float(radii[best]))


def add_boundary_events(draft: Draft, pixels: Array) -> list[FoundBlob]:
    changes, events = {}, list[FoundBlob]()
    for link in draft.links:
        task, arrow = link.origin, link.connector
        if not (isinstance(task, FoundBlob) and task.kind == "shape" and arrow and arrow.head_count == 1):
            continue
        if task.shape in ("rectangle", "rounded") and (box := _ring(pixels, arrow.ends[0], task.box)):
            outline = geometry.centre(box) + _AROUND * geometry.size(box) / 2
            known = (each for each in (*events, *draft.blobs) if geometry.iou(each.box, box) > 0.4)
            events.append(next(known, FoundBlob(box, outline, "shape", "ellipse", _SCORE, (1, 0))))
            changes[link] = replace(link, origin=events[-1])
    draft.add(events)
    draft.relink(changes)
    return events

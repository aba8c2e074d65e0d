"""A quick look at the ends of a few links. Their markers alone tell classes without rows from a flowchart."""

from collections.abc import Callable, Sequence

import numpy as np

from undiagram import geometry
from undiagram.drawing.parts import FoundBlob
from undiagram.geometry import Array
from undiagram.kinds.classifier.summary import TELLING
from undiagram.kinds.schema.patches import MARKERS, patch_at
from undiagram.relations.candidates import Candidate

MarkerNetwork = Callable[[Sequence[Array]], Array]

_MOST_LINKS = 12
_SURE = 0.8
_STEPS = np.arange(-12, 28)[:, None]  # pixels past the end of a line, which may stop at either end of its marker


def markers_of(links: Sequence[Candidate], pixels: Array, network: MarkerNetwork) -> dict[Candidate, str]:
    """For the links that clearly have one of ``TELLING`` where they meet a box."""
    owners, patches = [], []
    for link in links[:_MOST_LINKS]:
        blobs = (end for end in (link.origin, link.destination) if isinstance(end, FoundBlob))
        for box in (blob.box for blob in blobs if blob.kind == "shape" and blob.shape in ("rectangle", "rounded")):
            for end in link.connector.ends if link.connector else ():
                ray = end.point + _STEPS * end.outward
                if (is_inside := geometry.box_distances(ray, box) <= 0).any() and not is_inside[0]:
                    owners.append(link)
                    patches.append(patch_at(pixels, ray[is_inside.argmax()], end.outward, box))
    if not patches:
        return {}
    chances = network(patches)[:, : len(MARKERS)]
    seen = ((link, MARKERS[row.argmax()]) for link, row in zip(owners, chances, strict=True) if row.max() > _SURE)
    return {link: TELLING[marker] for link, marker in seen if marker in TELLING}

"""What each output channel of the detector means, for training and inference alike."""

STRIDE = 4  # pixels per map cell
SIZE_MULTIPLE = 32  # the network halves its input five times
BOX_UNIT = 16.0  # pixels; distances to box sides are predicted as log(distance / BOX_UNIT)
ORIENTATION_COUNT = 8

SHAPE_NAMES = (
    "rectangle",
    "rounded",
    "ellipse",
    "diamond",
    "parallelogram",
    "hexagon",
    "cylinder",
    "document",
    "other",
)
ROLE_NAMES = ("inside", "caption", "node", "descriptor", "pointer", "heading", "title", "other")

# A trained detector records these names, and its channels are picked by them.
NAMES = (
    # Areas and lines: one probability per cell.
    "shape", "picture", "outline", "container", "shaft", "arrow_ink", "text_line", "text_block",
    # Points: a peak at each. A tail is any end of a line that has no head.
    "head", "tail", "bend", "corner_top_left", "corner_top_right", "corner_bottom_right", "corner_bottom_left",
    # Defined only on a shaft. Several orientations can hold at once, where lines cross or bend.
    "leader", "dashed", *(f"orientation_{n}_of_{ORIENTATION_COUNT}" for n in range(ORIENTATION_COUNT)),
    "centre",  # how near a cell lies to the middle of its blob
    "flow_x", "flow_y",  # unit vector from tail to head, on a shaft
    "outward_x", "outward_y",  # unit vector that leaves the line, at an end
    "side_left", "side_top", "side_right", "side_bottom",  # distance to each side of the blob
    *(f"shape_{name}" for name in SHAPE_NAMES),
    *(f"role_{name}" for name in ROLE_NAMES),
)  # fmt: skip
COUNT = len(NAMES)


def numbers(*names: str) -> list[int]:
    return [NAMES.index(name) for name in names]


def _group(prefix: str) -> slice:
    members = [number for number, name in enumerate(NAMES) if name.startswith(f"{prefix}_")]
    return slice(members[0], members[-1] + 1)


SHAPE, PICTURE, OUTLINE, CONTAINER = numbers("shape", "picture", "outline", "container")
SHAFT, ARROW_INK, TEXT_LINE, TEXT_BLOCK = numbers("shaft", "arrow_ink", "text_line", "text_block")
HEAD, TAIL, BEND, LEADER, DASHED, CENTRE = numbers("head", "tail", "bend", "leader", "dashed", "centre")
CORNERS, ORIENTATIONS, FLOW, OUTWARD = map(_group, ("corner", "orientation", "flow", "outward"))
SIDES, SHAPES, ROLES = map(_group, ("side", "shape", "role"))
AREAS, POINTS, PROBABILITIES = slice(0, HEAD), slice(HEAD, LEADER), slice(0, FLOW.start)

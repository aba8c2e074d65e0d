"""Gives a page with lifelines the frames and notes that a sequence has when it is read from a picture."""

from itertools import pairwise

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.diagram.fields import Box
from undiagram.diagram.frame_words import branch_name
from undiagram.diagram.relationships import RelationshipKind as Kind
from undiagram.sources.editors.sheet import Label, Line, Outline, Sheet, check_limit, corners

_MOST_FRAMES = 500
_CAPTION_REACH = 40
_DIVIDER_SHARE = 0.8  # of its frame's width
_CONDITION_DEPTH, _LABEL_HEIGHT = 55, 25  # below the top of a frame; above a message


def _divides(box: Box, frame: Box) -> bool:
    (width, height), whole = geometry.size(box), geometry.size(frame)[0]
    return (
        height <= 10
        and _DIVIDER_SHARE * whole < width < whole / _DIVIDER_SHARE
        and frame[1] + 20 < box[1] < frame[3] - 10
    )


class _Arranging:
    def __init__(self, sheet: Sheet, participants: set[Outline]) -> None:
        self._sheet, self._participants = sheet, participants
        self._free = [label for label in sheet.labels if not label.relations]
        self._free_index = BoxIndex([label.box for label in self._free])

    def _free_in(self, box: Box) -> list[Label]:
        """From the top."""
        near = (self._free[number] for number in self._free_index.near(box, 0))
        inside = (each for each in near if not each.relations and geometry.share_inside(each.box, box) > 0.5)
        return sorted(inside, key=lambda each: each.box[1])

    def _condition(self, box: Box) -> Label | None:
        near = self._free_in((*box[:3], min(box[3], box[1] + _CONDITION_DEPTH)))
        return next((each for each in near if each.text.startswith("[")), None)

    def read_frames(self, frames: list[Outline], rules: list[Outline]) -> None:
        """A bare line across a frame starts its next branch."""
        sheet, tabs = self._sheet, {label.named: label for label in self._sheet.labels}
        bare = [line for line in sheet.lines if not any(line.heads) and not self._participants >= {*line.ends}]
        lines: list[Line | Outline] = [*bare, *rules]
        index, used = BoxIndex([line.box for line in lines]), set[Line | Outline]()
        for frame in sorted(frames, key=lambda each: geometry.area(each.box)):
            (x0, _, x1, y1), tab = frame.box, tabs.get(frame)
            near = (lines[number] for number in index.near(frame.box, 0))
            used.update(dividers := [line for line in near if line not in used and _divides(line.box, frame.box)])
            for top, bottom in pairwise([*sorted(geometry.centre(line.box)[1] for line in dividers), y1]):
                sheet.outlines.append(branch := Outline(polygon=corners((x0, top, x1, bottom)), is_container=True))
                if not (label := self._condition(branch.box)):
                    sheet.labels.append(label := Label(text="", box=(x0, top, x0 + 30, top + 15)))
                label.text, label.relations = branch_name(tab.text if tab else "", label.text), [(Kind.LABEL, branch)]
            if condition := self._condition(frame.box):
                condition.relations = [(Kind.LABEL, frame)]
                if tab:  # one text, since the condition often stands a little higher than the tab
                    tab.text, tab.box = f"{tab.text} {condition.text}", geometry.union([tab.box, condition.box])
                    sheet.labels.remove(condition)
        sheet.lines = [line for line in sheet.lines if line not in used]
        sheet.outlines = [each for each in sheet.outlines if each not in used]
        for label in sheet.labels:
            label.relations = [(kind, to) for kind, to in label.relations if to not in used]

    def read_captions(self) -> None:
        named = {label.named for label in self._sheet.labels}
        for each in (each for each in self._sheet.outlines if each in self._participants and each not in named):
            if near := self._free_in(geometry.grown(each.box, _CAPTION_REACH)):
                caption = min(near, key=lambda label: geometry.box_gap(label.box, each.box))
                caption.relations = [(Kind.LABEL, each)]

    def read_texts(self) -> None:
        """A text just above a message without one is its label. Any other is a note, whose lines link nothing."""
        sheet = self._sheet
        described = {to for label in sheet.labels for _, to in label.relations}
        parties = {*self._participants, *(end for line in sheet.lines if any(line.heads) for end in line.ends)}
        for line in sheet.lines:
            x0, y0, x1, y1 = line.box
            if not parties >= {*line.ends}:
                line.ends = None, None
            elif line not in described and (near := self._free_in((x0, y0 - _LABEL_HEIGHT, x1, y1 + 5))):
                near[-1].relations = [] if near[-1] in parties else [(Kind.DESCRIPTOR, line)]
        top = min(each.box[1] for each in self._participants)
        highest = min(sheet.labels, key=lambda label: label.box[1], default=None)
        for label in sheet.labels:
            is_in_a_note = label.named and not label.named.is_container and label.named not in parties
            if is_in_a_note or not (label.relations or label in parties):
                is_title = not is_in_a_note and label.box[3] < top and label is highest
                label.relations, label.is_row = [(Kind.TITLE if is_title else Kind.MISC, None)], False


def arrange(sheet: Sheet, participants: set[Outline], frames: list[Outline], rules: list[Outline]) -> None:
    """Its lines have their ends by now. ``rules`` are lines that are drawn as shapes."""
    check_limit(len(frames), _MOST_FRAMES, "frames")
    arranging = _Arranging(sheet, participants)
    arranging.read_captions()
    arranging.read_frames(frames, rules)
    arranging.read_texts()
